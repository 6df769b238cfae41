"""Equations of straight lines, and moving a graph."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import noted
from misstep.engine.polynomials import ZERO, Powers, X, Y, is_collected, monomials, polynomial
from misstep.engine.registry import Number, Op, as_given, head_of, method, misconception
from misstep.engine.rules.algebra.simplifying import simplified
from misstep.engine.rules.families import CONFUSED_TERMS, REVERSED, STOPS_EARLY
from misstep.engine.rules.geometry.coordinates import gradient_between, x_and_y
from misstep.maths import MathsError, value
from misstep.maths.terms import Call, Point, Rel, Term, as_term

_X_TERM, _Y_TERM, _CONSTANT = ((X, 1),), ((Y, 1),), ()


def _coefficients(graph: Rel) -> dict[Powers, Fraction]:
    """The coefficient of each term, once the whole equation is moved to its right side."""
    terms = monomials(simplified(graph.right - graph.left))
    return {term.powers: value(term.coefficient) for term in terms}


def _line(line: Rel) -> tuple[Fraction, Fraction, Fraction]:
    """The a, b and c of by = ax + c. A curve may have further terms, if they vanish on the y axis."""
    terms = _coefficients(line)
    further = terms.keys() - {_Y_TERM, _CONSTANT}
    if _Y_TERM not in terms or any(dict(powers).get(X, 0) < 1 for powers in further):
        raise MathsError("it does not give y")
    return terms.get(_X_TERM, Fraction(0)), -terms[_Y_TERM], terms.get(_CONSTANT, Fraction(0))


@method(concept="equations of lines", written=as_given)
def gradient_of(line: Rel) -> Fraction | None:
    """Write it as y = mx + c. The gradient is the number that multiplies x."""
    if _coefficients(line).keys() - {_X_TERM, _Y_TERM, _CONSTANT}:
        return None
    a, b, c = _line(line)
    return noted(a / b, by=Rel(Y, "=", polynomial(X, a / b, c / b)))


@method(concept="equations of lines", written=as_given)
def intercept_of(line: Rel) -> Fraction:
    """On the y-axis, x is 0. Put that in, and find y."""
    _, b, c = _line(line)
    return c / b


@method(concept="equations of lines")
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
    yield noted(a / b, "Gave the gradient instead of the intercept")
    yield noted(c / b, "Gave the intercept instead of the gradient")


@misconception(_READING_OFF, ("What is the gradient of 2y = 6x + 4?", "6"), odds=0.6, family=STOPS_EARLY)
def reads_off_before_rearranging(op: Op, line: Rel) -> Iterator[Fraction]:
    """Reads a number from the equation without making y the subject, or without its sign.

    Reteach: get the equation into the form y = mx + c first.
    """
    a, b, c = _line(line)
    wanted = a if head_of(op) == gradient_of.name else c
    yield noted(
        abs(wanted), "Copied the number without its sign" if b == 1 else "Copied the number before y was on its own"
    )
    yield noted(-wanted / b, "Gave the number the wrong sign")


@misconception(
    crossing_point, ("Where does y = 2x + 6 cross the y axis?", "(6, 0)"), key="(0, 6)", odds=0.5, family=REVERSED
)
def swaps_the_coordinates(line: Rel) -> Term:
    """Writes the coordinates in the wrong order.

    Reteach: every point on the y axis has x equal to 0.
    """
    return Point(intercept_of(line), 0)


def _gradient(line: Term) -> Term:
    return gradient_of(line) if isinstance(line, Rel) else line


@method(concept="parallel and perpendicular lines")
def parallel_gradient(gradient: Number | Rel) -> Term:
    """Parallel lines have equal gradients."""
    return _gradient(gradient)


@method(concept="parallel and perpendicular lines", written=as_given)
def perpendicular_gradient(gradient: Number | Rel) -> Term:
    """For a line at right angles, turn the gradient upside down and change its sign."""
    return (
        as_term(value(-1 / gradient)) if not isinstance(gradient, Rel) else perpendicular_gradient(_gradient(gradient))
    )


_ACROSS = "A line has gradient 3. What is the gradient of a perpendicular line?"


@misconception(
    (parallel_gradient, perpendicular_gradient), (_ACROSS, "-3"), key="-1/3", odds=1.2, family=CONFUSED_TERMS
)
def mixes_up_related_gradients(gradient: Number) -> Iterator[Fraction]:
    """Negates or inverts a gradient, or keeps it, when the lines call for something else.

    Reteach: draw a gradient triangle, and slide it or turn it through a right angle.
    """
    if slope := value(gradient):
        yield noted(-slope, "Changed the sign of the gradient", by=gradient)
        yield noted(1 / slope, "Turned the gradient upside down", by=gradient)
        yield noted(-1 / slope, "Turned the gradient upside down, and changed its sign", by=gradient)
        yield noted(slope, "Kept the same gradient")


@method(concept="equations of lines")
def root_of(line: Rel) -> Term:
    """Put y equal to 0."""
    return Call("solve", line.rewrite(lambda node: as_term(0) if node == Y else node), X)


@method(concept="equations of lines")
def root_point(line: Rel) -> Term:
    """Put y equal to 0."""
    return Point(root_of(line), 0)


@misconception(
    root_point, ("Where does y = 2x - 6 cross the x axis?", "(0, -6)"), key="(3, 0)", odds=0.7, family=REVERSED
)
def finds_the_other_intercept(line: Rel) -> Iterator[Term]:
    """Finds where the line crosses the other axis.

    Reteach: every point on the x axis has y equal to 0.
    """
    yield from (Point(0, intercept_of(line)), Point(intercept_of(line), 0), Point(0, root_of(line)))


@method(concept="equations of lines")
def line_with(gradient: Number, intercept: Number) -> Term:
    """Write y = mx + c."""
    return polynomial(X, gradient, intercept)


@method(concept="equations of lines")
def line_through(gradient: Number, point: Point) -> Term:
    """Substitute the point to find the intercept."""
    x, y = x_and_y(point)
    return line_with(gradient, y - gradient * x if value(x) else y)


@method(concept="equations of lines")
def line_between(a: Point, b: Point) -> Term:
    """Find the gradient first."""
    return line_through(gradient_between(a, b), a)


@method(concept="parallel and perpendicular lines")
def parallel_through(line: Rel, point: Point) -> Term:
    """Keep the gradient."""
    return line_through(parallel_gradient(gradient_of(line)), point)


@method(concept="parallel and perpendicular lines")
def perpendicular_through(line: Rel, point: Point) -> Term:
    """Take the negative reciprocal of the gradient."""
    return line_through(perpendicular_gradient(gradient_of(line)), point)


_THROUGH = "Find the equation of the line with gradient 3 through (2, 7)"


@misconception(line_with, (_THROUGH, "y = x + 3"), key="y = 3x + 1", odds=0.6, family=REVERSED)
def swaps_m_and_c(gradient: Number, intercept: Number) -> Term:
    """Puts the gradient and the intercept in each other's places.

    Reteach: the gradient is how much y grows for each x, so it multiplies x.
    """
    return polynomial(X, intercept, gradient)


@misconception(line_through, (_THROUGH, "y = 3x + 7"), key="y = 3x + 1", odds=0.6, family=STOPS_EARLY)
def takes_a_coordinate_as_the_intercept(gradient: Number, point: Point) -> Iterator[Term]:
    """Uses a coordinate of the given point as the intercept.

    Reteach: substitute the point into the answer to check it.
    """
    return (polynomial(X, gradient, coordinate) for coordinate in point.parts)


@method(concept="horizontal and vertical lines", written=as_given)
def horizontal_through(point: Point) -> Term:
    """Every point has the same y."""
    _, y = x_and_y(point)
    return Rel(Y, "=", y)


@method(concept="horizontal and vertical lines", written=as_given)
def vertical_through(point: Point) -> Term:
    """Every point has the same x."""
    x, _ = x_and_y(point)
    return Rel(X, "=", x)


_LEVEL = "Find the equation of the horizontal line through (3, 5)"


@misconception((horizontal_through, vertical_through), (_LEVEL, "x = 3"), key="y = 5", odds=1.5, family=CONFUSED_TERMS)
def names_a_line_after_its_axis(point: Point) -> Iterator[Term]:
    """Names a line after the axis that it runs along, or takes the other coordinate.

    Reteach: list three points on the line, and see which coordinate stays the same.
    """
    return (Rel(letter, "=", coordinate) for letter in (X, Y) for coordinate in point.parts)


@method(concept="horizontal and vertical lines")
def upright_between(a: Point, b: Point) -> Term | None:
    """Find the coordinate that stays the same."""
    (x1, y1), (x2, y2) = x_and_y(a), x_and_y(b)
    if x1 == x2:
        return vertical_through(a)
    return horizontal_through(a) if y1 == y2 else None


def _moved(curve: Rel, across: Term, up: Term) -> Term:
    """The right side of a curve's equation after a translation."""
    moved = curve.right.rewrite(lambda node: X + -across if node == X and across != ZERO else node)
    if up == ZERO:
        return moved
    return Call("simplify", moved + up) if is_collected(moved) else moved + up


@method(concept="transforming graphs", quoting=True, written=as_given)
def graph_moved_up(curve: Rel, up: Number) -> Term:
    """To move a graph up, add to the whole function. To move it down, subtract."""
    return _moved(curve, ZERO, up)


@method(concept="transforming graphs", quoting=True, written=as_given)
def graph_moved_across(curve: Rel, across: Number) -> Term:
    """To move a graph right, take the distance from x. To move it left, add it to x."""
    return _moved(curve, across, ZERO)


@misconception(
    (graph_moved_up, graph_moved_across),
    ("The graph of y = x² is translated 4 to the right. Find its equation.", "y = (x + 4)²"),
    key="y = (x - 4)²",
    odds=1.5,
    family=REVERSED,
)
def moves_a_graph_in_another_direction(curve: Rel, distance: Number) -> Iterator[Term]:
    """Moves a graph the opposite way, or along the other axis.

    Reteach: follow one point, such as the turning point, and test it in the new equation.
    """
    for shift in (distance, -distance):
        yield from (_moved(curve, shift, ZERO), _moved(curve, ZERO, shift))
