"""Equations and inequalities with absolute values, radicals, unknown denominators or higher powers."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.polynomials import ONE, ZERO, addends, monomials, tidy, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.algebraic_fractions import top_and_bottom
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.rules.algebra.inequalities import solve_between
from misstep.engine.rules.algebra.sign_charts import use_a_sign_chart
from misstep.engine.rules.algebra.simplifying import simplified, simplify
from misstep.engine.rules.families import ONE_PART_ONLY, REVERSED, SIGNS, STOPS_EARLY, WRONG_OPERATION
from misstep.engine.symbolic import cancelled, lowest_common_multiple, rational_roots, real_factors
from misstep.engine.tree import result_of
from misstep.maths import MathsError, fingerprint, number, value
from misstep.maths import terms as t
from misstep.maths.terms import MIRROR, Either, Frac, Mul, Rel, Root, Sym, Term, Word, letters
from misstep.maths.values import holds

NO_SOLUTION = Word("No solution")


def _has_unknown(term: Term, head: str) -> bool:
    """Whether the unknown is inside an absolute value or a root, or below a fraction bar, as the head says."""
    return any(node.head == head and letters(node.parts[head == Frac.HEAD]) for node in term.walk())


def _degree(statement: Term) -> int:
    return max(simple.degree for simple in monomials(simplified(t.Sub(*statement.parts))))


def is_nonlinear(statement: Term) -> bool:
    """Whether a statement in one unknown needs one of these methods."""
    if any(_has_unknown(statement, head) for head in ("abs", Root.HEAD, Frac.HEAD)):
        return True
    try:
        return _degree(statement) > 2
    except MathsError:
        return False


@method(concept="solving equations", minor=True, quoting=True, written=as_given)
def solve_nonlinear(statement: Rel, letter: Sym) -> Term | None:
    """Choose the method, and see whether it brings in a false root."""
    if letters(statement) != (letter,) or isinstance(statement.left, Rel):
        return None
    task = _first_step(statement, letter)
    if statement.head != "=" or (result := result_of(task)) is None:
        return task
    amounts = [(root, number(root)) for root in _roots_in(result)]
    false = [root for root, amount in amounts if amount is None or not holds(statement, {letter.name: amount})]
    return reject_false_roots(task, t.Items(*false)) if false else task


def _first_step(statement: Rel, letter: Sym) -> Term:
    if _has_unknown(statement, "abs"):
        return list_the_roots(split_into_cases(statement, letter))
    if statement.head != "=":
        return use_a_sign_chart(statement, letter)
    if _has_unknown(statement, Root.HEAD):
        return raise_both_sides(statement, letter)
    if _has_unknown(statement, Frac.HEAD):
        return multiply_by_the_lcd(statement, letter)
    return list_the_roots(solve_by_factors(statement, letter))


@method(concept="solving equations", minor=True, written=as_given)
def solve_next(statement: Rel, letter: Sym) -> Term | None:
    """Go on with the new equation."""
    if (difference := number(tidy(simplified(statement.left - statement.right)))) is not None:
        return NO_SOLUTION if difference else None
    return _first_step(statement, letter) if is_nonlinear(statement) else solve(statement, letter)


def _roots_in(result: Term) -> list[Term]:
    if isinstance(result, Either):
        return [root for part in result.parts for root in _roots_in(part)]
    return [] if result == NO_SOLUTION else [result]


def _as_an_answer(roots: list[Term]) -> Term:
    distinct = list({fingerprint(root): root for root in roots}.values())
    return Either(*distinct) if len(distinct) > 1 else distinct[0] if distinct else NO_SOLUTION


@method(concept="solving equations", minor=True, written=as_given)
def list_the_roots(result: Term) -> Term | None:
    """List each solution once."""
    return _as_an_answer(_roots_in(result))


@method("reject_false_roots", concept="extraneous roots", minor=True)
def keep_the_roots(result: Term, false: t.Items) -> Term | None:
    """An earlier mistake has led to other roots."""
    return result if set(map(fingerprint, _roots_in(result))).isdisjoint(map(fingerprint, false.parts)) else None


@method(concept="extraneous roots")
def reject_false_roots(result: Term, false: t.Items) -> Term:
    """Reject any root that does not satisfy the original equation."""
    return _as_an_answer([root for root in _roots_in(result) if fingerprint(root) not in map(fingerprint, false.parts)])


@misconception(reject_false_roots, ("Solve √(15 - 2x) = x", "3 or -5"), key="3", odds=0.9, family=STOPS_EARLY)
def keeps_an_extraneous_root(result: Term, false: t.Items) -> Iterator[Term]:
    """Keeps a root that does not satisfy the original equation, or rejects the wrong one.

    Reteach: squaring, or multiplying by the unknown, can bring in false roots. Put each one back in.
    """
    yield from (result, _as_an_answer(list(false.parts)))


def _isolated(statement: Rel, head: str) -> tuple[Term, Term, list[Term]]:
    """The statement as `factor × node` on the left and a list of terms on the right. The node has the given head."""
    terms = [*addends(statement.left), *(-term for term in addends(statement.right) if term != ZERO)]
    place = next((place for place, term in enumerate(terms) if _has_unknown(term, head)), None)
    if place is None:
        raise MathsError("the unknown is not inside one")
    return *_node_and_factor(terms.pop(place), head), [-term for term in terms]


def _node_and_factor(term: Term, head: str) -> tuple[Term, Term]:
    nodes = [node for node in term.walk() if node.head == head and letters(node)]
    if len(nodes) != 1:
        raise MathsError("the unknown is not inside just one")

    def worth(amount: int) -> Fraction:
        return value(term.rewrite(lambda node: t.Whole(amount) if node == nodes[0] else node))

    factor, doubled = worth(1), worth(2)
    if not factor or doubled != 2 * factor:
        raise MathsError("it is not a multiple of one")
    return nodes[0], t.as_term(factor)


def _absolute_value_alone(statement: Rel) -> tuple[Term, str, Term]:
    """The u, the sign and the right side of the statement, written as |u| on its own. Bars on the right are dropped."""
    bars, factor, others = _isolated(statement, "abs")
    if len(others) == 1 and _has_unknown(others[0], "abs") and statement.head == "=":
        other_bars, other_factor = _node_and_factor(others[0], "abs")
        others = [other_factor * other_bars.parts[0]]
    side = total(others) / factor
    side = simplified(side) if letters(side) else t.as_term(value(side))
    return bars.parts[0], statement.head if value(factor) > 0 else MIRROR[statement.head], side


def _cases(inside: Term, sign: str, side: Term, letter: Sym) -> Term:
    opposite = simplify(Mul(-1, side)) if letters(side) else -side
    if sign == "=":
        return Either(*(solve_next(Rel(inside, "=", case), letter) for case in (side, opposite)))
    if sign not in t.LOOSENED or value(side) <= 0:
        raise MathsError("it does not split into two cases")
    if sign in "<≤":
        return solve_between(Rel(Rel(opposite, sign, inside), sign, side), letter)
    return Either(solve(Rel(inside, MIRROR[sign], opposite), letter), solve(Rel(inside, sign, side), letter))


@method(concept="absolute values", quoting=True, written=as_given)
def split_into_cases(statement: Rel, letter: Sym) -> Term:
    """Get the absolute value on its own. What is inside it may be positive or negative."""
    return _cases(*_absolute_value_alone(statement), letter)


@misconception(split_into_cases, ("Solve |2x - 3| = 7", "5"), key="5 or -2", odds=0.5, family=STOPS_EARLY)
def takes_only_the_positive_case(statement: Rel, letter: Sym) -> Term:
    """Drops the absolute value bars, and solves only one case.

    Reteach: two numbers are the same distance from zero.
    """
    return solve(Rel(*_absolute_value_alone(statement)), letter)


@misconception(split_into_cases, ("Solve |2x - 3| = 7", "5 or -5"), key="5 or -2", odds=0.4, family=SIGNS)
def negates_the_first_solution(statement: Rel, letter: Sym) -> Term | None:
    """Solves one case, and takes the opposite of its solution for the other.

    Reteach: it is what is inside the bars that may be negative. Write both equations.
    """
    inside, sign, side = _absolute_value_alone(statement)
    root = result_of(solve(Rel(inside, "=", side), letter))
    return _cases(letter, sign, root, letter) if root is not None and number(root) else None


@misconception(split_into_cases, ("Solve |x - 3| < 5", "x < -2 or x > 8"), key="-2 < x < 8", odds=0.5, family=REVERSED)
def takes_the_wrong_side_of_an_absolute_value(statement: Rel, letter: Sym) -> Term:
    """Takes the values outside the two boundaries for those between them, or the reverse.

    Reteach: read it as a distance. Less than means near, and greater than means far.
    """
    inside, sign, side = _absolute_value_alone(statement)
    return _cases(inside, MIRROR[sign], side, letter)


def _raised_sides(statement: Rel) -> tuple[Term, Term, list[Term]]:
    root, factor, others = _isolated(statement, Root.HEAD)
    radicand, degree = root.parts
    if value(degree) not in (2, 3, 4, 5):
        raise MathsError("the root's index is too awkward")
    return simplify(Mul(value(factor**degree), radicand)) if value(factor**degree) != 1 else radicand, degree, others


def _power_of(term: Term, degree: Term) -> Term:
    """A term raised to a power, which undoes a root of that degree."""
    if not _has_unknown(term, Root.HEAD):
        return term**degree
    root, factor = _node_and_factor(term, Root.HEAD)
    if root.parts[1] != degree:
        raise MathsError("the roots are of different degrees")
    return Mul(value(factor**degree), root.parts[0])


@method(concept="radical equations", quoting=True, written=as_given)
def raise_both_sides(statement: Rel, letter: Sym) -> Term | None:
    """Get a root on its own, and raise both sides to the power that undoes it."""
    left, degree, others = _raised_sides(statement)
    roots = [term for term in others if _has_unknown(term, Root.HEAD)]
    rest = total(term for term in others if term not in roots)
    if not roots or len(others) == 1:
        return solve_next(Rel(left, "=", simplify(_power_of(total(others), degree))), letter)
    if len(roots) > 1 or value(degree) != 2:
        return None
    root, factor = _node_and_factor(roots[0], Root.HEAD)
    squares = simplified(_power_of(roots[0], degree) + rest**2)
    return solve_next(Rel(left, "=", squares + Mul(value(2 * factor * rest), root)), letter)


@misconception(raise_both_sides, ("Solve √(2x + 3) = x", "-3"), key="3", odds=0.4, family=ONE_PART_ONLY)
def raises_only_the_side_with_the_root(statement: Rel, letter: Sym) -> Iterator[Term]:
    """Removes the root sign, and leaves the other side as it was or multiplies it by the index.

    Reteach: put each whole side in brackets, and raise both to the same power.
    """
    left, degree, others = _raised_sides(statement)
    if not _has_unknown(side := total(others), Root.HEAD):
        yield from (solve_next(Rel(left, "=", simplify(right)), letter) for right in (side, degree * side))


@misconception(raise_both_sides, ("Solve √(2x) + 2 = √(x + 14)", "10"), key="2", odds=0.4, family=ONE_PART_ONLY)
def raises_an_equation_term_by_term(statement: Rel, letter: Sym) -> Term | None:
    """Raises each term of the equation to the power on its own.

    Reteach: get the root on its own first. (a + b)² is not a² + b².
    """
    degree = _raised_sides(statement)[1]
    sides = (total(_power_of(term, degree) for term in addends(side)) for side in statement.parts)
    return solve_next(statement.with_parts(*map(simplify, sides)), letter)


def _cleared(statement: Rel) -> list[list[tuple[Term, Term, Term]]]:
    """For each term of each side: its numerator, its denominator, and what the common denominator multiplies it by."""
    sides = [[top_and_bottom(term) for term in addends(side)] for side in statement.parts]
    common = lowest_common_multiple(*(simplified(bottom) for side in sides for _, bottom in side))
    return [[(top, bottom, cancelled(common, simplified(bottom))) for top, bottom in side] for side in sides]


@method(concept="rational equations", quoting=True, written=as_given)
def multiply_by_the_lcd(statement: Rel, letter: Sym) -> Term:
    """Multiply every term by the lowest common denominator."""
    sides = (total(top * factor for top, _, factor in side) for side in _cleared(statement))
    return solve_next(statement.with_parts(*map(simplify, sides)), letter)


@misconception(multiply_by_the_lcd, ("Solve 1/x + 2 = 7/3 + 1/(2x)", "5/14"), key="3/2", odds=0.5, family=ONE_PART_ONLY)
def multiplies_only_the_fractions(statement: Rel, letter: Sym) -> Term:
    """Multiplies the fractions by the common denominator, and leaves the other terms as they were.

    Reteach: write the common denominator beside every term, on both sides.
    """
    sides = (
        total(top if bottom == ONE else top * factor for top, bottom, factor in side) for side in _cleared(statement)
    )
    return solve_next(statement.with_parts(*map(simplify, sides)), letter)


@misconception(multiply_by_the_lcd, ("Solve 1/x + 1/3 = 1/(2x)", "3"), key="-3/2", odds=0.3, family=WRONG_OPERATION)
def turns_each_fraction_over(statement: Rel, letter: Sym) -> Term:
    """Turns each fraction of an equation over on its own.

    Reteach: 1/2 + 1/2 = 1/1, but 2 + 2 is not 1. Multiply by the common denominator.
    """
    sides = (total(Frac(bottom, top) for top, bottom, _ in side) for side in _cleared(statement))
    return solve_next(statement.with_parts(*map(simplify, sides)), letter)


@method(concept="polynomial equations", quoting=True, written=as_given)
def solve_by_factors(statement: Rel, letter: Sym) -> Term | None:
    """Bring everything to one side, factorise, and set each factor equal to zero."""
    factors = real_factors(simplified(statement.left - statement.right))
    return Either(*(solve(Rel(factor, "=", 0), letter) for factor, _ in factors))


@misconception(solve_by_factors, ("Solve x³ - 4x = 0", "2 or -2"), key="0, 2, -2", odds=0.7, family=STOPS_EARLY)
def loses_roots_of_a_polynomial(statement: Rel, letter: Sym) -> Iterator[Term]:
    """Divides by the unknown and loses the root zero, or leaves out the negative roots.

    Reteach: factorise fully, and write an equation for every factor.
    """
    roots = rational_roots(simplified(statement.left - statement.right))
    for kept in ([root for root in roots if root], [root for root in roots if root >= 0]):
        if 0 < len(kept) < len(roots):
            yield Either(*kept)


@misconception(solve_by_factors, ("Solve x³ - 5x² + 6x = 0", "0, -2, -3"), key="0, 2, 3", odds=0.5, family=SIGNS)
def reads_roots_from_the_factors(statement: Rel, letter: Sym) -> Term | None:
    """Gives the numbers in the factors as the roots, without changing their signs.

    Reteach: ask what makes each factor zero.
    """
    roots = rational_roots(simplified(statement.left - statement.right))
    return Either(*(-root for root in roots)) if roots else None
