"""The model reasoner: the paper's roles, and the cheaper ones of `auto`. It needs the `llm` extra."""

from importlib.util import find_spec

from misstep.records import InputError

if not (find_spec("pydantic_ai") and find_spec("fastembed")):
    raise InputError('Using a model needs the llm extra. In Misstep\'s folder, run: pip install ".[llm]"')
