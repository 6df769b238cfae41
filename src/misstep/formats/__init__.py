"""Reads and writes files. Each format has a module of its own."""
