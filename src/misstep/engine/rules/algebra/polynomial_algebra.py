"""Dividing polynomials, and the binomial theorem."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import zip_longest

from misstep.engine.notes import is_taking_notes, note_a_step, noted
from misstep.engine.polynomials import addends, coefficients, monomials, polynomial, product, total
from misstep.engine.radicals import product_of, single_term
from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, ONE_PART_ONLY, PLACE_VALUE, SIGNS, STOPS_EARLY
from misstep.engine.symbolic import MAX_DEGREE
from misstep.maths import MathsError
from misstep.maths.terms import Frac, Pow, Rel, Sym, Term, as_term, letters

TOPIC = "polynomials"
MAX_BINOMIAL_POWER = 20


def _rows(dividend: Term, divisor: Term) -> tuple[Sym, list[Fraction], list[Fraction]]:
    """The letter, and the coefficients of each polynomial from its highest power down."""
    degrees = [max(simple.degree for simple in monomials(side)) for side in (dividend, divisor)]
    if not 0 < degrees[1] <= degrees[0] <= MAX_DEGREE or len(monomials(divisor)) < 2:
        raise MathsError("it is not a long division")
    letter = letters(divisor)[0]
    return letter, coefficients(dividend, letter, degrees[0]), coefficients(divisor, letter, degrees[1])


def _quotient_and_rest(top: list[Fraction], bottom: list[Fraction]) -> tuple[list[Fraction], list[Fraction]]:
    if not bottom[0] or len(top) < len(bottom):
        raise MathsError("the division cannot be done")
    quotient, rest = [], list(top)
    while len(rest) >= len(bottom):
        quotient.append(rest[0] / bottom[0])
        rest = [above - quotient[-1] * below for above, below in zip_longest(rest, bottom, fillvalue=0)][1:]
    return quotient, rest


def _long_division(op: Op, divisor: Term, top: list[Fraction], bottom: list[Fraction]) -> Term:
    """What the task asks for, when the division is done on these rows of coefficients."""
    letter, (quotient, rest) = letters(divisor)[0], _quotient_and_rest(top, bottom)
    remainder = total(simple.term for simple in monomials(polynomial(letter, *rest)))
    if head_of(op) == polynomial_remainder.name:
        return remainder
    whole = polynomial(letter, *quotient)
    return whole + Frac(remainder, divisor) if any(rest) else whole


def _note_the_rounds(letter: Sym, top: list[Fraction], bottom: list[Fraction]) -> None:
    """Have working show what is left after each multiple of the divisor is taken away."""
    quotient, _ = _quotient_and_rest(top, bottom)
    rest = top
    for place, coefficient in enumerate(quotient):
        rest = [above - coefficient * below for above, below in zip_longest(rest, bottom, fillvalue=0)][1:]
        if coefficient:
            term = polynomial(letter, coefficient, *[0] * (len(quotient) - place - 1))
            sentence = "The first terms divide to give {}. Take away {}, which leaves"
            note_a_step(polynomial(letter, *rest), sentence, term, term * polynomial(letter, *bottom))


def _by_substituting(remainder: Term, dividend: Term, divisor: Term, sentence: str, *, sign: int = 1) -> Term:
    """A remainder, noted as the dividend's value at the root of a linear divisor, or with `sign` at its opposite."""
    letter, _, (lead, *rest) = _rows(dividend, divisor)
    if len(rest) != 1 or not lead:
        return remainder
    root = as_term(-sign * rest[0] / lead)
    return noted(
        remainder, sentence, Rel(letter, "=", root), by=dividend.rewrite(lambda node: root if node == letter else node)
    )


@method(concept="dividing polynomials", written=Frac)
def divide_polynomials(op: Op, dividend: Term, divisor: Term) -> Term:
    """Put the terms of the quotient together, with any remainder over the divisor."""
    letter, top, bottom = _rows(dividend, divisor)
    if is_taking_notes():
        _note_the_rounds(letter, top, bottom)
    return _long_division(op, divisor, top, bottom)


@method(concept="dividing polynomials", written=Frac)
def polynomial_remainder(op: Op, dividend: Term, divisor: Term) -> Term:
    """Divide, and keep what is left over."""
    remainder = _long_division(op, divisor, *_rows(dividend, divisor)[1:])
    return _by_substituting(
        remainder, dividend, divisor, "To find the remainder, put in {}, which makes the divisor zero"
    )


