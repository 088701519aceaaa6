"""Construction for other rules: pebble motion on a graph. It is plain Python, and cannot fail."""
