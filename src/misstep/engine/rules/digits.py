"""Numbers as rows of digits, which is how many misconceptions treat them."""

from misstep.maths import MathsError
from misstep.maths.terms import Num


def side_by_side(first: int, second: int) -> int:
    """The number that is made by writing one number after another: 3 and 14 make 314."""
    if second < 0:
        raise MathsError("a minus sign cannot stand between digits")
    joined: int = abs(first) * 10 ** len(str(second)) + second
    return -joined if first < 0 else joined


def digits_of(number: Num) -> str:
    """A number's digits, without its sign, its point or its leading zeros."""
    return str(abs(number.digits))


def split_at_the_point(number: Num) -> tuple[int, int]:
    """The digits before the point and those after it, each read as a whole number."""
    whole, after = divmod(number.digits, 10**number.places)
    return whole, after
