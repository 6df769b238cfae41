"""Prototypes: evidence and diagnosis, as array arithmetic over responses and paths."""
