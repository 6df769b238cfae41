"""The least and the most that a rounded number could have been."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import calculated, noted
from misstep.engine.polynomials import X
from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, PLACE_VALUE, REVERSED
from misstep.engine.rules.number.rounding import TEN, last_figure
from misstep.maths import value
from misstep.maths.terms import Add, Num, Rel, Sub, Term, as_decimal, point_at

TOPIC = "rounding"


def _half_a_step(number: Num, nearest: Fraction, direction: type[Add | Sub]) -> Term:
    step = _step(number, nearest)
    sentence = "Numbers are rounded in steps of {}, so go half a step " + ("up" if direction is Add else "down")
    return calculated(direction(number, as_decimal(step / 2)), sentence, as_decimal(step))


@method(concept="bounds")
def lower_bound(number: Num, nearest: Fraction) -> Term:
    """Go half a step down."""
    return _half_a_step(number, nearest, Sub)


@method(concept="bounds")
def upper_bound(number: Num, nearest: Fraction) -> Term:
    """Go half a step up."""
    return _half_a_step(number, nearest, Add)


@method(concept="bounds")
def largest_whole_number(number: Num, nearest: Fraction) -> Term:
    """Stop one short of the upper bound."""
    return upper_bound(number, nearest) - 1


@method(concept="bounds")
def error_interval(number: Num, nearest: Fraction) -> Term:
    """Go half a step each way."""
    return Rel(Rel(lower_bound(number, nearest), "≤", X), "<", upper_bound(number, nearest))


def _step(number: Num, accuracy: Fraction) -> Fraction:
    """The gap between rounded values. An accuracy that equals the number's decimal places is a count of places."""
    return TEN**-number.places if number.places and accuracy == number.places else accuracy


_BOUND = "A number rounded to the nearest 10 is 70. What is its lower bound?"


@misconception((lower_bound, upper_bound), (_BOUND, "60"), key="65", odds=0.35)
def moves_a_whole_step_for_a_bound(op: Op, number: Num, accuracy: Fraction) -> Term:
    """Moves a whole step instead of half a step to find a bound.

    Reteach: mark the neighbouring rounded values, and the points halfway to them.
    """
    return calculated((Sub if head_of(op) == lower_bound.name else Add)(number, as_decimal(_step(number, accuracy))))


@misconception((lower_bound, upper_bound), (_BOUND, "75"), key="65", odds=0.15, family=REVERSED)
def gives_the_other_bound(number: Num, accuracy: Fraction) -> Iterator[Term]:
    """Gives the other bound.

    Reteach: draw the interval, and label both ends.
    """
    return (calculated(direction(number, as_decimal(_step(number, accuracy) / 2))) for direction in (Add, Sub))


@misconception(upper_bound, (_BOUND.replace("lower", "upper"), "74"), key="75", odds=0.4)
def stops_short_of_the_upper_bound(number: Num, accuracy: Fraction) -> Term:
    """Gives the last value with one more digit that still rounds down.

    Reteach: 74.9 and 74.99 round down too. The bound is where that stops.
    """
    return calculated(number + as_decimal(_step(number, accuracy) * Fraction(2, 5)))


@method(concept="bounds")
def lower_bound_of_figures(number: Num, figures: int) -> Term:
    """Find what the last significant figure is worth."""
    return lower_bound(number, last_figure(value(number), figures))


@method(concept="bounds")
def upper_bound_of_figures(number: Num, figures: int) -> Term:
    """Find what the last significant figure is worth."""
    return upper_bound(number, last_figure(value(number), figures))


@method(concept="bounds")
def bound_of_truncated(number: Num) -> Term:
    """Go up a whole step in the last place."""
    return noted(point_at(number.digits + 1, number.places), by=number + point_at(1, number.places))


@misconception(
    bound_of_truncated,
    ("A number is truncated to give 6.3. What is its upper bound?", "6.35"),
    key="6.4",
    odds=1.2,
    family=BORROWED_PROCEDURE,
)
def bounds_a_truncated_number_as_rounded(number: Num) -> Iterator[Term]:
    """Goes up half a step for a truncated number, or stops just short of the bound.

    Reteach: list some numbers that are cut down to this one.
    """
    return (point_at(10 * number.digits + last, number.places + 1) for last in (5, 9, 4))


@misconception(lower_bound, (_BOUND, "69.5"), key="65", odds=0.25, family=PLACE_VALUE)
def misjudges_the_lower_bound(number: Num, accuracy: Fraction) -> Iterator[Term]:
    """Goes down half of the wrong place, or thinks that the bound itself would round down.

    Reteach: mark the neighbouring rounded values on a line, and find halfway.
    """
    step = _step(number, accuracy)
    yield from (
        calculated(number - as_decimal(distance)) for distance in (step / 20, step / 2 - min(step / 10, Fraction(1)))
    )
