"""What is true of a story's numbers although its reading does not say so. New numbers must keep these facts."""

from fractions import Fraction

from misstep.maths import value
from misstep.maths.stem_numbers import figures_in
from misstep.quizzes.writing.slots import quantities_in


def shortcuts(stem: str, key: str) -> set[str]:
    """The single operations on a stem's two numbers that give its key."""
    numbers, answer = _sorted_numbers(stem), _only_number(key)
    if len(numbers) != 2 or answer is None:
        return set()
    smaller, larger = numbers
    holds = {
        "+": larger + smaller == answer,
        "-": larger - smaller == answer,
        "×": larger * smaller == answer,
        "÷": larger == answer * smaller,
    }
    return {operation for operation in holds if holds[operation]}


def triangle_facts(stem: str, key: str) -> set[str]:
    """What holds of the triangle whose sides are a stem's numbers, if the stem is about a triangle.

    The sides 6, 8 and 10 have the same area as perimeter, so a reading may have taken one for the other.
    """
    if "triang" not in stem.lower():
        return set()
    sides = _sorted_numbers(stem)
    if len(sides) == 2 and "isosceles" in stem.lower():
        sides.insert(0, sides[0])
    if len(sides) != 3:
        return set()
    a, b, c = sides
    is_right_angled = a * a + b * b == c * c
    holds = {
        "it can be drawn": a + b > c,
        "it is right-angled": is_right_angled,
        "the key is its area": is_right_angled and a * b / 2 == _only_number(key),
    }
    return {fact for fact in holds if holds[fact]}


def _sorted_numbers(stem: str) -> list[Fraction]:
    return sorted(value(quantity.number) for quantity in quantities_in(stem) if not quantity.in_exponent)


def _only_number(key: str) -> Fraction | None:
    numbers = figures_in(key)
    return Fraction(numbers[0]) if len(numbers) == 1 else None
