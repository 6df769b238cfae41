"""Quadratic equations, and completing the square."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import calculated, is_taking_notes, note_a_step, noted
from misstep.engine.polynomials import ZERO, coefficients, polynomial, total
from misstep.engine.registry import Number, as_given, method, misconception
from misstep.engine.rules.algebra.factorising import roots_of
from misstep.engine.rules.algebra.simplifying import simplified
from misstep.engine.rules.families import CONFUSED_TERMS, ONE_PART_ONLY, SIGNS, STOPS_EARLY
from misstep.engine.rules.general.multi_step import word_problem
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.rules.number.surds import simplify_surds
from misstep.maths import MathsError
from misstep.maths.terms import (
    Add,
    Either,
    Items,
    Mul,
    Neg,
    Pow,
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


def _factorised(expression: Term) -> Term | None:
    """The equation with its quadratic in brackets, which it must have. It is made only for working."""
    if not is_taking_notes():
        return None
    letter, *coefficients = quadratic_in(expression)
    first, second = (polynomial(letter, root.denominator, -root.numerator) for root in roots_of(*coefficients))
    return Rel(first * second, "=", 0)


@method(concept="quadratic equations", quoting=True, written=lambda expression: Rel(expression, "=", 0))
def solve_quadratic(expression: Term) -> Term:
    """Find where the expression is zero, by factorising or by the formula."""
    letter, a, b, c = quadratic_in(expression)
    try:
        roots = _either(*roots_of(a, b, c))
    except MathsError:
        by_formula = Either(
            *(simplify_surds((Mul(sign, Root(b * b - 4 * a * c, 2)) - b) / (2 * a)) for sign in (1, -1))
        )
        return noted(by_formula, "Use the quadratic formula, with a = {}, b = {} and c = {}", a, b, c)
    if isinstance(expression, Sub) and isinstance(expression.left, Mul) and expression.right == ZERO:
        return noted(roots, "One of the factors must be zero. Find the {} that makes each one zero", letter)
    return noted(roots, "Factorise, and find the {} that makes each factor zero", letter, by=_factorised(expression))


_EQUATION = "Solve x² - 3x - 10 = 0"


@misconception(solve_quadratic, (_EQUATION, "-5 or 2"), odds=0.8, family=SIGNS)
def reads_roots_from_the_brackets(expression: Term) -> Term:
    """Gives the numbers in the brackets as the roots, without changing their signs.

    Reteach: ask what makes each bracket zero.
    """
    _, a, b, c = quadratic_in(expression)
    return noted(_either(*roots_of(a, -b, c)), by=_factorised(expression))


@misconception(solve_quadratic, (_EQUATION, "5 or 2"), odds=0.45, family=SIGNS)
def gives_one_root_the_wrong_sign(expression: Term) -> Iterator[Term]:
    """Gives one root the wrong sign.

    Reteach: substitute each root to check it.
    """
    first, second = roots_of(*quadratic_in(expression)[1:])
    return (noted(_either(*roots), by=_factorised(expression)) for roots in ((first, -second), (-first, second)))


@misconception(solve_quadratic, (_EQUATION, "5"), odds=0.25, family=STOPS_EARLY)
def misses_a_root(expression: Term) -> Fraction:
    """Gives only one of the two roots.

    Reteach: sketch the parabola, and count where it crosses.
    """
    first, second = roots_of(*quadratic_in(expression)[1:])
    return noted(first or second, by=_factorised(expression))


def completed_square(letter: Sym, a: Fraction, inside: Fraction, rest: Fraction) -> Term:
    """a(x + inside)² + rest."""
    return Mul(a, (letter + as_decimal(inside)) ** 2) + as_decimal(rest)


@method(concept="completing the square", written=as_given)
def complete_the_square(expression: Term) -> Term:
    """Halve the middle coefficient, and take away the square that this brings in."""
    letter, a, b, c = quadratic_in(expression)
    half, extra = b / a / 2, b * b / a / 4
    sentence = "Put {} in the bracket. Multiplying out would bring in an extra {}, so take that away"
    return noted(completed_square(letter, a, half, c - extra), sentence, as_decimal(half), as_decimal(extra))


_SQUARE = "Complete the square: x² + 6x + 1"


@misconception(complete_the_square, (_SQUARE, "(x + 3)² + 10"), odds=0.5, family=SIGNS)
def adds_the_extra_square(expression: Term) -> Term:
    """Adds the square of the half instead of taking it away.

    Reteach: expand the bracket, and see how much too much it gives.
    """
    letter, a, b, c = quadratic_in(expression)
    return completed_square(letter, a, b / a / 2, c + b * b / a / 4)


@misconception(complete_the_square, (_SQUARE, "(x + 3)² + 1"), odds=0.4, family=STOPS_EARLY)
def does_not_adjust_the_constant(expression: Term) -> Iterator[Term]:
    """Leaves the constant as it was, or adjusts it by the half without squaring.

    Reteach: expand the answer, and compare with the start.
    """
    letter, a, b, c = quadratic_in(expression)
    yield from (completed_square(letter, a, b / a / 2, rest) for rest in (c, c - abs(b)))


@misconception(complete_the_square, (_SQUARE, "(x + 6)² - 35"), odds=0.5, family=ONE_PART_ONLY)
def does_not_halve_the_coefficient(expression: Term) -> Iterator[Term]:
    """Puts the whole middle coefficient, or twice it, in the bracket.

    Reteach: cut the strip in two, and lay it along two sides of the square.
    """
    letter, a, b, c = quadratic_in(expression)
    yield from (completed_square(letter, a, inside, c - a * inside**2) for inside in (b / a, 2 * b / a))


@method(concept="the quadratic formula", quoting=True)
def formula_parts(expression: Term) -> Term:
    """Work out −b, b², 4ac, the discriminant and 2a."""
    a, b, c = map(as_decimal, quadratic_in(expression)[1:])
    return Items(Neg(b), b**2, 4 * a * c, b**2 - 4 * a * c, 2 * a)


@method(concept="the quadratic formula", quoting=True)
def discriminant(equation: Term) -> Term:
    """Work out b² − 4ac."""
    a, b, c = map(as_decimal, quadratic_in(as_one_side(equation))[1:])
    return work_out(b**2 - 4 * a * c)


def as_one_side(equation: Term) -> Term:
    """What must be zero: at an equation's solutions, or where a curve meets the x-axis."""
    if not isinstance(equation, Rel):
        return equation
    return equation.right if len(letters(equation)) > 1 else equation.left - equation.right


