"""The algebra that is left to SymPy, which is imported only when it is needed. It is handed numbers, never text."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from misstep.engine.polynomials import monomials, product, total
from misstep.maths import MathsError, TooLarge, value
from misstep.maths.terms import Frac, Mul, Sym, Term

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
    unknowns = _unknowns(expression)
    polynomial = _polynomial(expression, unknowns)
    if sum(max(powers) - min(powers) for powers in zip(*polynomial.monoms(), strict=True)) > MAX_TOTAL_DEGREE:
        raise TooLarge(f"its powers add to more than {MAX_TOTAL_DEGREE}")
    constant, factors = polynomial.factor_list()
    brackets = [_term(factor, unknowns) ** power for factor, power in sorted(factors, key=lambda pair: len(pair[0]))]
    return reduce(Mul, brackets, product(_fraction(constant), ()))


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
