"""Asking a model: the paper's roles, and the plans of `auto`. Only `client` and `embeddings` need the `llm` extra."""
