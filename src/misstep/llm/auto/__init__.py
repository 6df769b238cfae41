"""The model parts of `auto`: translation first, and a search only where that fails."""
