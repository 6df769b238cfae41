"""Perimeter, area and volume of shapes with straight sides."""

from collections.abc import Iterator

from misstep.engine.polynomials import total
from misstep.engine.registry import Amount, method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, CONFUSED_TERMS, ONE_PART_ONLY, WRONG_OPERATION
from misstep.engine.rules.general.multi_step import word_problem
from misstep.maths.terms import Root, Term
from misstep.maths.values import is_rational

_RECTANGLE = "Find the {} of a rectangle with length 8 cm and width 3 cm"


@method(concept="area and perimeter")
def rectangle_area(length: Amount, width: Amount) -> Term:
    """Multiply the length by the width."""
    return length * width


@method(concept="area and perimeter")
def rectangle_perimeter(length: Amount, width: Amount) -> Term:
    """Add all four sides."""
    return (length + width) * 2


@misconception(
    (rectangle_area, rectangle_perimeter),
    (_RECTANGLE.format("area"), "22 cm²"),
    key="24 cm²",
    odds=0.6,
    family=CONFUSED_TERMS,
)
def swaps_area_and_perimeter(length: Amount, width: Amount) -> Iterator[Term]:
    """Confuses area with perimeter.

    Reteach: perimeter is the fence, and area is the grass.
    """
    yield from (length * width, (length + width) * 2)


@misconception(
    (rectangle_area, rectangle_perimeter),
    (_RECTANGLE.format("perimeter"), "11 cm"),
    key="22 cm",
    odds=0.45,
    family=ONE_PART_ONLY,
)
def adds_only_the_labelled_sides(length: Amount, width: Amount) -> Term:
    """Adds just the two lengths that are given.

    Reteach: label every side, or draw the rows of squares.
    """
    return length + width


@method(concept="area and perimeter")
def square_area(side: Amount) -> Term:
    """Multiply the side by itself."""
    return rectangle_area(side, side)


@method(concept="area and perimeter")
def square_perimeter(side: Amount) -> Term:
    """Add all four sides."""
    return rectangle_perimeter(side, side)


@method(concept="area and perimeter")
def square_side(area: Amount) -> Term:
    """Take the square root of the area."""
    return Root(area, 2)


@misconception(
    square_side,
    ("A square has area 36 cm². How long is each side?", "9 cm"),
    key="6 cm",
    odds=0.6,
    family=CONFUSED_TERMS,
)
def quarters_the_area(area: Amount) -> Term:
    """Divides a square's area by four to find its side.

    Reteach: that would undo a perimeter. Which number times itself gives the area?
    """
    return area / 4


@method(concept="area and perimeter")
def missing_side(perimeter: Amount, side: Amount) -> Term:
    """Halve the perimeter, and take away the known side."""
    return perimeter / 2 - side


@misconception(
    missing_side,
    ("A rectangle has perimeter 24 cm and one side 4 cm. Find the other side.", "6 cm"),
    key="8 cm",
    odds=0.5,
    family=CONFUSED_TERMS,
)
def treats_the_perimeter_as_an_area(perimeter: Amount, side: Amount) -> Iterator[Term]:
    """Divides the perimeter by the known side, or takes that side away only once.

    Reteach: sketch the rectangle, and label all four sides.
    """
    yield from (perimeter / side, perimeter - side, perimeter - side * 2)


@method(concept="area of triangles and trapezia")
def triangle_area(base: Amount, height: Amount) -> Term:
    """Multiply the base by the height, and halve."""
    return base * height / 2


@method(concept="area of triangles and trapezia")
def trapezium_area(a: Amount, b: Amount, height: Amount) -> Term:
    """Multiply the mean of the parallel sides by the height."""
    return (a + b) * height / 2


_TRIANGLE = "Find the area of a triangle with base 10 cm and height 6 cm"


@misconception(triangle_area, (_TRIANGLE, "60 cm²"), key="30 cm²", odds=0.6, family=BORROWED_PROCEDURE)
def does_not_halve_for_a_triangle(base: Amount, height: Amount) -> Term:
    """Finds a triangle's area as if it were a rectangle.

    Reteach: draw the rectangle round it, and see the half.
    """
    return base * height


@misconception(triangle_area, (_TRIANGLE, "16 cm²"), key="30 cm²", odds=0.25, family=WRONG_OPERATION)
def adds_base_and_height(base: Amount, height: Amount) -> Iterator[Term]:
    """Adds the base and the height.

    Reteach: area counts squares, in rows.
    """
    yield from (base + height, (base + height) / 2)


