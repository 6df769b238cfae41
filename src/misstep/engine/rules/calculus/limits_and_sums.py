"""Limits of functions, and sums in sigma notation."""

from fractions import Fraction
from functools import partial

from misstep.engine.exact import at, depends_on, expanded, real_value, single_fraction, tidied, top_and_bottom
from misstep.engine.polynomials import ONE, ZERO, addends, total
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.exact_answers import value_at
from misstep.engine.rules.calculus.differentiation import derivative_of, single_power
from misstep.engine.rules.families import BORROWED_PROCEDURE, INVERTING, OFF_BY_ONE, ONE_PART_ONLY, SIGNS, STOPS_EARLY
from misstep.maths import MathsError
from misstep.maths.terms import INFINITY, Add, Call, Frac, Sub, Sym, Term, as_term, is_infinite

MOST_TERMS_WRITTEN_OUT = 8
MOST_TERMS = 200


def _has_a_value(expression: Term, x: Sym, target: Term) -> bool:
    try:
        tidied(at(expression, x, target))
    except MathsError:
        return False
    return True


def _zero_over_zero(expression: Term, x: Sym, target: Term) -> tuple[Term, Term]:
    """The top and the bottom of a fraction in which both come to zero. Raises `MathsError` for anything else."""
    top, bottom = expression.parts if isinstance(expression, Frac) else top_and_bottom(expression)
    if not all(_has_a_value(part, x, target) for part in (top, bottom)):
        top, bottom = top_and_bottom(expression)
    if any(tidied(at(part, x, target)) != ZERO for part in (top, bottom)):
        raise MathsError("it is not of the form 0/0")
    return top, bottom


@method(concept="limits", written=partial(Call, "limit"))
def find_limit(expression: Term, x: Sym, target: Term) -> Term | None:
    """The function is continuous there, so substitute."""
    return at(expression, x, target) if not is_infinite(target) and _has_a_value(expression, x, target) else None


@method("find_limit", concept="limits")
def cancel_in_a_limit(expression: Term, x: Sym, target: Term) -> Term | None:
    """Substituting gives 0/0, so cancel the common factor first."""
    _zero_over_zero(expression, x, target)
    cancelled = single_fraction(expression)
    return find_limit(cancelled, x, target) if _has_a_value(cancelled, x, target) else None


@method("find_limit", concept="limits")
def lhopitals_rule(expression: Term, x: Sym, target: Term) -> Term | None:
    """Substituting gives 0/0, so differentiate the top and the bottom."""
    top, bottom = _zero_over_zero(expression, x, target)
    if not (_has_a_value(derivative_of(top, x), x, target) and _has_a_value(derivative_of(bottom, x), x, target)):
        return None
    # The rule must come to an end, so the bottom needs a low derivative that is not zero.
    slope = bottom
    for _ in range(4):
        slope = derivative_of(slope, x)
        if tidied(at(slope, x, target)) != ZERO:
            return find_limit(Frac(derivative_of(top, x), derivative_of(bottom, x)), x, target)
    return None


_CANCELLING = "Evaluate lim x→3 (x² - 9)/(x - 3)."


@misconception((cancel_in_a_limit, lhopitals_rule), (_CANCELLING, "0"), key="6", odds=0.7, family=STOPS_EARLY)
def gives_zero_over_zero_a_value(expression: Term, x: Sym, target: Term) -> tuple[Term, Term]:
    """Takes 0/0 to be 0 or 1.

    Reteach: tabulate the function close to the point. 0/0 only says that there is more to do.
    """
    return ZERO, ONE


@misconception((cancel_in_a_limit, lhopitals_rule), (_CANCELLING, "∞"), key="6", odds=0.25, family=STOPS_EARLY)
def takes_a_zero_denominator_for_infinity(expression: Term, x: Sym, target: Term) -> Term:
    """Says that a limit is infinite because the denominator tends to zero, although the numerator does too.

    Reteach: substitute into the top as well as the bottom.
    """
    return INFINITY


_CONTINUOUS = "Evaluate lim x→2 (x² + 3x)."


@misconception((find_limit, cancel_in_a_limit), (_CONTINUOUS, "2"), key="10", odds=0.15, family=STOPS_EARLY)
def gives_what_the_variable_approaches(expression: Term, x: Sym, target: Term) -> Term:
    """Gives the number that x approaches, and not the number that the function approaches.

    Reteach: trace along the graph, and read the limit from the y-axis.
    """
    return target


@misconception(find_limit, (_CONTINUOUS, "-2"), key="10", odds=0.15, family=SIGNS)
def substitutes_the_opposite_in_a_limit(expression: Term, x: Sym, target: Term) -> Term:
    """Substitutes the number that x approaches with the wrong sign.

    Reteach: write the value in brackets wherever x stands.
    """
    return value_at(expression, x, -target)


def _leading_term(expression: Term, x: Sym, *, lowest: bool = False) -> Term:
    """The term that outgrows the others as x grows. Inside a root or a power, too, only such a term is kept."""

    def leading(node: Term) -> Term:
        if not isinstance(node, Add | Sub) or not depends_on(node, x):
            return node
        return (min if lowest else max)(addends(node), key=lambda term: single_power(term, x)[1])

    kept = tidied(expanded(expression).rewrite(leading))
    if kept == ZERO:
        raise MathsError("its leading terms cancel")
    return kept