@method(concept="quadratic equations", quoting=True)
def count_solutions(equation: Term) -> int:
    """Look at the sign of the discriminant."""
    _, a, b, c = quadratic_in(as_one_side(equation))
    found = calculated(Pow(b, 2) - Mul(4, a) * c)
    note_a_step(found, "Work out the discriminant, b² − 4ac")
    if b * b == 4 * a * c:
        return noted(1, "It is zero, so there is one solution")
    return (
        noted(2, "It is positive, so there are two solutions")
        if b * b > 4 * a * c
        else noted(0, "It is negative, so there are no real solutions")
    )


@misconception(
    count_solutions, ("How many solutions does x² + 6x + 9 = 0 have?", "2"), key="1", odds=1.5, family=CONFUSED_TERMS
)
def misreads_the_discriminant(equation: Term) -> tuple[int, ...]:
    """Mixes up which quadratics have two, one or no solutions.

    Reteach: sketch the three ways that a parabola can sit on the axis.
    """
    return 0, 1, 2


@misconception(solve_quadratic, ("Solve (x - 5)(2x + 1) = 0", "5 or -1"), odds=0.5, family=ONE_PART_ONLY)
def ignores_the_coefficient_in_a_bracket(expression: Term) -> Iterator[Term]:
    """Takes the root of 2x + 1 as −1, or as −2.

    Reteach: set each bracket equal to zero, and solve it in full.
    """
    roots = roots_of(*quadratic_in(expression)[1:])
    yield noted(_either(*(Fraction(root.numerator) for root in roots)), by=_factorised(expression))
    yield noted(_either(*(1 / root if root.denominator > 1 else root for root in roots)), by=_factorised(expression))


@misconception(solve_quadratic, (_EQUATION, "-3 or -10"), odds=0.1, family=STOPS_EARLY)
def gives_the_coefficients_as_roots(expression: Term) -> Term | None:
    """Reads the solutions straight from the equation's coefficients.

    Reteach: put each answer back into the equation.
    """
    _, a, b, c = quadratic_in(expression)
    return _either(b, c) if a == 1 and b and c else None


@method(concept="completing the square", quoting=True)
def missing_square(expression: Add | Sub) -> Term | None:
    """Halve the number in front of the letter, and square it."""
    _, a, b, c = quadratic_in(expression)
    return word_problem((as_decimal(b) / 2) ** 2) if a == 1 and not c else None


@method(concept="completing the square", quoting=True, written=as_given)
def make_a_square(expression: Add | Sub) -> Term | None:
    """Add the square of half the coefficient of x. The half goes in the bracket."""
    letter, a, b, c = quadratic_in(expression)
    if a != 1 or c:
        return None
    sentence = "Half of {} is {}, which goes in the bracket. Add its square, {}"
    return noted((letter + as_term(b / 2)) ** 2, sentence, b, b / 2, b * b / 4, by=expression + b * b / 4)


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
