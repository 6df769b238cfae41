"""Powers and roots of numbers."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from misstep.engine.notes import is_taking_notes, noted
from misstep.engine.registry import Number, method, misconception
from misstep.engine.rules.digits import side_by_side
from misstep.engine.rules.families import (
    CONFUSED_TERMS,
    OFF_BY_ONE,
    ONE_PART_ONLY,
    PLACE_VALUE,
    REVERSED,
    SEPARATE_PARTS,
    SIGNS,
    WRONG_OPERATION,
)
from misstep.maths import value
from misstep.maths.terms import (
    Add,
    Dec,
    Frac,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Root,
    Term,
    Whole,
    as_decimal,
    as_term,
    point_at,
)
from misstep.maths.values import is_rational
from misstep.maths.whole_numbers import written_length


def _written_like(model: Term, amount: Fraction) -> Term:
    """An amount as a decimal if the model is one, and otherwise as a whole number or a fraction."""
    return as_decimal(amount) if isinstance(model, Dec) else as_term(amount)


def _exponent_case(_: Term, exponent: Term) -> str:
    amount = value(exponent)
    if amount.denominator > 1:
        return "fractional"
    if amount < 0:
        return "negative"
    return "positive" if amount else "zero"


def _written_out(base: Term, exponent: Term) -> tuple[str, Term | None]:
    """What a power means, in words and as a calculation."""
    match exponent:
        case Whole(0):
            return "A power of 0 gives 1", None
        case Whole(count) if 1 < count <= 6:
            return "", reduce(Mul, [base] * count)
        case _ if value(exponent) < 0:
            return "A negative power means 1 divided by the positive power", 1 / base**-exponent
        case Frac(top, Whole(degree)) if degree > 1:
            root = Root(base, degree)
            return "The bottom of the fraction is a root, and the top is a power", root if top == Whole(
                1
            ) else root**top
    return "", None


@method(Pow, concept="powers", shape=_exponent_case, minor=True)
def power(base: Number, exponent: Number) -> Term | None:
    """Multiply the base by itself."""
    if not is_rational(base**exponent):
        return None
    sentence, meaning = _written_out(base, exponent) if is_taking_notes() else ("", None)
    return noted(_written_like(base, value(base**exponent)), sentence, by=meaning)


@misconception(power, ("5^3", "15"), odds=0.3, family=WRONG_OPERATION)
def multiplies_base_by_exponent(base: Number, exponent: Number) -> Term:
    """Multiplies the base by the exponent.

    Reteach: write the power out in full: 5 × 5 × 5.
    """
    return noted(_written_like(base, value(base * exponent)), by=base * exponent)


@misconception(power, ("5^3", "8"), odds=0.03, family=WRONG_OPERATION)
def adds_base_and_exponent(base: int, exponent: int) -> int | None:
    """Adds the exponent to the base.

    Reteach: the exponent counts the factors.
    """
    return noted(base + exponent, by=Add(base, exponent)) if exponent > 1 else None


@misconception(power, ("5^3", "243"), odds=0.02, family=REVERSED)
def swaps_base_and_exponent(base: int, exponent: int) -> int | None:
    """Swaps the base and the exponent.

    Reteach: the large figure is what is multiplied, and the small one says how many times.
    """
    return noted(int(exponent**base), by=Pow(exponent, base)) if 1 < base < 10 and 1 < exponent < 20 else None


@misconception(power, ("5^3", "25"), odds=0.05, family=OFF_BY_ONE)
def miscounts_the_factors(base: Number, exponent: int) -> Iterator[Term]:
    """Uses one factor too few, or one too many.

    Reteach: write the factors out, and count them rather than the signs between them.
    """
    if exponent > 2:
        for miscounted in (base ** (exponent - 1), base ** (exponent + 1)):
            yield noted(_written_like(base, value(miscounted)), by=miscounted)


@misconception(power, ("1.2^2", "1.4"), odds=0.25, family=SEPARATE_PARTS)
def squares_each_digit(base: Num, exponent: int) -> Term | None:
    """Squares each digit of a number on its own.

    Reteach: draw the square, which has four regions.
    """
    if exponent != 2 or not 10 < base.digits < 100 or not base.digits % 10:
        return None
    tens, ones = divmod(base.digits, 10)
    return point_at(side_by_side(tens**2, ones**2), written_length(ones**2) if base.places == 1 else base.places * 2)


@misconception(power, ("5^3", "53"), odds=0.04, family=SEPARATE_PARTS)
def reads_the_exponent_as_a_digit(base: int, exponent: int) -> int | None:
    """Reads the exponent as another digit of the number.

    Reteach: the small raised figure is an instruction, not a digit.
    """
    return side_by_side(base, exponent) if exponent > 1 else None


@misconception(power, ("(-4)^2", "-16"), odds=0.5, family=SIGNS)
def gets_the_sign_of_a_power_wrong(base: Number, exponent: int) -> Term | None:
    """Gives a power of a negative number the wrong sign.

    Reteach: write out the factors, and pair off the negatives.
    """
    return Neg(_written_like(base, value(base**exponent))) if value(base) < 0 else None


@misconception(power, ("0.3^2", "0.9"), odds=0.35, family=PLACE_VALUE)
def powers_only_the_digits(base: Dec, exponent: int) -> Iterator[Term]:
    """Raises a decimal's digits to the power, and misplaces the point.

    Reteach: write it as a fraction: 3/10 × 3/10 is 9/100.
    """
    if 1 < exponent < 10:
        yield from (point_at(base.digits**exponent, places) for places in (base.places, base.places * exponent - 1))


@misconception(power, ("(2/3)^2", "4/3"), odds=0.25, family=ONE_PART_ONLY)
def powers_only_the_numerator(base: Frac, exponent: Number) -> Term:
    """Raises only the numerator to the power.

    Reteach: write it out as a product of fractions.
    """
    return Frac(base.top**exponent, base.bottom)


@misconception(power, ("7^0", "7"), odds=0.3)
def power_of_zero_changes_nothing(base: Number, exponent: int) -> Term | None:
    """Thinks that a power of zero leaves a number as it is.

    Reteach: go down the powers, dividing each time: 49, 7, 1.
    """
    return base if exponent == 0 else None


@misconception(power, ("2^-3", "-8"), odds=0.5, family=SIGNS)
def negative_power_makes_a_negative(base: Number, exponent: Number) -> Term | None:
    """Thinks that a negative exponent makes the answer negative.

    Reteach: go on down the powers past zero: 4, 2, 1, 1/2, 1/4.
    """
    return Neg(base**-exponent) if value(exponent) < 0 else None


@misconception(power, ("2^-3", "8"), odds=0.15, family=SIGNS)
def ignores_a_negative_exponent(base: Number, exponent: Number) -> Term | None:
    """Ignores the sign of the exponent.

    Reteach: a negative exponent asks for the reciprocal.
    """
    return base**-exponent if value(exponent) < 0 else None


@misconception(power, ("2^-3", "-1/8"), odds=0.15, family=SIGNS)
def inverts_and_keeps_the_minus(base: Number, exponent: Number) -> Term | None:
    """Takes the reciprocal, and makes it negative as well.

    Reteach: the minus sign is used up in taking the reciprocal.
    """
    return as_term(-value(base**exponent)) if value(exponent) < 0 else None


@misconception(power, ("8^(2/3)", "2"), odds=0.25, family=ONE_PART_ONLY)
def uses_half_of_a_fractional_power(base: Number, exponent: Frac) -> Iterator[Term]:
    """Takes the root for a fractional exponent, and then stops or multiplies by the numerator.

    Reteach: the denominator gives the root, and the numerator is still a power.
    """
    if value(exponent.top) > 1:
        yield from (Root(base, exponent.bottom), Root(base, exponent.bottom) * exponent.top)


@method(Root, concept="roots", minor=True)
def root(radicand: Number, degree: int) -> Term | None:
    """Find the number whose power this is."""
    if not is_rational(Root(radicand, degree)):
        return None
    found = _written_like(radicand, value(Root(radicand, degree)))
    if not (is_taking_notes() and 1 < degree <= 6):
        return found
    return noted(found, "Use the fact that {}", Rel(reduce(Mul, [found] * degree), "=", radicand))


@misconception(root, ("√36", "18"), odds=0.45, family=WRONG_OPERATION)
def divides_to_find_a_root(radicand: Number, degree: int) -> Iterator[Term]:
    """Halves for a square root, or divides by three for a cube root.

    Reteach: check by multiplying the answer by itself.
    """
    return (noted(_written_like(radicand, value(radicand) / divisor), by=radicand / divisor) for divisor in (degree, 2))


@misconception(root, ("√9", "81"), odds=0.08, family=REVERSED)
def powers_instead_of_rooting(radicand: Number, degree: int) -> Term:
    """Raises to the power instead of taking the root.

    Reteach: a root goes from a square's area back to its side.
    """
    return noted(_written_like(radicand, value(radicand**degree)), by=radicand**degree)


@misconception(root, ("∛27", "81"), odds=0.1, family=WRONG_OPERATION)
def multiplies_by_the_root(radicand: Number, degree: int) -> Term:
    """Multiplies by the small number of the root sign.

    Reteach: the small number says which power is being undone.
    """
    return noted(_written_like(radicand, value(radicand) * degree), by=radicand * degree)


@misconception(root, ("∛64", "8"), odds=0.25, family=CONFUSED_TERMS)
def takes_every_root_as_square(radicand: int, degree: int) -> int | None:
    """Takes the square root, whichever root is asked for.

    Reteach: read the small number aloud, and check with that power.
    """
    return math.isqrt(radicand) if degree > 2 and radicand > 0 and math.isqrt(radicand) ** 2 == radicand else None


@misconception(root, ("√0.09", "0.03"), odds=0.4, family=PLACE_VALUE)
def roots_only_the_digits(radicand: Dec, degree: int) -> Term:
    """Takes the root of a decimal's digits, and leaves the point where it was.

    Reteach: check by multiplying: 0.03 × 0.03 is 0.0009.
    """
    return as_decimal(value(Root(radicand.digits, degree)) / 10**radicand.places)


@misconception(power, ("Work out 49^(1/2)", "1/49"), odds=0.12, family=CONFUSED_TERMS)
def takes_a_fractional_power_as_a_reciprocal(base: int, exponent: Frac) -> Iterator[Term]:
    """Reads a fractional exponent as one over something, or turns the fraction upside down.

    Reteach: x^(1/2) × x^(1/2) is x, so it must be a root.
    """
    if not base or not value(exponent):
        return
    yield from (as_term(1 / value(term)) for term in (Whole(base), base**exponent) if is_rational(term))
    if is_rational(turned := Pow(base, 1 / value(exponent))) and value(turned) < 10_000:
        yield as_term(value(turned))
