"""Prototypes and ranking: array arithmetic over responses and paths."""
