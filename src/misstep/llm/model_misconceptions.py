"""Misconceptions that a model has named."""

from hashlib import blake2b

from misstep.engine.registry import RULES
from misstep.records import Misconception

STOPS_EARLY = RULES["stops_early"].misconception.name


def named(name: str, concept: str) -> Misconception:
    """A misconception from a model's words, with an id that the same words always get."""
    name = name.strip().rstrip(".")
    digest = blake2b(name.casefold().encode(), digest_size=4).hexdigest()
    return Misconception(f"model_{digest}", f"{name[:1].upper()}{name[1:]}.", concept)
