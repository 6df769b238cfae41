"""A formula used backwards, or on letters. Either way it keeps the mistakes that it has with numbers."""

from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.rules.algebra.functions import with_values
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.rules.families import REVERSED
from misstep.maths import value
from misstep.maths.terms import PI, Call, Div, Either, Mul, Rel, Sym, Term, as_decimal, is_number, letters
from misstep.maths.values import is_rational

UNKNOWN = Sym("?")


@method(concept="working backwards from a formula", quoting=True)
def work_backwards(formula: Call, result: Term) -> Term:
    """Put what is known into the formula, and solve for what is not."""
    return size_found(solve(Rel(formula, "=", result), UNKNOWN))


_HEIGHT = "A trapezium has area 40 cm² and parallel sides 6 cm and 10 cm. Find its height."


@misconception(work_backwards, (_HEIGHT, "320 cm"), key="5 cm", odds=0.15, family=REVERSED)
def uses_the_formula_forwards(formula: Call, result: Term) -> Term:
    """Puts a result into its formula, when the formula should be undone.

    Reteach: write the formula first, and put each number under its letter.
    """
    return with_values(formula, {UNKNOWN: result})


@method(concept="working backwards from a formula", minor=True, written=as_given)
def size_found(solution: Term) -> Term:
    """Take the solution that is not negative."""
    return max(solution.parts, key=value) if isinstance(solution, Either) and solution.parts else solution


@method(Div, concept="circles", minor=True)
def cancel_pi(top: Mul | Sym, bottom: Term) -> Term | None:
    """Divide the number of πs."""
    if letters(top / bottom):
        return None
    keeps_pi = is_number(bottom)
    count = as_decimal(value(top / bottom / PI if keeps_pi else top / bottom))
    if not is_rational(count):
        return None
    return count * PI if keeps_pi else count


@method(concept="writing expressions", minor=True, written=as_given)
def in_algebra(expression: Term) -> Term:
    """Simplify what a formula gives for letters."""
    return simplify(expression)
