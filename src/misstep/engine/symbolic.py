"""The algebra that is left to SymPy, which is imported only when it is needed. It is handed numbers, never text."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from misstep.engine.polynomials import coefficients, monomials, product, total
from misstep.maths import MathsError, TooLarge, value
from misstep.maths.terms import Frac, Mul, Sym, Term, letters

MAX_DEGREE = 12
MAX_LETTERS = 4
MAX_TOTAL_DEGREE = 16
"""The most that the letters' highest powers may add to, once the common factor is out."""


@lru_cache(maxsize=1 << 10)
def cancelled(top: Term, bottom: Term) -> Term:
    """A quotient of polynomials, in its lowest terms."""
    unknowns = _unknowns(top, bottom)
    below = _polynomial(bottom, unknowns)
    if not below:
        raise MathsError("it divides by zero")
    above, below = _polynomial(top, unknowns).cancel(below)
    return _term(above, unknowns) if below == 1 else Frac(_term(above, unknowns), _term(below, unknowns))


@lru_cache(maxsize=1 << 10)
def factorised(expression: Term) -> Term:
    """A polynomial as a product."""
    constant, factors = polynomial_factors(expression)
    return reduce(Mul, [factor**power for factor, power in factors], product(constant, ()))


@lru_cache(maxsize=1 << 10)
def polynomial_factors(expression: Term) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
    """A polynomial's constant factor, and its irreducible factors with their powers, the shortest first."""
    unknowns = _unknowns(expression)
    polynomial = _polynomial(expression, unknowns)
    if sum(max(powers) - min(powers) for powers in zip(*polynomial.monoms(), strict=True)) > MAX_TOTAL_DEGREE:
        raise TooLarge(f"its powers add to more than {MAX_TOTAL_DEGREE}")
    constant, factors = polynomial.factor_list()
    by_length = sorted(factors, key=lambda pair: len(pair[0]))
    return _fraction(constant), tuple((_term(factor, unknowns), power) for factor, power in by_length)


def real_factors(expression: Term) -> list[tuple[Term, list[Fraction]]]:
    """The factors of a polynomial in one letter, with their coefficients, apart from quadratics that have no root."""
    if len(letters(expression)) != 1:
        raise MathsError("it does not have one letter")
    rows = [
        (factor, coefficients(factor, letters(expression)[0], max(simple.degree for simple in monomials(factor))))
        for factor, _ in polynomial_factors(expression)[1]
    ]
    return [(factor, row) for factor, row in rows if len(row) != 3 or row[1] ** 2 >= 4 * row[0] * row[2]]


def rational_roots(expression: Term) -> list[Fraction]:
    """A polynomial's distinct real roots, the largest first. Raises `MathsError` if any may be irrational."""
    rows = [row for _, row in real_factors(expression)]
    if any(len(row) != 2 for row in rows):
        raise MathsError("it may have an irrational root")
    return sorted((-b / a for a, b in rows), reverse=True)


def lowest_common_multiple(*expressions: Term) -> Term:
    """That of polynomials, with a coefficient that their own whole-number factors divide."""
    unknowns = _unknowns(*expressions)
    polynomials = [_polynomial(expression, unknowns) for expression in expressions]
    if not all(polynomials):
        raise MathsError("it divides by zero")
    common = reduce(lambda first, second: first.lcm(second), polynomials).primitive()[1]
    scale = math.lcm(*(_fraction(polynomial.content()).numerator for polynomial in polynomials))
    return _term(common * scale, unknowns)


def _unknowns(*terms: Term) -> list[Sym]:
    powers = [pair for term in terms for simple in monomials(term) for pair in simple.powers]
    unknowns = sorted({letter for letter, _ in powers})
    if len(unknowns) > MAX_LETTERS or not all(0 <= power <= MAX_DEGREE for _, power in powers):
        raise TooLarge(f"its algebra has more than {MAX_LETTERS} letters, or a power outside 0 to {MAX_DEGREE}")
    return unknowns or [Sym("x")]


def _polynomial(term: Term, unknowns: Sequence[Sym]) -> Any:
    from sympy import QQ, ring, symbols

    polynomials = ring(symbols(f"x:{len(unknowns)}"), QQ)[0]
    pieces = (
        polynomials({tuple(dict(powers).get(x, 0) for x in unknowns): QQ(*value(coefficient).as_integer_ratio())})
        for coefficient, powers in monomials(term)
    )
    return sum(pieces, polynomials.zero)


def _fraction(rational: Any) -> Fraction:
    return Fraction(int(rational.numerator), int(rational.denominator))


def _term(polynomial: Any, unknowns: Sequence[Sym]) -> Term:
    return total(
        product(_fraction(coefficient), zip(unknowns, powers, strict=True))
        for powers, coefficient in polynomial.terms()
    )
