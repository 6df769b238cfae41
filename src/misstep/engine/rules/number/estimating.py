"""Estimating the result of a calculation."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, PLACE_VALUE, STOPS_EARLY
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.rules.number.rounding import TEN, magnitude, multiple_towards, nearest_multiple
from misstep.maths import value
from misstep.maths.terms import Num, Term, Whole, as_decimal
from misstep.maths.whole_numbers import written_length

TOPIC = "rounding"

ESTIMATE_WITHIN = Fraction(1, 5)
"""A teacher's estimate may differ from the exact result by this share of the estimate."""


def _each_rounded(calculation: Term, rounded: Callable[[Fraction], Term]) -> Term:
    def change(node: Term) -> Term:
        return as_decimal(value(rounded(value(node)))) if isinstance(node, Num) and node.digits else node

    return work_out(calculation.rewrite(change))


@method(concept="estimating", quoting=True, written=as_given)
def estimate(calculation: Term) -> Term:
    """Round each number to one significant figure, then calculate."""
    return _each_rounded(calculation, lambda amount: nearest_multiple(amount, TEN ** magnitude(amount)))


@misconception(estimate, ("Estimate 38.2 × 5.7", "228"), odds=0.3, family=CONFUSED_TERMS)
def estimates_with_whole_numbers(calculation: Term) -> Term:
    """Rounds each number to the nearest whole number instead of one significant figure.

    Reteach: an estimate should be easy enough to do in your head.
    """
    return _each_rounded(
        calculation, lambda amount: nearest_multiple(amount, Fraction(1)) if abs(amount) >= 1 else as_decimal(amount)
    )


@misconception(estimate, ("Estimate 38.2 × 5.7", "150"), odds=0.3, family=STOPS_EARLY)
def estimates_with_first_digits(calculation: Term) -> Term:
    """Keeps each number's first digit without rounding it.

    Reteach: 38 is much nearer to 40 than to 30.
    """
    return _each_rounded(calculation, lambda amount: multiple_towards(amount, TEN ** magnitude(amount), math.floor))


@method(concept="estimating", written=as_given)
def about(result: Fraction, key: Whole) -> Term:
    """Give a round number near the result."""
    return _estimate_like(result, key)


def _estimate_like(result: Fraction, key: Whole) -> Term:
    """The key if it is a fair estimate of the result. Otherwise the result, rounded as coarsely as the key."""
    if abs(result - key.digits) <= ESTIMATE_WITHIN * abs(key.digits):
        return key
    return nearest_multiple(result, TEN ** min(magnitude(result), _trailing_zeros(key)))


def _trailing_zeros(key: Whole) -> int:
    return written_length(key.digits) - len(str(key.digits).rstrip("0"))


_SEATS = "A hall has 38 rows of 21 seats. About how many seats are there?"


@misconception(about, (_SEATS, "80"), key="800", odds=0.5, family=PLACE_VALUE)
def estimates_a_place_out(result: Fraction, key: Whole) -> Iterator[Term]:
    """Gives an estimate with a zero too many or too few.

    Reteach: count the zeros in each rounded number before calculating.
    """
    rough = _estimate_like(result, key)
    return (as_decimal(value(rough) * scale) for scale in (1 / TEN, TEN))


@misconception(about, (_SEATS, "700"), key="800", odds=0.5, family=OFF_BY_ONE)
def rounds_the_wrong_way_to_estimate(result: Fraction, key: Whole) -> Iterator[Term]:
    """Rounds a number the wrong way, so that the estimate is a step out.

    Reteach: mark each number on a line between its two round neighbours.
    """
    rough = _estimate_like(result, key)
    return (as_decimal(value(rough) + step * TEN ** _trailing_zeros(key)) for step in (-1, 1))
