"""Where a function has no value: its domain and its asymptotes."""

from fractions import Fraction
from functools import reduce
from itertools import groupby, pairwise

from misstep.engine.exact import at, depends_on, real_roots, real_value, single_fraction, tidied
from misstep.engine.polynomials import ZERO
from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.algebra.exact_answers import one_or_several, solve_exactly
from misstep.engine.rules.algebra.logarithms import is_logarithm
from misstep.engine.rules.calculus.limits_and_sums import find_limit
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, ONE_PART_ONLY, REVERSED, SIGNS
from misstep.maths import MathsError
from misstep.maths import terms as t
from misstep.maths.terms import INFINITY, Rel, Sym, Term
from misstep.maths.values import EULERS_NUMBER, holds

TOPIC = "functions"
CONCEPT = "domains and asymptotes"


def _restrictions(body: Term, x: Sym) -> list[Rel]:
    """What each denominator, even root and logarithm requires."""
    restrictions = []
    for node in body.walk():
        if isinstance(node, t.Frac | t.Div):
            restrictions.append(Rel(node.parts[1], "≠", ZERO))
        elif isinstance(node, t.Root) and real_value(node.degree) % 2 == 0:
            restrictions.append(Rel(node.radicand, "≥", ZERO))
        elif is_logarithm(node):
            restrictions.append(Rel(node.parts[0], ">", ZERO))
    return [restriction for restriction in restrictions if depends_on(restriction, x)]


def _zeros(expressions: list[Term], x: Sym) -> list[Term]:
    """Where any of the expressions is zero, in order. A root is zero where its radicand is."""
    inner = (part.radicand if isinstance(part, t.Root) else part for part in expressions)
    return sorted({root for expression in inner for root in real_roots(expression, x)}, key=real_value)


def _where_zero(expressions: list[Term], x: Sym) -> Term:
    """The zeros. One expression gives one equation, which is left for the student to solve."""
    zeros = one_or_several(_zeros(expressions, x))
    is_one_equation = len(expressions) == 1 and not isinstance(expressions[0], t.Root)
    return solve_exactly(Rel(expressions[0], "=", ZERO), x) if is_one_equation else zeros


def _region(restrictions: list[Rel], x: Sym, style: str) -> Term:
    """Where all the restrictions hold, as "intervals" or as "inequalities"."""
    boundaries = _zeros([restriction.left for restriction in restrictions], x)
    amounts = [real_value(boundary) for boundary in boundaries] or [Fraction(0)]
    middles = [(low + high) / 2 for low, high in pairwise([amounts[0] - 2, *amounts, amounts[-1] + 2])]

    def allows(amount: Fraction) -> bool:
        return all(holds(restriction, {x.name: amount, t.E.name: EULERS_NUMBER}) for restriction in restrictions)

    # The line is cut into open stretches and single points, and neighbours that are allowed are joined.
    ends = pairwise([-INFINITY, *boundaries, INFINITY])
    pieces = []
    for (low, high), middle in zip(ends, middles, strict=False):
        pieces.append((t.Interval("()", low, high), allows(middle)))
        if high != INFINITY:
            pieces.append((t.Interval("[]", high, high), allows(real_value(high))))
    runs = [[piece for piece, _ in run] for is_allowed, run in groupby(pieces, lambda pair: pair[1]) if is_allowed]
    intervals = [t.Interval(run[0].head[0] + run[-1].head[1], run[0].parts[0], run[-1].parts[1]) for run in runs]
    if not intervals:
        raise MathsError("it has no value anywhere")
    if style == "intervals":
        first: Term = intervals[0]
        return reduce(lambda union, interval: t.Call("union", union, interval), intervals[1:], first)
    if len(intervals) > 1 and all(map(allows, middles)):
        gaps = [Rel(x, "≠", interval.parts[1]) for interval in intervals[:-1]]
        return gaps[0] if len(gaps) == 1 else t.Both(*gaps)
    return one_or_several([_as_inequality(interval, x) for interval in intervals])


def _as_inequality(interval: t.Interval, x: Sym) -> Term:
    statement = interval.as_statement(x)
    low, high = interval.parts
    if t.is_infinite(low) == t.is_infinite(high):
        return statement
    return Rel(x, statement.head, high) if t.is_infinite(low) else Rel(x, t.MIRROR[statement.left.head], low)


@method(concept=CONCEPT, quoting=True)
def domain_of(body: Term, x: Sym, style: str) -> Term:
    """No denominator may be zero, no square root may be of a negative, and a logarithm needs a positive number."""
    return _region(_restrictions(body, x), x, style)


def _with_signs(body: Term, x: Sym, style: str, signs: dict[str, str]) -> Term:
    changed = [Rel(limit.left, signs.get(limit.head, limit.head), ZERO) for limit in _restrictions(body, x)]
    return _region(changed, x, style)


_ROOT = "State the domain of f(x) = √(x - 4)."


@misconception(domain_of, (_ROOT, "x > 4"), key="x ≥ 4", odds=0.5, family=OFF_BY_ONE)
def misjudges_the_end_of_a_domain(body: Term, x: Sym, style: str) -> Term:
    """Leaves out zero under a square root, or allows zero in a logarithm.

    Reteach: put the end value into the function, and see whether it works.
    """
    return _with_signs(body, x, style, t.LOOSENED)


