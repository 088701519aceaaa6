"""Optimal search with pattern databases: plans, subtrees and checkpoints."""
