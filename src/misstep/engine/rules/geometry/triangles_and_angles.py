"""Angles, polygons and Pythagoras."""

from collections.abc import Iterator

from misstep.engine.notes import calculated, noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Number, Op, head_of, method, misconception
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    CONFUSED_TERMS,
    OFF_BY_ONE,
    PLACE_VALUE,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths import value
from misstep.maths.terms import Add, Div, Frac, Mul, Root, Sub, Term, Whole


@method(concept="angle facts", minor=True)
def missing_angle(whole: int, known: Number) -> Term | None:
    """Take what is known from the total."""
    return whole - known if whole > value(known) else None


@method(concept="angle facts")
def rest_of_180(*angles: Number) -> Term:
    """Angles on a straight line, or in a triangle, add to 180°."""
    return missing_angle(180, total(angles))


@method(concept="angle facts")
def rest_of_360(*angles: Number) -> Term:
    """Angles round a point, or in a quadrilateral, add to 360°."""
    return missing_angle(360, total(angles))


@method(concept="angle facts")
def rest_of_90(*angles: Number) -> Term:
    """Angles in a right angle add to 90°."""
    return missing_angle(90, total(angles))


_TWO_ANGLES = "Two angles of a triangle are 50° and 60°. Find the third angle."


@misconception(missing_angle, (_TWO_ANGLES, "250°"), key="70°", odds=0.6, family=CONFUSED_TERMS)
def uses_the_wrong_angle_total(whole: int, known: Number) -> Iterator[Term]:
    """Mixes up 90°, 180° and 360°.

    Reteach: tear off the angles, put them together, and see what they make.
    """
    sentence = "Took the angles from {}° instead of {}°"
    return (noted(other - known, sentence, other, whole) for other in (90, 180, 360) if other > value(known))


@misconception(missing_angle, (_TWO_ANGLES, "110°"), key="70°", odds=0.3, family=STOPS_EARLY)
def gives_the_known_angles(whole: int, known: Number) -> Term:
    """Gives the total of the known angles.

    Reteach: check that all the angles together make the total.
    """
    return known


@method(concept="angle facts")
def degrees_in(turns: Frac) -> Term:
    """Find that fraction of 360°."""
    return 360 / turns.bottom * turns.top


@misconception(degrees_in, ("How many degrees are in 3/4 of a turn?", "75"), key="270", odds=0.6, family=PLACE_VALUE)
def takes_another_size_for_a_turn(turns: Frac) -> Iterator[Term]:
    """Takes a full turn to be 100° or 180°.

    Reteach: turn through four right angles, and add them up.
    """
    return (whole / turns.bottom * turns.top for whole in (100, 180))


@method(concept="angles of polygons")
def interior_sum(side: int) -> Term | None:
    """Count the triangles that the polygon splits into, and multiply by 180°."""
    sentence = "A shape with {} sides splits into {} triangles, and each has 180°"
    return noted(Whole(side - 2) * 180, sentence, side, side - 2) if side > 2 else None


@method(concept="angles of polygons")
def interior_angle(side: int) -> Term:
    """Share the sum of the angles equally."""
    return interior_sum(side) / side


@method(concept="angles of polygons")
def exterior_angle(side: int) -> Term | None:
    """Share 360° equally."""
    return Div(360, side) if side > 2 else None


_HEXAGON = "Find each interior angle of a regular polygon with 6 sides"


@misconception(interior_sum, (_HEXAGON, "180°"), key="120°", odds=0.45, family=OFF_BY_ONE)
def miscounts_the_triangles(sides: int) -> Iterator[Term]:
    """Counts a triangle for every side of a polygon, or all but one.

    Reteach: draw the diagonals from one corner, and count.
    """
    return (calculated(Mul(triangles, 180)) for triangles in (sides, sides - 1))


@misconception((interior_angle, exterior_angle), (_HEXAGON, "60°"), key="120°", odds=0.6, family=CONFUSED_TERMS)
def swaps_interior_and_exterior(op: Op, sides: int) -> Term:
    """Confuses interior angles with exterior angles.

    Reteach: walk round the polygon. The turns are the exterior angles, and they make one full turn.
    """
    turn = Div(360, sides)
    if head_of(op) == interior_angle.name:
        return noted(turn, "Found the exterior angle instead")
    return noted(180 - turn, "Found the interior angle instead")


@method(concept="Pythagoras' theorem")
def hypotenuse(a: Number, b: Number) -> Term:
    """Add the squares of the shorter sides, and take the root."""
    return Root(a**2 + b**2, 2)


@method(concept="Pythagoras' theorem")
def shorter_side(hypotenuse: Number, side: Number) -> Term | None:
    """Take the square of the known side from that of the hypotenuse, and take the root."""
    return Root(hypotenuse**2 - side**2, 2) if value(hypotenuse) > value(side) else None


_LEGS = "A right-angled triangle has shorter sides 6 and 8. Find the hypotenuse."


@misconception((hypotenuse, shorter_side), (_LEGS, "14"), key="10", odds=0.5, family=WRONG_OPERATION)
def does_not_square_the_sides(op: Op, a: Number, b: Number) -> Term:
    """Adds or subtracts the sides themselves instead of their squares.

    Reteach: cutting the corner is shorter than going round it. Draw the three squares.
    """
    return a + b if head_of(op) == hypotenuse.name else a - b


_LEG = "A right-angled triangle has hypotenuse 13 and one side 5. Find the other side."


@misconception(shorter_side, (_LEG, "√194"), key="12", odds=0.6, family=WRONG_OPERATION)
def always_adds_the_squares(a: Number, b: Number) -> Term:
    """Adds the squares even to find a shorter side.

    Reteach: the hypotenuse is the longest side. Check the answer against it.
    """
    return Root(a**2 + b**2, 2)


@method(concept="bearings")
def back_bearing(bearing: int) -> Term:
    """Turn through half a circle."""
    return Sub(bearing, 180) if bearing >= 180 else Add(bearing, 180)


_BEARING = "The bearing of B from A is 070°. What is the bearing of A from B?"


@misconception(back_bearing, (_BEARING, "290°"), key="250°", odds=1.0, family=CONFUSED_TERMS)
def subtracts_for_a_back_bearing(bearing: int) -> Iterator[Term]:
    """Takes the bearing from 360° or from 180° to find the way back.

    Reteach: draw north at both points, and measure clockwise from the second.
    """
    return (calculated(Sub(whole, bearing)) for whole in (360, 180) if whole > bearing)


@method(concept="angle facts", minor=True)
def angle_total(whole: int) -> int:
    """Recall the total."""
    return whole


@misconception(
    angle_total, ("What do the angles around a point add up to?", "180°"), key="360°", odds=1.5, family=CONFUSED_TERMS
)
def recalls_the_wrong_angle_total(whole: int) -> tuple[int, ...]:
    """Gives the total of another angle fact.

    Reteach: tear the corners off a shape, and fit them together.
    """
    return 90, 180, 360


@misconception(
    interior_sum,
    ("What is the sum of the interior angles of a hexagon?", "360°"),
    key="720°",
    odds=0.3,
    family=BORROWED_PROCEDURE,
)
def gives_every_polygon_the_same_angle_sum(sides: int) -> tuple[int, ...]:
    """Takes any polygon's angles to add to 360°, or to 180°.

    Reteach: cut the polygon into triangles from one corner.
    """
    return 360, 180
