"""Proportion and speed."""

from collections.abc import Iterator

from misstep.engine.notes import calculated, calculated_fraction, note_a_step, noted
from misstep.engine.polynomials import X
from misstep.engine.registry import Amount, Number, method, misconception
from misstep.engine.rules.families import (
    ADDITIVE,
    CONFUSED_TERMS,
    ONE_PART_ONLY,
    REVERSED,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.engine.rules.number.units_and_time import convert
from misstep.maths import value
from misstep.maths.terms import Call, Frac, Mul, Ratio, Term, Word, as_decimal

TOPIC = "ratio and rates"


@method(concept="direct proportion")
def scale_up(first: Number, gives: Number, second: Number) -> Term:
    """Find the value for one, and multiply."""
    return noted(calculated(gives / first) * second, "Divide by {} to find one, then multiply by {}", first, second)


_PENS = "4 pens cost 60p. At that rate, what do 6 pens cost?"


@misconception(scale_up, (_PENS, "62p"), key="90p", odds=0.35, family=ADDITIVE)
def adds_the_difference(first: Number, gives: Number, second: Number) -> Term:
    """Adds the same amount to both quantities instead of scaling them.

    Reteach: try doubling one quantity, and ask what must happen to the other.
    """
    return calculated(gives + second - first)


@misconception(scale_up, (_PENS, "40p"), key="90p", odds=0.25, family=REVERSED)
def scales_the_wrong_way(first: Number, gives: Number, second: Number) -> Term:
    """Scales by the factor turned upside down.

    Reteach: ask first whether the answer should be more or less.
    """
    return calculated(gives * first / second)


@misconception(scale_up, (_PENS, "360p"), key="90p", odds=0.25, family=ONE_PART_ONLY)
def takes_the_amount_as_the_value_of_one(first: Number, gives: Number, second: Number) -> Term:
    """Multiplies without first finding the value of one.

    Reteach: put a row for 1 in the table.
    """
    return calculated(gives * second)


@misconception(scale_up, (_PENS, "15p"), key="90p", odds=0.2, family=STOPS_EARLY)
def stops_at_the_unit_rate(first: Number, gives: Number, second: Number) -> Iterator[Term]:
    """Finds the value of one, or the scale factor, and stops.

    Reteach: label each result, and reread the question.
    """
    yield from (calculated(gives / first), calculated(second / first))


@method(concept="speed")
def speed(distance: Amount, time: Amount) -> Term:
    """Divide the distance by the time."""
    return distance / time


@method(concept="speed")
def distance_travelled(speed: Number, time: Number) -> Term:
    """Multiply the speed by the time."""
    return speed * time


@misconception(
    (speed, distance_travelled),
    ("A car goes 120 km in 3 hours. Find its speed.", "360 km/h"),
    key="40 km/h",
    odds=0.6,
    family=WRONG_OPERATION,
)
def rearranges_speed_wrongly(a: Number, b: Number) -> Iterator[Term]:
    """Multiplies or divides distance, speed and time the wrong way.

    Reteach: read the unit aloud: kilometres in each hour.
    """
    yield from (a * b, a / b, b / a)


@method(concept="speed")
def minutes_taken(distance: Number, speed: Number) -> Term:
    """Find the time in hours, and convert it."""
    return convert(Call("time_taken", distance, speed), Word("h"), Word("min"))


@method(concept="map scales")
def real_distance(distance: Number, scale: Ratio) -> Term:
    """Multiply the centimetres on the map by the scale, and convert to kilometres."""
    return convert(distance * as_decimal(value(scale.parts[-1] / scale.parts[0])), Word("cm"), Word("km"))


@method(concept="equations of proportion")
def direct_formula(first: Number, gives: Number) -> Term:
    """Divide to find the constant of proportionality."""
    note_a_step(calculated_fraction(gives / first), "In y = kx, the constant k is y divided by x")
    return noted(Mul(value(gives / first), X), "Put k into the formula")


@method(concept="equations of proportion")
def inverse_formula(first: Number, gives: Number) -> Term:
    """Multiply to find the constant of proportionality."""
    note_a_step(calculated_fraction(gives * first), "In y = k/x, the constant k is y times x")
    return noted(Frac(value(gives * first), X), "Put k into the formula")


@misconception(
    (direct_formula, inverse_formula),
    ("y is proportional to x, and y = 15 when x = 3. Write y in terms of x.", "y = x + 12"),
    key="y = 5x",
    odds=1.3,
    family=CONFUSED_TERMS,
)
def fits_the_wrong_kind_of_formula(first: Number, gives: Number) -> Iterator[Term]:
    """Fits a sum, the other kind of proportion, or the constant upside down.

    Reteach: double x, and ask what should happen to y.
    """
    if factor := value(gives / first):
        yield noted(Mul(factor, X), "Used direct proportion", by=Mul(gives / first, X))
        yield noted(Frac(value(gives * first), X), "Used inverse proportion", by=Frac(gives * first, X))
        yield noted(X + value(gives - first), "Added the difference between y and x", by=X + (gives - first))
        yield noted(Mul(1 / factor, X), "Divided x by y, and multiplied by x", by=Mul(first / gives, X))
