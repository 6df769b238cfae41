"""Calculating with decimals: whole-number arithmetic on the digits, and a choice of where the point goes."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import zip_longest

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Op, method, misconception
from misstep.engine.rules.digits import place_digits, side_by_side, split_at_the_point
from misstep.engine.rules.families import BORROWED_PROCEDURE, PLACE_VALUE, REGROUPING, REVERSED, SEPARATE_PARTS
from misstep.maths import value
from misstep.maths.terms import Add, Dec, Div, Mul, Num, Sub, Term, Whole, as_decimal, point_at
from misstep.maths.values import MAX_BITS
from misstep.maths.whole_numbers import written_length


def _places_case(a: Num, b: Num) -> str:
    if a.places == b.places:
        return "equal places"
    return "unequal places" if a.places and b.places else "a whole number"


def _padded(a: Num, b: Num) -> tuple[Num, Num]:
    """Both numbers, with zeros added to give them the same number of places."""
    places = max(a.places, b.places)
    first, second = (point_at(number.digits * 10 ** (places - number.places), places) for number in (a, b))
    return first, second


@method(concept="place value", minor=True)
def shift(digits: Fraction, places: int) -> Term | None:
    """Place the decimal point."""
    if abs(places) > MAX_BITS:
        return None
    is_whole = digits.denominator == 1
    shifted = point_at(digits.numerator, places) if is_whole else as_decimal(digits / Fraction(10) ** places)
    return noted(shifted, "Put the point back", by=as_decimal(digits))


@method(concept="adding and subtracting decimals", shape=lambda _, a, b: _places_case(a, b), minor=True)
def point_of_sum(total: int, a: Num, b: Num) -> Term:
    """Keep the decimal point in line."""
    return noted(point_at(total, max(a.places, b.places)), "Put the point back in line", by=Whole(total))


@misconception(point_of_sum, ("1.4 + 2.3", "0.37"), odds=0.04, family=BORROWED_PROCEDURE)
def counts_places_when_adding(total: int, a: Num, b: Num) -> Term:
    """Counts the decimal places of both numbers when adding, as in multiplication.

    Reteach: tenths added to tenths are still tenths. Estimate first.
    """
    return noted(point_at(total, a.places + b.places), by=Whole(total))


@misconception(point_of_sum, ("1.45 + 2.3", "37.5"), odds=0.015, family=PLACE_VALUE)
def takes_the_point_from_the_shorter_number(total: int, a: Num, b: Num) -> Term:
    """Gives a sum as many decimal places as the shorter number has.

    Reteach: write both numbers to the same number of places first.
    """
    return noted(point_at(total, min(a.places, b.places)), by=Whole(total))


@method(Add, Sub, concept="adding and subtracting decimals", shape=_places_case)
def add_decimals(op: Op, a: Num, b: Num) -> Term:
    """Line up the decimal points."""
    rows = _padded(a, b)
    return noted(point_of_sum(op(*(number.digits for number in rows)), a, b), by=op(*rows))


def _in_rows(op: Op, a: Num, b: Num, *rows: int) -> Term:
    """a and b added or subtracted as these rows. A child who expects a positive answer puts the larger on top."""
    return point_of_sum(op(*(sorted(rows, reverse=True) if value(a) > value(b) > 0 else rows)), a, b)


@misconception(add_decimals, ("3.42 + 15", "3.57"), odds=0.25, family=BORROWED_PROCEDURE)
def lines_up_last_digits(op: Op, a: Num, b: Num) -> Term | None:
    """Lines up the last digits instead of the decimal points.

    Reteach: use money: £3.42 and £15 make more than £18.
    """
    return _in_rows(op, a, b, a.digits, b.digits) if a.places != b.places else None


@misconception(add_decimals, ("4.5 - 1.23", "3.33"), odds=0.2, family=REGROUPING)
def brings_down_the_extra_digits(op: Op, a: Num, b: Dec) -> Term | None:
    """Copies down the digits that have nothing above them, instead of taking them from zeros.

    Reteach: fill the empty places with zeros before subtracting.
    """
    if not (isinstance(op(a, b), Sub) and a.places < b.places and value(a) > value(b)):
        return None
    scale: int = 10 ** (b.places - a.places)
    under, extra = divmod(b.digits, scale)
    return point_at((a.digits - under) * scale + extra, b.places) if extra else None


@misconception(add_decimals, ("3.42 + 15", "4.92"), odds=0.04, family=PLACE_VALUE)
def lines_up_first_digits(op: Op, a: Num, b: Num) -> Term:
    """Lines up the first digits instead of the decimal points.

    Reteach: give the whole number a decimal point, and head the columns.
    """
    width = max(written_length(number.digits) for number in (a, b))
    return _in_rows(op, a, b, *(number.digits * 10 ** (width - written_length(number.digits)) for number in (a, b)))


@misconception(add_decimals, ("1.7 + 2.6", "3.13"), odds=0.06, family=SEPARATE_PARTS)
def adds_each_side_of_the_point(op: Op, a: Dec, b: Dec) -> Term | None:
    """Treats the digits on each side of the point as separate whole numbers.

    Reteach: thirteen tenths are one whole and three tenths.
    """
    return _each_side_of_the_point(op, a, b) if value(_each_side_of_the_point(op, a, b)) != value(op(a, b)) else None


def _each_side_of_the_point(op: Op, a: Num, b: Num) -> Term:
    sides = zip(*(split_at_the_point(number) for number in (a, b)), strict=True)
    whole, after = (abs(value(op(*side)).numerator) for side in sides)
    return Dec(side_by_side(whole, after), written_length(after))


@method(Mul, concept="multiplying decimals", shape=_places_case)
def multiply_decimals(a: Num, b: Num) -> Term:
    """Multiply the digits, then count the decimal places of both numbers."""
    product, places = shift(Mul(a.digits, b.digits), a.places + b.places), a.places + b.places
    return noted(product, "Multiply without the points, then put back {} decimal place{}", places, "s" * (places > 1))


@method(concept="multiplying decimals", shape=_places_case, written=Mul, minor=True)
def point_in_line(a: Num, b: Num) -> Term:
    """Bring the decimal point straight down."""
    return shift(Mul(a.digits, b.digits), max(a.places, b.places))


@misconception(multiply_decimals, ("0.4 × 0.2", "0.8"), odds=0.45, family=BORROWED_PROCEDURE)
def keeps_the_point_in_line(a: Num, b: Num) -> Term:
    """Brings the decimal point straight down when multiplying, as in addition.

    Reteach: tenths of tenths are hundredths. Shade 0.4 of 0.2 on a hundred square.
    """
    return point_in_line(a, b)


@misconception(point_in_line, ("1.2 × 0.14", "16.8"), odds=0.4, family=BORROWED_PROCEDURE)
def pads_and_keeps_the_point_in_line(a: Num, b: Num) -> Term:
    """Adds zeros to line the points up before multiplying, and does not count them as places.

    Reteach: estimate first. Multiplying by less than one makes a number smaller.
    """
    return shift(Mul(a.digits, b.digits), min(a.places, b.places))


@misconception(multiply_decimals, ("31 × 3.2", "9.92"), odds=0.12, family=BORROWED_PROCEDURE)
def gives_the_whole_number_a_place(a: Num, b: Num) -> Term | None:
    """Counts a decimal place for a factor that is a whole number.

    Reteach: estimate first. 31 × 3.2 is a little more than 31 × 3.
    """
    whole = b if a.places else a
    return shift(Mul(a.digits, b.digits), a.places + b.places + 1) if not whole.places else None


@misconception(multiply_decimals, ("0.03 × 0.2", "0.6"), odds=0.06, family=PLACE_VALUE)
def fills_places_with_zeros_on_the_right(a: Num, b: Num) -> Term | None:
    """Writes a product's missing zeros after its digits, not before them.

    Reteach: six thousandths is 0.006. Put the last digit in its place first.
    """
    length = written_length(a.digits * b.digits)
    return shift(Mul(a.digits, b.digits), length) if length < a.places + b.places else None


@misconception(multiply_decimals, ("0.4 × 0.2", "8"), odds=0.03, family=PLACE_VALUE)
def leaves_out_the_point(a: Dec, b: Dec) -> Term:
    """Multiplies the digits and leaves out the decimal point.

    Reteach: estimate with whole numbers first.
    """
    return Mul(a.digits, b.digits)


@misconception(multiply_decimals, ("0.4 × 0.2", "0.008"), odds=0.03, family=PLACE_VALUE)
def counts_a_place_too_many(a: Dec, b: Dec) -> Term:
    """Gives a product one decimal place too many.

    Reteach: count only the digits after each point, and check with an estimate.
    """
    return shift(Mul(a.digits, b.digits), a.places + b.places + 1)


@misconception(multiply_decimals, ("3.2 × 2.4", "6.8"), odds=0.05, family=SEPARATE_PARTS)
def multiplies_each_side_of_the_point(a: Dec, b: Dec) -> Term:
    """Multiplies the whole parts and the decimal parts separately.

    Reteach: draw the grid, where all four products can be seen.
    """
    return _each_side_of_the_point(Mul, a, b)


def _products_in_line(a: Num, b: Num, *, empty_place: int) -> Term:
    """Each column's product, with the points lined up and this digit in each empty decimal place."""
    places = max(a.places, b.places)

    def row(number: Num) -> list[int]:
        digits = place_digits(abs(number.digits))
        return [empty_place] * (places - number.places) + digits + [0] * (number.places + 1 - len(digits))

    columns = zip_longest(row(a), row(b), fillvalue=1)
    return point_at(sum(x * y * 10**place for place, (x, y) in enumerate(columns)), places)


