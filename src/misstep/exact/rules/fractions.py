"""Calculating with fractions."""

import math
from collections.abc import Iterator

from misstep.exact.handbook import Number, Op, method, misconception
from misstep.exact.rules.families import (
    ADDITIVE,
    BORROWED_PROCEDURE,
    COMMON_DENOMINATOR,
    INVERTING,
    ONE_PART_ONLY,
    REMAINDERS,
    SEPARATE_PARTS,
)
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Dec, Div, Frac, Mixed, Mul, Num, Sub, Term, Whole, as_term


def _denominators(a: Frac, b: Frac) -> str:
    return "equal denominators" if a.bottom == b.bottom else "unequal denominators"


def _lowest_denominator(a: Frac, b: Frac) -> int:
    if not (isinstance(a.bottom, Whole) and isinstance(b.bottom, Whole) and a.bottom.digits and b.bottom.digits):
        raise MathsError("the denominators have no common multiple")
    return math.lcm(a.bottom.digits, b.bottom.digits)


def _over_a_common_denominator(op: Op, a: Frac, b: Frac) -> Term:
    common = _lowest_denominator(a, b)
    return op(*(each if each.bottom == Whole(common) else rename(each, common) for each in (a, b)))


def _flipped(fraction: Frac) -> Frac:
    return Frac(fraction.bottom, fraction.top)


@method(Frac, concept="fractions", minor=True)
def settle_fraction(top: Number, bottom: Number) -> Term | None:
    """Write it as a single fraction."""
    if not (isinstance(top, Num) and isinstance(bottom, Num)):
        return as_term(value(top / bottom))
    return Frac(-top, -bottom) if bottom.digits < 0 else None


@method(concept="equivalent fractions", minor=True)
def rename(fraction: Frac, denominator: int) -> Term:
    """Scale the numerator as the denominator was scaled."""
    return Frac(fraction.top * (denominator / value(fraction.bottom)), denominator)


@misconception(rename, ("2/3 + 1/4", "3/12"), odds=0.08, family=ONE_PART_ONLY)
def changes_only_the_denominator(fraction: Frac, denominator: int) -> Term:
    """Changes the denominator and leaves the numerator as it was.

    Reteach: shade 2/3 and 2/12 of the same bar, and compare.
    """
    return Frac(fraction.top, denominator)


@misconception(rename, ("2/3 + 1/4", "20/12"), odds=0.02, family=ADDITIVE)
def adds_to_make_an_equivalent_fraction(fraction: Frac, denominator: int) -> Term:
    """Adds the same amount to the numerator and the denominator.

    Reteach: 1/2 and 2/3 differ by one on the top and the bottom, and are not equal.
    """
    return Frac(fraction.top + (denominator - value(fraction.bottom)), denominator)


@method(Add, Sub, concept="adding and subtracting fractions", shape=_denominators)
def add_fractions(op: Op, a: Frac, b: Frac) -> Term:
    """Use a common denominator, and keep it."""
    return Frac(op(a.top, b.top), a.bottom) if a.bottom == b.bottom else _over_a_common_denominator(op, a, b)


@misconception(add_fractions, ("2/3 + 1/4", "3/7"), odds=0.3, family=SEPARATE_PARTS)
def adds_tops_and_bottoms(op: Op, a: Frac, b: Frac) -> Term:
    """Adds or subtracts the numerators, and then the denominators too.

    Reteach: estimate first. A half and a half make a whole, not 2/4.
    """
    return Frac(op(a.top, b.top), op(a.bottom, b.bottom))


@misconception(add_fractions, ("2/3 + 1/4", "3/4"), odds=0.03, family=ONE_PART_ONLY)
def keeps_the_larger_denominator(op: Op, a: Frac, b: Frac) -> Term:
    """Adds or subtracts the numerators, and keeps the larger denominator.

    Reteach: thirds and quarters are pieces of different sizes, so they cannot be counted together.
    """
    return Frac(op(a.top, b.top), max(a.bottom, b.bottom, key=value))


