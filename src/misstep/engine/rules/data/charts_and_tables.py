"""Pie charts, grouped data and what a summary says about its data."""

from collections.abc import Iterator

from misstep.engine.polynomials import total
from misstep.engine.registry import method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Div, Rel, Sub, Term


def _ends(interval: Rel) -> tuple[Term, Term]:
    if not (isinstance(interval.left, Rel) and value(interval.left.left) < value(interval.right)):
        raise MathsError("it is not a class interval")
    return interval.left.left, interval.right


@method(concept="grouped data")
def class_midpoint(interval: Rel) -> Term:
    """Add the two ends, and halve."""
    return total(_ends(interval)) / 2


@method(concept="grouped data")
def class_width(interval: Rel) -> Term:
    """Take the lower end from the upper."""
    return Sub(*reversed(_ends(interval)))


@misconception(
    (class_midpoint, class_width),
    ("What is the midpoint of the class 20 < x ≤ 50?", "30"),
    key="35",
    odds=1.2,
    family=CONFUSED_TERMS,
)
def confuses_the_measures_of_a_class(interval: Rel) -> Iterator[Term]:
    """Gives a class's width, half its width, its midpoint or its upper end, in place of another.

    Reteach: mark the class on a number line.
    """
    low, high = _ends(interval)
    yield from (high - low, (high - low) / 2, (low + high) / 2, high)


@method(concept="the median")
def median_position(many: int) -> Term:
    """Add one to the number of values, and halve."""
    return Add(many, 1) / 2


@misconception(
    median_position,
    ("There are 19 numbers in order. What is the position of the median?", "9.5"),
    key="10",
    odds=1.0,
    family=OFF_BY_ONE,
)
def halves_the_count_for_the_middle(many: int) -> Iterator[Term]:
    """Halves the number of values to find the middle one.

    Reteach: try it with three values.
    """
    yield from (Div(many, 2), Sub(many, 1) / 2)
