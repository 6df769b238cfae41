"""Numbers as rows of digits, which is how many misconceptions treat them."""

from misstep.maths import MathsError


def side_by_side(first: int, second: int) -> int:
    """The number that is made by writing one number after another: 3 and 14 make 314."""
    if second < 0:
        raise MathsError("a minus sign cannot stand between digits")
    joined: int = abs(first) * 10 ** len(str(second)) + second
    return -joined if first < 0 else joined
