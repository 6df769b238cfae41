"""Rules for statistics and probability."""
