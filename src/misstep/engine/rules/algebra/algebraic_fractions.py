"""Algebraic fractions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from misstep.engine.notes import is_taking_notes, noted
from misstep.engine.polynomials import ONE, Monomial, monomials, product, total
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.rules.families import (
    INVERTING,
    ONE_PART_ONLY,
    REVERSED,
    SEPARATE_PARTS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.engine.symbolic import cancelled, factorised
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Frac, Mul, Neg, Term, as_term, is_number, letters
from misstep.maths.whole_numbers import gcd


def _quotient(a: Monomial, b: Monomial, coefficient: Fraction, combine: Callable[[int, int], int]) -> Term:
    """a ÷ b with the given coefficient. `combine` gives the exponent of a letter that is in both."""
    above, below = dict(a.powers), dict(b.powers)
    powers = above | {letter: -power for letter, power in below.items()}
    powers |= {letter: combine(above[letter], below[letter]) for letter in above.keys() & below.keys()}
    top = product(coefficient.numerator, sorted((letter, power) for letter, power in powers.items() if power > 0))
    bottom = product(coefficient.denominator, sorted((letter, -power) for letter, power in powers.items() if power < 0))
    return top if bottom == ONE else Frac(top, bottom)


def _single_terms(top: Term, bottom: Term) -> Iterator[tuple[Monomial, Monomial]]:
    """Yields the numerator and the denominator if each is a single term, and otherwise nothing."""
    if len(monomials(top)) == len(monomials(bottom)) == 1:
        yield monomials(top)[0], monomials(bottom)[0]


@method(concept="cancelling algebraic fractions", written=Frac)
def cancel(top: Term, bottom: Term) -> Term:
    """Cancel the factors that the top and the bottom share."""
    for a, b in _single_terms(top, bottom):
        quotient = _quotient(a, b, value(a.coefficient / b.coefficient), int.__sub__)
        return noted(quotient, "Divide the numbers, and subtract the powers of each letter")
    lowest = cancelled(top, bottom)
    if is_taking_notes() and lowest != Frac(top, bottom):
        with suppress(MathsError):
            in_factors = Frac(*(factorised(part) if letters(part) else part for part in (top, bottom)))
            return noted(lowest, "Factorise the top and the bottom, and cancel what they share", by=in_factors)
    return lowest


_TERMS = "Simplify (12x^6)/(3x^2)"


@misconception(cancel, (_TERMS, "4x^3"), odds=0.5, family=WRONG_OPERATION)
def divides_the_exponents(top: Term, bottom: Term) -> Iterator[Term]:
    """Divides the exponents when dividing powers of a letter.

    Reteach: write the factors out, and cancel in pairs.
    """
    for a, b in _single_terms(top, bottom):
        yield _quotient(a, b, value(a.coefficient / b.coefficient), lambda m, n: m - n if m % n else m // n)


@misconception(cancel, (_TERMS, "9x^4"), odds=0.4, family=WRONG_OPERATION)
def subtracts_the_coefficients(top: Term, bottom: Term) -> Iterator[Term]:
    """Subtracts the coefficients along with the exponents.

    Reteach: the numbers in front are divided like any fraction.
    """
    for a, b in _single_terms(top, bottom):
        if b.coefficient != ONE and value(a.coefficient - b.coefficient) > 0:
            yield _quotient(a, b, value(a.coefficient - b.coefficient), int.__sub__)


@misconception(cancel, (_TERMS, "4x^8"), odds=0.2, family=WRONG_OPERATION)
def adds_exponents_when_dividing(top: Term, bottom: Term) -> Iterator[Term]:
    """Adds the exponents when dividing.

    Reteach: dividing removes factors.
    """
    for a, b in _single_terms(top, bottom):
        yield _quotient(a, b, value(a.coefficient / b.coefficient), int.__add__)


@misconception(cancel, ("Simplify (2x + 12)/(2x + 4)", "3"), odds=0.6, family=ONE_PART_ONLY)
def cancels_terms_instead_of_factors(top: Term, bottom: Term) -> Iterator[Term]:
    """Crosses out matching terms, although they are not factors.

    Reteach: try it with numbers: (1 + 6)/(1 + 2) is not 3. Factorise first.
    """
    above, below = monomials(top), monomials(bottom)
    left_above = [simple.term for simple in above if simple not in below]
    left_below = [simple.term for simple in below if simple not in above]
    if left_above and left_below and len(left_above) < len(above):
        yield cancelled(total(left_above), total(left_below))
    if len(above) == len(below) > 1 and all(a.powers == b.powers for a, b in zip(above, below, strict=True)):
        yield as_term(value(above[-1].coefficient / below[-1].coefficient))


@misconception(cancel, ("Simplify (6x + 9)/3", "2x + 9"), odds=0.5, family=ONE_PART_ONLY)
def divides_only_one_term(top: Term, bottom: Term) -> Iterator[Term]:
    """Divides only one term of the numerator.

    Reteach: the fraction bar works as a bracket. Split it into two fractions.
    """
    first, *rest = above = monomials(top)
    if len(monomials(bottom)) > 1 or not rest:
        return
    yield total([cancelled(first.term, bottom), *(later.term for later in rest)])
    yield total([first.term, *(cancelled(later.term, bottom) for later in rest)])
    if not is_number(bottom):
        return
    common = gcd(*(int(value(number)) for number in (bottom, first.coefficient, rest[0].coefficient)))
    if common > 1:
        for missed in above:
            terms = [
                simple.term if simple is missed else product(simple.coefficient / common, simple.powers)
                for simple in above
            ]
            yield Frac(total(terms), bottom / common)


def top_and_bottom(term: Term) -> tuple[Term, Term]:
    if isinstance(term, Neg):
        top, bottom = top_and_bottom(term.operand)
        return -top, bottom
    return (term.top, term.bottom) if isinstance(term, Frac) else (term, ONE)


@method(concept="adding algebraic fractions", quoting=True, written=Add)
def add_algebraic_fractions(first: Term, second: Term) -> Term:
    """Use a common denominator."""
    (a, b), (c, d) = top_and_bottom(first), top_and_bottom(second)
    return simplify(Frac(a + c, b) if b == d else Frac(d * a + b * c, b * d))


@misconception(add_algebraic_fractions, ("Simplify 2/x + 3/y", "5/(x + y)"), odds=0.6, family=SEPARATE_PARTS)
def adds_algebraic_tops_and_bottoms(first: Term, second: Term) -> Term:
    """Adds the numerators and the denominators of algebraic fractions.

    Reteach: do the same sum with numbers beside it, step for step.
    """
    (a, b), (c, d) = top_and_bottom(first), top_and_bottom(second)
    return Frac(simplify(a + c), simplify(b + d))


@misconception(add_algebraic_fractions, ("Simplify 2/x + 3/y", "5/(xy)"), odds=0.45, family=STOPS_EARLY)
def scales_only_the_algebraic_denominators(first: Term, second: Term) -> Term:
    """Finds a common denominator, and leaves the numerators as they were.

    Reteach: whatever multiplies the bottom must multiply the top.
    """
    (a, b), (c, d) = top_and_bottom(first), top_and_bottom(second)
    return Frac(simplify(a + c), simplify(b * d))


@misconception(add_algebraic_fractions, ("Simplify 2/x + 5/y", "(2x + 5y)/(xy)"), odds=0.2, family=REVERSED)
def scales_each_numerator_by_its_own_denominator(first: Term, second: Term) -> Term | None:
    """Multiplies each numerator by the denominator under it, not by the other one.

    Reteach: rewrite each fraction on its own before combining them.
    """
    (a, b), (c, d) = top_and_bottom(first), top_and_bottom(second)
    return Frac(simplify(b * a + d * c), simplify(b * d)) if b != d else None


@misconception(cancel, ("Simplify (x² + 5x + 6)/(x + 2)", "x + 8"), odds=0.2, family=SEPARATE_PARTS)
def divides_term_by_term(top: Term, bottom: Term) -> Iterator[Term]:
    """Divides each term above by a term below, as if they were separate fractions.

    Reteach: factorise first. Only whole factors cancel.
    """
    above, below = monomials(top), monomials(bottom)
    if len(below) == 2 <= len(above) <= 3:
        pairs = [*((leading, below[0]) for leading in above[:-1]), (above[-1], below[1])]
        parts = [_quotient(a, b, value(a.coefficient / b.coefficient), int.__sub__) for a, b in pairs]
        yield simplify(total(parts))
        yield simplify(total([*parts[:-1], value(above[-1].coefficient + below[1].coefficient)]))


@misconception(add_algebraic_fractions, ("Simplify a/3 + a/4", "a²/12"), odds=0.12, family=WRONG_OPERATION)
def multiplies_algebraic_numerators(first: Term, second: Term) -> Iterator[Term]:
    """Multiplies the numerators of fractions that are to be added.

    Reteach: work an example with numbers beside it.
    """
    (a, b), (c, d) = top_and_bottom(first), top_and_bottom(second)
    yield from (Frac(simplify(a * c), simplify(bottom)) for bottom in (b * d, b + d))


@method(concept="multiplying algebraic fractions", quoting=True, written=Mul)
def multiply_algebraic_fractions(first: Term, second: Term) -> Term | None:
    """Multiply the numerators, and multiply the denominators."""
    if len(first.parts) != 2 or len(second.parts) != 2:
        return None
    (a, b), (c, d) = first.parts, second.parts
    return simplify(Frac(a * c, b * d))


@misconception(multiply_algebraic_fractions, ("Simplify 3/x × y/2", "6/(xy)"), odds=0.7, family=INVERTING)
def inverts_the_wrong_algebraic_fraction(first: Term, second: Term) -> Iterator[Term]:
    """Turns a fraction over that should stay as it is, or leaves one that should be turned.

    Reteach: only the fraction that divides is turned over.
    """
    (a, b), (c, d) = first.parts, second.parts
    yield from (simplify(Frac(a * d, b * c)), simplify(Frac(b * c, a * d)))


@misconception(
    multiply_algebraic_fractions, ("Simplify 3/x × y/2", "(y + 3)/(x + 2)"), odds=0.2, family=WRONG_OPERATION
)
def adds_across_algebraic_fractions(first: Term, second: Term) -> Term:
    """Adds the numerators and the denominators of fractions that are to be multiplied.

    Reteach: work an example with numbers beside it.
    """
    (a, b), (c, d) = first.parts, second.parts
    return Frac(simplify(a + c), simplify(b + d))


@misconception(cancel, ("Simplify 4a²/(12a^5)", "3a³"), odds=0.25, family=INVERTING)
def leaves_what_remains_on_the_wrong_side(top: Term, bottom: Term) -> Iterator[Term]:
    """Cancels, and then writes what is left of the denominator as a numerator.

    Reteach: cross factors out in place, and write 1 where nothing is left.
    """
    for a, b in _single_terms(top, bottom):
        ratio = value(a.coefficient / b.coefficient)
        if ratio and (abs(ratio) < 1 or b.degree > a.degree):
            yield from (
                _quotient(b, a, 1 / ratio, int.__sub__),
                _quotient(b, a, ratio, int.__sub__),
                _quotient(a, b, 1 / ratio, int.__sub__),
            )


@misconception(cancel, ("Simplify 6x²/(2x)", "3"), odds=0.15, family=ONE_PART_ONLY)
def cancels_all_of_the_letters_or_none(top: Term, bottom: Term) -> Iterator[Term]:
    """Divides the numbers, and either crosses out every letter or keeps all that were above.

    Reteach: write each power out as a product before cancelling.
    """
    for a, b in _single_terms(top, bottom):
        yield from (product(value(a.coefficient / b.coefficient), powers) for powers in ((), a.powers))
