"""Quadratic equations, completing the square, and the quadratic's graph."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.polynomials import ZERO, coefficients, total
from misstep.engine.registry import Number, as_given, method, misconception
from misstep.engine.rules.algebra.factorising import roots_of
from misstep.engine.rules.algebra.simplifying import simplified
from misstep.engine.rules.families import CONFUSED_TERMS, ONE_PART_ONLY, REVERSED, SIGNS, STOPS_EARLY
from misstep.engine.rules.general.multi_step import word_problem
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.rules.number.surds import simplify_surds
from misstep.maths import MathsError, value
from misstep.maths.terms import (
    Add,
    Either,
    Items,
    Mul,
    Neg,
    Point,
    Rel,
    Root,
    Sub,
    Sym,
    Term,
    as_decimal,
    as_term,
    letters,
)


def quadratic_in(expression: Term) -> tuple[Sym, Fraction, Fraction, Fraction]:
    """The letter and the coefficients of a quadratic, however it is written."""
    if len(unknowns := letters(expression)) != 1:
        raise MathsError("it does not have one letter")
    a, b, c = coefficients(simplified(expression), unknowns[0], 2)
    if not a:
        raise MathsError("it is not a quadratic")
    return unknowns[0], a, b, c


def _either(*roots: Fraction) -> Term:
    return Either(*roots) if len(set(roots)) > 1 else as_term(roots[0])


@method(concept="quadratic equations", quoting=True)
def solve_quadratic(expression: Term) -> Term:
    """Find where the expression is zero, by factorising or by the formula."""
    _, a, b, c = quadratic_in(expression)
    try:
        return _either(*roots_of(a, b, c))
    except MathsError:
        return Either(*(simplify_surds((Mul(sign, Root(b * b - 4 * a * c, 2)) - b) / (2 * a)) for sign in (1, -1)))


_EQUATION = "Solve x² - 3x - 10 = 0"


@misconception(solve_quadratic, (_EQUATION, "-5 or 2"), odds=0.8, family=SIGNS)
def reads_roots_from_the_brackets(expression: Term) -> Term:
    """Gives the numbers in the brackets as the roots, without changing their signs.

    Reteach: ask what makes each bracket zero.
    """
    _, a, b, c = quadratic_in(expression)
    return _either(*roots_of(a, -b, c))


@misconception(solve_quadratic, (_EQUATION, "5 or 2"), odds=0.45, family=SIGNS)
def gives_one_root_the_wrong_sign(expression: Term) -> Iterator[Term]:
    """Gives one root the wrong sign.

    Reteach: substitute each root to check it.
    """
    first, second = roots_of(*quadratic_in(expression)[1:])
    yield from (_either(first, -second), _either(-first, second))


@misconception(solve_quadratic, (_EQUATION, "5"), odds=0.25, family=STOPS_EARLY)
def misses_a_root(expression: Term) -> Fraction:
    """Gives only one of the two roots.

    Reteach: sketch the parabola, and count where it crosses.
    """
    first, second = roots_of(*quadratic_in(expression)[1:])
    return first or second


def _completed_square(letter: Sym, a: Fraction, inside: Fraction, rest: Fraction) -> Term:
    """a(x + inside)² + rest."""
    return Mul(a, (letter + as_decimal(inside)) ** 2) + as_decimal(rest)


@method(concept="completing the square", written=as_given)
def complete_the_square(expression: Term) -> Term:
    """Halve the middle coefficient, and take away the square that this brings in."""
    letter, a, b, c = quadratic_in(expression)
    return _completed_square(letter, a, b / a / 2, c - b * b / a / 4)


_SQUARE = "Complete the square: x² + 6x + 1"


@misconception(complete_the_square, (_SQUARE, "(x + 3)² + 10"), odds=0.5, family=SIGNS)
def adds_the_extra_square(expression: Term) -> Term:
    """Adds the square of the half instead of taking it away.

    Reteach: expand the bracket, and see how much too much it gives.
    """
    letter, a, b, c = quadratic_in(expression)
    return _completed_square(letter, a, b / a / 2, c + b * b / a / 4)


@misconception(complete_the_square, (_SQUARE, "(x + 3)² + 1"), odds=0.4, family=STOPS_EARLY)
def does_not_adjust_the_constant(expression: Term) -> Iterator[Term]:
    """Leaves the constant as it was, or adjusts it by the half without squaring.

    Reteach: expand the answer, and compare with the start.
    """
    letter, a, b, c = quadratic_in(expression)
    yield from (_completed_square(letter, a, b / a / 2, rest) for rest in (c, c - abs(b)))


@misconception(complete_the_square, (_SQUARE, "(x + 6)² - 35"), odds=0.5, family=ONE_PART_ONLY)
def does_not_halve_the_coefficient(expression: Term) -> Iterator[Term]:
    """Puts the whole middle coefficient, or twice it, in the bracket.

    Reteach: cut the strip in two, and lay it along two sides of the square.
    """
    letter, a, b, c = quadratic_in(expression)
    yield from (_completed_square(letter, a, inside, c - a * inside**2) for inside in (b / a, 2 * b / a))


def _vertex(curve: Rel) -> tuple[Fraction, Fraction]:
    _, a, b, c = quadratic_in(curve.right)
    return -b / a / 2, c - b * b / a / 4


@method(concept="graphs of quadratics")
def turning_point(curve: Rel) -> Term:
    """Find where the squared bracket is zero."""
    return Point(*_vertex(curve))


@misconception(turning_point, ("Find the turning point of y = (x - 2)² + 5", "(-2, 5)"), odds=1.2, family=SIGNS)
def reads_the_turning_point_with_wrong_signs(curve: Rel) -> Iterator[Term]:
    """Reads the turning point from the completed square with a wrong sign.

    Reteach: ask which x makes the bracket zero, and what y is then.
    """
    x, y = _vertex(curve)
    yield from (Point(-x, y), Point(x, -y), Point(-x, -y))


@method(concept="the quadratic formula", quoting=True)
def formula_parts(expression: Term) -> Term:
    """Work out −b, b², 4ac, the discriminant and 2a."""
    a, b, c = map(as_decimal, quadratic_in(expression)[1:])
    return Items(Neg(b), b**2, 4 * a * c, b**2 - 4 * a * c, 2 * a)


@method(concept="the quadratic formula", quoting=True)
def discriminant(equation: Term) -> Term:
    """Work out b² − 4ac."""
    a, b, c = map(as_decimal, quadratic_in(_one_side(equation))[1:])
    return work_out(b**2 - 4 * a * c)


def _one_side(equation: Term) -> Term:
    """What must be zero: at an equation's solutions, or where a curve meets the x-axis."""
    if not isinstance(equation, Rel):
        return equation
    return equation.right if len(letters(equation)) > 1 else equation.left - equation.right


