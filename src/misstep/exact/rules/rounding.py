"""Rounding, bounds and estimates."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from misstep.exact.handbook import method, misconception
from misstep.exact.rules.families import (
    BORROWED_PROCEDURE,
    CONFUSED_TERMS,
    OFF_BY_ONE,
    PLACE_VALUE,
    REGROUPING,
    REVERSED,
    STOPS_EARLY,
)
from misstep.exact.rules.order_of_operations import work_out
from misstep.maths import MathsError, value
from misstep.maths.terms import Dec, Num, Rel, Sym, Term, as_decimal, point_at
from misstep.maths.values import round_half_up

TEN = Fraction(10)


def magnitude(amount: Fraction) -> int:
    """The power of ten of a number's first significant digit."""
    if not amount:
        raise MathsError("zero has no significant digit")
    power = len(str(abs(amount.numerator))) - len(str(amount.denominator))
    return power - (abs(amount) < TEN**power)


def _written(amount: Fraction, unit: Fraction) -> Term:
    """To as many places as the unit has."""
    shown = as_decimal(unit)
    return point_at(int(amount * 10**shown.places), shown.places) if isinstance(shown, Num) else as_decimal(amount)


def _to(amount: Fraction, unit: Fraction, way: Callable[[Fraction], int]) -> Term:
    return _written(way(abs(amount) / unit) * unit * (-1 if amount < 0 else 1), unit)


def _nearest(amount: Fraction, unit: Fraction) -> Term:
    return _written(round_half_up(amount, unit), unit)


@method(concept="rounding", cues="round")
def round_to(number: Fraction, nearest: Fraction) -> Term | None:
    """Choose the nearer of the two neighbours, and go up from halfway."""
    return _nearest(number, nearest) if nearest > 0 else None


@misconception(round_to, ("Round 4.67 to 1 decimal place", "4.6"), odds=0.7, family=STOPS_EARLY)
def cuts_off_instead_of_rounding(number: Fraction, unit: Fraction) -> Term:
    """Cuts the extra digits off, so always rounds down.

    Reteach: mark the number between its two neighbours on a number line.
    """
    return _to(number, unit, math.floor)


@misconception(round_to, ("Round 432 to the nearest 10", "440"), odds=0.4, family=REVERSED)
def always_rounds_up(number: Fraction, unit: Fraction) -> Term:
    """Rounds up when the number is nearer to the neighbour below.

    Reteach: mark the halfway point on a number line first.
    """
    return _to(number, unit, math.ceil)


@misconception(round_to, ("Round 4372 to the nearest 100", "4000"), odds=0.35, family=PLACE_VALUE)
def rounds_one_place_too_far(number: Fraction, unit: Fraction) -> Term:
    """Rounds to the next larger place.

    Reteach: underline the digit that is kept before looking at the one after it.
    """
    return _nearest(number, TEN ** (magnitude(unit) + 1))


@misconception(round_to, ("Round 4372 to the nearest 100", "4370"), odds=0.3, family=PLACE_VALUE)
def rounds_one_place_too_soon(number: Fraction, unit: Fraction) -> Term:
    """Rounds to the next smaller place.

    Reteach: count in the unit asked for. The answer must be one of those numbers.
    """
    return _nearest(number, TEN ** (magnitude(unit) - (unit == TEN ** magnitude(unit))))


@misconception(round_to, ("Round 432 to the nearest 10", "420"), odds=0.06, family=OFF_BY_ONE)
def lowers_the_digit_to_round_down(number: Fraction, unit: Fraction) -> Term | None:
    """Takes one off the last digit when rounding down.

    Reteach: rounding down leaves that digit as it is.
    """
    return _to(number, unit, lambda count: math.floor(count) - 1) if 0 < round_half_up(number, unit) <= number else None


@misconception(round_to, ("Round 25.38 to 1 decimal place", "26.4"), odds=0.1, family=PLACE_VALUE)
def raises_other_digits_too(number: Fraction, unit: Fraction) -> Term | None:
    """When rounding up, raises the whole-number part as well.

    Reteach: the rounded number is never more than half a step away.
    """
    return _written(round_half_up(number, unit) + 1, unit) if unit < 1 < number < round_half_up(number, unit) else None


@misconception(round_to, ("Round 3.97 to 1 decimal place", "3.10"), odds=0.7, family=REGROUPING)
def does_not_carry_past_a_nine(number: Fraction, unit: Fraction) -> Iterator[Term]:
    """Rounds a 9 up without carrying into the next column.

    Reteach: count on in that unit past the nine: 3.8, 3.9, 4.0.
    """
    kept = math.floor(number / unit)
    if number > 0 and kept % 10 == 9 and round_half_up(number, unit) > number:
        yield from (_written((kept - 9) * unit, unit), _written((kept - 9) * unit + unit, unit / 10))


