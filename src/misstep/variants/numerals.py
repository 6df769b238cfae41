"""Texts that differ only in their numerals, such as `£3.50` and `£12.05`. One of them is read for all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from misstep.maths.terms import Num, Term
from misstep.prototypes.arrays import Ints
from misstep.variants.lockstep import Table
from misstep.variants.skeletons import taken_apart

MOST_DIGITS = 12

_NUMERAL = re.compile(r"([0-9]+)(?:\.([0-9]+))?")
_READ_BY_ITS_DIGITS = re.compile(
    r"""
    \d \D{1,3} (?<![/.{]) \d{3}   # 1 234/5 has a group of thousands, but 1 23/45 is a mixed number.
    | \.\. | … | dots             # 0.333… recurs, but 0.314… does not.
    | \d \s? [-–] \s? \d          # 10-20 is a range, but 20-10 is a subtraction.
    """,
    re.VERBOSE,
)
"""How such an answer is read depends on its digits, and not only on its shape."""


class Shape(NamedTuple):
    """A text without its numerals: what stands around them, and how many decimal places each has."""

    between: tuple[str, ...]
    places: tuple[int, ...]


def shape_and_digits(text: str) -> tuple[Shape | None, list[int]]:
    """A text's shape, and the digits of each numeral as a whole number. With a very long numeral, it has no shape."""
    pieces = _NUMERAL.split(text)
    decimals = [digits or "" for digits in pieces[2::3]]
    numerals = [*map(str.__add__, pieces[1::3], decimals)]
    if max(map(len, numerals), default=0) > MOST_DIGITS:
        return None, []
    return Shape(tuple(pieces[::3]), tuple(map(len, decimals))), [*map(int, numerals)]


def answer_shape_and_digits(text: str) -> tuple[Shape | None, list[int]]:
    """The same for a key or a response, which has no shape unless all the texts of that shape would be read alike."""
    return (None, []) if _READ_BY_ITS_DIGITS.search(text) else shape_and_digits(text)


def signs_in(text: str) -> set[str]:
    """The characters that stand around a text's numerals."""
    return set(_NUMERAL.sub("", text))


def best_example(digits: Sequence[Sequence[int]]) -> int:
    """The place of the best example among some texts' digits. It has no zero, since a zero hides its sign."""
    return next((place for place, own in enumerate(digits) if all(own)), 0)


def terms_like(example: Term, example_text: str, rows: Ints, digits: Sequence[Sequence[int]]) -> Table | None:
    """The terms of other texts of an example's shape, from their digits.

    It is None unless the example's term has just the numerals of its text, in order, and none of them is zero.
    """
    shape, own_digits = answer_shape_and_digits(example_text)
    skeleton, numbers = taken_apart(example)
    places = tuple(node.places for node in example.walk() if isinstance(node, Num))
    if shape is None or places != shape.places or [*map(abs, numbers)] != own_digits or not all(numbers):
        return None
    return Table(skeleton, rows, np.array(digits, np.int64).reshape(len(rows), -1) * np.sign(numbers))
