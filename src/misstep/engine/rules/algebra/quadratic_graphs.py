"""The graph of a quadratic: its turning point, its line of symmetry and where it meets the axes."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import is_taking_notes, noted
from misstep.engine.polynomials import ZERO
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.quadratics import as_one_side, completed_square, quadratic_in, solve_quadratic
from misstep.engine.rules.families import CONFUSED_TERMS, REVERSED, SIGNS
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths import value
from misstep.maths.terms import Either, Point, Rel, Term, letters

TOPIC = "quadratics"


def _vertex(curve: Rel) -> tuple[Fraction, Fraction]:
    _, a, b, c = quadratic_in(curve.right)
    return -b / a / 2, c - b * b / a / 4


def _read_from_the_square(result: Term, curve: Rel) -> Term:
    """A result that is read from a curve, once that is written as a completed square."""
    if not is_taking_notes():
        return result
    (letter, a, _, _), (x, y) = quadratic_in(curve.right), _vertex(curve)
    return noted(result, by=Rel(curve.left, "=", completed_square(letter, a, -x, y)))


@method(concept="graphs of quadratics")
def turning_point(curve: Rel) -> Term:
    """With the square completed, the curve turns where the bracket is zero. Its height there is the number outside."""
    return _read_from_the_square(Point(*_vertex(curve)), curve)


@misconception(turning_point, ("Find the turning point of y = (x - 2)² + 5", "(-2, 5)"), odds=1.2, family=SIGNS)
def reads_the_turning_point_with_wrong_signs(curve: Rel) -> Iterator[Term]:
    """Reads the turning point from the completed square with a wrong sign.

    Reteach: ask which x makes the bracket zero, and what y is then.
    """
    x, y = _vertex(curve)
    return (_read_from_the_square(point, curve) for point in (Point(-x, y), Point(x, -y), Point(-x, -y)))


@method(concept="graphs of quadratics")
def line_of_symmetry(curve: Rel) -> Term:
    """With the square completed, the line of symmetry is where the bracket is zero."""
    x, _ = _vertex(curve)
    return _read_from_the_square(Rel(letters(curve.right)[0], "=", x), curve)


@misconception(
    line_of_symmetry, ("Find the line of symmetry of y = (x - 3)² + 4", "x = -3"), key="x = 3", odds=1.5, family=SIGNS
)
def misreads_the_line_of_symmetry(curve: Rel) -> Iterator[Term]:
    """Takes the wrong sign, or the wrong coordinate, from the turning point.

    Reteach: find the x that makes the bracket zero, and sketch the curve.
    """
    letter = letters(curve.right)[0]
    x, y = _vertex(curve)
    lines = Rel(letter, "=", -x), Rel(curve.left, "=", y), Rel(letter, "=", y), Rel(curve.left, "=", x)
    return (_read_from_the_square(line, curve) for line in lines)


@method(concept="graphs of quadratics", quoting=True)
def crossing_points(curve: Rel) -> Term:
    """Solve for where the curve is zero."""
    return on_the_x_axis(solve_quadratic(as_one_side(curve)))


@method(concept="graphs of quadratics", minor=True)
def on_the_x_axis(roots: Either) -> Term:
    """Write each root as a point."""
    return Either(*(Point(root, 0) for root in sorted(roots.parts, key=value)))


@misconception(
    on_the_x_axis,
    ("Where does y = (x + 2)(x - 6) cross the x axis?", "(0, -2) and (0, 6)"),
    key="(-2, 0) and (6, 0)",
    odds=0.5,
    family=REVERSED,
)
def puts_the_roots_on_the_other_axis(roots: Either) -> Term:
    """Writes a root as the y-coordinate of its point.

    Reteach: on the x-axis, it is y that is zero.
    """
    return Either(*(Point(0, root) for root in sorted(roots.parts, key=value)))


@method(concept="graphs of quadratics", quoting=True, written=as_given)
def curve_intercept(curve: Rel) -> Term:
    """Put x = 0 into the equation."""
    letter = quadratic_in(curve.right)[0]
    return Point(0, work_out(curve.right.rewrite(lambda node: ZERO if node == letter else node)))


@misconception(
    curve_intercept,
    ("Where does y = (x - 3)(x + 5) cross the y axis?", "(0, 2)"),
    key="(0, -15)",
    odds=0.9,
    family=CONFUSED_TERMS,
)
def misreads_where_a_curve_meets_the_axis(curve: Rel) -> Iterator[Term]:
    """Takes the coefficient of x for the intercept, changes its sign, or puts it on the x-axis.

    Reteach: every point on the y-axis has x = 0, so substitute it.
    """
    _, _, b, c = quadratic_in(curve.right)
    yield from (Point(0, b), Point(c, 0), Point(0, -c))
