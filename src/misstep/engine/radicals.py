"""Sums of radicals, in a normal form. It covers surds, letters with fractional powers, and complex numbers."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce

from misstep.engine.notes import is_taking_notes, noted
from misstep.engine.polynomials import ONE, total
from misstep.engine.rules.number.factors_and_multiples import prime_factors_of
from misstep.maths import MathsError, TooLarge, value
from misstep.maths.terms import Add, Div, Frac, I, Mul, Neg, Pow, Root, Sub, Sym, Term, Whole, as_term, letters
from misstep.maths.values import is_rational

MAX_POWER_OF_A_SUM = 8
MAX_EXPONENT = 1_000
MAX_ROOT = 60
MAX_TERMS = 40

Powers = tuple[tuple[Term, Fraction], ...]
"""Bases with their exponents. A base is a prime with an exponent between 0 and 1, i to the power 1, or a letter."""
Radicals = dict[Powers, Fraction]
"""A sum: for each product of powers, its coefficient. Letters are taken to be positive."""


def radicals(term: Term) -> Radicals:
    """A term's normal form. Raises `MathsError` if it has none."""
    match term:
        case _ if is_rational(term):
            return _collected([((), value(term))])
        case Sym():
            return {((term, Fraction(1)),): Fraction(1)}
        case Add(left, right) | Sub(left, right):
            second = radicals(right if isinstance(term, Add) else Neg(right))
            return _collected([*radicals(left).items(), *second.items()])
        case Neg(operand):
            return {powers: -coefficient for powers, coefficient in radicals(operand).items()}
        case Mul(left, right):
            return _times(radicals(left), radicals(right))
        case Div(top, bottom) | Frac(top, bottom):
            return _times(radicals(top), _reciprocal(radicals(bottom)))
        case Root(radicand, degree):
            return _raised(radicals(radicand), value(1 / degree))
        case Pow(base, exponent):
            return _raised(radicals(base), value(exponent))
    raise MathsError("it is not a sum of radicals")


def single_term(term: Term) -> tuple[Powers, Fraction]:
    """The powers and the coefficient of a term whose normal form is no sum."""
    if len(terms := radicals(term)) != 1:
        raise MathsError("it is not a single term")
    return next(iter(terms.items()))


def _collected(terms: Iterable[tuple[Powers, Fraction]]) -> Radicals:
    totals: Radicals = defaultdict(Fraction)
    for powers, coefficient in terms:
        totals[powers] += coefficient
    if len(totals) > MAX_TERMS:
        raise TooLarge(f"it has more than {MAX_TERMS} unlike terms")
    return {powers: coefficient for powers, coefficient in totals.items() if coefficient}


def _normalised(powers: Iterable[tuple[Term, Fraction]], coefficient: Fraction) -> tuple[Powers, Fraction]:
    """A product, with whole powers of primes and even powers of i moved into its coefficient."""
    exponents: dict[Term, Fraction] = defaultdict(Fraction)
    for base, exponent in powers:
        exponents[base] += exponent
    for base, exponent in exponents.items():
        if abs(exponent) > MAX_EXPONENT or exponent.denominator > MAX_ROOT or (base == I and exponent.denominator > 1):
            raise MathsError("it has a power that is too awkward")
        if isinstance(base, Whole):
            coefficient *= value(base ** math.floor(exponent))
            exponents[base] %= 1
        elif base == I:
            coefficient *= -1 if exponent % 4 >= 2 else 1
            exponents[base] %= 2
    return tuple(sorted((base, exponent) for base, exponent in exponents.items() if exponent)), coefficient


def _times(first: Radicals, second: Radicals) -> Radicals:
    return _collected(_normalised(p + q, a * b) for p, a in first.items() for q, b in second.items())


def _reciprocal(bottom: Radicals) -> Radicals:
    if len(bottom) == 1:
        return _raised(bottom, Fraction(-1))
    conjugate = {powers: coefficient * (-1) ** place for place, (powers, coefficient) in enumerate(bottom.items())}
    if len(norm := _times(bottom, conjugate)) != 1:
        raise MathsError("its conjugate does not clear its denominator")
    return _times(conjugate, _reciprocal(norm))