_DIVISIONS = (divide_polynomials, polynomial_remainder)
_REMAINDER = "Find the remainder when x³ - 2x + 5 is divided by x - 2"


@misconception(_DIVISIONS, (_REMAINDER, "1"), key="9", odds=0.6, family=SIGNS)
def divides_with_the_wrong_sign(op: Op, dividend: Term, divisor: Term) -> Term:
    """Adds each product instead of subtracting it, or uses the number in the divisor without changing its sign.

    Reteach: put each product in brackets before subtracting. For x − 2, the value to use is 2.
    """
    _, top, (lead, *rest) = _rows(dividend, divisor)
    result = _long_division(op, divisor, top, [lead, *(-coefficient for coefficient in rest)])
    is_a_remainder = head_of(op) == polynomial_remainder.name
    return (
        _by_substituting(result, dividend, divisor, "Used {}, which has the wrong sign", sign=-1)
        if is_a_remainder
        else result
    )


@misconception(_DIVISIONS, (_REMAINDER, "5"), key="9", odds=0.5, family=PLACE_VALUE)
def leaves_no_place_for_a_missing_power(op: Op, dividend: Term, divisor: Term) -> Term:
    """Closes up the gap where the dividend has no term in some power.

    Reteach: write a zero for every missing power before dividing.
    """
    _, top, bottom = _rows(dividend, divisor)
    return _long_division(op, divisor, [coefficient for coefficient in top if coefficient], bottom)


@misconception(
    _DIVISIONS, ("Divide x² + 3x + 5 by x + 1", "x + 2 + 7/(x + 1)"), key="x + 2 + 3/(x + 1)", odds=0.35, family=SIGNS
)
def adds_in_the_last_subtraction(op: Op, dividend: Term, divisor: Term) -> Term:
    """Adds the last product to the constant, instead of subtracting it.

    Reteach: multiply the quotient by the divisor and add the remainder, to check.
    """
    _, top, bottom = _rows(dividend, divisor)
    quotient, _ = _quotient_and_rest(top, bottom)
    return _long_division(op, divisor, [*top[:-1], top[-1] + 2 * quotient[-1] * bottom[-1]], bottom)


@misconception(
    _DIVISIONS, ("Divide x² + 3x + 5 by x + 1", "x + 2"), key="x + 2 + 3/(x + 1)", odds=0.35, family=STOPS_EARLY
)
def misreads_the_last_row_of_a_division(op: Op, dividend: Term, divisor: Term) -> Iterator[Term]:
    """Drops the remainder, gives the quotient's last number for it, or starts the quotient one power too high.

    Reteach: the last number is the remainder, and the quotient's degree is the difference of the two degrees.
    """
    letter, top, bottom = _rows(dividend, divisor)
    quotient, rest = _quotient_and_rest(top, bottom)
    if head_of(op) == polynomial_remainder.name:
        yield as_term(quotient[-1])
    else:
        yield from (polynomial(letter, *quotient), polynomial(letter, *quotient, *rest))


def _binomial_terms(base: Term, exponent: int, weight: Callable[[int, int], int] = math.comb) -> list[Term]:
    """The terms of a power of a binomial, in order. `weight` gives the number in front of each."""
    if len(terms := addends(base)) != 2 or not 2 <= exponent <= MAX_BINOMIAL_POWER:
        raise MathsError("it is not a power of a binomial")
    first, second = terms
    return [_monomial(weight(exponent, k) * first ** (exponent - k) * second**k) for k in range(exponent + 1)]


def _monomial(term: Term) -> Term:
    powers, coefficient = single_term(term)
    return product_of(coefficient, dict(powers))


def _asked_of(terms: list[Term], place: tuple[int, ...]) -> Term:
    if place and not 0 < place[0] <= len(terms):
        raise MathsError("the expansion has no such term")
    return terms[place[0] - 1] if place else total(terms)


@method(concept="the binomial theorem", written=Pow)
def expand_binomial(base: Term, exponent: int) -> Term:
    """Take the coefficients from Pascal's triangle, as the first term's power falls and the second's rises."""
    return total(_binomial_terms(base, exponent))


@method(concept="the binomial theorem")
def binomial_term(base: Term, exponent: int, place: int) -> Term:
    """Multiply the binomial coefficient by the powers of the two terms."""
    return _asked_of(_binomial_terms(base, exponent), (place,))


