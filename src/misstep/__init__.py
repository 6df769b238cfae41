"""Personal distractors, from the reasoning behind each student's wrong answers.

The verbs load on first use, so `import misstep` costs nothing.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "records",
    "Question": "records",
}
__all__ = ["InputError", "Question"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'misstep' has no attribute {name!r}")
    return getattr(import_module(f"misstep.{_HOMES[name]}"), name)
