"""Surds."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import is_taking_notes, note_a_step, noted
from misstep.engine.radicals import in_radical_form, noted_conjugate, radicals
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, ONE_PART_ONLY, REVERSED, STOPS_EARLY, WRONG_OPERATION
from misstep.engine.rules.number.factors_and_multiples import prime_factors_of
from misstep.maths import MathsError, number, value
from misstep.maths.terms import Add, Div, Frac, Mul, Pow, Root, Sub, Term, Whole, as_term
from misstep.maths.values import is_rational


def has_surd(term: Term) -> bool:
    return any(isinstance(node, Root) and not is_rational(node) for node in term.walk())


MOST_SPLIT_IN_WORKING = 10**6


def _split(radicand: int) -> tuple[int, int]:
    """What comes out of a square root, and what stays under it."""
    outside = math.prod(prime ** (count // 2) for prime, count in Counter(prime_factors_of(radicand)).items())
    return outside, radicand // outside**2


def _simplest(term: Term) -> Term:
    """A sum of real square roots, simplified."""
    if (
        any(
            not isinstance(base, Whole) or exponent != Fraction(1, 2)
            for powers in radicals(term)
            for base, exponent in powers
        )
        or number(term) is None
    ):
        raise MathsError("it is not a sum of square roots")
    return in_radical_form(term)


def _single_surd(term: Term) -> tuple[Fraction, int]:
    """The coefficient and the radicand of a surd, as they are written."""
    match term:
        case Root(Whole(radicand), Whole(2)):
            return Fraction(1), radicand
        case Mul(coefficient, Root(Whole(radicand), Whole(2))) if is_rational(coefficient):
            return value(coefficient), radicand
    raise MathsError("it is not a single surd")


def _with_a_square_out(surd: Term) -> tuple[Term, Term] | None:
    """√12 as √(4 × 3) and as 2√3. It is None for any term but a surd that has a square factor."""
    match surd:
        case Root(Whole(radicand), Whole(2)) if 1 < radicand < MOST_SPLIT_IN_WORKING:
            outside, inside = _split(radicand)
            if outside > 1 and inside > 1:
                return Root(Mul(outside**2, inside), 2), Mul(outside, Root(inside, 2))
    return None


@method(concept="surds", quoting=True, written=as_given)
def simplify_surds(expression: Term) -> Term:
    """Simplify the roots, and collect or cancel those that match."""
    simplest = _simplest(expression)
    if not is_taking_notes():
        return simplest
    splits = {surd: _with_a_square_out(surd) for surd in expression.walk()}
    for surd, split in splits.items():
        if split and surd == expression:
            return noted(simplest, "Take out the square factor", by=split[0])
        if split:
            note_a_step(noted(split[1], by=noted(split[0], by=surd)), "Take out the square factor")
    simpler = expression.rewrite(lambda node: forms[1] if (forms := splits.get(node)) else node)
    match simpler:
        case Frac(top, Root() as bottom) | Div(top, Root() as bottom):
            sentence = "Multiply the top and the bottom by {}, to clear the root from the bottom"
            return noted(simplest, sentence, bottom, by=Frac(top * bottom, bottom * bottom))
        case Frac(top, Add() | Sub() as bottom) | Div(top, Add() | Sub() as bottom) if has_surd(bottom):
            return noted_conjugate(simplest, top, bottom, _simplest)
        case Add() | Sub():
            return noted(simplest, "Collect matching roots, as you would collect like terms", by=simpler)
    return noted(simplest, by=simpler)


@misconception(simplify_surds, ("Simplify √50", "25√2"), odds=0.5, family=STOPS_EARLY)
def takes_out_the_square_unrooted(surd: Term) -> Term:
    """Takes a square factor out of the root without taking its root.

    Reteach: write the middle step, √25 × √2.
    """
    coefficient, radicand = _single_surd(surd)
    outside, inside = _split(radicand)
    return Mul(coefficient * outside**2, Root(inside, 2))


@misconception(simplify_surds, ("Simplify √50", "2√5"), odds=0.4, family=REVERSED)
def swaps_inside_and_outside(surd: Term) -> Term | None:
    """Swaps the number outside the root with the one inside.

    Reteach: square the answer to check.
    """
    coefficient, radicand = _single_surd(surd)
    outside, inside = _split(radicand)
    return Mul(coefficient * inside, Root(outside, 2)) if outside > 1 else None


@misconception(simplify_surds, ("Simplify √8 + √2", "√10"), odds=0.7, family=BORROWED_PROCEDURE)
def adds_under_the_root(surds: Add | Sub) -> Term | None:
    """Adds or subtracts the numbers under the roots.

    Reteach: √9 + √16 is 7, but √25 is 5.
    """
    (a, m), (b, n) = map(_single_surd, surds.parts)
    under = value(surds.with_parts(m, n))
    return Mul(1 if a == b == 1 else value(surds.with_parts(a, b)), Root(under, 2)) if under > 0 else None


@misconception(simplify_surds, ("Simplify 2√3 × 5√7", "7√21"), odds=0.4, family=ONE_PART_ONLY)
def adds_part_of_a_product_of_surds(surds: Mul) -> Iterator[Term]:
    """When multiplying surds, adds the numbers outside the roots, or those inside.

    Reteach: regroup the product: numbers with numbers, roots with roots.
    """
    (a, m), (b, n) = map(_single_surd, surds.parts)
    yield from (Mul(a + b if a * b > 1 else 1, Root(m * n, 2)), Mul(a * b, Root(m + n, 2)), as_term(a * b * m * n))


@misconception(simplify_surds, ("Simplify (3 + √2)^2", "11"), odds=0.7, family=ONE_PART_ONLY)
def squares_each_surd_separately(square: Pow) -> Term | None:
    """Squares each term of a bracket with surds, and misses the middle terms.

    Reteach: write the bracket twice, and use a grid.
    """
    inside = square.left
    return _simplest(Add(*(part**2 for part in inside.parts))) if isinstance(inside, Add | Sub) else None


@misconception(simplify_surds, ("Simplify 6/√3", "6√3"), odds=0.5, family=ONE_PART_ONLY)
def rationalises_one_part_only(fraction: Term) -> Iterator[Term]:
    """Multiplies only the numerator, or only the denominator, by the surd.

    Reteach: multiply by √3/√3, which is 1.
    """
    if isinstance(fraction, Frac | Div):
        top, bottom = fraction.parts
        root = Root(_single_surd(bottom)[1], 2)
        yield from (_simplest(result) for result in (top * root / (bottom / root), top / (bottom * root)))


@misconception(simplify_surds, ("Write 3√5 in the form √n", "√15"), key="√45", odds=0.4, family=ONE_PART_ONLY)
def takes_a_number_under_the_root_unsquared(surd: Mul) -> Iterator[Term]:
    """Brings a coefficient under the root without squaring it, or squares the wrong number.

    Reteach: write the coefficient as a root first: 3 is √9.
    """
    coefficient, radicand = _single_surd(surd)
    yield from (Root(under, 2) for under in (coefficient * radicand, coefficient * radicand**2, coefficient + radicand))


@misconception(simplify_surds, ("Simplify √3 + √3", "3"), odds=0.15, family=WRONG_OPERATION)
def multiplies_surds_that_are_added(surds: Add) -> Term:
    """Multiplies two surds that are to be added.

    Reteach: collect surds as like terms: √3 + √3 is like x + x.
    """
    return _simplest(Mul(*surds.parts))


@misconception(simplify_surds, ("Simplify √40 ÷ √8", "5"), odds=0.4, family=STOPS_EARLY)
def loses_the_root_sign(surds: Sub | Div) -> Iterator[Term]:
    """Cancels the root signs when subtracting or dividing surds, or subtracts under the root to divide.

    Reteach: check the answer's size with a decimal estimate.
    """
    (a, m), (b, n) = map(_single_surd, surds.parts)
    if isinstance(surds, Div):
        yield as_term(a * m / (b * n))
        if m > n:
            yield Root(m - n, 2)
    elif m == n:
        yield as_term(a - b)
        if b == 1:
            yield as_term(a)


@misconception(simplify_surds, ("Expand √2(3 + √2)", "√6 + 2"), odds=0.4, family=ONE_PART_ONLY)
def multiplies_a_number_into_a_root(expression: Term) -> Term | None:
    """Multiplies a whole number by what is under a root sign, as 3 × √2 = √6.

    Reteach: write the whole number as a root first.
    """
    match expression:
        case Mul(Root(Whole(m)) as root, Add(Whole(a), rest) | Sub(Whole(a), rest) as bracket):
            return _simplest(bracket.with_parts(Root(a * m, 2), root * rest))
        case Div(Whole(a), Root(Whole(m))) | Frac(Whole(a), Root(Whole(m))):
            return Frac(Root(a * m, 2), m)
    return None
