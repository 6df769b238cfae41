"""Rules for algebra: expressions, equations, sequences, functions and lines."""
