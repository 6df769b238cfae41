"""A missing number in an identity, found by comparing the exponents or the coefficients of its two sides."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.polynomials import ONE, ZERO, Powers, monomials, product, tidy, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.rules.families import SIGNS, STOPS_EARLY, WRONG_OPERATION
from misstep.engine.rules.number.indices import single_power
from misstep.maths import value
from misstep.maths.terms import Index, Pow, Rel, Sym, Term, Whole, as_term, letters

_EXPONENTS = [Fraction(top, bottom) for bottom in (1, 2, 3, 4) for top in range(-20, 21)]


@method(concept="comparing exponents", quoting=True)
def compare_powers(statement: Rel, unknown: Sym) -> Term | None:
    """Write both sides as powers of one base, so that the exponents are equal."""
    bases = [node.left for node in statement.walk() if isinstance(node, Pow) and unknown in letters(node.right)]
    if not bases:
        return None
    base = bases[-1].parts[0] if isinstance(bases[-1], Pow) else bases[-1]
    return solve(statement.with_parts(*(exponent_in(single_power(side), base) for side in statement.parts)), unknown)


@method(concept="comparing exponents", minor=True, quoting=True, written=as_given)
def as_power_of(calculation: Term, base: Term) -> Term:
    """Write it as a power of the base that is asked for."""
    return Index(base, exponent_in(single_power(calculation), base))


@method(concept="comparing exponents", minor=True)
def exponent_in(power: Index, base: Term) -> Term:
    """Read off the exponent, once the base is changed."""
    if power.left == base:
        return power.right
    return power_needed(power.left, base) if power.right == ONE else power_needed(power.left, base) * power.right


def _logarithm(number: Fraction, base: int) -> Fraction | None:
    """The power of the base that gives the number, if it is one of the simple `_EXPONENTS`."""
    for exponent in _EXPONENTS if 1 < base < 1000 else ():
        if Fraction(base) ** exponent.numerator == number**exponent.denominator:
            return exponent
    return None


@method(concept="comparing exponents")
def power_needed(number: Fraction, base: int) -> Fraction | None:
    """Find the power of the base that gives the number."""
    return _logarithm(number, base)


@misconception(power_needed, ("2^□ = 32", "16"), key="5", odds=0.5, family=WRONG_OPERATION)
def divides_by_the_base(number: Fraction, base: int) -> Fraction:
    """Finds a missing exponent by dividing the number by the base.

    Reteach: write the repeated multiplication out, and count the factors.
    """
    return number / base


@misconception(exponent_in, ("Write 1/25 as a power of 5", "5^2"), key="5^(-2)", odds=0.6, family=SIGNS)
def mixes_up_roots_and_reciprocals(power: Index, base: Term) -> Iterator[Term]:
    """Takes a negative exponent for a positive or fractional one, or the other way about.

    Reteach: a minus sign means one over, and a denominator means a root.
    """
    exponent = value(power.right)
    if power.left != base:
        if not isinstance(base, Whole) or (scale := _logarithm(value(power.left), base.digits)) is None:
            return
        exponent *= scale
    if exponent < 0 or exponent.denominator > 1:
        yield from map(as_term, (-exponent, 1 / abs(exponent), -1 / abs(exponent)))


@method(concept="comparing coefficients", minor=True, quoting=True, written=as_given)
def compare_expansions(statement: Rel, unknown: Sym) -> Term:
    """Expand both sides."""
    return compare_coefficients(simplify(statement.left), simplify(statement.right), unknown)


def _coefficients(side: Term, unknown: Sym) -> dict[Powers, Term]:
    """What multiplies each power of the other letters."""
    like: dict[Powers, list[Term]] = {}
    for coefficient, powers in monomials(side):
        others = dict(powers)
        power = others.pop(unknown, 0)
        like.setdefault(tuple(others.items()), []).append(product(coefficient, [(unknown, power)]))
    return {powers: tidy(total(terms)) for powers, terms in like.items()}


@method(concept="comparing coefficients")
def compare_coefficients(left: Term, right: Term, unknown: Sym) -> Term | None:
    """Like terms on the two sides must be equal."""
    first, second = _coefficients(left, unknown), _coefficients(right, unknown)
    statements = (Rel(first.get(powers, ZERO), "=", second.get(powers, ZERO)) for powers in first | second)
    return next((solve(statement, unknown) for statement in statements if letters(statement)), None)


@misconception(
    compare_coefficients, ("4(2x + □) = 8x + 20. Find the missing number.", "20"), key="5", odds=0.5, family=STOPS_EARLY
)
def copies_a_number_from_the_other_side(left: Term, right: Term, unknown: Sym) -> list[Term]:
    """Fills the gap in an identity with a number from its other side.

    Reteach: expand the finished side to check it.
    """
    known = right if unknown in letters(left) else left
    return [term.coefficient for term in monomials(known) if term.coefficient != ONE]
