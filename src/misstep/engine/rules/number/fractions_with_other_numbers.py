"""A fraction with a whole number or a decimal."""

from misstep.engine.registry import Op, method, misconception
from misstep.engine.rules.families import COMMON_DENOMINATOR, INVERTING, REGROUPING, SEPARATE_PARTS
from misstep.engine.rules.number.fractions import is_positive_difference, larger_first, on_parts
from misstep.maths import value
from misstep.maths.terms import Add, Dec, Div, Frac, Mixed, Mul, Sub, Term, Whole

_TOP, _BOTTOM = 0, 1


def _whole_number_case(a: Term, b: Term) -> str:
    return "whole number first" if isinstance(a, Whole) else "whole number second"


def _with_whole(op: Op, a: Term, b: Term, *, part: int) -> Term:
    """The operation done between the whole number and one part of the fraction."""
    pair = (a, b.parts[part]) if isinstance(a, Whole) else (a.parts[part], b)
    return on_parts(op, *(larger_first(*pair) if is_positive_difference(op(a, b)) else pair))


@method(Add, Sub, Mul, Div, concept="fractions with whole numbers", shape=_whole_number_case)
def fraction_with_whole(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term | None:
    """Write the whole number over 1."""
    if type(a) is type(b):
        return None
    return op(*(Frac(operand, 1) if isinstance(operand, Whole) else operand for operand in (a, b)))


@misconception(fraction_with_whole, ("3 × 2/7", "6/21"), odds=0.45, family=SEPARATE_PARTS)
def applies_the_whole_number_to_both_parts(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term:
    """Applies the whole number to the numerator and to the denominator.

    Reteach: three lots of 2/7 are 2/7 + 2/7 + 2/7. Scaling both parts leaves a fraction the same size.
    """
    return Frac(_with_whole(op, a, b, part=_TOP), _with_whole(op, a, b, part=_BOTTOM))


@misconception(fraction_with_whole, ("3 + 2/7", "5/7"), odds=0.55, family=COMMON_DENOMINATOR)
def treats_the_whole_number_as_a_numerator(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term | None:
    """Combines the whole number with the numerator, and keeps the denominator.

    Reteach: 3 is 21 sevenths, not 3 sevenths.
    """
    bottom = (b if isinstance(a, Whole) else a).parts[_BOTTOM]
    # Multiplying the numerator is sound, and so is dividing it where that goes exactly.
    divides = isinstance(op(a, b), Div) and isinstance(b, Whole) and value(a.parts[_TOP] / b).denominator == 1
    return None if divides or isinstance(op(a, b), Mul) else Frac(_with_whole(op, a, b, part=_TOP), bottom)


@misconception(fraction_with_whole, ("3 × 2/7", "2/21"), odds=0.08, family=INVERTING)
def applies_the_whole_number_to_the_denominator(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term | None:
    """Multiplies or divides the denominator by the whole number, in place of the numerator.

    Reteach: a larger denominator makes smaller pieces. Ask first whether the answer should grow.
    """
    top = (b if isinstance(a, Whole) else a).parts[_TOP]
    return Frac(top, _with_whole(op, a, b, part=_BOTTOM)) if isinstance(op(a, b), Mul | Div) else None


@misconception(fraction_with_whole, ("3 + 2/7", "13/21"), odds=0.02, family=INVERTING)
def writes_the_whole_number_under_one(op: Op, a: Whole | Frac, b: Whole | Frac) -> Term:
    """Turns a whole number into a fraction by writing it under 1, not over 1.

    Reteach: mark 3 and 1/3 on one number line.
    """
    return op(*(Frac(1, operand) if isinstance(operand, Whole) else operand for operand in (a, b)))


@misconception(fraction_with_whole, ("3 - 2/7", "2 2/7"), odds=0.05, family=REGROUPING)
def exchanges_a_whole_and_keeps_the_fraction(op: Op, a: Whole, b: Frac) -> Term | None:
    """Takes one from the whole number, and copies the fraction instead of taking it from that one.

    Reteach: cut one of three bars into sevenths, and take two of them away.
    """
    return Mixed(a.digits - 1, b) if isinstance(op(a, b), Sub) and a.digits > 1 > value(b) > 0 else None


@method(Add, Sub, Mul, Div, concept="fractions with decimals")
def fraction_with_decimal(op: Op, a: Dec | Frac | Mixed, b: Dec | Frac | Mixed) -> Term | None:
    """Write the decimal as a fraction."""
    if isinstance(a, Dec) == isinstance(b, Dec):
        return None
    return op(*(value(operand) if isinstance(operand, Dec) else operand for operand in (a, b)))
