"""Sums, differences, products and quotients of functions, and average rates of change."""

from misstep.engine.exact import at
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.exact_answers import as_one_fraction
from misstep.engine.rules.algebra.functions import function_at, worked_out
from misstep.engine.rules.families import (
    CONFUSED_TERMS,
    INVERTING,
    REVERSED,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths.terms import (
    Add,
    Binary,
    Frac,
    Mul,
    Sym,
    Term,
)

TOPIC = "functions"


@method(concept="combining functions", quoting=True)
def combine_functions(combination: Term, letter: Sym, amount: Term) -> Term | None:
    """Apply each function to the input, and combine the results."""
    return worked_out(at(combination, letter, amount)) if isinstance(combination, Binary | Frac) else None


_TWO_FUNCTIONS = "f(x) = 5x + 1 and g(x) = 2x - 3. "


@misconception(
    combine_functions, (_TWO_FUNCTIONS + "Find (f - g)(x).", "-3x - 4"), key="3x + 4", odds=0.15, family=REVERSED
)
def combines_functions_in_the_other_order(combination: Term, letter: Sym, amount: Term) -> Term | None:
    """Subtracts or divides two functions the wrong way round.

    Reteach: write f(x) and g(x) in the order given, before putting in their formulae.
    """
    if isinstance(combination, Add | Mul):
        return None
    return worked_out(at(combination.with_parts(*combination.parts[::-1]), letter, amount))


@misconception(
    combine_functions,
    (_TWO_FUNCTIONS + "Find (f + g)(x).", "10x - 14"),
    key="7x - 2",
    odds=0.15,
    family=WRONG_OPERATION,
)
def composes_instead_of_combining(combination: Term, letter: Sym, amount: Term) -> Term:
    """Puts one function into the other, when their results should be combined.

    Reteach: work out each function by itself first.
    """
    outer, inner = combination.parts
    return worked_out(at(outer, letter, at(inner, letter, amount)))


def _changes(body: Term, letter: Sym, start: Term, end: Term) -> tuple[Term, Term]:
    """The change in a function's output, and the change in its input."""
    return function_at(body, letter, end) - function_at(body, letter, start), end - start


@method(concept="average rate of change")
def average_rate(body: Term, letter: Sym, start: Term, end: Term) -> Term:
    """Divide the change in the output by the change in the input."""
    return as_one_fraction(Frac(*_changes(body, letter, start, end)))


_RATE = "Find the average rate of change of f(x) = x² on [1, 4]."


@misconception(average_rate, (_RATE, "15"), key="5", odds=0.4, family=STOPS_EARLY)
def gives_the_change_for_its_rate(body: Term, letter: Sym, start: Term, end: Term) -> Term:
    """Finds the change in the output, and does not divide by the change in the input.

    Reteach: a rate says how much change there is for each unit.
    """
    return as_one_fraction(_changes(body, letter, start, end)[0])


@misconception(average_rate, (_RATE, "1/5"), key="5", odds=0.2, family=INVERTING)
def inverts_the_rate_of_change(body: Term, letter: Sym, start: Term, end: Term) -> Term:
    """Divides the change in the input by the change in the output.

    Reteach: it is the gradient of a chord, which is rise over run.
    """
    return as_one_fraction(Frac(*_changes(body, letter, start, end)[::-1]))


@misconception(average_rate, (_RATE, "17/2"), key="5", odds=0.25, family=CONFUSED_TERMS)
def averages_the_two_outputs(body: Term, letter: Sym, start: Term, end: Term) -> Term:
    """Finds the mean of the function's values at the two ends.

    Reteach: draw the chord, and ask how steep it is.
    """
    return as_one_fraction(Frac(function_at(body, letter, start) + function_at(body, letter, end), 2))