@method(concept="quadratic equations", quoting=True)
def count_solutions(equation: Term) -> int:
    """Look at the sign of the discriminant."""
    _, a, b, c = quadratic_in(_one_side(equation))
    if b * b == 4 * a * c:
        return 1
    return 2 if b * b > 4 * a * c else 0


@misconception(
    count_solutions, ("How many solutions does x² + 6x + 9 = 0 have?", "2"), key="1", odds=1.5, family=CONFUSED_TERMS
)
def misreads_the_discriminant(equation: Term) -> tuple[int, ...]:
    """Mixes up which quadratics have two, one or no solutions.

    Reteach: sketch the three ways that a parabola can sit on the axis.
    """
    return 0, 1, 2


@method(concept="graphs of quadratics")
def line_of_symmetry(curve: Rel) -> Term:
    """Take the vertical line through the turning point."""
    x, _ = _vertex(curve)
    return Rel(letters(curve.right)[0], "=", x)


@misconception(
    line_of_symmetry, ("Find the line of symmetry of y = (x - 3)² + 4", "x = -3"), key="x = 3", odds=1.5, family=SIGNS
)
def misreads_the_line_of_symmetry(curve: Rel) -> Iterator[Term]:
    """Takes the wrong sign, or the wrong coordinate, from the turning point.

    Reteach: find the x that makes the bracket zero, and sketch the curve.
    """
    letter = letters(curve.right)[0]
    x, y = _vertex(curve)
    yield from (Rel(letter, "=", -x), Rel(curve.left, "=", y), Rel(letter, "=", y), Rel(curve.left, "=", x))


@method(concept="graphs of quadratics", quoting=True)
def crossing_points(curve: Rel) -> Term:
    """Solve for where the curve is zero."""
    return on_the_x_axis(solve_quadratic(_one_side(curve)))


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


@misconception(solve_quadratic, ("Solve (x - 5)(2x + 1) = 0", "5 or -1"), odds=0.5, family=ONE_PART_ONLY)
def ignores_the_coefficient_in_a_bracket(expression: Term) -> Iterator[Term]:
    """Takes the root of 2x + 1 as −1, or as −2.

    Reteach: set each bracket equal to zero, and solve it in full.
    """
    roots = roots_of(*quadratic_in(expression)[1:])
    yield _either(*(Fraction(root.numerator) for root in roots))
    yield _either(*(1 / root if root.denominator > 1 else root for root in roots))


@misconception(solve_quadratic, (_EQUATION, "-3 or -10"), odds=0.1, family=STOPS_EARLY)
def gives_the_coefficients_as_roots(expression: Term) -> Term | None:
    """Reads the solutions straight from the equation's coefficients.

    Reteach: put each answer back into the equation.
    """
    _, a, b, c = quadratic_in(expression)
    return _either(b, c) if a == 1 and b and c else None


@method(concept="graphs of quadratics", quoting=True)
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


@method(concept="completing the square", quoting=True)
def missing_square(expression: Add | Sub) -> Term | None:
    """Halve the coefficient of x, and square it."""
    _, a, b, c = quadratic_in(expression)
    return word_problem((as_decimal(b) / 2) ** 2) if a == 1 and not c else None


@method(concept="completing the square", quoting=True)
def make_a_square(expression: Add | Sub) -> Term | None:
    """Add the square of half the coefficient of x. The half goes in the bracket."""
    letter, a, b, c = quadratic_in(expression)
    return (letter + as_term(b / 2)) ** 2 if a == 1 and not c else None


@misconception(
    make_a_square,
    ("Complete the square, and write x² + 14x as a binomial square", "(x + 14)²"),
    key="(x + 7)²",
    odds=1.0,
    family=ONE_PART_ONLY,
)
def puts_the_wrong_number_in_the_square(expression: Add | Sub) -> Iterator[Term]:
    """Puts the whole coefficient in the bracket, or the square of its half, or the half with the wrong sign.

    Reteach: expand the bracket, and compare the middle terms.
    """
    letter, _, b, _ = quadratic_in(expression)
    return ((letter + as_term(inside)) ** 2 for inside in (b, b * abs(b) / 4, -b / 2))


@method(concept="quadratic equations")
def add_the_roots(roots: Either | Number) -> Term:
    """Add the solutions."""
    return total(roots.parts) if isinstance(roots, Either) else roots
