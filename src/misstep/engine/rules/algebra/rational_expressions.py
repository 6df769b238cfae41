"""Expressions in which algebraic fractions are themselves added, multiplied, divided or split up."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from misstep.engine.polynomials import ONE, addends, coefficients, is_collected, monomials, polynomial, tidy, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.algebraic_fractions import (
    add_algebraic_fractions,
    multiply_algebraic_fractions,
    top_and_bottom,
)
from misstep.engine.rules.algebra.simplifying import simplified, simplify
from misstep.engine.rules.families import CONFUSED_TERMS, ONE_PART_ONLY, REVERSED
from misstep.engine.symbolic import cancelled, factorised, lowest_common_multiple, rational_roots
from misstep.maths import MathsError, value
from misstep.maths.terms import Call, Frac, Mul, Rel, Term, letters

TOPIC = "algebraic fractions"


def _check_fractions(*terms: Term) -> None:
    """Raises `MathsError` unless the terms are polynomials or quotients of them, with a letter in some denominator."""
    sides = [top_and_bottom(term) for term in terms]
    if not all(is_collected(side) or monomials(side) for pair in sides for side in pair):
        raise MathsError("they are not quotients of polynomials")
    if all(bottom == ONE for _, bottom in sides):
        raise MathsError("there is no fraction")


@method("times", concept="multiplying algebraic fractions", minor=True)
def times_a_fraction(first: Term, second: Term) -> Term:
    """Write both as fractions."""
    _check_fractions(first, second)
    return multiply_algebraic_fractions(Frac(*top_and_bottom(first)), Frac(*top_and_bottom(second)))


@method("cancel", concept="dividing algebraic fractions")
def divide_algebraic_fractions(top: Term, bottom: Term) -> Term:
    """Multiply by the reciprocal of the divisor."""
    _check_fractions(top, bottom)
    return multiply_algebraic_fractions(Frac(*top_and_bottom(top)), Frac(*reversed(top_and_bottom(bottom))))


@method("collect", concept="adding algebraic fractions", minor=True)
def collect_fractions(expression: Term) -> Term:
    """Add the fractions one at a time."""
    terms = addends(expression)
    _check_fractions(*terms)
    if len(terms) == 1:
        return expression
    first, second, *rest = terms
    pair = add_algebraic_fractions(first, second)
    return Call("collect", total([pair, *rest])) if rest else pair


@method("raise_to", concept="powers of expressions")
def raise_a_fraction(base: Term, exponent: int) -> Term:
    """Raise the top and the bottom to the power, and turn the fraction over if the power is negative."""
    _check_fractions(base)
    top, bottom = top_and_bottom(base)[:: 1 if exponent > 0 else -1]
    return simplify(Frac(top ** abs(exponent), bottom ** abs(exponent)))


@method(concept="algebraic fractions", quoting=True)
def excluded_values(fraction: Term) -> Term | None:
    """Find where the denominator is zero."""
    return _zeros(top_and_bottom(fraction)[1])


def _zeros(expression: Term) -> Term | None:
    return Call("solve", Rel(expression, "=", 0), *letters(expression)) if len(letters(expression)) == 1 else None


@misconception(
    excluded_values,
    ("For what value is (3x - 2)/(2x + 1) undefined?", "2/3"),
    key="-1/2",
    odds=0.4,
    family=CONFUSED_TERMS,
)
def excludes_the_zeros_of_the_numerator(fraction: Term) -> Term | None:
    """Finds where the numerator is zero, not the denominator.

    Reteach: 0 ÷ 5 is 0, but 5 ÷ 0 has no value.
    """
    return _zeros(top_and_bottom(fraction)[0])


def _denominators(fractions: tuple[Term, ...]) -> list[Term]:
    return [simplified(top_and_bottom(fraction)[1]) for fraction in fractions]


@method(concept="adding algebraic fractions", quoting=True)
def lowest_common_denominator(*fractions: Term) -> Term:
    """Factorise each denominator, and take each factor to its highest power."""
    return factorised(lowest_common_multiple(*_denominators(fractions)))


@misconception(
    lowest_common_denominator,
    ("Find the LCD of 1/(x² - 1) and 3/(x² + x)", "x + 1"),
    key="x(x - 1)(x + 1)",
    odds=1.0,
    family=CONFUSED_TERMS,
)
def mishandles_the_shared_factor(*fractions: Term) -> Iterator[Term]:
    """Counts a factor that the denominators share twice, leaves it out, or gives it alone.

    Reteach: line the factors up in columns, and bring down one from each column.
    """
    denominators = _denominators(fractions)
    lowest, everything = lowest_common_multiple(*denominators), simplified(reduce(Mul, denominators))
    if letters(shared := tidy(cancelled(everything, lowest))):
        yield from map(factorised, (everything, shared, cancelled(lowest, shared)))


def _linear_pieces(fraction: Term) -> list[tuple[Term, Fraction, Fraction]]:
    """Each linear factor of the denominator with its numerator and the value of the top at its root."""
    top, bottom = map(simplified, top_and_bottom(fraction))
    roots = rational_roots(bottom)
    letter, degree = letters(bottom)[0], max(simple.degree for simple in monomials(bottom))
    if len(roots) != degree or degree < 2:
        raise MathsError("its denominator is not a product of distinct linear factors")
    coefficients(top, letter, degree - 1)
    slope = polynomial(letter, *(c * (degree - k) for k, c in enumerate(coefficients(bottom, letter, degree)[:-1])))
    pieces = []
    for root in roots:
        above = value(top, {letter.name: root})
        numerator = above * root.denominator / value(slope, {letter.name: root})
        pieces.append((polynomial(letter, root.denominator, -root.numerator), numerator, above))
    return pieces


def _sum_of_fractions(numerators: list[Fraction], factors: list[Term]) -> Term:
    pairs = zip(numerators, factors, strict=True)
    return total(Frac(top.numerator, Mul(top.denominator, factor)) for top, factor in pairs)


@method(concept="partial fractions", quoting=True, written=as_given)
def partial_fractions(fraction: Term) -> Term:
    """Factorise the denominator, and put in the root of each factor to find the numerator above it."""
    factors, numerators, _ = map(list, zip(*_linear_pieces(fraction), strict=True))
    return _sum_of_fractions(numerators, factors)


_PARTIAL = "Write (5x + 16)/(x² + 10x + 24) in partial fractions"
_PARTIAL_KEY = "-2/(x + 4) + 7/(x + 6)"


@misconception(partial_fractions, (_PARTIAL, "7/(x + 4) - 2/(x + 6)"), key=_PARTIAL_KEY, odds=0.5, family=REVERSED)
def puts_numerators_over_the_wrong_factors(fraction: Term) -> Term:
    """Puts each numerator over the other factor.

    Reteach: add the fractions back together to check.
    """
    factors, numerators, _ = map(list, zip(*_linear_pieces(fraction), strict=True))
    return _sum_of_fractions(numerators[::-1], factors)


@misconception(
    partial_fractions, (_PARTIAL, "-4/(x + 4) - 14/(x + 6)"), key=_PARTIAL_KEY, odds=0.6, family=ONE_PART_ONLY
)
def mishandles_the_other_factors(fraction: Term) -> Iterator[Term]:
    """Puts a root into the numerator, and does not divide by the other factors, or loses their sign.

    Reteach: write the whole identity, and substitute into both sides.
    """
    factors, numerators, tops = map(list, zip(*_linear_pieces(fraction), strict=True))
    yield _sum_of_fractions(tops, factors)
    unsigned = [abs(numerator) * (1 if top > 0 else -1) for numerator, top in zip(numerators, tops, strict=True)]
    yield _sum_of_fractions(unsigned, factors)
