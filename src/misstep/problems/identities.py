"""An answer's identity: a value that all equal answers to one question share, and that carries their verdict."""

from collections.abc import Hashable
from typing import NamedTuple

from misstep.records import Verdict

RIGHT = "right"
"""The identity of every right answer. That of a plainly wrong one is its value."""


class Unjudged(NamedTuple):
    """The identity of an answer that is unsure, or is an abstention."""

    verdict: Verdict
    value: Hashable


class OtherWords(NamedTuple):
    """The value of an answer that is unsure only because its words may be a synonym of the key."""

    words: Hashable


class WrongForm(NamedTuple):
    """The identity of an answer that has the key's value, and is wrong all the same.

    Either it is not in a form that `is_asked_for`, or it only repeats the calculation that was set.
    """

    written: str
    is_asked_for: bool


def identity_for(verdict: Verdict, value: Hashable) -> Hashable:
    return RIGHT if verdict is Verdict.RIGHT else value if verdict is Verdict.WRONG else Unjudged(verdict, value)


def unsure(value: Hashable) -> Unjudged:
    return Unjudged(Verdict.UNSURE, value)


def is_in_other_words(identity: Hashable) -> bool:
    return isinstance(identity, Unjudged) and isinstance(identity.value, OtherWords)


def verdict_of(identity: Hashable) -> Verdict:
    """The verdict on every answer with this identity."""
    if isinstance(identity, Unjudged):
        return identity.verdict
    return Verdict.RIGHT if isinstance(identity, str) and identity == RIGHT else Verdict.WRONG
