"""Calculating with fractions."""

from collections.abc import Iterator

from misstep.engine.notes import noted
from misstep.engine.registry import Number, Op, as_given, head_of, method, misconception
from misstep.engine.rules.families import (
    ADDITIVE,
    COMMON_DENOMINATOR,
    INVERTING,
    ONE_PART_ONLY,
    REMAINDERS,
    SEPARATE_PARTS,
)
from misstep.engine.rules.number.division import part_quotient
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Div, Frac, Mixed, Mul, Num, Sub, Term, Whole, as_term
from misstep.maths.whole_numbers import lcm


def _denominators_case(a: Frac, b: Frac) -> str:
    return "equal denominators" if a.bottom == b.bottom else "unequal denominators"


def _lowest_denominator(a: Frac, b: Frac) -> int:
    if not (isinstance(a.bottom, Whole) and isinstance(b.bottom, Whole) and a.bottom.digits and b.bottom.digits):
        raise MathsError("the denominators have no common multiple")
    return lcm(a.bottom.digits, b.bottom.digits)


def _over_a_common_denominator(op: Op, a: Frac, b: Frac) -> Term:
    common = _lowest_denominator(a, b)
    return op(*(fraction if fraction.bottom == Whole(common) else rename(fraction, common) for fraction in (a, b)))


def is_positive_difference(calculation: Term) -> bool:
    """Whether this is a subtraction with no negative answer. A child then takes each smaller part from the larger."""
    return isinstance(calculation, Sub) and value(calculation.left) >= value(calculation.right) > 0


def larger_first(a: Term, b: Term) -> tuple[Term, Term]:
    return (b, a) if value(a) < value(b) else (a, b)


def on_parts(op: Op, a: Term, b: Term) -> Term:
    """An operation on two numerators or two denominators. Children who divide these put the larger first."""
    if isinstance(op(a, b), Div) and isinstance(a, Whole) and isinstance(b, Whole) and min(a.digits, b.digits) > 0:
        return part_quotient(max(a.digits, b.digits), min(a.digits, b.digits))
    return op(a, b)


def _flipped(fraction: Frac) -> Frac:
    return Frac(fraction.bottom, fraction.top)


@method(Frac, concept="fractions", minor=True)
def settle_fraction(top: Number, bottom: Number) -> Term | None:
    """Write it as a single fraction."""
    if not (isinstance(top, Num) and isinstance(bottom, Num)):
        return as_term(value(top / bottom))
    return Frac(-top, -bottom) if bottom.digits < 0 else None


@method(concept="equivalent fractions", minor=True, written=as_given)
def rename(fraction: Frac, denominator: int) -> Term:
    """Scale the numerator as the denominator was scaled."""
    factor = value(denominator / fraction.bottom)
    return noted(Frac(fraction.top * factor, denominator), by=Frac(fraction.top * factor, fraction.bottom * factor))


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


@method(Add, Sub, concept="adding and subtracting fractions", shape=_denominators_case)
def add_fractions(op: Op, a: Frac, b: Frac) -> Term:
    """Use a common denominator, and keep it."""
    if a.bottom != b.bottom:
        return noted(_over_a_common_denominator(op, a, b), "Give the fractions the same denominator")
    verb = "Add" if head_of(op) == Add.HEAD else "Subtract"
    return noted(Frac(op(a.top, b.top), a.bottom), "{} the numerators, and keep the denominator", verb)


@misconception(add_fractions, ("2/3 + 1/4", "3/7"), odds=0.3, family=SEPARATE_PARTS)
def adds_tops_and_bottoms(op: Op, a: Frac, b: Frac) -> Term:
    """Adds or subtracts the numerators, and then the denominators too.

    Reteach: estimate first. A half and a half make a whole, not 2/4.
    """
    if isinstance(op(a, b), Sub) and a.bottom == b.bottom:
        return over_zero(a.top - b.top)
    pairs = [(a.top, b.top), (a.bottom, b.bottom)]
    return Frac(*(op(*(larger_first(*pair) if is_positive_difference(op(a, b)) else pair)) for pair in pairs))


@method(concept="adding and subtracting fractions", written=lambda top: Frac(top, 0), minor=True)
def over_zero(top: Number) -> Term:
    """Write it over zero."""
    return Frac(top, 0)


@misconception(over_zero, ("5/7 - 2/7", "3"), odds=0.5)
def leaves_out_a_zero_denominator(top: Number) -> Term:
    """Takes a denominator of zero to mean a whole number.

    Reteach: a whole number has the denominator 1. Nothing can be cut into no pieces.
    """
    return top


@misconception(add_fractions, ("2/3 + 1/4", "11/24"), odds=0.012, family=SEPARATE_PARTS)
def adds_the_common_denominators(op: Op, a: Frac, b: Frac) -> Term | None:
    """Finds a common denominator, and then adds the denominators too.

    Reteach: eight twelfths and three twelfths are eleven twelfths, as with any other unit.
    """
    common = _lowest_denominator(a, b)
    renamed = Frac(op(value(a) * common, value(b) * common), Add(common, common))
    return renamed if isinstance(op(a, b), Add) and a.bottom != b.bottom else None