@method(concept="the binomial theorem", minor=True)
def coefficient_of(term: Term) -> Fraction:
    """Read off the number in front."""
    return single_term(term)[1]


_BINOMIALS = (expand_binomial, binomial_term)


@misconception(
    _BINOMIALS,
    ("Expand (x + 1)^5", "x^5 + x^4 + x³ + x² + x + 1"),
    key="x^5 + 5x^4 + 10x³ + 10x² + 5x + 1",
    odds=0.4,
    family=ONE_PART_ONLY,
)
def misses_the_binomial_coefficients(base: Term, *numbers: int) -> Iterator[Term]:
    """Leaves out the binomial coefficients, or uses the exponent for all the middle ones.

    Reteach: write out the row of Pascal's triangle first.
    """
    exponent, place = numbers[0], numbers[1:]
    for weight in (lambda n, k: 1, lambda n, k: n if 0 < k < n else 1):
        yield _asked_of(_binomial_terms(base, exponent, weight), place)


@misconception(_BINOMIALS, ("Find the third term of (x + 2)^6", "30x^4"), key="60x^4", odds=0.5, family=ONE_PART_ONLY)
def leaves_a_binomials_numbers_unraised(base: Term, *numbers: int) -> Term:
    """Raises the letters in a binomial's terms to their powers, and not the numbers.

    Reteach: put each of the two terms in brackets before raising it.
    """
    exponent, (first, second) = numbers[0], monomials(base)
    bare = [product(1, simple.powers) for simple in (first, second)]
    terms = [
        math.comb(exponent, k)
        * first.coefficient ** int(k < exponent)
        * second.coefficient ** int(k > 0)
        * bare[0] ** (exponent - k)
        * bare[1] ** k
        for k in range(exponent + 1)
    ]
    return _asked_of(list(map(_monomial, terms)), numbers[1:])


@misconception(
    _BINOMIALS,
    ("Expand (x - 1)^5", "x^5 - 5x^4 - 10x³ - 10x² - 5x - 1"),
    key="x^5 - 5x^4 + 10x³ - 10x² + 5x - 1",
    odds=0.5,
    family=SIGNS,
)
def does_not_alternate_the_signs(base: Term, *numbers: int) -> Iterator[Term]:
    """Gives every later term of an expansion a minus sign, or none of them.

    Reteach: keep the minus sign inside the bracket with its term. Its even powers are positive.
    """
    if single_term(addends(base)[1])[1] < 0:
        for weight in (lambda n, k: math.comb(n, k) * (-1) ** (k + (k > 0)), lambda n, k: math.comb(n, k) * (-1) ** k):
            yield _asked_of(_binomial_terms(base, numbers[0], weight), numbers[1:])


@misconception(
    expand_binomial,
    ("Expand (x + 2)^5", "x^5 + 32"),
    key="x^5 + 10x^4 + 40x³ + 80x² + 80x + 32",
    odds=0.3,
    family=ONE_PART_ONLY,
)
def keeps_only_the_ends_of_an_expansion(base: Term, exponent: int) -> Term:
    """Raises each of the two terms to the power, and has no middle terms.

    Reteach: try it with numbers: (1 + 1)⁵ is not 2.
    """
    first, *_, last = _binomial_terms(base, exponent)
    return first + last


@misconception(binomial_term, ("Find the third term of (x + 2)^6", "160x³"), key="60x^4", odds=0.6, family=OFF_BY_ONE)
def counts_the_terms_from_one(base: Term, exponent: int, place: int) -> Term:
    """Uses a term's place as the power of the second term, and so gives the next term.

    Reteach: the first term has r = 0.
    """
    return _asked_of(_binomial_terms(base, exponent), (place + 1,))


@method(concept="polynomials")
def degree_of(expression: Term) -> int:
    """Add the exponents in each term, and take the largest total."""
    return max(simple.degree for simple in monomials(expression))


@misconception(degree_of, ("Find the degree of 4x³ - 2x^5 + 1", "3"), key="5", odds=1.0, family=CONFUSED_TERMS)
def takes_another_number_for_the_degree(expression: Term) -> Iterator[Term | int]:
    """Gives the first term's degree, the total of all the exponents, the number of terms or the first coefficient.

    Reteach: write each term's degree under it, and ring the largest.
    """
    terms = monomials(expression)
    yield from (terms[0].degree, sum(simple.degree for simple in terms), len(terms), terms[0].coefficient)
