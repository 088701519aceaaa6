"""Rigid blocks: breadth first where an arrangement fits in one word, and best first elsewhere."""