@misconception(add_fractions, ("2/7 + 3/7", "5/49"), odds=0.01, family=BORROWED_PROCEDURE)
def multiplies_equal_denominators(op: Op, a: Frac, b: Frac) -> Term | None:
    """Multiplies the denominators when they are already the same.

    Reteach: two sevenths and three sevenths are five sevenths, as with any other unit.
    """
    return Frac(op(a.top, b.top), a.bottom * b.bottom) if a.bottom == b.bottom else None


@misconception(add_fractions, ("2/3 + 1/4", "6/4"), odds=0.01, family=INVERTING)
def adds_diagonally(op: Op, a: Frac, b: Frac) -> Iterator[Term]:
    """Adds or subtracts each numerator and the opposite denominator.

    Reteach: draw both fractions on one bar before using any shortcut.
    """
    crossed = Frac(op(a.top, b.bottom), op(a.bottom, b.top))
    yield from (crossed, _flipped(crossed))


@method(Mul, concept="multiplying and dividing fractions", shape=_denominators)
def multiply_fractions(a: Frac, b: Frac) -> Term:
    """Multiply the numerators, and multiply the denominators."""
    return Frac(a.top * b.top, a.bottom * b.bottom)


@method(Div, concept="multiplying and dividing fractions", shape=_denominators)
def divide_fractions(a: Frac, b: Frac) -> Term:
    """Multiply by the reciprocal."""
    return a * _flipped(b)


@misconception((multiply_fractions, divide_fractions), ("2/7 × 3/7", "6/7"), odds=0.5, family=COMMON_DENOMINATOR)
def keeps_a_common_denominator(op: Op, a: Frac, b: Frac) -> Term:
    """Uses a common denominator and keeps it when multiplying or dividing, as in addition.

    Reteach: fold paper to find a half of a half. The pieces get smaller, so the denominator changes.
    """
    return Frac(op(a.top, b.top), a.bottom) if a.bottom == b.bottom else _over_a_common_denominator(op, a, b)


@misconception((multiply_fractions, divide_fractions), ("2/3 × 2/5", "4/5"), odds=0.02, family=COMMON_DENOMINATOR)
def keeps_one_denominator(op: Op, a: Frac, b: Frac) -> Term | None:
    """Multiplies or divides the numerators, and keeps the larger denominator.

    Reteach: shade a fraction of a fraction on a grid, and count all the pieces.
    """
    return Frac(op(a.top, b.top), max(a.bottom, b.bottom, key=value)) if a.bottom != b.bottom else None


@misconception(multiply_fractions, ("2/3 × 2/5", "4/8"), odds=0.02, family=SEPARATE_PARTS)
def adds_denominators_when_multiplying(a: Frac, b: Frac) -> Term:
    """Multiplies the numerators and adds the denominators.

    Reteach: on a grid, 3 rows of 5 make 15 pieces.
    """
    return Frac(a.top * b.top, a.bottom + b.bottom)


@misconception((multiply_fractions, divide_fractions), ("2/3 ÷ 1/4", "3/8"), odds=0.07, family=INVERTING)
def inverts_the_first_fraction(a: Frac, b: Frac) -> Term:
    """Inverts the first fraction, or cross-multiplies the wrong way up.

    Reteach: ask how many quarters fit into 2/3. Only a divisor is ever inverted.
    """
    return Frac(a.bottom * b.top, a.top * b.bottom)


@misconception(multiply_fractions, ("2/3 × 1/4", "8/3"), odds=0.03, family=INVERTING)
def inverts_when_multiplying(a: Frac, b: Frac) -> Term:
    """Inverts the second fraction when multiplying, as in division.

    Reteach: read × as "of". A quarter of 2/3 is less than 2/3.
    """
    return Frac(a.top * b.bottom, a.bottom * b.top)


@misconception(divide_fractions, ("2/3 ÷ 1/4", "12/2"), odds=0.02, family=INVERTING)
def inverts_both_fractions(a: Frac, b: Frac) -> Term:
    """Inverts both fractions before multiplying.

    Reteach: dividing by 1/4 is multiplying by 4. The number being divided does not change.
    """
    return _flipped(a) * _flipped(b)


