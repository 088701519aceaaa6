"""The solvers: one algorithm a file, over shared limits and statistics."""
