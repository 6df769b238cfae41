"""The public verbs, a module for each. A verb reads its inputs, calls the core and writes the results."""