@misconception(divide_fractions, ("7/8 ÷ 2/3", "3/2"), odds=0.4, family=SEPARATE_PARTS)
def divides_tops_and_bottoms(a: Frac, b: Frac) -> Term:
    """Divides the numerators and the denominators separately, even where they do not divide exactly.

    Reteach: this works only when both divide exactly. Multiplying by the reciprocal always works.
    """
    return Frac(a.top / b.top, a.bottom / b.bottom)


@misconception(divide_fractions, ("3/4 ÷ 1/3", "2"), odds=0.06, family=COMMON_DENOMINATOR, slip=True)
def divides_over_a_common_denominator(a: Frac, b: Frac) -> Term | None:
    """Uses a common denominator, then divides the numerators.

    Reteach: the method is sound, so long as the last division is kept exact.
    """
    common = _lowest_denominator(a, b)
    return Div(value(a) * common, value(b) * common) if a.bottom != b.bottom else None


@misconception(divide_fractions, ("7/9 ÷ 2/9", "3 1/9"), odds=0.08, family=REMAINDERS)
def puts_the_remainder_over_the_denominator(a: Frac, b: Frac) -> Term | None:
    """Divides the numerators, and writes the remainder over the common denominator.

    Reteach: the remainder is a part of the divisor: one ninth is half of two ninths.
    """
    common = _lowest_denominator(a, b)
    quotient, rest = divmod(value(a) * common, value(b) * common)
    return Mixed(quotient, Frac(rest, common)) if quotient and rest else None


def _whole_side(a: Term, b: Term) -> str:
    return "whole number first" if isinstance(a, Whole) else "whole number second"


def _with_whole(op: Op, a: Term, b: Term, part: int) -> Term:
    """The operation done between the whole number and one part of the fraction."""
    return op(a, b.parts[part]) if isinstance(a, Whole) else op(a.parts[part], b)


@method(Add, Sub, Mul, Div, concept="fractions with whole numbers", shape=_whole_side)
def fraction_with_whole(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term | None:
    """Write the whole number over 1."""
    if type(a) is type(b):
        return None
    return op(*(Frac(each, 1) if isinstance(each, Whole) else each for each in (a, b)))


@misconception(fraction_with_whole, ("3 × 2/7", "6/21"), odds=0.25, family=SEPARATE_PARTS)
def applies_the_whole_number_to_both_parts(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term:
    """Applies the whole number to the numerator and to the denominator.

    Reteach: three lots of 2/7 are 2/7 + 2/7 + 2/7. Scaling both parts leaves a fraction the same size.
    """
    return Frac(_with_whole(op, a, b, 0), _with_whole(op, a, b, 1))


@misconception(fraction_with_whole, ("3 + 2/7", "5/7"), odds=0.2, family=COMMON_DENOMINATOR)
def treats_the_whole_number_as_a_numerator(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term | None:
    """Combines the whole number with the numerator, and keeps the denominator.

    Reteach: 3 is 21 sevenths, not 3 sevenths.
    """
    result = Frac(_with_whole(op, a, b, 0), (b if isinstance(a, Whole) else a).parts[1])
    return result if value(result) != value(op(a, b)) else None


@misconception(fraction_with_whole, ("3 × 2/7", "2/21"), odds=0.08, family=INVERTING)
def applies_the_whole_number_to_the_denominator(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term | None:
    """Multiplies or divides the denominator by the whole number, in place of the numerator.

    Reteach: a larger denominator makes smaller pieces. Ask first whether the answer should grow.
    """
    top = (b if isinstance(a, Whole) else a).parts[0]
    return Frac(top, _with_whole(op, a, b, 1)) if isinstance(op(a, b), Mul | Div) else None


@method(Add, Sub, Mul, Div, concept="fractions with decimals")
def fraction_with_decimal(op: Op, a: Dec | Frac | Mixed, b: Dec | Frac | Mixed) -> Term | None:
    """Write the decimal as a fraction."""
    if isinstance(a, Dec) == isinstance(b, Dec):
        return None
    return op(*(value(each) if isinstance(each, Dec) else each for each in (a, b)))
