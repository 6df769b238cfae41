"""The model parts of `auto`."""