@method(concept="multiplying decimals", shape=_places_case, written=Mul, minor=True)
def columns_in_line(a: Num, b: Num) -> Term:
    """Multiply the digits in each column."""
    return _products_in_line(a, b, empty_place=0)


@misconception(multiply_decimals, ("2.4 × 1.21", "2.8"), odds=0.04, family=SEPARATE_PARTS)
def multiplies_digits_in_line(a: Num, b: Num) -> Term | None:
    """Lines up the decimal points and multiplies the two digits in each column, as in column addition.

    Reteach: draw the grid, where every digit meets every digit of the other number.
    """
    is_long = min(a.digits, b.digits) > 10
    return columns_in_line(a, b) if is_long else None


@misconception(columns_in_line, ("2.4 × 1.21", "2.81"), odds=0.7)
def brings_down_a_digit_when_multiplying(a: Num, b: Num) -> Term:
    """Copies down a digit that has nothing in line with it when multiplying, as in column addition.

    Reteach: in a product, every digit is multiplied by the whole of the other number.
    """
    return _products_in_line(a, b, empty_place=1)


@method(Div, concept="dividing decimals", shape=_places_case)
def divide_decimals(a: Num, b: Num) -> Term:
    """Divide the digits, then place the point."""
    if not b.places:
        return noted(as_decimal(value(a / b)), "Divide, and keep the point in line")
    scaled = point_at(a.digits, a.places - b.places) / b.digits
    return calculated(scaled, "Multiply both numbers by {}, so that you divide by a whole number", 10**b.places)


