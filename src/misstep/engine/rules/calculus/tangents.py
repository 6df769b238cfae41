"""Using derivatives: second derivatives, gradients at a point, tangents, normals and stationary points."""

from misstep.engine.exact import at, expanded, single_fraction, tidied, variables
from misstep.engine.polynomials import ZERO, Y
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.exact_answers import alternatives, one_or_several, solve_exactly, tidy_up, value_at
from misstep.engine.rules.calculus.differentiation import derivative_of, differentiate
from misstep.engine.rules.families import CONFUSED_TERMS, INVERTING, ONE_PART_ONLY, SIGNS, STOPS_EARLY
from misstep.maths.terms import Call, Frac, Point, Rel, Sym, Term

TOPIC = "differentiation"


@method(concept="second derivatives", written=lambda curve, x: Call("derivative", Call("derivative", curve, x), x))
def differentiate_twice(curve: Term, x: Sym) -> Term:
    """Differentiate, and then differentiate the result."""
    return differentiate(tidy_up(differentiate(curve, x)), x)


_SECOND = "Find the second derivative of y = x⁴ + 2x."


@misconception(differentiate_twice, (_SECOND, "4x³ + 2"), key="12x²", odds=0.4, family=STOPS_EARLY)
def differentiates_only_once(curve: Term, x: Sym) -> Term:
    """Gives the first derivative when the second is asked for.

    Reteach: label each line, as dy/dx and then d²y/dx².
    """
    return differentiate(curve, x)


@misconception(differentiate_twice, (_SECOND, "(4x³ + 2)²"), key="12x²", odds=0.1, family=CONFUSED_TERMS)
def squares_the_first_derivative(curve: Term, x: Sym) -> Term:
    """Reads d²y/dx² as the square of dy/dx.

    Reteach: the 2 counts how many times to differentiate.
    """
    return differentiate(curve, x) ** 2


@method(concept="gradients of curves")
def gradient_at(curve: Term, x: Sym, place: Term) -> Term:
    """Differentiate, and then substitute."""
    return value_at(tidy_up(differentiate(curve, x)), x, place)


_GRADIENT = "Find the gradient of the curve y = x³ + 2x at x = 4."


@misconception(gradient_at, (_GRADIENT, "72"), key="50", odds=0.4, family=CONFUSED_TERMS)
def gives_the_height_for_the_gradient(curve: Term, x: Sym, place: Term) -> Term:
    """Substitutes into the function, and not into its derivative.

    Reteach: y says how high the curve is, and dy/dx says how steep.
    """
    return value_at(curve, x, place)


@misconception(gradient_at, (_GRADIENT, "24"), key="50", odds=0.1, family=CONFUSED_TERMS)
def takes_the_second_derivative_for_the_gradient(curve: Term, x: Sym, place: Term) -> Term:
    """Differentiates twice to find a gradient.

    Reteach: the second derivative says how the gradient changes.
    """
    return value_at(derivative_of(derivative_of(curve, x), x), x, place)


def _rates(equation: Rel, x: Sym, y: Sym) -> tuple[Term, Term]:
    """An equation differentiates to first + second × dy/dx = 0."""
    difference = equation.left - equation.right
    return derivative_of(difference, x), derivative_of(difference, y)


@method(concept="implicit differentiation")
def differentiate_implicitly(equation: Rel, x: Sym, y: Sym) -> Term:
    """Differentiate both sides, with dy/dx beside each derivative of y, and make dy/dx the subject."""
    free, with_y = _rates(equation, x, y)
    return single_fraction(Frac(-free, with_y))


_IMPLICIT, _IMPLICIT_KEY = "Find dy/dx if x² + y³ = 9.", "-2x/(3y²)"


@misconception(differentiate_implicitly, (_IMPLICIT, "2x/(3y²)"), key=_IMPLICIT_KEY, odds=0.6, family=SIGNS)
def rearranges_for_the_derivative_wrongly(equation: Rel, x: Sym, y: Sym) -> tuple[Term, Term]:
    """Loses a sign, or divides the wrong way up, when making dy/dx the subject.

    Reteach: gather the terms with dy/dx on one side, and factorise before dividing.
    """
    free, with_y = _rates(equation, x, y)
    return single_fraction(Frac(free, with_y)), single_fraction(Frac(-with_y, free))


@misconception(
    differentiate_implicitly, (_IMPLICIT, "(9 - 2x)/(3y²)"), key=_IMPLICIT_KEY, odds=0.3, family=ONE_PART_ONLY
)
def differentiates_one_side_only(equation: Rel, x: Sym, y: Sym) -> Term | None:
    """Differentiates the left of an equation, and leaves the constant on the right.

    Reteach: write d/dx in front of both sides before starting.
    """
    free, with_y = _rates(equation, x, y)
    return None if variables(equation.right) else single_fraction(Frac(equation.right - free, with_y))


