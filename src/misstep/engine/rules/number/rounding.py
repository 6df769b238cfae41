"""Rounding and truncating."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from misstep.engine.notes import is_taking_notes, noted
from misstep.engine.registry import Op, as_given, head_of, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, PLACE_VALUE, REGROUPING, REVERSED, STOPS_EARLY
from misstep.maths import MathsError, value
from misstep.maths.terms import Dec, Num, Term, as_decimal, point_at
from misstep.maths.values import round_half_up
from misstep.maths.whole_numbers import written_length

TEN = Fraction(10)


def magnitude(amount: Fraction) -> int:
    """The power of ten of a number's first significant digit."""
    if not amount:
        raise MathsError("zero has no significant digit")
    power = written_length(abs(amount.numerator)) - written_length(amount.denominator)
    return power - (abs(amount) < TEN**power)


def last_figure(amount: Fraction, figures: int) -> Term:
    """What the last of so many significant figures is worth."""
    if not 0 < figures <= 12:
        raise MathsError("it has too many significant figures, or none")
    return point_at(1, figures - 1 - magnitude(amount))


def _to_places_of(amount: Fraction, unit: Fraction) -> Term:
    """An amount, written to as many decimal places as the unit has."""
    shown = as_decimal(unit)
    return (
        point_at(math.trunc(amount * 10**shown.places), shown.places) if isinstance(shown, Num) else as_decimal(amount)
    )


def multiple_towards(amount: Fraction, unit: Fraction, round_count: Callable[[Fraction], int]) -> Term:
    """A multiple of the unit near the amount. `round_count` rounds the number of units, ignoring the sign."""
    return _to_places_of(round_count(abs(amount) / unit) * unit * (-1 if amount < 0 else 1), unit)


def nearest_multiple(amount: Fraction, unit: Fraction) -> Term:
    return _to_places_of(round_half_up(amount, unit), unit)


@method(concept="rounding", written=as_given)
def round_to(number: Fraction, nearest: Fraction) -> Term | None:
    """Choose the nearer of the two neighbours, and go up from halfway."""
    if nearest <= 0:
        return None
    rounded = nearest_multiple(number, nearest)
    if not is_taking_notes():
        return rounded
    if not number % nearest:
        return noted(rounded, "It is already a multiple of {}, so it stays the same", as_decimal(nearest))
    neighbours = sorted((multiple_towards(number, nearest, towards) for towards in (math.floor, math.ceil)), key=value)
    choice = "It is exactly halfway, so it goes to {}" if number % nearest == nearest / 2 else "It is nearer to {}"
    return noted(
        rounded, "To the nearest {}, it is either {} or {}. " + choice, as_decimal(nearest), *neighbours, rounded
    )


@misconception(round_to, ("Round 4.67 to 1 decimal place", "4.6"), odds=0.7, family=STOPS_EARLY)
def cuts_off_instead_of_rounding(number: Fraction, unit: Fraction) -> Term:
    """Cuts the extra digits off, so always rounds down.

    Reteach: mark the number between its two neighbours on a number line.
    """
    return multiple_towards(number, unit, math.floor)


@misconception(round_to, ("Round 432 to the nearest 10", "440"), odds=0.4, family=REVERSED)
def always_rounds_up(number: Fraction, unit: Fraction) -> Term:
    """Rounds up when the number is nearer to the neighbour below.

    Reteach: mark the halfway point on a number line first.
    """
    return multiple_towards(number, unit, math.ceil)


def _to_another_unit(number: Fraction, used: Fraction, asked: Fraction) -> Term:
    sentence = "Rounded to the nearest {} instead of the nearest {}"
    return noted(nearest_multiple(number, used), sentence, as_decimal(used), as_decimal(asked))


@misconception(round_to, ("Round 4372 to the nearest 100", "4000"), odds=0.35, family=PLACE_VALUE)
def rounds_one_place_too_far(number: Fraction, unit: Fraction) -> Term:
    """Rounds to the next larger place.

    Reteach: underline the digit that is kept before looking at the one after it.
    """
    return _to_another_unit(number, TEN ** (magnitude(unit) + 1), unit)


@misconception(round_to, ("Round 4372 to the nearest 100", "4370"), odds=0.3, family=PLACE_VALUE)
def rounds_one_place_too_soon(number: Fraction, unit: Fraction) -> Term:
    """Rounds to the next smaller place.

    Reteach: count in the unit asked for. The answer must be one of those numbers.
    """
    power_of_ten = TEN ** magnitude(unit)
    return _to_another_unit(number, power_of_ten / 10 if unit == power_of_ten else power_of_ten, unit)


@misconception(round_to, ("Round 432 to the nearest 10", "420"), odds=0.06, family=OFF_BY_ONE)
def lowers_the_digit_to_round_down(number: Fraction, unit: Fraction) -> Term | None:
    """Takes one off the last digit when rounding down.

    Reteach: rounding down leaves that digit as it is.
    """
    rounds_down = 0 < round_half_up(number, unit) <= number
    return multiple_towards(number, unit, lambda count: math.floor(count) - 1) if rounds_down else None


@misconception(round_to, ("Round 25.38 to 1 decimal place", "26.4"), odds=0.1, family=PLACE_VALUE)
def raises_other_digits_too(number: Fraction, unit: Fraction) -> Term | None:
    """When rounding up, raises the whole-number part as well.

    Reteach: the rounded number is never more than half a step away.
    """
    return (
        _to_places_of(round_half_up(number, unit) + 1, unit)
        if unit < 1 < number < round_half_up(number, unit)
        else None
    )