def _limit_of_a_power(expression: Term, x: Sym, target: Term) -> Term:
    coefficient, power = single_power(expression, x)
    if power <= 0:
        return ZERO if power else coefficient
    sign = real_value(at(expression, x, ONE if target == INFINITY else -ONE))
    return INFINITY if sign > 0 else -INFINITY


@method("find_limit", concept="limits at infinity")
def compare_leading_terms(expression: Term, x: Sym, target: Term) -> Term | None:
    """Far from zero, only the highest powers on the top and the bottom matter."""
    if not is_infinite(target):
        return None
    # Letters are taken to be positive, so a limit at -∞ is found as that of f(-x) at ∞.
    top, bottom = top_and_bottom(expression if target == INFINITY else at(expression, x, -x))
    return _limit_of_a_power(Frac(_leading_term(top, x), _leading_term(bottom, x)), x, INFINITY)


_AT_INFINITY = "Evaluate lim x→∞ (6x² + 5)/(2x² - 1)."


@misconception(compare_leading_terms, (_AT_INFINITY, "-5"), key="3", odds=0.3, family=ONE_PART_ONLY)
def compares_the_lowest_terms(expression: Term, x: Sym, target: Term) -> Term:
    """Divides the last terms of the top and the bottom, and not the highest powers.

    Reteach: put in x = 1000, and see which terms matter.
    """
    top, bottom = (_leading_term(part, x, lowest=True) for part in top_and_bottom(expression))
    return single_power(Frac(top, bottom), x)[0]


@misconception(compare_leading_terms, (_AT_INFINITY, "1"), key="3", odds=0.6, family=BORROWED_PROCEDURE)
def calculates_with_infinity(expression: Term, x: Sym, target: Term) -> tuple[Term, ...]:
    """Treats ∞ as a number, and takes ∞/∞ to be 1, 0 or ∞.

    Reteach: divide the top and the bottom by the highest power of x first.
    """
    return ONE, ZERO, INFINITY


@misconception(compare_leading_terms, (_AT_INFINITY, "1/3"), key="3", odds=0.15, family=INVERTING)
def inverts_the_leading_terms(expression: Term, x: Sym, target: Term) -> Term:
    """Divides the bottom's highest power by the top's.

    Reteach: cross out the smaller terms, and leave the fraction the same way up.
    """
    top, bottom = top_and_bottom(expression)
    return _limit_of_a_power(Frac(_leading_term(bottom, x), _leading_term(top, x)), x, target)


def _sum(summand: Term, index: Sym, first: int, last: int) -> Term:
    """A short sum is left for the student to add up."""
    if not 0 <= last - first < MOST_TERMS:
        raise MathsError("it has no terms, or too many")
    terms = [tidied(at(summand, index, as_term(place))) for place in range(first, last + 1)]
    if len(terms) <= MOST_TERMS_WRITTEN_OUT:
        return total(terms)
    return tidied(as_term(sum(map(real_value, terms), Fraction(0))))


@method(concept="sigma notation", written=partial(Call, "sigma"))
def add_the_terms(summand: Term, index: Sym, first: int, last: int) -> Term:
    """Put in each whole number from the lower limit to the upper, and add the results."""
    return _sum(summand, index, first, last)


_SUM = r"Evaluate \(\sum_{r=1}^{4} (2r + 3)\)."


@misconception(add_the_terms, (_SUM, "21"), key="32", odds=0.35, family=OFF_BY_ONE)
def leaves_out_an_end_of_the_sum(summand: Term, index: Sym, first: int, last: int) -> tuple[Term, Term]:
    """Leaves out the first or the last term of a sum.

    Reteach: list the values of the index, with both limits included.
    """
    return _sum(summand, index, first, last - 1), _sum(summand, index, first + 1, last)


@misconception(add_the_terms, (_SUM, "11"), key="32", odds=0.3, family=STOPS_EARLY)
def gives_the_last_term_for_the_sum(summand: Term, index: Sym, first: int, last: int) -> Term:
    """Substitutes the upper limit, and adds nothing up.

    Reteach: write the sum out in full, with its plus signs.
    """
    return _sum(summand, index, last, last)


@misconception(add_the_terms, (_SUM, "23"), key="32", odds=0.3, family=ONE_PART_ONLY)
def adds_the_constant_once(summand: Add | Sub, index: Sym, first: int, last: int) -> Term | None:
    """Adds a constant once, and not once for every term of the sum.

    Reteach: write out the first three terms, each in its own bracket.
    """
    if depends_on(summand.right, index):
        return None
    return summand.with_parts(_sum(summand.left, index, first, last), summand.right)


@misconception(add_the_terms, (_SUM, "16"), key="32", odds=0.15, family=ONE_PART_ONLY)
def adds_only_the_end_terms(summand: Term, index: Sym, first: int, last: int) -> Term:
    """Substitutes only the two limits of a sum.

    Reteach: the index takes every whole number between the limits.
    """
    return _sum(summand, index, first, first) + _sum(summand, index, last, last)
