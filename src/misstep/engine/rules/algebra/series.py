"""Terms and sums of arithmetic and geometric sequences that are given by their first terms."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.families import ADDITIVE, OFF_BY_ONE, SIGNS, STOPS_EARLY
from misstep.maths import MathsError, value
from misstep.maths.terms import Div, Items, Sub, Term, as_decimal, as_term

TOPIC = "sequences"


def _first_and_step(terms: Term, between: type[Div | Sub]) -> tuple[Term, Term]:
    """The first term, and the common ratio or the common difference."""
    steps = {value(between(later, earlier)) for earlier, later in pairwise(terms.parts)}
    if len(steps) != 1 or len(terms.parts) < 3 or len(set(terms.parts)) == 1:
        raise MathsError("it is not a sequence of that kind")
    return terms.parts[0], (as_term if between is Div else as_decimal)(steps.pop())


@method(concept="geometric sequences")
def term_of_a_geometric_list(terms: Items, position: int) -> Term:
    """Multiply the first term by the common ratio, one time fewer than the position."""
    first, ratio = _first_and_step(terms, Div)
    return first * ratio ** (position - 1)


_TERM = "Find the 8th term of 3, 6, 12, ..."


@misconception(term_of_a_geometric_list, (_TERM, "768"), key="384", odds=0.6, family=OFF_BY_ONE)
def multiplies_by_the_ratio_once_too_often(terms: Items, position: int) -> Term:
    """Uses the position itself as the power of the common ratio.

    Reteach: the first term has not been multiplied at all.
    """
    first, ratio = _first_and_step(terms, Div)
    return first * ratio**position


@misconception(term_of_a_geometric_list, (_TERM, "24"), key="384", odds=0.3, family=ADDITIVE)
def takes_a_geometric_sequence_as_arithmetic(terms: Items, position: int) -> Term:
    """Adds the first difference again and again, where the terms are multiplied.

    Reteach: check the second difference as well as the first.
    """
    first, second, *_ = terms.parts
    return first + (second - first) * (position - 1)


def _geometric_total(terms: Term, count: int) -> Term:
    first, ratio = _first_and_step(terms, Div)
    return first * (1 - ratio**count) / (1 - ratio)


def _arithmetic_total(terms: Term, count: int) -> Term:
    first, difference = _first_and_step(terms, Sub)
    return count * (first + (first + (count - 1) * difference)) / 2


@method(concept="series")
def geometric_sum(terms: Items, count: int) -> Term:
    """Use a(1 − rⁿ)/(1 − r)."""
    return _geometric_total(terms, count)


@method(concept="series")
def arithmetic_sum(terms: Items, count: int) -> Term:
    """Multiply the mean of the first and the last terms by the number of terms."""
    return _arithmetic_total(terms, count)


@method(concept="series")
def sum_up_to(terms: Items, last: Fraction) -> Term:
    """Find how many terms there are."""
    first, difference = _first_and_step(terms, Sub)
    return arithmetic_sum(terms, value((as_term(last) - first) / difference) + 1)


_SUM = "Find the sum of the first 10 terms of 2, 5, 8, ..."


@misconception((arithmetic_sum, geometric_sum), (_SUM, "126"), key="155", odds=0.4, family=OFF_BY_ONE)
def sums_one_term_too_few(op: Op, terms: Items, count: int) -> Term:
    """Counts the steps between the terms, and so sums one term too few.

    Reteach: try the formula on the first three terms.
    """
    return (_geometric_total if head_of(op) == geometric_sum.name else _arithmetic_total)(terms, count - 1)


@misconception(arithmetic_sum, (_SUM, "310"), key="155", odds=0.5, family=STOPS_EARLY)
def stops_short_of_an_arithmetic_sum(terms: Items, count: int) -> Iterator[Term]:
    """Does not halve, or gives the last term for the sum.

    Reteach: write the series forwards and backwards. The pairs make twice the sum.
    """
    first, difference = _first_and_step(terms, Sub)
    last = first + (count - 1) * difference
    yield from (count * (first + last), last)


@method(concept="series")
def sum_to_infinity(terms: Items) -> Term | None:
    """Use a/(1 − r), since the common ratio is between −1 and 1."""
    first, ratio = _first_and_step(terms, Div)
    return first / (1 - ratio) if abs(value(ratio)) < 1 else None


@misconception(sum_to_infinity, ("Find the sum of 54 + 18 + 6 + ...", "81/2"), key="81", odds=0.8, family=SIGNS)
def misremembers_the_sum_to_infinity(terms: Items) -> Iterator[Term]:
    """Divides by 1 + r or by r − 1, or turns the common ratio over.

    Reteach: add the first few terms, and see what the total is creeping towards.
    """
    first, ratio = _first_and_step(terms, Div)
    yield from (first / (1 + ratio), first / (ratio - 1), first / (1 - 1 / ratio))
