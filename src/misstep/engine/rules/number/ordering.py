"""Putting numbers in order."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from misstep.engine.registry import Number, Op, head_of, method, misconception
from misstep.engine.rules.digits import split_at_the_point
from misstep.engine.rules.families import REVERSED, SEPARATE_PARTS, SIGNS
from misstep.maths import value
from misstep.maths.terms import Frac, Items, Num, Percent, Term

Sortable = TypeVar("Sortable", bound=Term)


def _sorted(op: Op, numbers: Sequence[Sortable], key: Callable[[Sortable], Fraction | tuple[int, int]]) -> Term:
    return Items(*sorted(numbers, key=key, reverse=head_of(op) == largest_first.name))


@method(concept="ordering numbers", cues="ascending")
def smallest_first(op: Op, *numbers: Number | Percent) -> Term | None:
    """Compare the numbers by their place on a number line."""
    return _sorted(op, numbers, value) if len(numbers) > 2 else None


@method(concept="ordering numbers", cues="descending ascending?")
def largest_first(op: Op, *numbers: Number | Percent) -> Term | None:
    """Compare the numbers by their place on a number line."""
    return _sorted(op, numbers, value) if len(numbers) > 2 else None


_BOTH = (smallest_first, largest_first)
_DECIMALS = "Put in ascending order: 0.5, 0.25, 0.125, 0.3"


@misconception(
    _BOTH, (_DECIMALS, "0.3, 0.5, 0.25, 0.125"), key="0.125, 0.25, 0.3, 0.5", odds=0.6, family=SEPARATE_PARTS
)
def takes_a_longer_decimal_as_larger(op: Op, *numbers: Num) -> Term:
    """Reads the digits after the point as a whole number, so that a longer decimal seems larger.

    Reteach: write the numbers to the same number of places, and compare column by column.
    """
    return _sorted(op, numbers, split_at_the_point)


@misconception(_BOTH, (_DECIMALS, "0.5, 0.3, 0.25, 0.125"), key="0.125, 0.25, 0.3, 0.5", odds=0.2, family=REVERSED)
def orders_the_wrong_way(op: Op, *numbers: Number | Percent) -> Term:
    """Puts the numbers in the opposite order.

    Reteach: ascending is going up, as on a staircase.
    """
    return _sorted(op, numbers, lambda number: -value(number))


@misconception(
    _BOTH, ("Put in ascending order: -7, 3, -2, 5", "-2, 3, 5, -7"), key="-7, -2, 3, 5", odds=0.4, family=SIGNS
)
def orders_by_size_alone(op: Op, *numbers: Number | Percent) -> Term:
    """Orders numbers by their size, whatever their sign.

    Reteach: place them on a thermometer.
    """
    return _sorted(op, numbers, lambda number: abs(value(number)))


@misconception(
    _BOTH,
    ("Put in ascending order: 1/2, 3/8, 2/3", "1/2, 2/3, 3/8"),
    key="3/8, 1/2, 2/3",
    odds=0.6,
    family=SEPARATE_PARTS,
)
def orders_fractions_by_one_part(op: Op, *fractions: Frac) -> list[Term]:
    """Orders fractions by their numerators alone, or by their denominators.

    Reteach: compare each with a half, or use a common denominator.
    """
    return [
        _sorted(op, fractions, lambda fraction: value(fraction.top)),
        _sorted(op, fractions, lambda fraction: value(fraction.bottom)),
    ]


@misconception(
    _BOTH,
    ("Put in ascending order: 0.4, 1/4, 35%", "0.4, 1/4, 35%"),
    key="1/4, 35%, 0.4",
    odds=0.5,
    family=SEPARATE_PARTS,
)
def orders_without_converting(op: Op, *numbers: Number | Percent) -> Term:
    """Compares percentages, fractions and decimals by the first number that is written.

    Reteach: change them all into one form first.
    """
    return _sorted(op, numbers, lambda number: value(number.parts[0] if number.parts else number))