def _line(gradient: Term, x: Sym, place: Term, height: Term) -> Term:
    return Rel(Y, "=", gradient * (x - place) + height)


@method(concept="tangents and normals", written=_line)
def line_at(gradient: Term, x: Sym, place: Term, height: Term) -> Term:
    """Write the line through the point with that gradient."""
    return Rel(Y, "=", expanded(gradient * (x - place) + height))


_TANGENT = "Find the equation of the tangent to y = x² + 1 at x = 3."


@misconception(line_at, (_TANGENT, "y = 6x + 10"), key="y = 6x - 8", odds=0.35, family=CONFUSED_TERMS)
def takes_the_height_as_the_intercept(gradient: Term, x: Sym, place: Term, height: Term) -> Term:
    """Uses the point's y-coordinate as the intercept of the line.

    Reteach: check that the point lies on the line.
    """
    return Rel(Y, "=", expanded(gradient * x + height))


@misconception(line_at, (_TANGENT, "y = 6x + 28"), key="y = 6x - 8", odds=0.25, family=SIGNS)
def adds_the_coordinate_in_the_bracket(gradient: Term, x: Sym, place: Term, height: Term) -> Term:
    """Writes x + a for x − a in the equation of a line through a point.

    Reteach: the bracket must be zero at the point.
    """
    return Rel(Y, "=", expanded(gradient * (x + place) + height))


@method(concept="tangents and normals")
def tangent_at(curve: Term, x: Sym, place: Term) -> Term:
    """Find the gradient and the height of the curve at the point."""
    return line_at(gradient_at(curve, x, place), x, place, value_at(curve, x, place))


@method(concept="tangents and normals")
def normal_gradient(gradient: Term) -> Term:
    """The normal's gradient is the negative reciprocal of the tangent's."""
    return tidied(Frac(-1, gradient))


@method(concept="tangents and normals")
def normal_at(curve: Term, x: Sym, place: Term) -> Term:
    """Find the gradient of the normal, and the height of the curve at the point."""
    return line_at(normal_gradient(gradient_at(curve, x, place)), x, place, value_at(curve, x, place))


@misconception(
    normal_gradient,
    ("Find the equation of the normal to y = x² at x = 1.", "y = x/2 + 1/2"),
    key="y = -x/2 + 3/2",
    odds=0.7,
    family=INVERTING,
)
def does_not_take_the_negative_reciprocal(gradient: Term) -> tuple[Term, ...]:
    """Gives the normal the tangent's gradient, or only inverts it, or only changes its sign.

    Reteach: the two gradients must multiply to -1.
    """
    return gradient, tidied(Frac(1, gradient)), tidied(-gradient)


@method(concept="stationary points")
def stationary_places(curve: Term, x: Sym) -> Term:
    """Solve for where the derivative is zero."""
    return solve_exactly(Rel(tidy_up(differentiate(curve, x)), "=", ZERO), x)


_STATIONARY = "Find the x-coordinates of the stationary points of y = x³ - 3x²."


@misconception(stationary_places, (_STATIONARY, "0 or 3"), key="0 or 2", odds=0.3, family=CONFUSED_TERMS)
def sets_the_function_to_zero(curve: Term, x: Sym) -> Term:
    """Finds where the curve meets the x-axis, and not where it is flat.

    Reteach: at a stationary point it is the gradient that is zero.
    """
    return solve_exactly(Rel(curve, "=", ZERO), x)


@misconception(stationary_places, (_STATIONARY, "1"), key="0 or 2", odds=0.2, family=CONFUSED_TERMS)
def sets_the_second_derivative_to_zero(curve: Term, x: Sym) -> Term:
    """Solves for where the second derivative is zero to find a stationary point.

    Reteach: the first derivative finds the point, and the second says which kind it is.
    """
    return solve_exactly(Rel(derivative_of(derivative_of(curve, x), x), "=", ZERO), x)


@method(concept="stationary points")
def points_on(curve: Term, x: Sym, places: Term) -> Term:
    """Substitute into the curve's equation for each y-coordinate."""
    return one_or_several([Point(place, tidied(at(curve, x, place))) for place in alternatives(places)])


@misconception(
    points_on,
    ("Find the stationary point of y = x² - 6x + 2.", "(3, 0)"),
    key="(3, -7)",
    odds=0.35,
    family=ONE_PART_ONLY,
)
def finds_the_height_from_the_derivative(curve: Term, x: Sym, places: Term) -> Term:
    """Substitutes into the derivative for a point's y-coordinate.

    Reteach: a point is on the curve, so its height comes from the curve's equation.
    """
    slope = derivative_of(curve, x)
    return one_or_several([Point(place, tidied(at(slope, x, place))) for place in alternatives(places)])
