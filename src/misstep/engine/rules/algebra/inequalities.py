"""Inequalities with two ends: chains, lists of integers, and quadratics."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from misstep.engine.polynomials import coefficients
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.factorising import roots_of
from misstep.engine.rules.algebra.quadratics import quadratic_in
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    OFF_BY_ONE,
    ONE_PART_ONLY,
    REVERSED,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.engine.rules.number.bounds import bound_of_truncated, lower_bound, upper_bound
from misstep.maths import MathsError, value
from misstep.maths.terms import (
    LOOSENED,
    MIRROR,
    Either,
    Items,
    Num,
    Operand,
    Rel,
    Sym,
    Term,
    Whole,
    as_decimal,
    each_changed,
    point_at,
)

MAX_LISTED = 30


def _between(chain: Rel, low: Operand, letter: Sym, high: Operand) -> Term:
    return Rel(Rel(low, chain.left.head, letter), chain.head, high)


def _chain_parts(chain: Rel, letter: Sym) -> tuple[Term, Term, Term, Term]:
    """For low < ax + b < high: low, a, b and high."""
    if not isinstance(chain.left, Rel) or not {chain.head, chain.left.head} <= {"<", "≤"}:
        raise MathsError("it is not a rising chain")
    a, b = coefficients(chain.left.right, letter, 1)
    if a <= 0:
        raise MathsError("its coefficient is not positive")
    return chain.left.left, as_decimal(a), as_decimal(b), chain.right


@method(concept="inequalities", written=as_given)
def solve_between(chain: Rel, letter: Sym) -> Term:
    """Do the same to all three parts."""
    low, a, b, high = _chain_parts(chain, letter)
    return write_inequality(_between(chain, (low - b) / a, letter, (high - b) / a))


_CHAIN = "Solve 3 < 2x + 1 ≤ 9"


@misconception(solve_between, (_CHAIN, "3 < x ≤ 4"), odds=0.7, family=ONE_PART_ONLY)
def works_on_one_end_only(chain: Rel, letter: Sym) -> Iterator[Term]:
    """Changes one end of a double inequality, and not the other.

    Reteach: split it into two inequalities, and solve each.
    """
    low, a, b, high = _chain_parts(chain, letter)
    return (_between(chain, start, letter, (high - b) / a) for start in (low, low / a))


@misconception(solve_between, (_CHAIN, "2 < x ≤ 5"), odds=0.5, family=WRONG_OPERATION)
def uses_the_wrong_inverse_on_both_ends(chain: Rel, letter: Sym) -> Term:
    """Adds to both ends what should be taken away, or the reverse.

    Reteach: write the inverse under all three parts.
    """
    low, a, b, high = _chain_parts(chain, letter)
    return _between(chain, (low + b) / a, letter, (high + b) / a)


def _listed(chain: Rel, letter: Sym, *, with_low: bool, with_high: bool) -> Term:
    low, a, b, high = _chain_parts(chain, letter)
    start, end = (value((bound - b) / a) for bound in (low, high))
    members = range(
        math.ceil(start) if with_low else math.floor(start) + 1, math.floor(end) + 1 if with_high else math.ceil(end)
    )
    if not members or members.stop - members.start > MAX_LISTED:
        raise MathsError("there are too many to list, or none")
    return Items(*members)


@method(concept="inequalities", written=as_given)
def integers_satisfying(chain: Rel, letter: Sym) -> Term:
    """List the integers, with an end only where it may be equal."""
    return _listed(chain, letter, with_low=chain.left.head == "≤", with_high=chain.head == "≤")


_INTEGERS = "List the integers that satisfy -2 < x ≤ 2"


@misconception(integers_satisfying, (_INTEGERS, "-2, -1, 0, 1, 2"), key="-1, 0, 1, 2", odds=1.5, family=OFF_BY_ONE)
def mistakes_which_ends_count(chain: Rel, letter: Sym) -> Iterator[Term]:
    """Includes an end that is left out, or leaves out one that is included.

    Reteach: draw open and filled circles on a number line.
    """
    return (_listed(chain, letter, with_low=low, with_high=high) for low in (True, False) for high in (True, False))


def _regions(statement: Rel, letter: Sym) -> tuple[Term, Term, Term]:
    """The solution, the other region, and the answer of someone who treats it as an equation."""
    _, a, b, c = quadratic_in(statement.left - statement.right)
    high, low = roots_of(a, b, c)
    sign = statement.head if a > 0 else MIRROR[statement.head]
    less = sign if sign in "<≤" else MIRROR[sign]
    inside, outside = (
        Rel(Rel(low, less, letter), less, high),
        Either(Rel(letter, less, low), Rel(letter, MIRROR[less], high)),
    )
    wanted, other = (inside, outside) if sign == less else (outside, inside)
    return wanted, other, Rel(letter, sign, high)


@method(concept="quadratic inequalities", written=as_given)
def solve_quadratic_inequality(statement: Rel, letter: Sym) -> Term:
    """Find the roots, and see from a sketch which side of them is wanted."""
    return _regions(statement, letter)[0]


@misconception(solve_quadratic_inequality, ("Solve x² < 16", "x < -4 or x > 4"), odds=0.7, family=REVERSED)
def takes_the_other_region(statement: Rel, letter: Sym) -> Term:
    """Takes the values outside the roots for those between them, or the reverse.

    Reteach: test zero in the inequality.
    """
    return _regions(statement, letter)[1]


@misconception(solve_quadratic_inequality, ("Solve x² < 16", "x < 4"), odds=0.7, family=STOPS_EARLY)
def uses_one_root_of_an_inequality(statement: Rel, letter: Sym) -> Term:
    """Uses only the larger root of a quadratic inequality.

    Reteach: test a large negative value.
    """
    return _regions(statement, letter)[2]


def _nearest_integer(solution: Rel, *, strictly: bool) -> int:
    bound, rising = value(solution.right), solution.head in ">≥"
    if strictly:
        return math.floor(bound) + 1 if rising else math.ceil(bound) - 1
    return math.ceil(bound) if rising else math.floor(bound)


@method(concept="inequalities", written=as_given)
def end_integer(solution: Rel) -> int | None:
    """Take the first whole number on the right side of the boundary."""
    return _nearest_integer(solution, strictly=solution.head in "<>") if solution.head != "=" else None


@misconception(end_integer, ("What is the largest integer n with 3n < 21?", "7"), key="6", odds=1.2, family=OFF_BY_ONE)
def mistakes_whether_the_boundary_counts(solution: Rel) -> Iterator[Term]:
    """Gives the boundary, or the integer on its other side, as the greatest or least solution.

    Reteach: put the answer back into the inequality.
    """
    turned = Rel(solution.left, MIRROR[solution.head], solution.right)
    yield solution.right
    yield from (Whole(_nearest_integer(inequality, strictly=True)) for inequality in (solution, turned))


@method(concept="inequalities", minor=True)
def count_of(listed: Items | Either) -> int:
    """Count them."""
    return len(listed.parts)


@method(concept="writing inequalities", written=as_given)
def write_inequality(inequality: Rel) -> Term:
    """Choose the signs, minding whether each boundary is included."""
    return inequality


def _with_signs(inequality: Term, change: Mapping[str, str]) -> Iterator[Term]:
    """The inequality with one sign changed at a time, and then with all of them changed."""

    def changed(node: Term) -> Term:
        return Rel(node.parts[0], change[node.head], node.parts[1]) if node.head in change else node

    yield from (variant for variant in each_changed(inequality, changed) if variant != inequality)
    yield inequality.rewrite(changed)


_AT_MOST = "A lift holds no more than 12 people. Write an inequality for the number of people, p."


@misconception(write_inequality, (_AT_MOST, "p < 12"), key="p ≤ 12", odds=0.9, family=OFF_BY_ONE)
def confuses_strict_and_inclusive_signs(inequality: Rel) -> Iterator[Term]:
    """Writes < for ≤, or the other way about.

    Reteach: ask whether the boundary itself is allowed.
    """
    return _with_signs(inequality, LOOSENED)


@misconception(write_inequality, (_AT_MOST, "p ≥ 12"), key="p ≤ 12", odds=0.6, family=REVERSED)
def writes_the_sign_the_wrong_way_round(inequality: Rel) -> Term | None:
    """Writes greater than for less than, or the other way about.

    Reteach: test a number that should fit, and one that should not.
    """
    return None if isinstance(inequality.left, Rel) else Rel(inequality.left, MIRROR[inequality.head], inequality.right)


@method(concept="bounds")
def error_interval_for(letter: Sym, number: Num, nearest: Fraction) -> Term:
    """Go half a step each way. The upper bound itself would round up."""
    return write_inequality(Rel(Rel(lower_bound(number, nearest), "≤", letter), "<", upper_bound(number, nearest)))


@method(concept="bounds")
def truncation_interval(letter: Sym, number: Num) -> Term:
    """Go from the number up to the next step, which is not included."""
    return write_inequality(Rel(Rel(number, "≤", letter), "<", bound_of_truncated(number)))


@misconception(
    truncation_interval,
    ("x is truncated to give 4.2. Write its error interval.", "4.15 ≤ x < 4.25"),
    key="4.2 ≤ x < 4.3",
    odds=0.8,
    family=BORROWED_PROCEDURE,
)
def treats_truncating_as_rounding(letter: Sym, number: Num) -> Term:
    """Goes half a step each way for a number that was cut short.

    Reteach: list some numbers that are cut down to this one.
    """
    return error_interval_for(letter, number, point_at(1, number.places))
