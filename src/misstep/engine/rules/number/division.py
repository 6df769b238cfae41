"""Dividing whole numbers, on their own and as the parts of a fraction."""

from functools import reduce

from misstep.engine.notes import calculated, is_taking_notes, noted
from misstep.engine.polynomials import total
from misstep.engine.registry import method, misconception
from misstep.engine.rules.digits import place_digits, side_by_side
from misstep.engine.rules.families import PLACE_VALUE, REGROUPING, REMAINDERS, REVERSED
from misstep.maths import value
from misstep.maths.terms import Add, Dec, Div, Num, Rel, Term, as_decimal
from misstep.maths.whole_numbers import quotient, written_length


def _remainder_case(a: Term, b: Term) -> str:
    return "exact" if value(a / b).denominator == 1 else "left over"


def _in_chunks(a: int, b: int) -> Term:
    """An exact quotient as a sum, with a part of the number for each of its digits."""
    digits = enumerate(reversed(str(a // b)))
    chunks = [int(digit) * 10**place * b for place, digit in digits if digit != "0"]
    return total(calculated(Div(chunk, b)) for chunk in reversed(chunks))


@method(Div, concept="dividing whole numbers", shape=_remainder_case, minor=True)
def divide(a: int, b: int) -> Term | None:
    """Divide."""
    if not b:
        return None
    result = as_decimal(quotient(a, b))
    if not (is_taking_notes() and 1 < b < a < 10**6 and a % b == 0):
        return result
    if a // b > 12 and isinstance(chunks := _in_chunks(a, b), Add):
        return noted(result, "Split {} into parts that are easy to divide by {}", a, b, by=chunks)
    return noted(result, "Use the fact that {}", Rel(result * b, "=", a))


@method(concept="dividing whole numbers", shape=_remainder_case, minor=True, written=Div)
def part_quotient(a: int, b: int) -> Term | None:
    """Divide, as far as one decimal place if it would never end."""
    if not b:
        return None
    # Children who divide numerators or denominators do not nest one fraction in another.
    exact = as_decimal(quotient(a, b))
    return exact if isinstance(exact, Num) else Dec(10 * a // b, 1)


@misconception(part_quotient, ("7/9 ÷ 2/9", "3/9"), odds=1.5, family=REMAINDERS)
def drops_a_remainder_inside_a_fraction(a: int, b: int) -> int:
    """Drops the remainder when dividing numerators or denominators.

    Reteach: a remainder here is a warning. Multiplying by the reciprocal never leaves one.
    """
    return a // b


@misconception(divide, ("3 ÷ 12", "4"), odds=0.25, family=REVERSED)
def divides_larger_by_smaller(a: int, b: int) -> Term | None:
    """Divides the larger number by the smaller, whichever comes first.

    Reteach: share 3 cakes among 12 people, and then 12 among 3.
    """
    return Div(b, a) if 0 < a < b else None


@misconception((divide, part_quotient), ("5 ÷ 5", "0"), odds=0.03)
def dividing_by_itself_leaves_nothing(a: int, b: int) -> int | None:
    """Thinks that a number divided by itself is zero.

    Reteach: share five sweets among five children. None is left, but each has one.
    """
    return 0 if a == b else None


@misconception((divide, part_quotient), ("3 ÷ 1", "1"), odds=0.04)
def dividing_by_one_gives_one(a: int, b: int) -> int | None:
    """Thinks that a number divided by one is one.

    Reteach: ask how many ones there are in three.
    """
    return 1 if b == 1 else None


@misconception(divide, ("17 ÷ 5", "3"), odds=0.15, family=REMAINDERS)
def drops_the_remainder(a: int, b: int) -> int:
    """Drops the remainder of a division.

    Reteach: multiply back, and ask what happened to the rest.
    """
    return a // b


@misconception((divide, part_quotient), ("17 ÷ 5", "3.2"), odds=0.08, family=REMAINDERS)
def writes_the_remainder_as_a_decimal(a: int, b: int) -> Term | None:
    """Writes the remainder after the decimal point.

    Reteach: the remainder is still to be shared: 2 left among 5 is 2/5, or 0.4.
    """
    whole, rest = divmod(a, b)
    return Dec(side_by_side(whole, rest), written_length(rest)) if rest else None


@misconception((divide, part_quotient), ("4 ÷ 3", "1.3"), odds=0.06, family=REMAINDERS)
def stops_dividing_after_one_place(a: int, b: int) -> Term | None:
    """Stops a division after one decimal place.

    Reteach: multiply back to see that something is missing, and keep it exact as a fraction.
    """
    return Dec(10 * a // b, 1) if 10 * a % b and 10 * a > b else None


@misconception(divide, ("618 ÷ 6", "13"), odds=0.12, family=PLACE_VALUE)
def omits_zeros_in_the_quotient(a: int, b: int) -> int | None:
    """Leaves a zero out of the quotient.

    Reteach: write a digit above every digit, and estimate first.
    """
    if a % b or a // b <= 100:
        return None
    digits = place_digits(a // b)[::-1]
    if 0 in digits:
        digits.remove(0)
    return reduce(side_by_side, digits)


@misconception(divide, ("852 ÷ 4", "210"), odds=0.05, family=REGROUPING)
def divides_each_digit_alone(a: int, b: int) -> int | None:
    """In short division, does not pass remainders on to the next digit.

    Reteach: share place-value counters, exchanging those left over.
    """
    if not (1 < b < 10 and a > 12 * b):
        return None
    return sum(digit // b * 10**place for place, digit in enumerate(place_digits(a))) or None
