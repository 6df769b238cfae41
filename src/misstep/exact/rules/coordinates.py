"""Coordinates, vectors and straight lines."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.exact.handbook import Number, Op, method, misconception
from misstep.exact.polynomials import monomials
from misstep.exact.rules.families import CONFUSED_TERMS, ONE_PART_ONLY, REVERSED, SIGNS, STOPS_EARLY, WRONG_OPERATION
from misstep.exact.rules.triangles_and_angles import hypotenuse
from misstep.exact.tree import State, finish
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Call, Mul, Point, Rel, Sub, Sym, Term, as_term

X, Y = Sym("x"), Sym("y")


def _pairs(a: Point, b: Point) -> list[tuple[Term, Term]]:
    if not len(a.parts) == len(b.parts) == 2:
        raise MathsError("a point needs two coordinates")
    return list(zip(a.parts, b.parts, strict=True))


@method(Add, Sub, concept="vectors")
def add_vectors(op: Op, a: Point, b: Point) -> Term:
    """Work on each component."""
    return Point(*(op(*pair) for pair in _pairs(a, b)))


@method(Mul, concept="vectors")
def scale_vector(factor: Number, vector: Point) -> Term:
    """Multiply each component."""
    return Point(*(factor * each for each in vector.parts))


@misconception(scale_vector, ("Work out 3(2, 5)", "(6, 5)"), odds=0.5, family=ONE_PART_ONLY)
def scales_one_component(factor: Number, vector: Point) -> Term:
    """Multiplies only the first component.

    Reteach: draw the vector three times, end to end.
    """
    return Point(factor * vector.parts[0], *vector.parts[1:])


@method(concept="transformations", cues="translate")
def translate(point: Point, vector: Point) -> Term:
    """Add the vector."""
    return point + vector


@misconception(
    translate, ("Translate (1, 4) by the vector (3, -2)", "(-1, 7)"), key="(4, 2)", odds=0.4, family=REVERSED
)
def swaps_across_and_up(point: Point, vector: Point) -> Term:
    """Reads the first component as up and the second as across.

    Reteach: across comes first, as in coordinates.
    """
    return point + Point(*reversed(vector.parts))


@method(concept="midpoints", cues="midpoint")
def midpoint(a: Point | Number, b: Point | Number) -> Term:
    """Find the mean of each coordinate."""
    return (
        Point(*((x + y) / 2 for x, y in _pairs(a, b))) if isinstance(a, Point) and isinstance(b, Point) else (a + b) / 2
    )


_MIDPOINT = "Find the midpoint of (2, 3) and (8, 7)"


@misconception(midpoint, (_MIDPOINT, "(3, 2)"), odds=0.5, family=WRONG_OPERATION)
def halves_the_difference(a: Point, b: Point) -> Term:
    """Halves the distance between the points, and gives that as the midpoint.

    Reteach: plot it. The midpoint must lie between the two.
    """
    return Point(*((y - x) / 2 for x, y in _pairs(a, b)))


@misconception(midpoint, (_MIDPOINT, "(10, 10)"), odds=0.35, family=STOPS_EARLY)
def adds_without_halving(a: Point, b: Point) -> Term:
    """Adds the coordinates without halving.

    Reteach: a midpoint is a mean.
    """
    return a + b


@method(concept="distance between points", cues="distance")
def distance_between(a: Point, b: Point) -> Term:
    """Use the differences across and up as the sides of a right-angled triangle."""
    return hypotenuse(*(Call("abs", y - x) for x, y in _pairs(a, b)))


@method(concept="gradients", cues="gradient")
def gradient_between(a: Point, b: Point) -> Term:
    """Divide the change in y by the change in x."""
    (x1, x2), (y1, y2) = _pairs(a, b)
    return (y2 - y1) / (x2 - x1)


_GRADIENT = "Find the gradient between (1, 2) and (3, 10)"


@misconception(gradient_between, (_GRADIENT, "1/4"), key="4", odds=0.6, family=REVERSED)
def divides_run_by_rise(a: Point, b: Point) -> Fraction:
    """Divides the change in x by the change in y.

    Reteach: the gradient is how far up for one across.
    """
    (x1, x2), (y1, y2) = _pairs(a, b)
    return value((x2 - x1) / (y2 - y1))


@misconception(gradient_between, (_GRADIENT, "-4"), key="4", odds=0.45, family=SIGNS)
def subtracts_in_opposite_orders(a: Point, b: Point) -> Fraction:
    """Subtracts the coordinates in one order on top and the other below.

    Reteach: sketch the line, and see whether it rises or falls.
    """
    (x1, x2), (y1, y2) = _pairs(a, b)
    return value((y2 - y1) / (x1 - x2))


def _line(line: Rel) -> tuple[Fraction, Fraction, Fraction]:
    """The a, b and c of by = ax + c."""
    found = {
        each.powers: value(each.coefficient)
        for each in monomials(finish(State(Call("simplify", line.right - line.left))).term)
    }
    if ((Y, 1),) not in found:
        raise MathsError("it does not give y")
    return found.get(((X, 1),), Fraction(0)), -found[((Y, 1),)], found.get((), Fraction(0))


@method(concept="equations of lines", cues="gradient")
def gradient_of(line: Rel) -> Fraction:
    """Make y the subject, and read the coefficient of x."""
    a, b, _ = _line(line)
    return a / b


@method(concept="equations of lines", cues="intercept")
def intercept_of(line: Rel) -> Fraction:
    """Put x equal to 0."""
    _, b, c = _line(line)
    return c / b


@method(concept="equations of lines", cues="intercept")
def crossing_point(line: Rel) -> Term:
    """Put x equal to 0."""
    return Point(0, intercept_of(line))


_READING_OFF = (gradient_of, intercept_of)


@misconception(_READING_OFF, ("What is the gradient of y = 5 - 2x?", "5"), odds=0.6, family=CONFUSED_TERMS)
def swaps_gradient_and_intercept(line: Rel) -> Iterator[Fraction]:
    """Confuses the gradient with the intercept.

    Reteach: the gradient is the number that multiplies x, wherever it stands.
    """
    a, b, c = _line(line)
    yield from (a / b, c / b)


@misconception(_READING_OFF, ("What is the gradient of 2y = 6x + 4?", "6"), odds=0.6, family=STOPS_EARLY)
def reads_off_before_rearranging(op: type[Term], line: Rel) -> Iterator[Fraction]:
    """Reads a number from the equation without making y the subject, or without its sign.

    Reteach: get the equation into the form y = mx + c first.
    """
    a, b, c = _line(line)
    wanted = a if op().head == "gradient_of" else c
    yield from (abs(wanted), -wanted / b)


@misconception(
    crossing_point, ("Where does y = 2x + 6 cross the y axis?", "(6, 0)"), key="(0, 6)", odds=0.5, family=REVERSED
)
def swaps_the_coordinates(line: Rel) -> Term:
    """Writes the coordinates in the wrong order.

    Reteach: every point on the y axis has x equal to 0.
    """
    return Point(intercept_of(line), 0)


def _slope(line: Term) -> Term:
    return gradient_of(line) if isinstance(line, Rel) else line


@method(concept="parallel and perpendicular lines", cues="parallel gradient")
def parallel_gradient(gradient: Number | Rel) -> Term:
    """Parallel lines have equal gradients."""
    return _slope(gradient)


@method(concept="parallel and perpendicular lines", cues="perpendicular gradient")
def perpendicular_gradient(gradient: Number | Rel) -> Term:
    """Take the negative reciprocal."""
    return as_term(-1 / value(gradient)) if not isinstance(gradient, Rel) else perpendicular_gradient(_slope(gradient))


_ACROSS = "A line has gradient 3. What is the gradient of a perpendicular line?"


@misconception(
    (parallel_gradient, perpendicular_gradient), (_ACROSS, "-3"), key="-1/3", odds=1.2, family=CONFUSED_TERMS
)
def mixes_up_related_gradients(gradient: Number) -> Iterator[Fraction]:
    """Negates or inverts a gradient, or keeps it, when the lines call for something else.

    Reteach: draw a gradient triangle, and slide it or turn it through a right angle.
    """
    slope = value(gradient)
    yield from (-slope, 1 / slope, -1 / slope, slope)