@misconception(round_to, ("Round 3.97 to 1 decimal place", "3.10"), odds=0.7, family=REGROUPING)
def does_not_carry_past_a_nine(number: Fraction, unit: Fraction) -> Iterator[Term]:
    """Rounds a 9 up without carrying into the next column.

    Reteach: count on in that unit past the nine: 3.8, 3.9, 4.0.
    """
    kept = math.floor(number / unit)
    if number > 0 and kept % 10 == 9 and round_half_up(number, unit) > number:
        yield from (_to_places_of((kept - 9) * unit, unit), _to_places_of((kept - 9) * unit + unit, unit / 10))


@misconception(round_to, ("Round 2449 to the nearest 100", "2500"), odds=0.15)
def rounds_in_stages(number: Fraction, unit: Fraction) -> Term:
    """Rounds digit by digit from the right.

    Reteach: only the very next digit decides.
    """
    halfway_there = round_half_up(round_half_up(number, unit / 100), unit / 10)
    return noted(nearest_multiple(halfway_there, unit), by=as_decimal(halfway_there))


@misconception(round_to, ("Round 4372 to the nearest 100", "44"), odds=0.06, family=PLACE_VALUE)
def drops_the_placeholders(number: Fraction, unit: Fraction) -> Term | None:
    """Leaves off the zeros that hold a rounded number's size.

    Reteach: a rounded number should be close to the one you started with.
    """
    rounded = round_half_up(number, unit)
    return noted(as_decimal(rounded / TEN ** magnitude(unit)), by=as_decimal(rounded)) if unit >= 10 else None


@method(concept="decimal places", written=as_given)
def round_places(number: Fraction, places: int) -> Term | None:
    """Count the places after the decimal point."""
    return round_to(as_decimal(number), Dec(1, places) if places else 1) if 0 <= places <= 12 else None


@method(concept="significant figures")
def round_figures(number: Fraction, figures: int) -> Term:
    """Count the figures from the first that is not zero."""
    unit = last_figure(number, figures)
    sentence = "Count the figures from the first that is not zero. Figure number {} is in the column worth {}."
    return noted(round_to(as_decimal(number), unit), sentence, figures, unit)


@misconception(round_places, ("Round 46.372 to 2 decimal places", "46"), odds=0.12, family=CONFUSED_TERMS)
def counts_figures_for_places(number: Fraction, places: int) -> Term | None:
    """Rounds to significant figures when decimal places are asked for.

    Reteach: decimal places are counted from the point.
    """
    return nearest_multiple(number, TEN ** (magnitude(number) + 1 - places)) if places else None


@misconception(round_figures, ("Round 0.0472 to 2 significant figures", "0.05"), odds=0.5, family=CONFUSED_TERMS)
def counts_places_for_figures(number: Fraction, figures: int) -> Term:
    """Rounds to decimal places when significant figures are asked for.

    Reteach: significant figures are counted from the first digit that is not zero.
    """
    return noted(nearest_multiple(number, TEN**-figures), by=as_decimal(number))


@misconception(round_figures, ("Round 0.0472 to 2 significant figures", "0.0"), odds=0.5, family=PLACE_VALUE)
def counts_leading_zeros(number: Fraction, figures: int) -> Term | None:
    """Counts the zeros at the front as significant.

    Reteach: those zeros only show the number's size, as changing its unit proves.
    """
    return noted(nearest_multiple(number, TEN ** (1 - figures)), by=as_decimal(number)) if abs(number) < 1 else None


@method(concept="truncating", written=as_given)
def truncate(number: Fraction, places: int) -> Term | None:
    """Cut the number off, without rounding."""
    return multiple_towards(number, TEN**-places, math.floor) if 0 <= places <= 12 else None


@misconception(truncate, ("Truncate 4.678 to 1 decimal place", "4.7"), odds=1.0, family=CONFUSED_TERMS)
def rounds_instead_of_truncating(number: Fraction, places: int) -> Term:
    """Rounds when asked to truncate.

    Reteach: cover the extra digits with a finger.
    """
    return round_places(as_decimal(number), places)


@misconception(round_to, ("Round 154.1762 to the nearest 0.1", "155.1"), odds=0.05, family=PLACE_VALUE)
def rounds_up_in_the_wrong_column(number: Fraction, unit: Fraction) -> Iterator[Term]:
    """Adds the one to another column than the last that is kept.

    Reteach: draw a line after the last digit to keep. Only the digit beside it changes.
    """
    kept = math.floor(number / unit) * unit
    if 0 < kept < round_half_up(number, unit):
        yield from (
            _to_places_of(kept + step, unit) for step in (unit * 10, max(unit * 10, Fraction(1))) if step < number
        )


@misconception(round_to, ("Round 28951 to the nearest 1000", "29951"), odds=0.04, family=STOPS_EARLY)
def keeps_the_digits_after_rounding(number: Fraction, unit: Fraction) -> Term | None:
    """Rounds the right digit up, and leaves those after it as they were.

    Reteach: a number rounded to the nearest thousand is in the thousand times table.
    """
    return as_decimal(number + unit) if round_half_up(number, unit) > number > unit else None


@misconception((round_places, round_figures), ("Round 0.8962 to 2 decimal places", "0.9"), odds=0.4, family=PLACE_VALUE)
def drops_the_final_zero(op: Op, number: Fraction, count: int) -> Term | None:
    """Leaves off a zero at the end, which shows how accurate the answer is.

    Reteach: count the places in the answer against the question.
    """
    unit = TEN ** (-count if head_of(op) == round_places.name else magnitude(number) + 1 - count)
    rounded = round_half_up(number, unit)
    ends_in_zero = unit < 1 and rounded and rounded % (unit * 10) == 0
    return noted(as_decimal(rounded), by=as_decimal(number)) if ends_in_zero else None
