"""Factorising."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import and_

from misstep.engine.notes import noted
from misstep.engine.polynomials import Monomial, coefficients, monomials, polynomial, product, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import ADDITIVE, BORROWED_PROCEDURE, ONE_PART_ONLY, REVERSED, SIGNS, STOPS_EARLY
from misstep.engine.rules.number.factors_and_multiples import factors_of
from misstep.maths import MathsError, value
from misstep.maths.terms import Call, Mul, Sym, Term, Word, letters


def shared_factor(terms: list[Monomial]) -> tuple[int, Counter[Sym]]:
    """The highest common factor of some terms, as its number and the power of each of its letters."""
    numbers = [value(term.coefficient) for term in terms]
    common = math.gcd(*map(int, numbers)) if all(number.denominator == 1 for number in numbers) else 1
    return common, reduce(and_, (Counter(dict(term.powers)) for term in terms))


def _divided(term: Monomial, number: int, powers: Counter[Sym]) -> Term:
    return product(
        value(term.coefficient / number), [(letter, power - powers[letter]) for letter, power in term.powers]
    )


def _taken_out(terms: list[Monomial], number: int, powers: Counter[Sym]) -> tuple[Term, Term]:
    """What stands outside the bracket and what stands inside it, when this factor is taken out of the terms."""
    return product(number, sorted(powers.items())), total(_divided(term, number, powers) for term in terms)


def roots_of(a: Fraction, b: Fraction, c: Fraction) -> tuple[Fraction, Fraction]:
    """The rational roots of ax² + bx + c, the larger first. Raises `MathsError` if it has none."""
    discriminant = b * b - 4 * a * c
    root = Fraction(math.isqrt(abs(discriminant.numerator)), math.isqrt(discriminant.denominator))
    if not a or root * root != discriminant:
        raise MathsError("it has no rational roots")
    return -b / (2 * a) + abs(root / (2 * a)), -b / (2 * a) - abs(root / (2 * a))


def _brackets(letter: Sym, *pairs: tuple[int | Fraction, int | Fraction]) -> Term:
    """(ax + p)(bx + q), from the pairs (a, p) and (b, q)."""
    first, second = (polynomial(letter, *pair) for pair in pairs)
    return first**2 if first == second else first * second


def _coefficients(quadratic: Term) -> tuple[Sym, Fraction, Fraction, Fraction]:
    """The letter, and the a, b and c, of an expression that is written as ax² + bx + c."""
    if not letters(quadratic):
        raise MathsError("it has no letter")
    letter = letters(quadratic)[0]
    a, b, c = coefficients(quadratic, letter, 2)
    return letter, a, b, c


def _linear_factors(expression: Term) -> tuple[Sym, tuple[int, int], tuple[int, int]]:
    """The letter of a quadratic with no common factor, and the coefficients of its two brackets."""
    letter, a, b, c = _coefficients(expression)
    first, second = ((root.denominator, -root.numerator) for root in roots_of(a, b, c))
    if first[0] * second[0] != a:
        raise MathsError("it has a common factor")
    return letter, first, second


@method(concept="factorising", minor=True, written=as_given)
def factorise(expression: Term) -> Term | None:
    """Look for a common factor first."""
    if len(terms := monomials(expression)) < 2 or not letters(expression):
        return None
    if shared_factor(terms) != (1, Counter()):
        return take_out_a_factor(expression)
    try:
        _linear_factors(expression)
    except MathsError:
        return Call("factorise_further", expression) if max(term.degree for term in terms) > 1 else expression
    return factorise_quadratic(expression)


@method(concept="taking out a common factor", written=as_given)
def take_out_a_factor(expression: Term) -> Term:
    """Take out the highest common factor."""
    terms = monomials(expression)
    outside, inside = _taken_out(terms, *shared_factor(terms))
    return noted(Mul(outside, factorise(inside)), "Take out {}, which divides into every term", outside)


@misconception(take_out_a_factor, ("Factorise 12x² + 18x", "6(2x² + 3x)"), odds=0.5, family=STOPS_EARLY)
def takes_out_only_part_of_the_factor(expression: Term) -> Iterator[Term]:
    """Takes out a common factor, but not the highest.

    Reteach: look inside the bracket for anything that the terms still share.
    """
    number, powers = shared_factor(terms := monomials(expression))
    factors = [(number, Counter[Sym]()), (1, powers), *((divisor, powers) for divisor in factors_of(number)[1:-1][:2])]
    if powers.total() > 1:
        factors += [(number, Counter([letter])) for letter in powers]
    nothing, everything = (1, Counter[Sym]()), (number, powers)
    return (Mul(*_taken_out(terms, *factor)) for factor in factors if factor not in (nothing, everything))


@misconception(take_out_a_factor, ("Factorise 6x + 15", "3(2x + 15)"), odds=0.4, family=ONE_PART_ONLY)
def divides_only_the_first_term(expression: Term) -> Term:
    """Divides only the first term by the factor taken out.

    Reteach: expand the answer to check it.
    """
    first, *rest = terms = monomials(expression)
    number, powers = shared_factor(terms)
    outside, inside = _taken_out([first], number, powers)
    return Mul(outside, total([inside, *(_divided(term, 1, powers) for term in rest)]))


@misconception(take_out_a_factor, ("Factorise 6x + 15", "3(3x + 12)"), odds=0.2, family=ADDITIVE)
def subtracts_the_factor(expression: Term) -> Term | None:
    """Subtracts the common factor from each term instead of dividing.

    Reteach: ask what the factor must be multiplied by.
    """
    number, powers = shared_factor(terms := monomials(expression))
    smaller = [
        term._replace(coefficient=term.coefficient - number * (1 if value(term.coefficient) > 0 else -1))
        for term in terms
    ]
    return Mul(product(number, sorted(powers.items())), _taken_out(smaller, 1, powers)[1]) if number > 1 else None


@misconception(take_out_a_factor, ("Factorise x² - 9x", "(x - 3)(x + 3)"), odds=0.5, family=BORROWED_PROCEDURE)
def forces_two_brackets(expression: Term) -> Iterator[Term]:
    """Uses two brackets where a common factor is all that is needed.

    Reteach: two brackets give a term with no letter. Is there one?
    """
    letter, a, b, _ = _coefficients(expression)
    root = math.isqrt(int(abs(b)))
    number = root if root**2 == abs(b) else abs(b)
    signed = number if b > 0 else -number
    if a == 1:
        yield from (_brackets(letter, (1, -number), (1, number)), _brackets(letter, (1, signed), (1, signed)))


@method(concept="factorising quadratics", written=as_given)
def factorise_quadratic(expression: Term) -> Term:
    """Find the pair with the right product and the right sum."""
    letter, (a, p), (b, q) = _linear_factors(expression)
    brackets = _brackets(letter, (a, p), (b, q))
    if not a * q + b * p:
        return noted(brackets, "This is one square take away another, so use their roots with + and with −")
    if a * b == 1:
        return noted(brackets, "{} and {} multiply to make {}, and add to make {}", p, q, p * q, p + q)
    sentence = "Split the middle term into {} and {}, whose numbers multiply to make {}. Then factorise in pairs"
    return noted(brackets, sentence, Mul(a * q, letter), Mul(b * p, letter), Mul(a * b, p * q))


@misconception(factorise_quadratic, ("Factorise x² + 7x + 12", "(x + 2)(x + 6)"), odds=0.5, family=ONE_PART_ONLY)
def matches_only_the_product(expression: Term) -> Iterator[Term]:
    """Chooses a pair with the right product and the wrong sum.

    Reteach: list every factor pair with its sum.
    """
    letter, (a, p), (b, q) = _linear_factors(expression)
    if not p:
        return
    # Where the brackets start alike, a pair and its reverse are the same answer.
    sizes = [size for size in factors_of(p * q) if a != b or size**2 <= abs(p * q)]
    pairs = [(m, p * q // m) for m in (size if p > 0 else -size for size in sizes)]
    wrong = [(m, n) for m, n in pairs if a * n + b * m != a * q + b * p]
    for m, n in [*reversed(wrong[-2:]), *wrong[:1]]:
        yield _brackets(letter, (a, m), (b, n))


@misconception(factorise_quadratic, ("Factorise x² + 2x - 15", "(x - 5)(x + 3)"), odds=0.6, family=SIGNS)
def swaps_the_signs_in_the_brackets(expression: Term) -> Term:
    """Finds the right numbers, and gives both the wrong sign.

    Reteach: expand the answer, and check the middle term.
    """
    letter, (a, p), (b, q) = _linear_factors(expression)
    return _brackets(letter, (a, -p), (b, -q))


@misconception(factorise_quadratic, ("Factorise x² - 16", "(x - 4)²"), odds=0.45, family=SIGNS)
def gives_one_bracket_the_wrong_sign(expression: Term) -> Iterator[Term]:
    """Finds the right numbers, and gives one the wrong sign.

    Reteach: the last term's sign says whether the two signs match.
    """
    letter, (a, p), (b, q) = _linear_factors(expression)
    yield from (_brackets(letter, (a, p), (b, -q)), _brackets(letter, (a, -p), (b, q)))


@misconception(factorise_quadratic, ("Factorise x² + 6x + 5", "(x + 2)(x + 3)"), odds=0.4, family=REVERSED)
def swaps_the_sum_and_the_product(expression: Term) -> Term | None:
    """Looks for a pair that multiplies to the middle number and adds to the last.

    Reteach: expand two brackets in a grid, and see where each number comes from.
    """
    letter, a, b, c = _coefficients(expression)
    return _brackets(letter, *((root.denominator, -root.numerator) for root in roots_of(a, c, b))) if b else None


@misconception(factorise_quadratic, ("Factorise x² - 16", "(x - 8)(x + 8)"), odds=0.3, family=BORROWED_PROCEDURE)
def misses_the_square_roots(expression: Term) -> Iterator[Term]:
    """Halves the number, or takes out the letter, for a difference of two squares.

    Reteach: ask what was squared to make each term.
    """
    letter, a, b, c = _coefficients(expression)
    if a == 1 and not b:
        yield from (_brackets(letter, (1, c / 2), (1, -c / 2)), letter * polynomial(letter, 1, c))
        yield letter * polynomial(letter, 1, -math.isqrt(int(-c)))


@misconception(factorise_quadratic, ("Factorise 2x² + 7x + 3", "(2x + 3)(x + 1)"), odds=0.7, family=REVERSED)
def puts_the_numbers_in_the_wrong_brackets(expression: Term) -> Iterator[Term]:
    """Pairs the numbers with the wrong coefficients, or repeats the leading coefficient.

    Reteach: one of the numbers is multiplied by the leading coefficient. Check the middle term.
    """
    letter, (a, p), (b, q) = _linear_factors(expression)
    if a * b > 1:
        yield from (_brackets(letter, (a, q), (b, p)), _brackets(letter, (a * b, p), (a * b, q)))


@misconception(factorise_quadratic, ("Factorise x² + 9x + 18", "Cannot be factorised"), odds=0.15, family=STOPS_EARLY)
def looks_only_for_a_common_factor(expression: Term) -> Term:
    """Finds no common factor, and concludes that a quadratic does not factorise.

    Reteach: expand two brackets, and then try to get them back.
    """
    return Word("Cannot be factorised")


@misconception(factorise_quadratic, ("Factorise x² + 9x + 18", "x(x + 9) + 18"), odds=0.08, family=ONE_PART_ONLY)
def factorises_the_first_two_terms(expression: Term) -> Term | None:
    """Takes the letter out of two terms, and leaves the number outside.

    Reteach: a factorised expression is one product, with nothing added on.
    """
    letter, a, b, c = _coefficients(expression)
    return letter * polynomial(letter, a, b) + c if b else None


@misconception(factorise_quadratic, ("Factorise x² + 9x + 18", "(x + 4)(x + 5)"), odds=0.12, family=ONE_PART_ONLY)
def matches_only_the_sum(expression: Term) -> Term | None:
    """Picks two numbers that add to the middle coefficient, whatever their product.

    Reteach: list the factor pairs of the constant first.
    """
    letter, (a, p), (b, q) = _linear_factors(expression)
    step = 1 if q - p > 1 else -1
    return _brackets(letter, (a, p + step), (b, q - step)) if a == b and p + step and q - step else None


@misconception(take_out_a_factor, ("Factorise fully 2x² - 18", "2(x² - 9)"), odds=0.5, family=STOPS_EARLY)
def stops_after_the_common_factor(expression: Term) -> Term | None:
    """Takes out the common factor, and does not see that the bracket factorises too.

    Reteach: treat the bracket as a new question.
    """
    terms = monomials(expression)
    outside, inside = _taken_out(terms, *shared_factor(terms))
    return (
        Mul(outside, inside) if max(term.degree for term in monomials(inside)) > 1 and _linear_factors(inside) else None
    )
