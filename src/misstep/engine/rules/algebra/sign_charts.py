"""Inequalities that are solved with a sign chart, and solutions that are written as intervals."""

from collections.abc import Iterator
from itertools import groupby

from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.algebraic_fractions import top_and_bottom
from misstep.engine.rules.algebra.simplifying import simplified
from misstep.engine.rules.families import OFF_BY_ONE, ONE_PART_ONLY, REVERSED
from misstep.engine.symbolic import rational_roots
from misstep.maths import MathsError
from misstep.maths.regions import Region, region_of
from misstep.maths.terms import (
    INFINITY,
    LOOSENED,
    MIRROR,
    Call,
    Either,
    Frac,
    Interval,
    Rel,
    Sym,
    Term,
    as_term,
    letters,
)
from misstep.maths.values import holds

TOPIC = "inequalities"


def _intervals(region: Region) -> list[Interval]:
    """Each unbroken stretch of a region. Its `contains` has the boundaries at its odd places."""
    ends = [-INFINITY, *map(as_term, region.boundaries), INFINITY]
    runs = [list(run) for inside, run in groupby(range(len(region.contains)), region.contains.__getitem__) if inside]
    if not runs:
        raise MathsError("it has no solution")
    return [
        Interval("(["[run[0] % 2] + ")]"[run[-1] % 2], ends[(run[0] + 1) // 2], ends[run[-1] // 2 + 1]) for run in runs
    ]


def as_inequalities(region: Region, letter: Sym) -> Term:
    statements: list[Term] = []
    for interval in _intervals(region):
        chain, (low, high) = interval.as_statement(letter), interval.parts
        if low == -INFINITY:
            statements.append(Rel(letter, chain.head, high))
        else:
            statements.append(Rel(letter, MIRROR[chain.left.head], low) if high == INFINITY else chain)
    return Either(*statements) if len(statements) > 1 else statements[0]


def _sign_chart(statement: Rel, letter: Sym) -> Region:
    if statement.head not in LOOSENED or letters(statement) != (letter,):
        raise MathsError("it is not an inequality in one unknown")
    sides = [*top_and_bottom(simplified(statement.left - statement.right))]
    sides += [simplified(node.bottom) for node in statement.walk() if isinstance(node, Frac)]
    points = sorted({root for side in sides if letters(side) for root in rational_roots(side)})
    if not points:
        raise MathsError("its sign never changes")
    tested = [points[0] - 1]
    for point, following in zip(points, [*points[1:], points[-1] + 2], strict=True):
        tested += [point, (point + following) / 2]
    return Region(tuple(points), tuple(holds(statement, {letter.name: amount}) for amount in tested))


@method(concept="sign charts", quoting=True, written=as_given)
def use_a_sign_chart(statement: Rel, letter: Sym) -> Term:
    """Find where the expression is zero or has no value, and test its sign between those points."""
    return as_inequalities(_sign_chart(statement, letter), letter)


_RATIONAL = "Solve (x - 1)/(x + 3) ≥ 0"
_SOLUTION = "x < -3 or x ≥ 1"


@misconception(use_a_sign_chart, (_RATIONAL, "x ≤ -3 or x ≥ 1"), key=_SOLUTION, odds=0.5, family=OFF_BY_ONE)
def treats_all_critical_points_alike(statement: Rel, letter: Sym) -> Iterator[Term]:
    """Includes every critical point or none, whatever the sign and even where the denominator is zero.

    Reteach: put each critical point into the inequality.
    """
    points, contains = _sign_chart(statement, letter)
    for included in (True, False):
        changed = tuple(included if place % 2 else inside for place, inside in enumerate(contains))
        yield as_inequalities(Region(points, changed), letter)


@misconception(use_a_sign_chart, (_RATIONAL, "-3 < x ≤ 1"), key=_SOLUTION, odds=0.5, family=REVERSED)
def takes_the_intervals_with_the_other_sign(statement: Rel, letter: Sym) -> Term:
    """Takes the intervals in which the expression has the other sign.

    Reteach: test one value from each interval in the inequality itself.
    """
    return as_inequalities(_sign_chart(Rel(statement.left, MIRROR[statement.head], statement.right), letter), letter)


@misconception(use_a_sign_chart, (_RATIONAL, "x ≥ 1"), key=_SOLUTION, odds=0.6, family=ONE_PART_ONLY)
def takes_the_denominator_to_be_positive(statement: Rel, letter: Sym) -> Term:
    """Multiplies an inequality by a denominator that may be negative.

    Reteach: multiplying by a negative turns the sign round, so use a sign chart.
    """
    top, bottom = top_and_bottom(statement.left)
    return as_inequalities(_sign_chart(Rel(top, statement.head, statement.right * bottom), letter), letter)


@method(concept="interval notation")
def as_intervals(solution: Term) -> Term | None:
    """Write it as intervals, with a square bracket at each end that is included."""
    region = region_of(solution)
    return _union(_intervals(region)) if region else None


def _union(intervals: list[Interval]) -> Term:
    first, *rest = intervals
    return Call("union", first, _union(rest)) if rest else first


@misconception(as_intervals, ("Solve 3x + 2 > 8", "[2, ∞)"), key="(2, ∞)", odds=0.4, family=OFF_BY_ONE)
def swaps_round_and_square_brackets(solution: Term) -> Term | None:
    """Uses a square bracket for an end that is left out, or a round one for an end that is included.

    Reteach: a square bracket goes with ≤ or ≥, as a filled circle does.
    """
    loosened = solution.rewrite(
        lambda node: Rel(node[1], LOOSENED[node.head], node[2]) if node.head in LOOSENED else node
    )
    region = region_of(loosened)
    return _union(_intervals(region)) if region else None
