"""Place value: what a digit is worth, writing numbers, and zeros that hold a place."""

import math
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from misstep.engine.notes import noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Op, as_given, method, misconception
from misstep.engine.rules.digits import digits_of
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, ONE_PART_ONLY, PLACE_VALUE
from misstep.engine.rules.number.division import divide
from misstep.engine.rules.number.rounding import TEN, magnitude
from misstep.engine.rules.number.whole_numbers import multiply
from misstep.maths import value
from misstep.maths.terms import Dec, Index, Num, Term, as_decimal, point_at


def _in_column(digit: int, places: int) -> Term:
    return noted(point_at(digit, places), by=digit * point_at(1, places))


@method(concept="place value")
def digit_value(digit: int, number: Num) -> Term | None:
    """Multiply the digit by the value of its column."""
    is_there = 0 < digit < 10 and str(digit) in digits_of(number)
    return _in_column(digit, _places_to(digit, number)) if is_there and abs(number.digits) > 10 else None


def _places_to(digit: int, number: Num) -> int:
    """How many places after the point a digit first stands."""
    digits = digits_of(number)
    return number.places + digits.index(str(digit)) + 1 - len(digits)


@misconception(digit_value, ("What is the value of the digit 7 in 4735?", "7"), odds=0.3, family=ONE_PART_ONLY)
def gives_the_face_value(digit: int, number: Num) -> int:
    """Gives the digit itself, whatever its column.

    Reteach: build the number from place-value cards, and pull it apart.
    """
    return noted(digit, by=number)


@misconception(digit_value, ("What is the value of the digit 7 in 4735?", "70"), odds=0.6, family=PLACE_VALUE)
def takes_the_next_column(digit: int, number: Num) -> Iterator[Term]:
    """Takes the value of a neighbouring column.

    Reteach: head the columns, starting from the ones.
    """
    return (_in_column(digit, _places_to(digit, number) + step) for step in (1, -1))


@method(concept="writing numbers")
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
    # A run of zeros is written one too short, or one too long.
    for zero in re.finditer(r"(?<=[^0])0", digits):
        for zeros in ("", "00"):
            yield point_at(int(digits[: zero.start()] + zeros + digits[zero.end() :]), number.places)
    # The digit after a zero changes places with it.
    for pair in re.finditer(r"0[1-9]", digits):
        yield point_at(int(digits[: pair.start()] + pair[0][::-1] + digits[pair.end() :]), number.places)


@misconception((multiply, divide), ("300 × 40", "1200"), odds=0.3, family=PLACE_VALUE, concept="place value")
def miscounts_the_zeros(op: Op, a: int, b: int) -> Iterator[Term]:
    """Gives a product or a quotient of round numbers one zero too few or too many.

    Reteach: split each number into a digit and a power of ten.
    """
    if a % 10 == b % 10 == 0 or (a > 100 and (a % 100 == 0 or b % 100 == 0)):
        yield from (as_decimal(value(op(a, b)) * scale) for scale in (Fraction(1, 10), 10))


def _digit_at(digits: str, position: int) -> list[int]:
    """The digit at a position that is counted from 1, as a list that is empty if there is none."""
    return [int(digit) for digit in digits[position - 1 : position] if position > 0]


@method(concept="significant figures", written=lambda _, number: number)
def significant_digit(position: int, number: Num) -> list[int]:
    """Count from the first digit that is not zero."""
    return _digit_at(digits_of(number), position) if abs(number.digits) > 99 else []


_FIGURE = "What is the second significant figure of 0.0472?"


@misconception(significant_digit, (_FIGURE, "4"), key="7", odds=1.2, family=PLACE_VALUE)
def counts_figures_from_the_wrong_place(position: int, number: Num) -> Iterator[int]:
    """Counts significant figures from the point, from the right, or from a leading zero.

    Reteach: ring the first digit that is not zero, and count on from there.
    """
    digits = digits_of(number).zfill(number.places + 1)
    for start in (digits[len(digits) - number.places :], digits[::-1], digits):
        yield from _digit_at(start, position)


