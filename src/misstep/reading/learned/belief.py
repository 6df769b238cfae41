"""How far the learned reader believes a reading."""

from typing import NamedTuple


class Belief(NamedTuple):
    """`reading` is the chance that a reading which reaches the key is the true one, if the key is right.

    `key` is the chance that the key is right, supposing that half of all keys are what a wrong step would give.
    """

    reading: float
    key: float
