"""Standard form."""

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.digits import digits_of
from misstep.engine.rules.families import (
    OFF_BY_ONE,
    PLACE_VALUE,
    REVERSED,
    SEPARATE_PARTS,
    SIGNS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.engine.rules.number.rounding import TEN, magnitude
from misstep.maths import value
from misstep.maths.terms import Add, Div, Frac, Index, Mul, Num, Operand, Pow, Sub, Term, Whole, as_decimal

TOPIC = "indices"


def is_standard_form(term: Term) -> bool:
    """Whether a term is a number times a power of ten."""
    match term:
        case Mul(Num(), Pow(Whole(10), Whole()) | Index(Whole(10), Whole())):
            return True
    return False


def _combines_standard_forms(calculation: Term) -> bool:
    return len(calculation.parts) == 2 and all(map(is_standard_form, calculation.parts))


def _scientific(digits: Operand, exponent: Operand) -> Term:
    return Mul(digits if isinstance(digits, Term) else as_decimal(cast("Fraction", digits)), Index(10, exponent))


@method(concept="standard form", quoting=True, written=as_given)
def standard_form(number: Fraction) -> Term:
    """Put the point after the first significant digit, and count the places that it moved."""
    return _scientific(number / TEN ** magnitude(number), magnitude(number))


@misconception(standard_form, ("Write 0.0042 in standard form", "4.2 × 10^3"), odds=0.45, family=SIGNS)
def gives_the_exponent_the_wrong_sign(number: Fraction) -> Term:
    """Gives the power of ten the wrong sign.

    Reteach: a number less than one has a negative exponent.
    """
    return _scientific(number / TEN ** magnitude(number), -magnitude(number))


@misconception(standard_form, ("Write 42000 in standard form", "4.2 × 10^3"), odds=0.6, family=OFF_BY_ONE)
def counts_zeros_for_the_exponent(number: Fraction) -> Iterator[Term]:
    """Counts the zeros, or all the digits, instead of the places moved.

    Reteach: multiply back to check.
    """
    shown, power = as_decimal(number), magnitude(number)
    if isinstance(shown, Num):
        digits = digits_of(shown)
        counts = (len(digits) - len(digits.rstrip("0")), power + 1) if power > 0 else (power + 1, -shown.places)
        yield from (_scientific(number / TEN**power, count) for count in counts if count)


@misconception(standard_form, ("Write 42000 in standard form", "42 × 10^3"), odds=0.3, family=STOPS_EARLY)
def leaves_the_first_part_too_large(number: Fraction) -> Term:
    """Leaves the first part outside the range from 1 to 10.

    Reteach: standard form has exactly one digit before the point.
    """
    return _scientific(number / TEN ** (magnitude(number) - 1), magnitude(number) - 1)


@method(concept="standard form", quoting=True, written=as_given)
def ordinary_number(number: Mul) -> Term | None:
    """Move the digits as many places as the exponent says."""
    return as_decimal(value(number)) if is_standard_form(number) else None


@misconception(ordinary_number, ("Write 4.2 × 10^3 as an ordinary number", "42000"), odds=0.7, family=PLACE_VALUE)
def writes_as_many_zeros_as_the_exponent(number: Mul) -> Iterator[Term]:
    """Writes in as many zeros as the exponent says.

    Reteach: the exponent counts places moved, and some of them already hold digits.
    """
    places = number.left.places if isinstance(number.left, Num) else 0
    large = value(number.right) > 1
    yield from (as_decimal(value(number) * scale) for scale in (TEN**places if large and places else 1 / TEN, TEN))


@misconception(ordinary_number, ("Write 4.2 × 10^-3 as an ordinary number", "4200"), odds=0.25, family=SIGNS)
def moves_the_point_the_wrong_way(number: Mul) -> Term:
    """Moves the digits the wrong way for the exponent's sign.

    Reteach: decide first whether the number is large or small.
    """
    return as_decimal(value(number.left / number.right))


@method(concept="standard form", minor=True, quoting=True, written=as_given)
def calculate_in_standard_form(calculation: Term) -> Term:
    """Calculate, and write the result in standard form."""
    if _combines_standard_forms(calculation) and isinstance(calculation, Mul | Div | Frac):
        (a, first), (b, second) = (part.parts for part in calculation.parts)
        verb, operation = ("Multiply", Mul) if isinstance(calculation, Mul) else ("Divide", Div)
        powers = Index(10, (Add if operation is Mul else Sub)(first.parts[1], second.parts[1]))
        sentence = "{} the first parts, and {} the powers of ten"
        return noted(standard_form(calculated(operation(a, b) * powers)), sentence, verb, verb.lower())
    return standard_form(as_decimal(value(calculation)))


@misconception(
    calculate_in_standard_form,
    ("Work out (2 × 10^3) × (4 × 10^5) in standard form", "8 × 10^15"),
    odds=0.6,
    family=WRONG_OPERATION,
)
def treats_exponents_like_the_first_parts(calculation: Term) -> Term | None:
    """Does the same operation to the exponents as to the first parts.

    Reteach: deal with the powers of ten on their own, by the index laws.
    """
    if not _combines_standard_forms(calculation):
        return None
    (a, first), (b, second) = (part.parts for part in calculation.parts)
    digits, exponent = (value(calculation.with_parts(*pair)) for pair in ((a, b), (first.parts[1], second.parts[1])))
    return _scientific(digits, exponent) if exponent.denominator == 1 else None


@misconception(standard_form, ("Write 704000 in standard form", "704 × 10^3"), odds=0.25, family=STOPS_EARLY)
def only_strips_the_zeros(number: Fraction) -> Term | None:
    """Writes all the digits as a whole number, times a power of ten.

    Reteach: the first part must be at least 1 and less than 10.
    """
    shown = as_decimal(number)
    digits = int(str(shown.digits).rstrip("0")) if isinstance(shown, Num) else 0
    return _scientific(digits, magnitude(number / digits)) if abs(digits) > 9 else None


@misconception(standard_form, ("Write 340 × 10^5 in standard form", "3.4 × 10^3"), odds=0.6, family=REVERSED)
def adjusts_the_exponent_the_wrong_way(number: Mul) -> Iterator[Term]:
    """Moves the point, and then changes the exponent the wrong way or not at all.

    Reteach: if one factor gets ten times smaller, the other must get ten times larger.
    """
    moved, exponent = magnitude(value(number.left)), magnitude(value(number.right))
    yield from (_scientific(value(number.left) / TEN**moved, power) for power in (exponent - moved, exponent))


@misconception(
    calculate_in_standard_form,
    ("Work out (4 × 10^5) + (3 × 10^4) in standard form", "7 × 10^5"),
    odds=0.4,
    family=SEPARATE_PARTS,
)
def works_the_two_halves_separately(calculation: Term) -> Iterator[Term]:
    """Combines the first parts, and then keeps one power, uses the wrong index law or does not adjust.

    Reteach: write each number out in full to check.
    """
    if _combines_standard_forms(calculation):
        (a, first), (b, second) = (part.parts for part in calculation.parts)
        m, n = magnitude(value(first)), magnitude(value(second))
        digits = value(calculation.with_parts(a, b))
        yield from (
            _scientific(digits, power)
            for power in ((m + n, m - n) if isinstance(calculation, Mul | Div | Frac) else (max(m, n),))
        )
