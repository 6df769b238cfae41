"""The routine steps that end a question on calculus, logarithms or functions: tidying up, and solving exactly."""

from collections.abc import Sequence

from misstep.engine.exact import at, depends_on, real_roots, single_fraction, tidied
from misstep.engine.registry import as_given, method
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.tree import result_of
from misstep.maths import MathsError, fingerprint
from misstep.maths import terms as t
from misstep.maths.terms import Rel, Sym, Term

TOPIC = "functions"


@method(concept="simplifying expressions", minor=True, written=as_given)
def tidy_up(answer: Term) -> Term:
    """Simplify."""
    return _with_expressions_tidied(answer)


def _with_expressions_tidied(answer: Term) -> Term:
    is_a_structure = isinstance(answer, Rel | t.Either | t.Both | t.Items | t.Point | t.Interval)
    if is_a_structure or answer.head in ("union", "degrees"):
        return answer.with_parts(*map(_with_expressions_tidied, answer.parts))
    return answer if t.is_infinite(answer) else tidied(answer)


@method(concept="simplifying expressions", minor=True, written=as_given)
def as_one_fraction(expression: Term) -> Term:
    """Write it as one fraction, and cancel."""
    return single_fraction(expression)


@method(concept="substitution", minor=True)
def value_at(expression: Term, letter: Sym, amount: Term) -> Term:
    """Put the value in place of the letter."""
    return tidy_up(at(expression, letter, amount))


def one_or_several(answers: Sequence[Term]) -> Term:
    """An answer alone, or several as alternatives. Raises `MathsError` if there are none."""
    if not answers:
        raise MathsError("it has no solution")
    return answers[0] if len(answers) == 1 else t.Either(*answers)


def alternatives(answer: Term) -> tuple[Term, ...]:
    """The reverse of `one_or_several`."""
    return answer.parts if isinstance(answer, t.Either) else (answer,)


@method(concept="solving equations", written=as_given)
def solve_exactly(equation: Rel, letter: Sym) -> Term | None:
    """Solve the equation."""
    if equation.head != "=" or not depends_on(equation, letter):
        return None
    roots = one_or_several(real_roots(equation.left - equation.right, letter))
    # The usual steps bring their own misconceptions, so they are taken wherever they find the same roots.
    by_steps = result_of(solve(equation, letter))
    return solve(equation, letter) if by_steps is not None and fingerprint(by_steps) == fingerprint(roots) else roots
