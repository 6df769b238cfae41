"""Numbers as rows of digits, which is how many misconceptions treat them."""

from misstep.maths import MathsError
from misstep.maths.terms import Num
from misstep.maths.whole_numbers import written_length


def side_by_side(first: int, second: int) -> int:
    """The number that is made by writing one number after another: 3 and 14 make 314."""
    if second < 0:
        raise MathsError("a minus sign cannot stand between digits")
    joined: int = abs(first) * 10 ** written_length(second) + second
    return -joined if first < 0 else joined


def place_digits(number: int) -> list[int]:
    """The digits of a number, from the ones upward."""
    if number < 0:
        raise MathsError("a negative number is not set out in columns")
    return [number // 10**place % 10 for place in range(written_length(number))]


def digits_of(number: Num) -> str:
    """A number's digits, without its sign, its point or its leading zeros."""
    return str(abs(number.digits))


def split_at_the_point(number: Num) -> tuple[int, int]:
    """The digits before the point and those after it, each read as a whole number."""
    whole, after = divmod(number.digits, 10**number.places)
    return whole, after
