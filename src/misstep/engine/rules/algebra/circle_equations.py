"""The centre and the radius of a circle, from its equation."""

from misstep.engine.polynomials import X, Y
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import STOPS_EARLY
from misstep.maths.terms import Add, Call, Point, Pow, Rel, Root, Sub, Sym, Term, Whole, letters

TOPIC = "straight lines"


def _is_squared_distance(term: Term) -> bool:
    """Whether a term is like x² or (x − 3)²."""
    match term:
        case Pow(Sym(), Whole(2)):
            return True
        case Pow(Add(Sym(), centre) | Sub(Sym(), centre), Whole(2)):
            return not letters(centre)
    return False


@method(concept="equations of circles", written=as_given)
def radius_of(circle: Rel) -> Term | None:
    """Take the square root of the constant."""
    if not isinstance(circle.left, Add) or not all(map(_is_squared_distance, circle.left.parts)):
        return None
    return Root(circle.right, 2)


@misconception(
    radius_of, ("What is the radius of the circle x² + y² = 36?", "36"), key="6", odds=0.8, family=STOPS_EARLY
)
def reads_the_radius_without_a_root(circle: Rel) -> Term:
    """Takes the constant in a circle's equation as its radius.

    Reteach: the equation is Pythagoras' theorem, with the radius as the hypotenuse.
    """
    return circle.right


@method(concept="equations of circles", quoting=True)
def centre_of(circle: Rel) -> Term | None:
    """Find what makes each bracket zero."""
    squares = circle.left.parts
    if len(squares) != 2 or not all(square.parts for square in squares):
        return None
    brackets = [square.parts[0] for square in squares]
    return Point(
        *(Call("solve", Rel(bracket, "=", 0), letter) for bracket, letter in zip(brackets, (X, Y), strict=True))
    )
