"""Perimeter, area and volume of shapes with straight sides."""

from collections.abc import Iterator

from misstep.engine.polynomials import total
from misstep.engine.registry import Amount, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS
from misstep.engine.rules.general.multi_step import word_problem
from misstep.maths.terms import Root, Term
from misstep.maths.values import is_rational


@method(concept="area and perimeter")
def polygon_perimeter(polygon: int, length: Amount) -> Term:
    """Multiply the side by the number of sides."""
    return word_problem(length * polygon)


@method(concept="area and perimeter")
def square_side_from_perimeter(perimeter: Amount) -> Term:
    """Share the perimeter among the four sides."""
    return perimeter / 4


_FENCE = "A square has perimeter 36 cm. How long is each side?"


@misconception(square_side_from_perimeter, (_FENCE, "6 cm"), key="9 cm", odds=0.9, family=CONFUSED_TERMS)
def undoes_a_perimeter_as_an_area(perimeter: Amount) -> Iterator[Term]:
    """Takes the square root of a perimeter, or halves it, to find a square's side.

    Reteach: label the four equal sides, and add them.
    """
    yield perimeter / 2
    if is_rational(Root(perimeter, 2)):
        yield Root(perimeter, 2)


@method(concept="area and perimeter")
def perimeter_of(*sides: Amount) -> Term | None:
    """Add all the sides."""
    return total(sides) if len(sides) > 2 else None
