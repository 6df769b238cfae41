"""What a reader makes of a stem."""

from typing import NamedTuple

from misstep.maths import Term

GUESSED = 0.3
"""The confidence of a reading that rests on reaching the key alone. It gives options, but supports no diagnosis."""


UNUSED = 0.25
"""What a reading's weight is multiplied by for each written number that it leaves out."""


def confidence_in_words(left_out: int) -> float:
    """That of a reading from the vocabulary, which may leave out one written number and still support a diagnosis."""
    return 0.9 if left_out < 2 else 0.4


class Reading(NamedTuple):
    """A term that a stem may be asking for.

    `weight` ranks it among its reader's other readings. `confidence` is the trust that it earns by reaching the key.
    A `literal` reading accounts for every word of the stem, so it can supply a missing key or contradict a given one,
    unless it is `loose`: of a task whose words may mean something else.
    """

    term: Term
    reader: str
    weight: float = 1.0
    confidence: float = 1.0
    literal: bool = False
    loose: bool = False