def _digit_in(number: Fraction, column: Fraction) -> int:
    return math.floor(abs(number) / column) % 10


@method(concept="place value", written=as_given)
def digit_in(number: Num, column: Fraction) -> int | None:
    """Find the column, and read its digit."""
    is_a_column = column > 0 and TEN ** magnitude(column) == column
    return (
        _digit_in(value(number), column)
        if is_a_column and abs(number.digits) > 9 and column <= abs(value(number))
        else None
    )


@method(concept="place value")
def last_digit(number: int) -> Term:
    """Read the ones column."""
    return digit_in(number, 1)


_COLUMN = "What digit is in the hundredths column of 547.386?"


@misconception(digit_in, (_COLUMN, "6"), key="8", odds=1.0, family=OFF_BY_ONE)
def reads_a_neighbouring_column(number: Num, column: Fraction) -> Iterator[int]:
    """Reads the digit one column to the left or the right.

    Reteach: write the number in a place-value chart.
    """
    beside = [
        neighbour for neighbour in (column * 10, column / 10) if TEN**-number.places <= neighbour <= abs(value(number))
    ]
    return (_digit_in(value(number), neighbour) for neighbour in beside)


@misconception(digit_in, (_COLUMN, "5"), key="8", odds=0.4, family=CONFUSED_TERMS)
def takes_tenths_for_tens(number: Dec, column: Fraction) -> int:
    """Confuses tens with tenths, or hundreds with hundredths.

    Reteach: the columns mirror about the ones, not about the point.
    """
    return _digit_in(value(number), 1 / column)


@method(concept="significant figures", written=as_given)
def count_figures(number: Num) -> int | None:
    """Count from the first digit that is not zero."""
    return len(digits_of(number)) if number.places or number.digits % 10 else None


@method(concept="decimal places", written=as_given)
def count_places(number: Dec) -> int:
    """Count the digits after the point."""
    return number.places


@misconception(
    (count_figures, count_places),
    ("How many significant figures does 0.03060 have?", "2"),
    key="4",
    odds=1.5,
    family=PLACE_VALUE,
)
def counts_the_wrong_digits(number: Num) -> tuple[int, ...]:
    """Counts all the digits, those after the point, or only those that are not zero.

    Reteach: underline the first digit that counts, and go on from it.
    """
    digits = digits_of(number)
    return len(digits.zfill(number.places + 1)), number.places, len(digits), len(digits.replace("0", ""))


def _digit_values(number: Num) -> list[Num]:
    """What each digit is worth, leaving out the zeros."""
    digits = str(number.digits)
    return [
        point_at(int(digit), number.places + place + 1 - len(digits))
        for place, digit in enumerate(digits)
        if digit != "0"
    ]


def _left_as_a_sum(parts: Iterable[Term]) -> Term:
    """A sum that is the answer as it stands. Each part is put in index form so that it is not added up."""
    return total(Index(part, 1) for part in parts)


@method(concept="partitioning", written=as_given)
def partition(number: Num) -> Term | None:
    """Write what each digit is worth."""
    return _left_as_a_sum(_digit_values(number)) if number.digits > 10 else None


@misconception(
    partition, ("Write 60,407 in expanded form", "6000 + 400 + 7"), key="60000 + 400 + 7", odds=1.5, family=PLACE_VALUE
)
def puts_a_digit_in_the_next_column(number: Num) -> Iterator[Term]:
    """Gives one digit ten times, or a tenth of, its value when partitioning.

    Reteach: build the number from place-value cards.
    """
    parts = [value(part) for part in _digit_values(number)]
    for place, part in enumerate(parts):
        for moved in (part / 10, part * 10):
            changed = [*parts[:place], moved, *parts[place + 1 :]]
            columns_differ = len(set(map(magnitude, changed))) == len(changed)
            if columns_differ and (number.places or moved >= 1):
                yield _left_as_a_sum(map(as_decimal, changed))
