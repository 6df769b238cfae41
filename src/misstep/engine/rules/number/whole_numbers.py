"""Whole numbers: number facts, and the bugs of column arithmetic."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import zip_longest

from misstep.engine.notes import calculated, is_taking_notes, noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.digits import place_digits, side_by_side
from misstep.engine.rules.families import BORROWED_PROCEDURE, PLACE_VALUE, REGROUPING, SIGNS
from misstep.maths import value
from misstep.maths.terms import Add, Items, Mul, Rel, Sub, Term, Whole, Word
from misstep.maths.whole_numbers import written_length

_COLUMN_NAMES = ("ones", "tens", "hundreds", "thousands", "ten thousands")
_ARITHMETIC = {Add.HEAD: operator.add, Sub.HEAD: operator.sub, Mul.HEAD: operator.mul}


def _written(columns: Iterable[int]) -> int:
    """The number made by writing each column's result in turn, from the ones upward, with no carrying."""
    return reduce(side_by_side, reversed(list(columns)))


def _by_column(a: int, b: int, work: Callable[[int, int], int]) -> int:
    return _written(work(x, y) for x, y in _columns(a, b))


def _columns(a: int, b: int) -> list[tuple[int, int]]:
    return list(zip_longest(place_digits(a), place_digits(b), fillvalue=0))


def _shown_in_columns(result: int, facts: Iterable[Term], sentence: str = "") -> int:
    """A result, noted with the number fact that was used in each column. The facts are made only for working."""
    if not is_taking_notes() or len(listed := list(facts)) > len(_COLUMN_NAMES):
        return result
    columns = (
        Rel(Word(name), ":", Rel(fact, "=", value(fact))) for name, fact in zip(_COLUMN_NAMES, listed, strict=False)
    )
    return noted(result, sentence, by=Items(*columns))


def _sums(a: int, b: int, *, with_carries: bool) -> Iterator[Term]:
    carry = 0
    for x, y in _columns(a, b):
        yield Add(x, y) + carry if carry else Add(x, y)
        carry = (x + y + carry) // 10 * with_carries


def _differences(b: int, result: int) -> Iterator[Term]:
    """Each column's subtraction, with its top digit as it must have stood after exchanging to give this result."""
    for below, digit in _columns(b, result):
        yield Sub(below + digit, below)


def _partial_products(a: int, b: int) -> Term:
    """A product as a sum, with the shorter factor split by place value, or the longer if that is one digit."""
    small, large = sorted((a, b))
    split, kept = (small, large) if small > 10 else (large, small)
    return total(
        Mul(kept, digit * 10**place) for place, digit in reversed(list(enumerate(place_digits(split)))) if digit
    )


def _in_columns(a: int, b: int) -> bool:
    """Whether a child would write a calculation out. Small numbers, as in most fractions, are worked in the head."""
    return a > 20 or b > 20


def _size_case(a: Whole, b: Whole) -> str:
    return "columns" if _in_columns(a.digits, b.digits) else "facts"


def _worked_product(node: Term) -> Term:
    return calculated(node) if isinstance(node, Mul) else node


@method(Add, concept="adding whole numbers", shape=_size_case, minor=True)
def add(a: int, b: int) -> int:
    """Add."""
    if is_taking_notes() and min(a, b) > 10 and _in_columns(a, b) and any(x + y > 9 for x, y in _columns(a, b)):
        return _shown_in_columns(
            a + b, _sums(a, b, with_carries=True), "Add in columns from the right, and carry each ten"
        )
    return a + b


