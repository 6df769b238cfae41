"""Place value: what a digit is worth, writing numbers, and zeros that hold a place."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.exact.handbook import Op, method, misconception
from misstep.exact.rules.families import ONE_PART_ONLY, PLACE_VALUE
from misstep.maths import value
from misstep.maths.terms import Num, Term, as_decimal, point_at


@method(concept="place value", cues="digit")
def digit_value(digit: int, number: Num) -> Term | None:
    """Multiply the digit by the value of its column."""
    digits = str(abs(number.digits))
    return point_at(digit, _column(digit, number)) if 0 < digit < 10 < int(digits) and str(digit) in digits else None


def _column(digit: int, number: Num) -> int:
    """How many places after the point a digit first stands."""
    digits = str(abs(number.digits))
    return number.places + digits.index(str(digit)) + 1 - len(digits)


@misconception(digit_value, ("What is the value of the digit 7 in 4735?", "7"), odds=0.3, family=ONE_PART_ONLY)
def gives_the_face_value(digit: int, number: Num) -> int:
    """Gives the digit itself, whatever its column.

    Reteach: build the number from place-value cards, and pull it apart.
    """
    return digit


@misconception(digit_value, ("What is the value of the digit 7 in 4735?", "70"), odds=0.6, family=PLACE_VALUE)
def takes_the_next_column(digit: int, number: Num) -> Iterator[Term]:
    """Takes the value of a neighbouring column.

    Reteach: head the columns, starting from the ones.
    """
    return (point_at(digit, _column(digit, number) + step) for step in (1, -1))


@method(concept="writing numbers", cues="in_digits")
def in_digits(number: Num) -> Term:
    """Give every column a digit, with zeros where it is empty."""
    return number


_IN_WORDS = "Write three hundred thousand and forty in digits"


@misconception(in_digits, (_IN_WORDS, "30040"), key="300040", odds=1.2, family=PLACE_VALUE)
def miscounts_the_empty_columns(number: Num) -> Iterator[Term]:
    """Writes too few zeros or too many, or puts them in the wrong columns.

    Reteach: write the number on a place-value chart, three columns at a time.
    """
    digits = str(number.digits)
    for place in [place for place, digit in enumerate(digits) if digit == "0" != digits[place - 1]]:
        yield from (point_at(int(digits[:place] + zeros + digits[place + 1 :]), number.places) for zeros in ("", "00"))
    for place in [place for place, digit in enumerate(digits) if place and digit != "0" == digits[place - 1]]:
        yield point_at(int(digits[: place - 1] + digits[place] + "0" + digits[place + 1 :]), number.places)


@misconception(("multiply", "divide"), ("300 × 40", "1200"), odds=0.3, family=PLACE_VALUE, concept="place value")
def miscounts_the_zeros(op: Op, a: int, b: int) -> Iterator[Term]:
    """Gives a product or a quotient of round numbers one zero too few or too many.

    Reteach: split each number into a digit and a power of ten.
    """
    if a % 10 == b % 10 == 0 or (a > 100 and (a % 100 == 0 or b % 100 == 0)):
        yield from (as_decimal(value(op(a, b)) * scale) for scale in (Fraction(1, 10), 10))


def _digit_at(digits: str, position: int) -> list[int]:
    return [int(digit) for digit in digits[position - 1 : position] if position > 0]


@method(concept="significant figures", cues="figures")
def significant_digit(position: int, number: Num) -> list[int]:
    """Count from the first digit that is not zero."""
    return _digit_at(str(abs(number.digits)), position) if abs(number.digits) > 99 else []


_FIGURE = "What is the second significant figure of 0.0472?"


@misconception(significant_digit, (_FIGURE, "4"), key="7", odds=1.2, family=PLACE_VALUE)
def counts_figures_from_the_wrong_place(position: int, number: Num) -> Iterator[int]:
    """Counts significant figures from the point, from the right, or from a leading zero.

    Reteach: ring the first digit that is not zero, and count on from there.
    """
    digits = str(abs(number.digits)).zfill(number.places + 1)
    for start in (digits[len(digits) - number.places :], digits[::-1], digits):
        yield from _digit_at(start, position)
