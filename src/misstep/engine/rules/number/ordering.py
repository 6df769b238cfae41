"""Putting numbers and measures in order, and choosing the largest or the smallest."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import TypeVar

from misstep.engine.notes import is_taking_notes, note_a_step, noted
from misstep.engine.registry import Number, Op, as_listed, head_of, method, misconception
from misstep.engine.rules.digits import split_at_the_point
from misstep.engine.rules.families import ADDITIVE, PLACE_VALUE, REVERSED, SEPARATE_PARTS, SIGNS
from misstep.maths import MathsError, value
from misstep.maths.answers import read_answer
from misstep.maths.terms import Frac, Items, Num, Percent, Rel, Term, Word, as_decimal, is_number, point_at
from misstep.maths.units import CURRENCIES, Unit
from misstep.maths.whole_numbers import lcm

Sortable = TypeVar("Sortable", bound=Term)


def measure_text(amount: str, unit: Unit) -> str:
    """A measure as these methods take it. It is text so that each one can keep its own unit."""
    return unit.name + amount if unit.name in CURRENCIES else amount + " " * (unit.name not in "p¢°") + unit.name


def _amount_and_unit(measure: Word) -> tuple[Fraction, Unit]:
    answer = read_answer(measure.text, "mglpsh")
    if answer.unit is None:
        raise MathsError("it is not a measure")
    return value(answer.term), answer.unit


def _size(term: Term) -> Fraction:
    """A number's value, or a measure's in the base unit of its kind."""
    if not isinstance(term, Word):
        return value(term)
    amount, unit = _amount_and_unit(term)
    return amount * unit.size


def _sorted(op: Op, numbers: Sequence[Sortable], key: Callable[[Sortable], Fraction | tuple[float, ...]]) -> Term:
    """The numbers in the order that the task asks for, or the first of them if it asks for only one."""
    if len({_amount_and_unit(number)[1].kind for number in numbers if isinstance(number, Word)}) > 1:
        raise MathsError("the measures are of different kinds")
    ordered = sorted(numbers, key=key, reverse=head_of(op) in (largest_first.name, pick_largest.name))
    if head_of(op) not in (pick_smallest.name, pick_largest.name):
        return Items(*ordered)
    if len(ordered) < 2 or key(ordered[0]) == key(ordered[1]):
        raise MathsError("no one of them stands out")
    return ordered[0]


def _compared(op: Op, numbers: Sequence[Term]) -> Term:
    """The right order or choice. Working first writes the numbers in a form that makes them easy to compare."""
    result = _sorted(op, numbers, _size)
    if not is_taking_notes() or not all(is_number(number) or isinstance(number, Percent) for number in numbers):
        return result
    amounts = [value(number) for number in numbers]
    decimals = [decimal for amount in amounts if isinstance(decimal := as_decimal(amount), Num)]
    if all(isinstance(number, Frac) for number in numbers) or len(decimals) < len(numbers):
        common = lcm(*(amount.denominator for amount in amounts))
        sentence, alike = (
            "Give them the same denominator",
            Items(*(Frac(amount * common, common) for amount in amounts)),
        )
    else:
        places = max(decimal.places for decimal in decimals)
        sentence = "Write them as decimals with the same number of places"
        alike = Items(*(point_at(int(amount * 10**places), places) for amount in amounts))
    if alike != Items(*numbers):
        note_a_step(noted(alike, by=Items(*numbers)), sentence)
    return result


@method(concept="ordering numbers", written=as_listed)
def smallest_first(op: Op, *numbers: Number | Percent | Word) -> Term | None:
    """Put them in order, starting with the smallest."""
    return _compared(op, numbers) if len(numbers) > 2 else None


@method(concept="ordering numbers", written=as_listed)
def largest_first(op: Op, *numbers: Number | Percent | Word) -> Term | None:
    """Put them in order, starting with the largest."""
    return _compared(op, numbers) if len(numbers) > 2 else None


@method(concept="ordering numbers", quoting=True, written=as_listed)
def pick_smallest(op: Op, *numbers: Term) -> Term:
    """Take the smallest, which is furthest left on a number line."""
    return _compared(op, numbers)


@method(concept="ordering numbers", quoting=True, written=as_listed)
def pick_largest(op: Op, *numbers: Term) -> Term:
    """Take the largest, which is furthest right on a number line."""
    return _compared(op, numbers)


@method(concept="ordering numbers", minor=True)
def as_a_chain(numbers: Items, sign: str) -> Term | None:
    """Write the sign between each number and the next."""
    is_a_chain = sign in ("<", ">") and numbers.parts
    return reduce(lambda left, right: Rel(left, sign, right), numbers.parts) if is_a_chain else None


_COMPARISONS = (smallest_first, largest_first, pick_smallest, pick_largest)
_DECIMALS = "Put in ascending order: 0.5, 0.25, 0.125, 0.3"


def _as_two_whole_numbers(number: Num) -> tuple[int, int]:
    sign = -1 if number.digits < 0 else 1
    whole, after = split_at_the_point(type(number)(sign * number.digits, *number[2:]))
    return sign * whole, sign * after


@misconception(
    _COMPARISONS, (_DECIMALS, "0.3, 0.5, 0.25, 0.125"), key="0.125, 0.25, 0.3, 0.5", odds=0.6, family=SEPARATE_PARTS
)
def takes_a_longer_decimal_as_larger(op: Op, *numbers: Num) -> Term:
    """Reads the digits after the point as a whole number, so that a longer decimal seems larger.

    Reteach: write the numbers to the same number of places, and compare column by column.
    """
    return _sorted(op, numbers, _as_two_whole_numbers)


@misconception(
    _COMPARISONS, (_DECIMALS, "0.5, 0.3, 0.25, 0.125"), key="0.125, 0.25, 0.3, 0.5", odds=0.2, family=REVERSED
)
def orders_the_wrong_way(op: Op, *numbers: Term) -> Term:
    """Puts the numbers in the opposite order, or takes the smallest for the largest.

    Reteach: ascending is going up, as on a staircase.
    """
    return _sorted(op, numbers, lambda number: -_size(number))


@misconception(
    _COMPARISONS, ("Put in ascending order: -7, 3, -2, 5", "-2, 3, 5, -7"), key="-7, -2, 3, 5", odds=0.4, family=SIGNS
)
def orders_by_size_alone(op: Op, *numbers: Number | Percent) -> Term:
    """Orders numbers by their size, whatever their sign.

    Reteach: place them on a thermometer.
    """
    return _sorted(op, numbers, lambda number: abs(value(number)))


@misconception(
    _COMPARISONS,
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
    _COMPARISONS,
    ("Put in ascending order: 0.4, 1/4, 35%", "0.4, 1/4, 35%"),
    key="1/4, 35%, 0.4",
    odds=0.5,
    family=SEPARATE_PARTS,
)
def orders_without_converting(op: Op, *numbers: Number | Percent) -> Term | None:
    """Compares percentages, fractions and decimals by the first number that is written.

    Reteach: change them all into one form first.
    """
    if all(isinstance(number, Frac) for number in numbers):
        return None
    return _sorted(op, numbers, lambda number: value(number.parts[0] if number.parts else number))


@misconception(_COMPARISONS, ("Which is larger, 0.4 or 0.45?", "0.4"), key="0.45", odds=0.25, family=SEPARATE_PARTS)
def takes_a_shorter_decimal_as_larger(op: Op, *numbers: Num) -> Term | None:
    """Takes a decimal with fewer places to be larger, because tenths are larger than hundredths.

    Reteach: write the numbers to the same number of places, and compare column by column.
    """
    if any(number.digits < 0 for number in numbers):
        return None
    return _sorted(
        op,
        numbers,
        lambda number: (split_at_the_point(number)[0], -number.places if number.places else -math.inf, number.digits),
    )


@misconception(_COMPARISONS, ("Which is larger, 3.1 or 2.75?", "2.75"), key="3.1", odds=0.2, family=PLACE_VALUE)
def compares_without_the_point(op: Op, *numbers: Num) -> Term:
    """Compares decimals as if they had no decimal point.

    Reteach: line up the points, and compare the whole numbers first.
    """
    return _sorted(op, numbers, lambda number: Fraction(number.digits))


@misconception(_COMPARISONS, ("Which is larger, 1/3 or 4/5?", "1/3"), key="4/5", odds=0.25, family=SEPARATE_PARTS)
def takes_a_smaller_denominator_as_larger(op: Op, *fractions: Frac) -> Term:
    """Takes the fraction with the smaller denominator to be larger, whatever the numerators.

    Reteach: larger pieces win only if there are as many of them. Use a common denominator.
    """
    return _sorted(op, fractions, lambda fraction: -value(fraction.bottom))


@misconception(_COMPARISONS, ("Which is larger, 2/3 or 7/9?", "2/3"), key="7/9", odds=0.15, family=ADDITIVE)
def compares_the_gaps_in_fractions(op: Op, *fractions: Frac) -> Term:
    """Takes a fraction to be larger when its numerator is nearer to its denominator.

    Reteach: the missing pieces are of different sizes. Use a common denominator.
    """
    return _sorted(op, fractions, lambda fraction: value(fraction.top - fraction.bottom))


@misconception(
    _COMPARISONS, ("Which is longer, 1.2 m or 95 cm?", "95 cm"), key="1.2 m", odds=0.6, family=SEPARATE_PARTS
)
def compares_one_part_of_each_measure(op: Op, *measures: Word) -> Iterator[Term]:
    """Compares measures by their numbers alone, or by their units alone.

    Reteach: change them all into one unit first.
    """
    yield _sorted(op, measures, lambda measure: _amount_and_unit(measure)[0])
    if len({_amount_and_unit(measure)[1] for measure in measures}) == len(measures):
        yield _sorted(op, measures, lambda measure: _amount_and_unit(measure)[1].size)
