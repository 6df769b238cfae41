"""The numbers that a term is written with."""

from fractions import Fraction

from misstep.maths import Term, value
from misstep.maths.terms import Num


def numbers_within(term: Term) -> list[Num]:
    return [node for node in term.walk() if isinstance(node, Num)]


def sizes_in(term: Term) -> list[Fraction]:
    """The numbers' values, without their signs."""
    return [abs(value(node)) for node in numbers_within(term)]


def digits_in(term: Term) -> list[int]:
    """The numbers without their signs or decimal points: 467 for -4.67."""
    return [abs(node.digits) for node in numbers_within(term)]


def decimal_places(term: Term) -> int:
    """The most that any of the numbers has."""
    return max((node.places for node in numbers_within(term)), default=0)