@misconception(add_fractions, ("2/3 + 1/4", "3/4"), odds=0.03, family=ONE_PART_ONLY)
def keeps_the_larger_denominator(op: Op, a: Frac, b: Frac) -> Term:
    """Adds or subtracts the numerators, and keeps the larger denominator.

    Reteach: thirds and quarters are pieces of different sizes, so they cannot be counted together.
    """
    return Frac(op(a.top, b.top), max(a.bottom, b.bottom, key=value))


@misconception(add_fractions, ("1/4 + 1/6", "2/24"), odds=0.02, family=ONE_PART_ONLY)
def multiplies_denominators_when_adding(op: Op, a: Frac, b: Frac) -> Term | None:
    """Multiplies the denominators, and adds or subtracts the numerators as they are.

    Reteach: whatever multiplies a denominator must multiply its numerator too.
    """
    # Where the product is the lowest common denominator, this is `changes_only_the_denominator`.
    is_lowest = _lowest_denominator(a, b) == value(a.bottom * b.bottom)
    return None if is_lowest else Frac(op(a.top, b.top), a.bottom * b.bottom)


@misconception(add_fractions, ("2/3 + 1/4", "6/4"), odds=0.01, family=INVERTING)
def adds_diagonally(op: Op, a: Frac, b: Frac) -> Iterator[Term]:
    """Adds or subtracts each numerator and the opposite denominator.

    Reteach: draw both fractions on one bar before using any shortcut.
    """
    crossed = Frac(op(a.top, b.bottom), op(a.bottom, b.top))
    yield from (crossed, _flipped(crossed))


@method(Mul, concept="multiplying and dividing fractions", shape=_denominators_case)
def multiply_fractions(a: Frac, b: Frac) -> Term:
    """Multiply the numerators, and multiply the denominators."""
    return Frac(a.top * b.top, a.bottom * b.bottom)


@method(Div, concept="multiplying and dividing fractions", shape=_denominators_case)
def divide_fractions(a: Frac, b: Frac) -> Term:
    """Turn the second fraction upside down, and multiply."""
    return a * _flipped(b)


@misconception((multiply_fractions, divide_fractions), ("2/7 × 3/7", "6/7"), odds=0.5, family=COMMON_DENOMINATOR)
def keeps_a_common_denominator(op: Op, a: Frac, b: Frac) -> Term:
    """Uses a common denominator and keeps it when multiplying or dividing, as in addition.

    Reteach: fold paper to find a half of a half. The pieces get smaller, so the denominator changes.
    """
    if a.bottom != b.bottom:
        return _over_a_common_denominator(op, a, b)
    return quotient_over(a.top, b.top, a.bottom) if isinstance(op(a, b), Div) else Frac(a.top * b.top, a.bottom)


@misconception((multiply_fractions, divide_fractions), ("2/3 × 2/5", "4/5"), odds=0.02, family=COMMON_DENOMINATOR)
def keeps_one_denominator(op: Op, a: Frac, b: Frac) -> Term | None:
    """Multiplies or divides the numerators, and keeps the larger denominator.

    Reteach: shade a fraction of a fraction on a grid, and count all the pieces.
    """
    return Frac(on_parts(op, a.top, b.top), max(a.bottom, b.bottom, key=value)) if a.bottom != b.bottom else None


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
    """Divides the numerators and the denominators separately, the larger by the smaller, exact or not.

    Reteach: this works only when both divide exactly. Multiplying by the reciprocal always works.
    """
    return Frac(on_parts(Div, a.top, b.top), on_parts(Div, a.bottom, b.bottom))


@misconception(divide_fractions, ("3/4 ÷ 1/3", "2"), odds=0.06, family=COMMON_DENOMINATOR, slip=True)
def divides_over_a_common_denominator(a: Frac, b: Frac) -> Term | None:
    """Uses a common denominator, then divides the numerators.

    Reteach: the method is sound, so long as the last division is kept exact.
    """
    common = _lowest_denominator(a, b)
    return Div(value(a) * common, value(b) * common) if a.bottom != b.bottom else None


@method(concept="multiplying and dividing fractions", minor=True, written=lambda a, b, below: Frac(a / b, below))
def quotient_over(a: Num, b: Num, denominator: Num) -> Term:
    """Divide the numerators, and keep the denominator."""
    return Frac(on_parts(Div, a, b), denominator)


@misconception(quotient_over, ("7/9 ÷ 2/9", "3 1/9"), odds=0.2, family=REMAINDERS)
def puts_the_remainder_over_the_denominator(a: int, b: int, denominator: int) -> Term | None:
    """Divides the numerators, and writes the remainder over the common denominator.

    Reteach: the remainder is a part of the divisor: one ninth is half of two ninths.
    """
    if not b:
        return None
    quotient, rest = divmod(a, b)
    return Mixed(quotient, Frac(rest, denominator)) if quotient and rest else None
