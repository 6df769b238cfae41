"""Translations, reflections, rotations and enlargements of a point."""

from collections.abc import Iterator

from misstep.engine.notes import noted
from misstep.engine.polynomials import X, Y
from misstep.engine.registry import Number, as_given, method, misconception
from misstep.engine.rules.families import ADDITIVE, CONFUSED_TERMS, REVERSED
from misstep.engine.rules.geometry.coordinates import x_and_y
from misstep.maths.terms import Point, Rel, Sym, Term, is_number

TOPIC = "coordinates"


@method(concept="transformations")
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


@method(concept="transformations")
def move_by(point: Point, across: Number, up: Number) -> Term:
    """Right and up are positive."""
    return translate(point, Point(across, up))


# The reader makes "3 left" into -3, which `move_by` takes. These three serve stems in which the direction stands too
# far from its number for that, as in "3 units to the left".
@method(concept="transformations")
def move_left(point: Point, left: Number, up: Number) -> Term:
    """Left is negative."""
    return translate(point, Point(-left, up))


@method(concept="transformations")
def move_down(point: Point, across: Number, down: Number) -> Term:
    """Down is negative."""
    return translate(point, Point(across, -down))


@method(concept="transformations")
def move_left_and_down(point: Point, left: Number, down: Number) -> Term:
    """Left and down are negative."""
    return translate(point, Point(-left, -down))


@method(concept="transformations", written=as_given)
def reflect_in_x(point: Point) -> Term:
    """The point moves to the other side of the x-axis, so change the sign of y."""
    x, y = x_and_y(point)
    return Point(x, -y)


@method(concept="transformations", written=as_given)
def reflect_in_y(point: Point) -> Term:
    """The point moves to the other side of the y-axis, so change the sign of x."""
    x, y = x_and_y(point)
    return Point(-x, y)


@misconception(
    (reflect_in_x, reflect_in_y),
    ("Reflect (3, 5) in the x axis", "(-3, 5)"),
    key="(3, -5)",
    odds=1.2,
    family=CONFUSED_TERMS,
)
def reflects_in_another_line(point: Point) -> Iterator[Term]:
    """Reflects in the other axis, in both, or in the diagonal.

    Reteach: sketch the mirror line first, and fold along it.
    """
    x, y = x_and_y(point)
    images = {"the y-axis": Point(-x, y), "the x-axis": Point(x, -y), "both axes": Point(-x, -y), "y = x": Point(y, x)}
    return (noted(image, "Reflected it in {}", line) for line, image in images.items())


def _turned(point: Point, quarters: int) -> Point:
    """The point after so many quarter turns anticlockwise about the origin."""
    x, y = x_and_y(point)
    return _turned(Point(-y, x), quarters % 4 - 1) if quarters % 4 else point


@method(concept="transformations", written=as_given)
def rotate(point: Point, angle: int) -> Term | None:
    """Turn the point anticlockwise about the origin."""
    return None if angle % 90 else _turned(point, angle // 90)


@method(concept="transformations")
def rotate_clockwise(point: Point, angle: int) -> Term | None:
    """Turn the point clockwise about the origin."""
    return None if angle % 90 else rotate(point, 360 - angle)


@misconception(
    rotate,
    ("The point (2, 5) is rotated 90° anticlockwise about the origin. Find its image.", "(5, -2)"),
    key="(-5, 2)",
    odds=1.2,
    family=REVERSED,
)
def turns_the_wrong_way_or_reflects(point: Point, angle: int) -> Iterator[Term]:
    """Rotates the wrong way or by the wrong amount, or reflects instead.

    Reteach: use tracing paper, with the pencil on the centre.
    """
    x, y = x_and_y(point)
    yield from (_turned(point, 1), _turned(point, 2), _turned(point, 3), Point(-x, y), Point(y, x))


@method(concept="transformations", written=as_given)
def reflect_in(point: Point, line: Rel) -> Term | None:
    """Go as far past the mirror line as the point is from it."""
    return _mirrored(point, line)


def _mirrored(point: Point, line: Rel) -> Term | None:
    x, y = x_and_y(point)
    match line.parts:
        case Sym("x" | "y" as letter), at if is_number(at):
            return Point(2 * at - x, y) if letter == "x" else Point(x, 2 * at - y)
    return {Rel(Y, "=", X): Point(y, x), Rel(Y, "=", -X): Point(-y, -x)}.get(line)


@misconception(
    reflect_in, ("Reflect the point (3, 1) in the line y = x", "(3, -1)"), key="(1, 3)", odds=1.2, family=CONFUSED_TERMS
)
def mistakes_the_mirror_line(point: Point, line: Rel) -> Iterator[Term]:
    """Reflects in an axis, or in the line at right angles to the one given.

    Reteach: plot three points of the line before reflecting.
    """
    other = Rel(Y if line.left == X else X, "=", line.right) if is_number(line.right) else Rel(Y, "=", -line.right)
    images = ((mirror, _mirrored(point, mirror)) for mirror in (other, Rel(X, "=", 0), Rel(Y, "=", 0)))
    return (
        noted(image, "Reflected it in the line {} instead of {}", mirror, line) for mirror, image in images if image
    )


@method(concept="transformations")
def enlarge(point: Point, factor: Number) -> Term:
    """Multiply each coordinate by the scale factor."""
    return factor * point


@misconception(
    enlarge,
    ("The point (2, 5) is enlarged by scale factor 3 from the origin. Find its image.", "(5, 8)"),
    key="(6, 15)",
    odds=0.5,
    family=ADDITIVE,
)
def adds_the_scale_factor(point: Point, factor: Number) -> Term:
    """Adds the scale factor to each coordinate.

    Reteach: draw the ray from the centre, and measure along it.
    """
    return point + Point(factor, factor)
