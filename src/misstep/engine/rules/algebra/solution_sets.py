"""Statements that are solved together, and those that have no solution or are always true."""

from collections.abc import Iterator
from functools import partial

from misstep.engine.polynomials import coefficients, tidy
from misstep.engine.radicals import in_radical_form
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.rules.algebra.nonlinear_equations import NO_SOLUTION, solve_next
from misstep.engine.rules.algebra.sign_charts import as_inequalities
from misstep.engine.rules.algebra.simplifying import simplified, simplify
from misstep.engine.rules.algebra.simultaneous_equations import linear_row
from misstep.engine.rules.families import CONFUSED_TERMS, REVERSED
from misstep.engine.tree import result_of
from misstep.maths import MathsError, value
from misstep.maths.regions import region_of
from misstep.maths.terms import Both, Either, Point, Rel, Root, Sym, Term, Whole, Word, as_term, letters
from misstep.maths.values import holds

TOPIC = "equations"
ALL_NUMBERS, INFINITELY_MANY = Word("All real numbers"), Word("Infinitely many solutions")


def _joined(solutions: Term) -> Term:
    if (region := region_of(solutions)) is None or not letters(solutions):
        raise MathsError("they are not solved")
    if len(set(region.contains)) == 1:
        return ALL_NUMBERS if region.contains[0] else NO_SOLUTION
    return as_inequalities(region, letters(solutions)[0])


@method(concept="compound inequalities", written=as_given)
def join_solutions(solutions: Both | Either) -> Term:
    """Take what the solutions share for "and", and all that either covers for "or"."""
    return _joined(solutions)


@misconception(join_solutions, ("Solve x + 1 > 3 and 2x > 10", "x > 2"), key="x > 5", odds=0.5, family=CONFUSED_TERMS)
def confuses_and_with_or(solutions: Both | Either) -> Term:
    """Takes all that either inequality covers for "and", or only what they share for "or".

    Reteach: graph both on one number line. "And" needs two lines above a point, and "or" needs one.
    """
    return _joined((Either if isinstance(solutions, Both) else Both)(*solutions.parts))


@method(concept="solving equations", quoting=True, written=as_given)
def solve_when_the_unknown_cancels(statement: Rel) -> Term | None:
    """The unknown cancels. What is left is true for every value of it, or for none."""
    if len(letters(statement)) != 1 or letters(tidy(simplified(statement.left - statement.right))):
        return None
    return ALL_NUMBERS if holds(statement, {letters(statement)[0].name: value(Whole(1))}) else NO_SOLUTION


@misconception(
    solve_when_the_unknown_cancels, ("Solve 2(x + 3) = 2x + 5", "0"), key="No solution", odds=1.0, family=CONFUSED_TERMS
)
def misreads_a_line_with_no_unknown(statement: Rel) -> Iterator[Term]:
    """Takes a vanished unknown to be zero or the number that is left, or confuses "never true" with "always true".

    Reteach: try two different values in the original, and compare the sides.
    """
    yield from (ALL_NUMBERS, NO_SOLUTION, Whole(0))
    yield as_term(coefficients(simplified(statement.right), letters(statement)[0], 1)[1])


@method(concept="simultaneous equations")
def solve_parallel_equations(first: Rel, second: Rel) -> Term | None:
    """Both unknowns cancel together, so the lines are parallel or are the same line."""
    if len(unknowns := sorted(letters(first + second))) != 2:
        return None
    (a, b, c), (d, e, f) = linear_row(first, unknowns), linear_row(second, unknowns)
    if a * e != b * d:
        return None
    return INFINITELY_MANY if a * f == c * d and b * f == c * e else NO_SOLUTION


@misconception(
    solve_parallel_equations,
    ("Solve 2x + y = 4 and 4x + 2y = 3", "(0, 0)"),
    key="No solution",
    odds=1.0,
    family=CONFUSED_TERMS,
)
def misreads_a_system_with_no_unknown_left(first: Rel, second: Rel) -> tuple[Term, ...]:
    """Confuses parallel lines with lines that are the same, or takes both vanished unknowns to be zero.

    Reteach: write both equations as y = mx + c, and sketch them.
    """
    return INFINITELY_MANY, NO_SOLUTION, Point(0, 0)


@method(concept="simultaneous equations", quoting=True)
def solve_by_substitution(simpler: Rel, other: Rel, subject: Sym) -> Term | None:
    """Make one unknown the subject of one equation, and put that into the other."""
    rest = [letter for letter in letters(simpler + other) if letter != subject]
    expression = result_of(solve(simpler, subject))
    if len(rest) != 1 or expression is None or any(isinstance(node, Either | Root) for node in expression.walk()):
        return None
    sides = (simplify(side.rewrite(lambda node: expression if node == subject else node)) for side in other.parts)
    return pair_with_roots(solve_next(other.with_parts(*sides), rest[0]), Rel(subject, "=", expression), rest[0])


def _points(roots: Term, formula: Rel, letter: Sym) -> list[Term]:
    points: list[Term] = []
    for root in roots.parts if isinstance(roots, Either) else [roots]:
        partner = in_radical_form(formula.right.rewrite(partial(_replaced, letter, root)))
        points.append(Point(root, partner) if letter < formula.left else Point(partner, root))
    return points


def _replaced(letter: Sym, root: Term, node: Term) -> Term:
    return root if node == letter else node


@method(concept="simultaneous equations")
def pair_with_roots(roots: Term, formula: Rel, letter: Sym) -> Term:
    """Put each root back in, to find the other unknown."""
    points = _points(roots, formula, letter)
    return Either(*points) if len(points) > 1 else points[0]


@misconception(
    pair_with_roots,
    ("Solve y = x² - 1 and y = x + 1", "(2, 0) and (-1, 3)"),
    key="(-1, 0) and (2, 3)",
    odds=0.3,
    family=REVERSED,
)
def pairs_the_roots_wrongly(roots: Either, formula: Rel, letter: Sym) -> Iterator[Term]:
    """Gives each root the other's partner, or writes each pair the wrong way round.

    Reteach: finish one root's pair before starting the next, and check it in both equations.
    """
    points = _points(roots, formula, letter)
    yield Either(*(Point(a.parts[0], b.parts[1]) for a, b in zip(points, points[::-1], strict=True)))
    yield Either(*(Point(*point.parts[::-1]) for point in points))


@method(concept="simultaneous equations", minor=True)
def value_of_unknown(solution: Either, letter: Sym) -> Term | None:
    """Read off the unknown that is asked for."""
    return next((part.parts[1] for part in solution.parts if part.head == "=" and part.parts[0] == letter), None)