@misconception(divide_decimals, ("4.8 ÷ 0.2", "2.4"), odds=0.3, family=PLACE_VALUE)
def ignores_the_divisors_point(a: Num, b: Dec) -> Term:
    """Makes the divisor whole without scaling the other number.

    Reteach: write the division as a fraction, and scale the top and the bottom alike.
    """
    return calculated(a / b.digits)


@misconception(divide_decimals, ("4.8 ÷ 0.2", "0.24"), odds=0.15, family=BORROWED_PROCEDURE)
def counts_places_when_dividing(a: Num, b: Dec) -> Term:
    """Adds up the decimal places when dividing, as in multiplication.

    Reteach: ask how many lots of 0.2 fit into 4.8. Dividing can make a number larger.
    """
    return as_decimal(value(a) / b.digits / 10**b.places)


@misconception(divide_decimals, ("0.24 ÷ 0.6", "4"), odds=0.1, family=PLACE_VALUE)
def divides_the_digits_alone(a: Num, b: Num) -> Term | None:
    """Divides the digits and leaves out the decimal points.

    Reteach: ask whether the divisor fits in once. If it does not, the answer is less than 1.
    """
    return Div(a.digits, b.digits) if a.places != b.places else None


@misconception(divide_decimals, ("0.2 ÷ 8", "0.4"), odds=0.12, family=REVERSED)
def divides_the_longer_digits_by_the_shorter(a: Num, b: Num) -> Term | None:
    """Swaps the numbers so that the digits divide, and keeps the point in line.

    Reteach: write zeros after the point, and carry on dividing.
    """
    return shift(Div(b.digits, a.digits), max(a.places, b.places)) if 0 < a.digits < b.digits else None


@misconception(divide_decimals, ("4.8 ÷ 2", "0.24"), odds=0.2, family=PLACE_VALUE)
def misplaces_the_point_when_dividing(a: Num, b: Num) -> Iterator[Term]:
    """Puts the point of a quotient one place out.

    Reteach: multiply back to check.
    """
    yield from (as_decimal(value(a / b) * scale) for scale in (Fraction(1, 10), 10))


@misconception((multiply_decimals, divide_decimals), ("3.4 ÷ 10", "3.04"), odds=0.12, family=SEPARATE_PARTS)
def adds_zeros_to_scale_by_ten(op: Op, a: Dec, b: Whole) -> Term | None:
    """Scales a decimal by ten as if it were a whole number, by writing in zeros.

    Reteach: move the digits on a place-value chart. A zero on the end of a decimal changes nothing.
    """
    zeros = written_length(b.digits) - 1
    if not zeros or b.digits != 10**zeros:
        return None
    whole, after = split_at_the_point(a)
    if isinstance(op(a, b), Mul):
        return Dec(a.digits * b.digits, a.places + zeros)
    return Dec(whole * 10 ** (a.places + zeros) + after, a.places + zeros) if whole else None