@misconception(round_to, ("Round 2449 to the nearest 100", "2500"), odds=0.15)
def rounds_in_stages(number: Fraction, unit: Fraction) -> Term:
    """Rounds digit by digit from the right.

    Reteach: only the very next digit decides.
    """
    return _nearest(round_half_up(round_half_up(number, unit / 100), unit / 10), unit)


@misconception(round_to, ("Round 4372 to the nearest 100", "44"), odds=0.06, family=PLACE_VALUE)
def drops_the_placeholders(number: Fraction, unit: Fraction) -> Term | None:
    """Leaves off the zeros that hold a rounded number's size.

    Reteach: a rounded number should be close to the one you started with.
    """
    return as_decimal(round_half_up(number, unit) / TEN ** magnitude(unit)) if unit >= 10 else None


@method(concept="decimal places", cues="places round?")
def round_places(number: Fraction, places: int) -> Term | None:
    """Count the places after the decimal point."""
    return round_to(as_decimal(number), Dec(1, places) if places else 1) if 0 <= places <= 12 else None


@method(concept="significant figures", cues="figures round?")
def round_figures(number: Fraction, figures: int) -> Term | None:
    """Count the figures from the first that is not zero."""
    return round_to(as_decimal(number), point_at(1, figures - 1 - magnitude(number))) if 0 < figures <= 12 else None


@misconception(round_places, ("Round 46.372 to 2 decimal places", "46"), odds=0.12, family=CONFUSED_TERMS)
def counts_figures_for_places(number: Fraction, places: int) -> Term | None:
    """Rounds to significant figures when decimal places are asked for.

    Reteach: decimal places are counted from the point.
    """
    return _nearest(number, TEN ** (magnitude(number) + 1 - places)) if places else None


@misconception(round_figures, ("Round 0.0472 to 2 significant figures", "0.05"), odds=0.5, family=CONFUSED_TERMS)
def counts_places_for_figures(number: Fraction, figures: int) -> Term:
    """Rounds to decimal places when significant figures are asked for.

    Reteach: significant figures are counted from the first digit that is not zero.
    """
    return _nearest(number, TEN**-figures)


@misconception(round_figures, ("Round 0.0472 to 2 significant figures", "0.0"), odds=0.5, family=PLACE_VALUE)
def counts_leading_zeros(number: Fraction, figures: int) -> Term | None:
    """Counts the zeros at the front as significant.

    Reteach: those zeros only show the number's size, as changing its unit proves.
    """
    return _nearest(number, TEN ** (1 - figures)) if abs(number) < 1 else None


@method(concept="bounds", cues="lower round|places")
def lower_bound(number: Num, nearest: Fraction) -> Term:
    """Go half a step down."""
    return as_decimal(value(number) - _step(number, nearest) / 2)


@method(concept="bounds", cues="upper round|places")
def upper_bound(number: Num, nearest: Fraction) -> Term:
    """Go half a step up."""
    return as_decimal(value(number) + _step(number, nearest) / 2)


@method(concept="bounds", cues="upper round integers")
def largest_whole_number(number: Num, nearest: Fraction) -> Term:
    """Stop one short of the upper bound."""
    return upper_bound(number, nearest) - 1


@method(concept="bounds", cues="interval")
def error_interval(number: Num, nearest: Fraction) -> Term:
    """Go half a step each way."""
    return Rel(Rel(lower_bound(number, nearest), "≤", Sym("x")), "<", upper_bound(number, nearest))


def _step(number: Num, accuracy: Fraction) -> Fraction:
    """The accuracy is a count of decimal places if the number has that many, and otherwise a unit."""
    return TEN**-number.places if number.places and accuracy == number.places else accuracy


_BOUND = "A number rounded to the nearest 10 is 70. What is its lower bound?"


@misconception((lower_bound, upper_bound), (_BOUND, "60"), key="65", odds=0.35)
def moves_a_whole_step_for_a_bound(op: Callable[..., Term], number: Num, accuracy: Fraction) -> Term:
    """Moves a whole step instead of half a step to find a bound.

    Reteach: mark the neighbouring rounded values, and the points halfway to them.
    """
    return as_decimal(value(number) + _step(number, accuracy) * (-1 if op().head == "lower_bound" else 1))


@misconception((lower_bound, upper_bound), (_BOUND, "75"), key="65", odds=0.15, family=REVERSED)
def gives_the_other_bound(number: Num, accuracy: Fraction) -> Iterator[Term]:
    """Gives the other bound.

    Reteach: draw the interval, and label both ends.
    """
    return (as_decimal(value(number) + _step(number, accuracy) / side) for side in (2, -2))


