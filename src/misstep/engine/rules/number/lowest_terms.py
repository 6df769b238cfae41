"""Simplifying fractions and ratios, and whole parts taken out or put in."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import noted
from misstep.engine.registry import Number, as_given, method, misconception
from misstep.engine.rules.families import (
    ADDITIVE,
    OFF_BY_ONE,
    ONE_PART_ONLY,
    REMAINDERS,
    REVERSED,
    SEPARATE_PARTS,
    STOPS_EARLY,
)
from misstep.engine.rules.number.converting import whole_parts
from misstep.engine.rules.number.factors_and_multiples import factors_of
from misstep.engine.rules.number.mixed_numbers import improper
from misstep.maths import MathsError, value
from misstep.maths.terms import Div, Frac, Mixed, Num, Ratio, Remainder, Sub, Term, Whole, Word, as_decimal, as_term
from misstep.maths.whole_numbers import gcd, written_length

TOPIC = "converting"


@method(concept="simplifying fractions", written=as_given)
def simplify_fraction(number: Number) -> Term:
    """Divide the numerator and the denominator by their highest common factor."""
    if isinstance(number, Mixed):
        return Mixed(number.whole, simplify_fraction(number.fraction))
    lowest = as_term(value(number))
    if not (isinstance(number, Frac) and all(isinstance(part, Whole) for part in number.parts)):
        return noted(lowest, "Write it in its simplest form")
    if (common := gcd(*whole_parts(number))) == 1:
        return noted(lowest, "It is already in its simplest form")
    divided = Frac(number.top / common, number.bottom / common)
    return noted(lowest, "Divide the numerator and the denominator by {}", common, by=divided)


@method(concept="simplifying ratios", written=lambda *parts: Ratio(*parts))
def simplify_ratio(*parts: Fraction) -> Term | None:
    """Divide every part by the highest common factor."""
    if len(parts) < 2:
        return None
    lowest, whole = _lowest(*parts), whole_parts(Ratio(*parts))
    if whole != list(parts):
        return noted(
            lowest, "Multiply every part by the same number to make them whole, then simplify", by=Ratio(*whole)
        )
    common = gcd(*whole)
    return noted(lowest, "Divide every part by {}" if common > 1 else "The parts have no common factor", common)


def _lowest(*parts: Fraction) -> Term:
    whole = whole_parts(Ratio(*parts))
    if not any(whole):
        raise MathsError("every part of the ratio is zero")
    return Ratio(*(part // gcd(*whole) for part in whole))


@misconception(simplify_fraction, ("Simplify 12/18", "6/9"), odds=0.5, family=STOPS_EARLY)
def simplifies_only_part_way(fraction: Frac) -> Iterator[Term]:
    """Cancels a common factor, but not the highest.

    Reteach: after cancelling, ask again whether any number divides both.
    """
    top, bottom = whole_parts(fraction)
    for factor in factors_of(gcd(top, bottom))[1:-1][:2]:
        yield noted(Frac(top // factor, bottom // factor), by=Frac(Div(top, factor), Div(bottom, factor)))


@misconception(simplify_fraction, ("Simplify 12/18", "2/18"), odds=0.15, family=ONE_PART_ONLY)
def cancels_one_part_only(fraction: Frac) -> Iterator[Term]:
    """Divides only the numerator, or only the denominator.

    Reteach: an equal fraction needs the same done to both.
    """
    top, bottom = whole_parts(fraction)
    if (common := gcd(top, bottom)) > 1:
        yield noted(Frac(top // common, bottom), "Divided only the numerator by {}", common)
        yield noted(Frac(top, bottom // common), "Divided only the denominator by {}", common)


@misconception(simplify_fraction, ("Simplify 12/18", "1/7"), odds=0.06, family=ADDITIVE)
def subtracts_to_simplify(fraction: Frac) -> Term | None:
    """Takes the same amount from the numerator and the denominator.

    Reteach: 2/3 and 1/2 are not equal. Only dividing keeps a fraction's size.
    """
    top, bottom = whole_parts(fraction)
    if not (gcd(top, bottom) > 1 and 0 < top < bottom):
        return None
    return noted(Frac(1, bottom - top + 1), by=Frac(Sub(top, top - 1), Sub(bottom, top - 1)))


@misconception(simplify_fraction, ("Simplify 4 2/6", "2 1/3"), odds=0.3, family=SEPARATE_PARTS)
def cancels_the_whole_number_too(number: Mixed) -> Term | None:
    """Divides the whole number as well when simplifying a mixed number.

    Reteach: simplifying renames the fraction. The wholes stay as they are.
    """
    whole = value(number.whole / gcd(*whole_parts(number.fraction)))
    return Mixed(whole, value(number.fraction)) if whole.denominator == 1 else None


@misconception(simplify_ratio, ("Simplify the ratio 12 : 18", "3 : 2"), odds=0.5, family=REVERSED)
def reverses_the_ratio(*parts: Fraction) -> Term:
    """Writes the parts of a ratio in the opposite order.

    Reteach: head each part with its name, in the order of the question.
    """
    return noted(_lowest(*reversed(parts)), by=Ratio(*map(as_decimal, reversed(parts))))


@misconception(simplify_ratio, ("Simplify the ratio 12 : 18", "2 : 5"), odds=0.35)
def compares_a_part_with_the_whole(first: Fraction, second: Fraction) -> Term:
    """Compares one part with the total instead of with the other part.

    Reteach: a fraction compares a part with the whole, and a ratio a part with a part.
    """
    return noted(_lowest(first, first + second), by=Ratio(as_decimal(first), as_decimal(first + second)))


@misconception(simplify_ratio, ("Simplify the ratio 12 : 18", "6 : 9"), odds=0.3, family=STOPS_EARLY)
def simplifies_a_ratio_part_way(*parts: int) -> Iterator[Term]:
    """Divides a ratio by a common factor, but not the highest.

    Reteach: after dividing, ask again whether any number divides every part.
    """
    return (Ratio(*(part // factor for part in parts)) for factor in factors_of(gcd(*parts))[1:-1][:2])


@method(concept="converting mixed numbers", written=as_given)
def as_improper_fraction(number: Mixed) -> Term:
    """Count the wholes in pieces too."""
    return simplify_fraction(improper(number)) if gcd(*whole_parts(number.fraction)) > 1 else improper(number)


@method(concept="dividing whole numbers", written=Div)
def with_remainder(number: int, divisor: int) -> Term | None:
    """Count the full groups, and what is left."""
    if not divisor:
        return None
    groups, rest = divmod(number, divisor)
    return noted(
        Remainder(groups, rest), "{} groups of {} make {}, which leaves {}", groups, divisor, number - rest, rest
    )


@misconception(
    with_remainder,
    ("Divide, leaving a remainder: 47 ÷ 6", "8 remainder 1"),
    key="7 remainder 5",
    odds=0.5,
    family=REMAINDERS,
)
def goes_past_the_number(number: int, divisor: int) -> Iterator[Term]:
    """Counts the remainder up to the next multiple.

    Reteach: check that the quotient times the divisor, plus the remainder, gives the number back.
    """
    return (Remainder(number // divisor + extra, -number % divisor) for extra in (1, 0))


@misconception(
    with_remainder,
    ("Divide, leaving a remainder: 47 ÷ 6", "6 remainder 11"),
    key="7 remainder 5",
    odds=0.2,
    family=OFF_BY_ONE,
)
def leaves_a_full_group_over(number: int, divisor: int) -> Term:
    """Leaves a remainder that is larger than the divisor.

    Reteach: if another group can be made, make it.
    """
    return Remainder(number // divisor - 1, number % divisor + divisor)


@method(concept="dividing whole numbers", quoting=True, written=as_given)
def remainder_as_a_decimal(division: Div) -> Term:
    """Share the remainder out too."""
    return as_decimal(value(division) % 1)


_LEFT_OVER = "47 ÷ 4 is 11 remainder 3. What is the remainder worth as a decimal?"


@misconception(remainder_as_a_decimal, (_LEFT_OVER, "0.3"), key="0.75", odds=1.5, family=REMAINDERS)
def takes_the_remainder_at_face_value(division: Div) -> Iterator[Term]:
    """Leaves the remainder as it is, or writes it after the decimal point.

    Reteach: 3 left among 4 is 3/4 each.
    """
    rest = value(division.left) % value(division.right)
    yield from (as_decimal(rest), as_decimal(rest / 10 ** written_length(int(rest))))


@misconception(simplify_fraction, ("Simplify 16/64", "Cannot be simplified"), odds=0.08, family=STOPS_EARLY)
def misses_every_common_factor(number: Frac | Mixed) -> Term | None:
    """Sees no common factor, and thinks that the fraction is as simple as it can be.

    Reteach: try each prime in turn, and the numerator itself.
    """
    fraction = number.fraction if isinstance(number, Mixed) else number
    return Word("Cannot be simplified") if gcd(*whole_parts(fraction)) > 1 else None


@misconception(
    simplify_ratio, ("Write the ratio 0.5 : 3 in its simplest form", "5 : 3"), odds=0.5, family=ONE_PART_ONLY
)
def clears_one_part_of_a_ratio(*parts: Number) -> Iterator[Term]:
    """Makes each part of a ratio whole on its own, by dropping its point or its denominator.

    Reteach: multiply every part by the same number.
    """
    if not all(isinstance(part, Whole) for part in parts):
        yield Ratio(*(part.digits if isinstance(part, Num) else part.parts[0] for part in parts))
        yield Ratio(*(value(part).numerator for part in parts))