@misconception(
    trapezium_area,
    ("Find the area of a trapezium with parallel sides 4 and 6 and height 5", "60"),
    key="25",
    odds=0.4,
    family=WRONG_OPERATION,
)
def multiplies_the_parallel_sides(a: Amount, b: Amount, height: Amount) -> Iterator[Term]:
    """Multiplies all three lengths of a trapezium.

    Reteach: two copies make a parallelogram whose base is the sum of the parallel sides.
    """
    yield from (a * b * height / 2, a * b * height)


@method(concept="volume")
def cuboid_volume(length: Amount, width: Amount, height: Amount) -> Term:
    """Multiply the three dimensions."""
    return length * width * height


@method(concept="volume")
def cuboid_surface(length: Amount, width: Amount, height: Amount) -> Term:
    """Add the areas of all six faces."""
    return (length * width + length * height + width * height) * 2


@method(concept="volume")
def cube_volume(side: Amount) -> Term:
    """Cube the side."""
    return side**3


@method(concept="volume")
def cube_surface(side: Amount) -> Term:
    """Add the areas of all six faces."""
    return cuboid_surface(side, side, side)


_BOX = "Find the volume of a cuboid 5 cm by 4 cm by 3 cm"


@misconception((cuboid_volume, cuboid_surface), (_BOX, "94 cm³"), key="60 cm³", odds=0.35, family=CONFUSED_TERMS)
def swaps_volume_and_surface_area(a: Amount, b: Amount, c: Amount) -> Iterator[Term]:
    """Confuses volume with surface area.

    Reteach: volume fills a box, and surface area wraps it.
    """
    yield from (a * b * c, (a * b + a * c + b * c) * 2)


@misconception(cuboid_volume, (_BOX, "12 cm³"), key="60 cm³", odds=0.45, family=WRONG_OPERATION)
def adds_the_dimensions(a: Amount, b: Amount, c: Amount) -> Term:
    """Adds the three dimensions.

    Reteach: build one layer of cubes, and count the layers.
    """
    return a + b + c


@method(concept="area and perimeter")
def side_from_area(area: Amount, side: Amount) -> Term:
    """Divide the area by the known side."""
    return area / side


_OTHER_SIDE = "A rectangle has area 48 cm² and width 6 cm. Find its length."


@misconception(side_from_area, (_OTHER_SIDE, "18 cm"), key="8 cm", odds=0.7, family=CONFUSED_TERMS)
def treats_the_area_as_a_perimeter(area: Amount, side: Amount) -> Iterator[Term]:
    """Subtracts the known side from the area, as if it were a perimeter.

    Reteach: write "6 × □ = 48" first.
    """
    yield from (area / 2 - side, area - side)


@method(concept="area of triangles and trapezia")
def height_from_area(area: Amount, base: Amount) -> Term:
    """Double the area, and divide by the base."""
    return side_from_area(area * 2, base)


@misconception(height_from_area, ("A triangle has area 24 and base 6. Find its height.", "4"), key="8", odds=0.9)
def does_not_double_a_triangles_area(area: Amount, base: Amount) -> Iterator[Term]:
    """Does not undo the halving when working back from a triangle's area.

    Reteach: draw the rectangle round it, which has twice the area.
    """
    yield from (area / base, area / base / 2)


@method(concept="area and perimeter")
def area_from_perimeter(perimeter: Amount) -> Term:
    """Find the side first."""
    return square_area(perimeter / 4)


@method(concept="area and perimeter")
def perimeter_from_area(area: Amount) -> Term:
    """Find the side first."""
    return square_perimeter(square_side(area))


@method(concept="volume")
def cube_side(volume: Amount) -> Term:
    """Take the cube root of the volume."""
    return Root(volume, 3)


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


@misconception(
    cube_volume, ("Find the volume of a cube with side 5 cm", "150 cm³"), key="125 cm³", odds=0.6, family=CONFUSED_TERMS
)
def measures_a_cubes_faces_or_edges(side: Amount) -> Iterator[Term]:
    """Gives the area of a cube's faces, or the length of its edges, for its volume.

    Reteach: fill a cube with centimetre cubes, a layer at a time.
    """
    yield from (side**2 * 6, side**2, side * 12)


@method(concept="area and perimeter")
def perimeter_of(*sides: Amount) -> Term | None:
    """Add all the sides."""
    return total(sides) if len(sides) > 2 else None