@misconception(upper_bound, (_BOUND.replace("lower", "upper"), "74"), key="75", odds=0.4)
def stops_short_of_the_upper_bound(number: Num, accuracy: Fraction) -> Term:
    """Gives the last value with one more digit that still rounds down.

    Reteach: 74.9 and 74.99 round down too. The bound is where that stops.
    """
    return as_decimal(value(number) + _step(number, accuracy) * Fraction(2, 5))


def _each_rounded(calculation: Term, rounded: Callable[[Fraction], Term]) -> Term:
    def change(node: Term) -> Term:
        return as_decimal(value(rounded(value(node)))) if isinstance(node, Num) and node.digits else node

    return work_out(calculation.rewrite(change))


@method(concept="estimating", quoting=True)
def estimate(calculation: Term) -> Term:
    """Round each number to one significant figure, then calculate."""
    return _each_rounded(calculation, lambda amount: _nearest(amount, TEN ** magnitude(amount)))


@misconception(estimate, ("Estimate 38.2 × 5.7", "228"), odds=0.3, family=CONFUSED_TERMS)
def estimates_with_whole_numbers(calculation: Term) -> Term:
    """Rounds each number to the nearest whole number instead of one significant figure.

    Reteach: an estimate should be easy enough to do in your head.
    """
    return _each_rounded(
        calculation, lambda amount: _nearest(amount, Fraction(1)) if abs(amount) >= 1 else as_decimal(amount)
    )


@misconception(estimate, ("Estimate 38.2 × 5.7", "150"), odds=0.3, family=STOPS_EARLY)
def estimates_with_first_digits(calculation: Term) -> Term:
    """Keeps each number's first digit without rounding it.

    Reteach: 38 is much nearer to 40 than to 30.
    """
    return _each_rounded(calculation, lambda amount: _to(amount, TEN ** magnitude(amount), math.floor))


@method(concept="truncating", cues="truncate places?")
def truncate(number: Fraction, places: int) -> Term | None:
    """Cut the number off, without rounding."""
    return _to(number, TEN**-places, math.floor) if 0 <= places <= 12 else None


@misconception(truncate, ("Truncate 4.678 to 1 decimal place", "4.7"), odds=1.0, family=CONFUSED_TERMS)
def rounds_instead_of_truncating(number: Fraction, places: int) -> Term:
    """Rounds when asked to truncate.

    Reteach: cover the extra digits with a finger.
    """
    return round_places(as_decimal(number), places)


@method(concept="bounds", cues="lower figures")
def lower_bound_of_figures(number: Num, figures: int) -> Term:
    """Find what the last significant figure is worth."""
    return lower_bound(number, point_at(1, figures - 1 - magnitude(value(number))))


@method(concept="bounds", cues="upper figures")
def upper_bound_of_figures(number: Num, figures: int) -> Term:
    """Find what the last significant figure is worth."""
    return upper_bound(number, point_at(1, figures - 1 - magnitude(value(number))))


@method(concept="bounds", cues="upper truncate")
def bound_of_truncated(number: Num) -> Term:
    """Go up a whole step in the last place."""
    return point_at(number.digits + 1, number.places)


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


@misconception(round_to, ("Round 154.1762 to the nearest 0.1", "155.1"), odds=0.05, family=PLACE_VALUE)
def rounds_up_in_the_wrong_column(number: Fraction, unit: Fraction) -> Iterator[Term]:
    """Adds the one to another column than the last that is kept.

    Reteach: draw a line after the last digit to keep. Only the digit beside it changes.
    """
    kept = math.floor(number / unit) * unit
    if 0 < kept < round_half_up(number, unit):
        yield from (_written(kept + step, unit) for step in (unit * 10, max(unit * 10, Fraction(1))) if step < number)


@misconception(round_to, ("Round 28951 to the nearest 1000", "29951"), odds=0.04, family=STOPS_EARLY)
def keeps_the_digits_after_rounding(number: Fraction, unit: Fraction) -> Term | None:
    """Rounds the right digit up, and leaves those after it as they were.

    Reteach: a number rounded to the nearest thousand is in the thousand times table.
    """
    return as_decimal(number + unit) if round_half_up(number, unit) > number > unit else None


@misconception(lower_bound, (_BOUND, "69.5"), key="65", odds=0.25, family=PLACE_VALUE)
def misjudges_the_lower_bound(number: Num, accuracy: Fraction) -> Iterator[Term]:
    """Goes down half of the wrong place, or thinks that the bound itself would round down.

    Reteach: mark the neighbouring rounded values on a line, and find halfway.
    """
    step = _step(number, accuracy)
    yield from (as_decimal(value(number) - each) for each in (step / 20, step / 2 - min(step / 10, Fraction(1))))
