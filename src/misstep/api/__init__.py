"""The public verbs, a module each: read, run, write."""
