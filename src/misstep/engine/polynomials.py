"""Algebraic expressions as lists of signed terms, which is how students see them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from misstep.maths import MathsError, TooLarge, value
from misstep.maths.caching import term_cache
from misstep.maths.terms import (
    Add,
    Div,
    Frac,
    Index,
    Mul,
    Neg,
    Num,
    Operand,
    Pow,
    Root,
    Sub,
    Sym,
    Term,
    Whole,
    as_term,
    is_number,
    letters,
)

ZERO, ONE = Whole(0), Whole(1)
X, Y = Sym("x"), Sym("y")
MAX_DEGREE = 1_000
MAX_ADDENDS = 250
"""The longest sum that a rule may build. Each term adds a level to the tree, which is walked recursively."""
Powers = tuple[tuple[Sym, int], ...]


class Monomial(NamedTuple):
    """A signed number times powers of letters, which are in alphabetical order."""

    coefficient: Term
    powers: Powers = ()

    @property
    def degree(self) -> int:
        return sum(power for _, power in self.powers)

    @property
    def term(self) -> Term:
        return product(self.coefficient, self.powers)


def product(coefficient: Operand, powers: Iterable[tuple[Sym, Operand]]) -> Term:
    """A coefficient times powers of letters. The coefficient and the exponents may be calculations still to do."""
    factors: list[Term] = [letter if power == 1 else letter**power for letter, power in powers if power != 0]
    return Mul(coefficient, reduce(Mul, factors)) if factors else as_term(coefficient)


def total(terms: Iterable[Operand]) -> Term:
    """The terms, joined by plus signs."""
    listed = [as_term(term) for term in terms]
    if len(listed) > MAX_ADDENDS:
        raise TooLarge(f"it has a sum of more than {MAX_ADDENDS} terms")
    return reduce(Add, listed) if listed else ZERO


def polynomial(letter: Sym, *coefficients: Operand) -> Term:
    """The polynomial with these coefficients, given from the highest power down."""
    degree = len(coefficients) - 1
    return total(product(coefficient, [(letter, degree - index)]) for index, coefficient in enumerate(coefficients))


@term_cache(1 << 14)
def monomial(term: Term) -> Monomial | None:
    """A term such as −3x²y, or None if it has a sum, or any calculation, still in it."""
    match term:
        case Sym():
            return Monomial(ONE, ((term, 1),))
        case Pow(Sym() as letter, Whole(power)) if abs(power) <= MAX_DEGREE:
            return Monomial(ONE, ((letter, power),) if power else ())
        case Neg(operand) if inner := monomial(operand):
            return inner._replace(coefficient=-inner.coefficient)
        case Mul(left, right) if (a := monomial(left)) and (b := monomial(right)):
            if b.coefficient == ONE and b.powers and not dict(a.powers).keys() & dict(b.powers).keys():
                return Monomial(a.coefficient, tuple(sorted(a.powers + b.powers)))
        case Frac(top, Whole(bottom)) if (a := monomial(top)) and a.powers and bottom:
            return a._replace(coefficient=as_term(value(a.coefficient) / bottom))
    return Monomial(term) if is_number(term) else None


def addends(term: Term) -> list[Term]:
    """The signed terms of a sum. A bracket that is taken away stays whole, under its minus sign."""
    match term:
        case Add(left, right):
            return addends(left) + addends(right)
        case Sub(left, right):
            return [*addends(left), -right]
    return [term]


def monomials(term: Term) -> list[Monomial]:
    """The signed terms of a sum, in their written order and without zeros. Raises `MathsError` if it has brackets."""
    terms = [monomial(addend) for addend in addends(term)]
    if None in terms:
        raise MathsError("it is not a sum of simple terms")
    return [simple for simple in terms if simple and value(simple.coefficient)] or [Monomial(ZERO)]


def is_collected(term: Term) -> bool:
    """Whether a term is a sum of simple terms, no two of them alike."""
    terms = [monomial(addend) for addend in addends(term)]
    return len({simple.powers for simple in terms if simple}) == len(terms)


def coefficients(term: Term, letter: Sym, degree: int) -> list[Fraction]:
    """The coefficients from the highest power down. Raises `MathsError` for a higher degree or another letter."""
    totals = [Fraction(0)] * (degree + 1)
    for simple in monomials(term):
        if dict(simple.powers).keys() - {letter} or not 0 <= simple.degree <= degree:
            raise MathsError(f"it is not of degree {degree}")
        totals[degree - simple.degree] += value(simple.coefficient)
    return totals


def is_negative(term: Term) -> bool:
    """Whether a term is written with a minus sign in front."""
    if isinstance(term, Num):
        return term.digits < 0
    return isinstance(term, Neg) or (isinstance(term, Mul | Frac) and is_negative(term.parts[0]))


def tidy(term: Term) -> Term:
    """Algebra as it is written down: no 1x, x¹, 0x or + −3. Arithmetic is left as it stands."""
    return term if is_number(term) else _tidy_algebra(term)


@term_cache(1 << 14)
def _tidy_algebra(term: Term) -> Term:
    return term.rewrite(_tidy_node) if any(isinstance(node, Sym | Root) for node in term.walk()) else term


def _tidy_node(term: Term) -> Term:
    match term:
        case Pow(base, Whole(0 | 1 as power)) if letters(base):
            return base if power else ONE
        case Mul(left, right) if not (is_number(left) and is_number(right)) and not isinstance(right, Index):
            if right in (ZERO, ONE):
                return left if right == ONE else ZERO
            return ZERO if left == ZERO else right if left == ONE else -right if left == -ONE else term
        case Div(top, bottom) | Frac(top, bottom) if letters(term):
            return top if bottom == ONE else Frac(top, bottom)
        case Add(left, right) | Sub(left, right) if not (is_number(left) and is_number(right)):
            if right == ZERO:
                return left
            if left == ZERO:
                return right if isinstance(term, Add) else -right
            if is_negative(right):
                return Sub(left, -right) if isinstance(term, Add) else term
    return term
