"""Coordinates and vectors."""

from collections.abc import Iterator

from misstep.engine.notes import calculated_fraction
from misstep.engine.registry import Number, Op, method, misconception
from misstep.engine.rules.families import ONE_PART_ONLY, REVERSED, SIGNS, STOPS_EARLY, WRONG_OPERATION
from misstep.engine.rules.geometry.triangles_and_angles import hypotenuse
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths import MathsError
from misstep.maths.terms import Add, Call, Mul, Point, Sub, Term


def x_and_y(point: Point) -> tuple[Term, Term]:
    """The coordinates of a point in the plane. Raises `MathsError` for any other point."""
    if len(point.parts) != 2:
        raise MathsError("a point needs two coordinates")
    return point.parts[0], point.parts[1]


def _pairs(a: Point, b: Point) -> list[tuple[Term, Term]]:
    """The two x-coordinates, then the two y-coordinates."""
    return list(zip(x_and_y(a), x_and_y(b), strict=True))


@method(Add, Sub, concept="vectors")
def add_vectors(op: Op, a: Point, b: Point) -> Term:
    """Work on each component."""
    return Point(*(op(*pair) for pair in _pairs(a, b)))


@method(Mul, concept="vectors")
def scale_vector(factor: Number, vector: Point) -> Term:
    """Multiply each component."""
    return Point(*(factor * component for component in vector.parts))


@misconception(scale_vector, ("Work out 3(2, 5)", "(6, 5)"), odds=0.5, family=ONE_PART_ONLY)
def scales_one_component(factor: Number, vector: Point) -> Term:
    """Multiplies only the first component.

    Reteach: draw the vector three times, end to end.
    """
    return Point(factor * vector.parts[0], *vector.parts[1:])


@method(concept="midpoints")
def midpoint(a: Point | Number, b: Point | Number) -> Term:
    """Find the mean of each coordinate."""
    if isinstance(a, Point) and isinstance(b, Point):
        return Point(*((first + second) / 2 for first, second in _pairs(a, b)))
    return (a + b) / 2


_MIDPOINT = "Find the midpoint of (2, 3) and (8, 7)"


@misconception(midpoint, (_MIDPOINT, "(3, 2)"), odds=0.5, family=WRONG_OPERATION)
def halves_the_difference(a: Point, b: Point) -> Term:
    """Halves the distance between the points, and gives that as the midpoint.

    Reteach: plot it. The midpoint must lie between the two.
    """
    return Point(*((second - first) / 2 for first, second in _pairs(a, b)))


@misconception(midpoint, (_MIDPOINT, "(10, 10)"), odds=0.35, family=STOPS_EARLY)
def adds_without_halving(a: Point, b: Point) -> Term:
    """Adds the coordinates without halving.

    Reteach: a midpoint is a mean.
    """
    return a + b


@method(concept="distance between points")
def distance_between(a: Point, b: Point) -> Term:
    """Use the differences across and up as the sides of a right-angled triangle."""
    return hypotenuse(*(Call("abs", second - first) for first, second in _pairs(a, b)))


@method(concept="gradients")
def gradient_between(a: Point, b: Point) -> Term:
    """Divide the change in y by the change in x."""
    (x1, x2), (y1, y2) = _pairs(a, b)
    return (y2 - y1) / (x2 - x1)


_GRADIENT = "Find the gradient between (1, 2) and (3, 10)"


@misconception(gradient_between, (_GRADIENT, "1/4"), key="4", odds=0.6, family=REVERSED)
def divides_run_by_rise(a: Point, b: Point) -> Term:
    """Divides the change in x by the change in y.

    Reteach: the gradient is how far up for one across.
    """
    (x1, x2), (y1, y2) = _pairs(a, b)
    return calculated_fraction((x2 - x1) / (y2 - y1))


@misconception(gradient_between, (_GRADIENT, "-4"), key="4", odds=0.45, family=SIGNS)
def subtracts_in_opposite_orders(a: Point, b: Point) -> Term:
    """Subtracts the coordinates in one order on top and the other below.

    Reteach: sketch the line, and see whether it rises or falls.
    """
    (x1, x2), (y1, y2) = _pairs(a, b)
    return calculated_fraction((y2 - y1) / (x1 - x2))


@method(concept="vectors")
def vector_between(start: Point, end: Point) -> Term:
    """Take the start from the end."""
    return work_out(end - start)


@misconception(
    vector_between, ("Find the vector from (1, 7) to (4, 2)", "(-3, 5)"), key="(3, -5)", odds=0.8, family=REVERSED
)
def gives_the_vector_the_other_way(start: Point, end: Point) -> Iterator[Term]:
    """Gives the vector from the end to the start, or writes up before across.

    Reteach: put a finger on the start, and move across first.
    """
    yield from (start - end, Point(*reversed(end.parts)) - Point(*reversed(start.parts)))


@method(concept="vectors")
def magnitude_of(vector: Point) -> Term:
    """Use Pythagoras' theorem on the components."""
    return distance_between(Point(0, 0), vector)


@method(concept="midpoints")
def other_end(midpoint: Point, end: Point) -> Term:
    """Go from the end to the midpoint, and as far again."""
    return midpoint + (midpoint - end)


@misconception(
    other_end,
    ("The midpoint of a line is (4, 5), and one end is (2, 1). Find the other end.", "(3, 3)"),
    key="(6, 9)",
    odds=0.9,
    family=REVERSED,
)
def finds_a_midpoint_for_an_end(middle: Point, end: Point) -> Iterator[Term]:
    """Finds the midpoint of the two points given, or only the step between them.

    Reteach: sketch the line, and mark which point is in the middle.
    """
    yield from (midpoint(middle, end), middle - end, middle + end)