def _raised(base: Radicals, exponent: Fraction) -> Radicals:
    if len(base) != 1:
        if exponent.denominator > 1 or not 0 < abs(exponent) <= MAX_POWER_OF_A_SUM:
            raise MathsError("it is a root or a high power of a sum")
        return reduce(_times, [base if exponent > 0 else _reciprocal(base)] * abs(exponent.numerator))
    ((powers, coefficient),) = base.items()
    factors = list(powers)
    for number, sign in ((abs(coefficient.numerator), 1), (coefficient.denominator, -1)):
        factors += [
            (Whole(prime), Fraction(sign * times)) for prime, times in Counter(prime_factors_of(number)).items()
        ]
    if coefficient < 0 and exponent.denominator % 2 == 0:
        factors.append((I, Fraction(2)))
    sign = -1 if coefficient < 0 and exponent.numerator % 2 and exponent.denominator % 2 else 1
    return dict([_normalised([(factor, power * exponent) for factor, power in factors], Fraction(sign))])


def product_of(coefficient: Fraction | int, powers: Mapping[Term, Fraction]) -> Term:
    """A coefficient times powers, with the powers of numbers multiplied into it where their exponents are whole."""
    factors = []
    for base, exponent in powers.items():
        if isinstance(base, Whole) and exponent.denominator == 1:
            coefficient *= value(base**exponent)
        elif exponent:
            factors.append(base if exponent == 1 else base**exponent)
    return reduce(Mul, factors if coefficient == 1 and factors else [as_term(coefficient), *factors])


def outside_and_inside(powers: Powers) -> tuple[dict[Term, Fraction], Term, int]:
    """The whole powers that stand outside a root, what stays under it, and its degree."""
    degree = math.lcm(*(exponent.denominator for _, exponent in powers))
    outside = {base: Fraction(math.floor(exponent)) for base, exponent in powers}
    return outside, product_of(1, {base: exponent % 1 * degree for base, exponent in powers}), degree


def _with_a_root(powers: Powers, coefficient: Fraction) -> Term:
    outside, inside, degree = outside_and_inside(powers)
    front = product_of(coefficient, outside)
    return front if degree == 1 else Root(inside, degree) if front == ONE else Mul(front, Root(inside, degree))


def _rank(powers: Powers) -> tuple[bool, Fraction]:
    """Real terms are written before imaginary ones, and rational terms before surds."""
    return I in dict(powers), math.prod(
        (value(base) for base, _ in powers if isinstance(base, Whole)), start=Fraction(1)
    )


def in_radical_form(term: Term) -> Term:
    """A term simplified, over one denominator that has no root in it."""
    terms = radicals(term)
    bottom = math.lcm(*(coefficient.denominator for coefficient in terms.values()))
    below: dict[Term, Fraction] = {
        letter: Fraction(-math.floor(min([0, *(dict(powers).get(letter, 0) for powers in terms)])))
        for letter in sorted(letters(term))
    }
    denominator = product_of(bottom, below)
    above = _times(terms, radicals(denominator))
    top = total(_with_a_root(powers, above[powers]) for powers in sorted(above, key=_rank))
    return top if denominator == ONE else Frac(top, denominator)


def in_complex_form(term: Term) -> Term:
    """A complex number as a + bi."""
    terms = radicals(term)
    return total(_with_a_root(powers, terms[powers]) for powers in sorted(terms, key=_rank))


def in_exponent_form(term: Term) -> Term:
    """A single term simplified, with positive exponents and no root signs."""
    powers, coefficient = single_term(term)
    top = product_of(coefficient.numerator, {base: exponent for base, exponent in powers if exponent > 0})
    bottom = product_of(coefficient.denominator, {base: -exponent for base, exponent in powers if exponent < 0})
    return top if bottom == ONE else Frac(top, bottom)


def noted_conjugate(quotient: Term, top: Term, bottom: Term, multiplied_out: Callable[[Term], Term]) -> Term:
    """A quotient, noted with its top and its bottom, a sum of two terms, each times the conjugate of that sum."""
    if not (is_taking_notes() and isinstance(bottom, Add | Sub)):
        return quotient
    conjugate = (Sub if isinstance(bottom, Add) else Add)(*bottom.parts)
    products = top * conjugate, bottom * conjugate
    try:
        expanded = noted(Frac(*map(multiplied_out, products)), by=Frac(*products))
    except MathsError:
        return quotient
    return noted(
        quotient,
        "Multiply the top and the bottom by {}, which is the bottom with its middle sign changed",
        conjugate,
        by=expanded,
    )
