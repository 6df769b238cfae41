"""The reasoning tree and the paper's search over it."""