@misconception(add, ("47 + 38", "75"), odds=0.05, family=REGROUPING)
def forgets_to_carry(a: int, b: int) -> int | None:
    """Drops the carry when a column adds to ten or more.

    Reteach: build both numbers with tens and ones, and swap ten ones for a ten.
    """
    if not _in_columns(a, b):
        return None
    top: int = 10 ** (written_length(max(a, b)) - 1)
    lower = _by_column(a % top, b % top, lambda x, y: (x + y) % 10)
    result = (a // top + b // top) * top + lower
    return _shown_in_columns(result, _sums(a, b, with_carries=False))


@misconception(add, ("47 + 38", "715"), odds=0.015, family=REGROUPING)
def writes_whole_column_totals(a: int, b: int) -> int | None:
    """Writes each column's total in full instead of carrying.

    Reteach: estimate first, and show that a column has room for one digit.
    """
    if not _in_columns(a, b):
        return None
    return _shown_in_columns(_by_column(a, b, operator.add), _sums(a, b, with_carries=False))


@misconception(add, ("324 + 15", "474"), odds=0.008, family=PLACE_VALUE)
def lines_up_on_the_left(a: int, b: int) -> int | None:
    """Lines numbers up by their first digits.

    Reteach: head the columns with hundreds, tens and ones.
    """
    small, large = sorted((a, b))
    return large + small * 10 ** (written_length(large) - written_length(small)) if small >= 10 else None


@method(Sub, concept="subtracting whole numbers", shape=_size_case, minor=True)
def subtract(a: int, b: int) -> int:
    """Subtract."""
    if is_taking_notes() and a > b > 10 and _in_columns(a, b) and any(x < y for x, y in _columns(a, b)):
        sentence = "Subtract in columns from the right. Where the top digit is too small, exchange from the next column"
        return _shown_in_columns(a - b, _differences(b, a - b), sentence)
    return a - b


@misconception(subtract, ("3 - 8", "5"), odds=0.3, family=SIGNS)
def subtracts_the_smaller_number(a: int, b: int) -> int:
    """Takes the smaller number from the larger, whichever comes first.

    Reteach: show 3 − 8 on a number line that goes below zero.
    """
    return abs(a - b)


@misconception(subtract, ("3 - 8", "0"), odds=0.02, family=SIGNS)
def stops_at_zero(a: int, b: int) -> int:
    """Answers zero when there is not enough to take away.

    Reteach: use a thermometer, which carries on below zero.
    """
    return max(a - b, 0)


@misconception(subtract, ("52 - 38", "26"), odds=0.09, family=REGROUPING)
def takes_smaller_digit_from_larger(a: int, b: int) -> int | None:
    """In each column, takes the smaller digit from the larger.

    Reteach: ask "can I take 8 from 2?", and exchange a ten with real objects.
    """
    if not (a > b and _in_columns(a, b)):
        return None
    result = _by_column(a, b, lambda x, y: abs(x - y))
    return (
        _shown_in_columns(result, (Sub(max(pair), min(pair)) for pair in _columns(a, b)))
        if is_taking_notes()
        else result
    )


@misconception(subtract, ("52 - 38", "24"), odds=0.07, family=REGROUPING)
def exchanges_without_paying_back(a: int, b: int) -> int | None:
    """Adds ten to a column without taking one from the next.

    Reteach: cross out and rewrite the next column before subtracting.
    """
    if not (a > b and _in_columns(a, b)):
        return None
    result = _by_column(a, b, lambda x, y: (x - y) % 10)
    return _shown_in_columns(result, _differences(b, result))


@misconception(subtract, ("403 - 127", "376"), odds=0.04, family=REGROUPING)
def misses_an_exchange(a: int, b: int) -> Iterator[int]:
    """Where several columns exchange, leaves one of them unreduced.

    Reteach: make every exchange before subtracting anything, then check by adding.
    """
    lent = [10**place for place in range(1, written_length(a)) if a % 10**place < b % 10**place] if a > b else []
    if len(lent) > 1:
        yield from (_shown_in_columns(a - b + amount, _differences(b, a - b + amount)) for amount in lent[:3])


@misconception(subtract, ("60 - 24", "40"), odds=0.015, family=REGROUPING)
def zero_minus_a_digit_is_zero(a: int, b: int) -> int | None:
    """Writes zero in a column where there is not enough to take away.

    Reteach: exchange a ten for ten ones with real objects.
    """
    return _by_column(a, b, lambda x, y: max(x - y, 0)) if a > b and _in_columns(a, b) else None


@method(Mul, concept="multiplying whole numbers", shape=_size_case, minor=True)
def multiply(a: int, b: int) -> int:
    """Multiply."""
    if is_taking_notes() and min(a, b) > 1 and max(a, b) > 12 and isinstance(parts := _partial_products(a, b), Add):
        return noted(a * b, "Split one number up, and multiply each part", by=parts.rewrite(_worked_product))
    return a * b


def _is_long(a: int, b: int) -> bool:
    return a > 10 and b > 10 and (a > 12 or b > 12) and a % 10 > 0 and b % 10 > 0


@method(concept="multiplying whole numbers", minor=True, written=Mul)
def unshifted_rows(top: int, bottom: int) -> int:
    """Add the rows as they stand."""
    return noted(
        top * sum(place_digits(bottom)), "Add the rows", by=total(Mul(top, digit) for digit in place_digits(bottom))
    )


@misconception(unshifted_rows, ("34 × 21", "147"), odds=0.25, slip=True)
def writes_the_other_factor_on_top(top: int, bottom: int) -> int:
    """Sets a long multiplication out the other way up.

    Reteach: either way up is sound, so long as each row is shifted.
    """
    return noted(bottom * sum(place_digits(top)), by=total(Mul(bottom, digit) for digit in place_digits(top)))


@misconception(multiply, ("34 × 21", "102"), odds=0.1, family=BORROWED_PROCEDURE)
def omits_the_placeholder_zero(a: int, b: int) -> Term | None:
    """In long multiplication, does not shift the second row.

    Reteach: say what each row multiplies by: 20, not 2.
    """
    return unshifted_rows(*sorted((a, b), key=written_length, reverse=True)) if _is_long(a, b) else None


@misconception(multiply, ("34 × 21", "64"), odds=0.04, family=BORROWED_PROCEDURE)
def multiplies_column_by_column(a: int, b: int) -> int | None:
    """Multiplies ones by ones and tens by tens, as in column addition.

    Reteach: draw the grid, where all four products can be seen.
    """
    if not _is_long(a, b):
        return None
    columns = zip_longest(place_digits(a), place_digits(b), fillvalue=1)
    return sum(x * y * 10**place for place, (x, y) in enumerate(columns))


@misconception(multiply, ("47 × 6", "242"), odds=0.025, family=REGROUPING)
def drops_carries_when_multiplying(a: int, b: int) -> int | None:
    """Leaves out the carries when multiplying.

    Reteach: write each partial product in full, then add.
    """
    if not _in_columns(a, b):
        return None
    small, large = sorted((a, b))
    *lower, top = place_digits(large)
    rows = (
        _written([*(digit * multiplier % 10 for digit in lower), top * multiplier])
        for multiplier in place_digits(small)
    )
    result: int = sum(row * 10**place for place, row in enumerate(rows))
    return _shown_in_columns(result, (Mul(digit, small) for digit in (*lower, top))) if small < 10 else result


@misconception(multiply, ("7 × 0", "7"), odds=0.1)
def multiplying_by_zero_changes_nothing(a: int, b: int) -> int | None:
    """Thinks that multiplying by zero leaves a number as it is.

    Reteach: seven empty bags hold nothing.
    """
    return a + b if 0 in (a, b) else None


@misconception((add, subtract, multiply), ("8 + 7", "16"), odds=0.012, slip=True, concept="number facts")
def slips_on_a_number_fact(op: Op, a: int, b: int) -> Iterator[int]:
    """Slips on a number fact.

    Reteach: check by estimating, or with the inverse operation.
    """
    right = _ARITHMETIC[head_of(op)](a, b)
    step = 1
    if head_of(op) == Mul.HEAD:  # The slip is to the next fact in the times table, or in the tens of a larger product.
        step = min(a, b) if max(a, b) <= 12 else 10
    if min(a, b) > 1 or (step == 1 and right > 1):
        yield from (right + step, right - step)
