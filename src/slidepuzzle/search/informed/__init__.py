"""IDA* and A* with any heuristic."""