@misconception(domain_of, (_ROOT, "x ≤ 4"), key="x ≥ 4", odds=0.3, family=REVERSED)
def takes_the_wrong_side_for_a_domain(body: Term, x: Sym, style: str) -> Term:
    """Gives the values on the wrong side of the boundary.

    Reteach: test one number from each side.
    """
    return _with_signs(body, x, style, t.MIRROR)


@misconception(domain_of, (_ROOT, "x ≠ 4"), key="x ≥ 4", odds=0.25, family=CONFUSED_TERMS)
def confuses_the_restrictions_on_a_domain(body: Term, x: Sym, style: str) -> Term:
    """Treats a denominator like a square root, or a square root like a denominator.

    Reteach: ask what exactly would go wrong: dividing by zero, or the root of a negative.
    """
    return _with_signs(body, x, style, {"≠": ">", "≥": "≠", ">": "≠"})


@method(concept=CONCEPT, quoting=True)
def vertical_asymptotes(body: Term, x: Sym) -> Term:
    """Cancel any common factor, and find where a denominator or the inside of a logarithm is zero."""
    restrictions = _restrictions(single_fraction(body), x)
    return _where_zero([limit.left for limit in restrictions if limit.head != "≥"], x)


_RESTRICTED = (domain_of, vertical_asymptotes)
_ASYMPTOTE = "Find the vertical asymptote of f(x) = (2x - 6)/(x + 5)."


def _done_on(op: Op, body: Term, *others: Term) -> Term:
    """What the right method gives for another function."""
    task = next(task for task in _RESTRICTED if task.name == head_of(op))
    if not (results := task.apply(op(body, *others))):
        raise MathsError("it has no restriction")
    return results[0]


@misconception(_RESTRICTED, (_ASYMPTOTE, "x = 5"), key="x = -5", odds=0.5, family=SIGNS)
def reads_a_restriction_with_the_wrong_sign(op: Op, body: Term, *others: Term) -> Term:
    """Reads the number from a bracket such as x + 5 without changing its sign.

    Reteach: set the bracket equal to zero, and solve.
    """

    def flipped(node: Term) -> Term:
        if isinstance(node, t.Add | t.Sub) and t.is_number(node.right):
            return node.left - node.right if isinstance(node, t.Add) else node.left + node.right
        return node

    return _done_on(op, body.rewrite(flipped), *others)


@misconception(_RESTRICTED, (_ASYMPTOTE, "x = 3"), key="x = -5", odds=0.3, family=REVERSED)
def restricts_the_numerator(op: Op, body: Term, *others: Term) -> Term | None:
    """Looks for where the numerator is zero, and not the denominator.

    Reteach: compare 0 ÷ 5 with 5 ÷ 0.
    """
    return _done_on(op, t.Frac(*body.parts[::-1]), *others) if isinstance(body, t.Frac | t.Div) else None


@misconception(_RESTRICTED, (_ASYMPTOTE, "x = 0"), key="x = -5", odds=0.2, family=ONE_PART_ONLY)
def restricts_the_letter_and_not_the_bracket(op: Op, body: Term, *others: Term) -> Term:
    """Applies the restriction to x itself, and not to the whole denominator or bracket.

    Reteach: put in x = 0, and see whether anything goes wrong.
    """
    x = Sym(others[0][1])
    restricted = {restriction.left for restriction in _restrictions(body, x)}
    return _done_on(op, body.rewrite(lambda node: x if node in restricted else node), *others)


@misconception(
    vertical_asymptotes,
    ("Find the vertical asymptotes of f(x) = (x - 1)/(x² - 1).", "x = 1 or x = -1"),
    key="x = -1",
    odds=0.6,
    family=CONFUSED_TERMS,
)
def takes_a_hole_for_an_asymptote(body: Term, x: Sym) -> Term:
    """Gives an asymptote for a factor that cancels.

    Reteach: factorise and cancel first. A cancelled factor leaves only a hole.
    """
    return _where_zero([limit.left for limit in _restrictions(body, x) if limit.head == "≠"], x)


@method(concept=CONCEPT, quoting=True)
def horizontal_asymptote(body: Term, x: Sym) -> Term:
    """Find what the function approaches far from zero, on the side where any exponential dies away."""
    settled = body.rewrite(lambda node: ZERO if isinstance(node, t.Pow) and depends_on(node.right, x) else node)
    return find_limit(body, x, INFINITY) if settled == body else settled


_LEVEL = "Find the horizontal asymptote of f(x) = (2x - 6)/(x + 5)."


@misconception(horizontal_asymptote, (_LEVEL, "y = -5"), key="y = 2", odds=0.3, family=CONFUSED_TERMS)
def gives_the_other_asymptote(body: Term, x: Sym) -> Term:
    """Finds the vertical asymptote when the horizontal one is asked for.

    Reteach: sketch both lines, and label each with its equation.
    """
    return vertical_asymptotes(body, x)


@misconception(horizontal_asymptote, (_LEVEL, "y = -6/5"), key="y = 2", odds=0.2, family=CONFUSED_TERMS)
def gives_the_intercept_for_the_asymptote(body: Term, x: Sym) -> Term:
    """Puts in x = 0, and not a very large x, to find a horizontal asymptote.

    Reteach: an asymptote is about the ends of the graph. Try x = 1000.
    """
    return tidied(at(body, x, ZERO))
