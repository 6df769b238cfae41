"""The model reasoner: the paper's roles, and the cheaper ones of `auto`. It needs the `llm` extra."""

from importlib.util import find_spec

from misstep.records.errors import missing_extra

if not (find_spec("pydantic_ai") and find_spec("fastembed")):
    raise missing_extra("Using a model", "llm")
