"""Sums and products of algebraic fractions as they are taught, in factors.

The rules multiply everything out and then cancel. That gives each mistake a place, but is no way to do it by hand.
"""

from misstep.engine import rules
from misstep.engine.symbolic import cancelled, factorised
from misstep.engine.working.accounts import Account
from misstep.maths import MathsError, Term
from misstep.maths import terms as t

TASKS = ("add_algebraic_fractions", "multiply_algebraic_fractions")


def in_factors(task: Term) -> Account | None:
    """The stages of one of the `TASKS`, if factorising first is of any use."""
    top_and_bottom = rules.algebraic_fractions.top_and_bottom
    is_a_product = task.head == rules.algebraic_fractions.multiply_algebraic_fractions.name
    try:
        (a, b), (c, d) = map(top_and_bottom, task.parts)
        parts = (a, b, c, d) if is_a_product else (b, d)
        if not any(isinstance(part, t.Add | t.Sub) and isinstance(_factors(part), t.Mul | t.Pow) for part in parts):
            return None
        if is_a_product:
            product = t.Frac(_factors(a) * _factors(c), _factors(b) * _factors(d))
            return Account("Factorise every top and bottom, and cancel what they share", (product,))
        first_lacks, second_lacks = map(_factors, top_and_bottom(cancelled(d, b)))
        if b == d:
            return None
        apart = t.Frac(a, _factors(b)) + t.Frac(c, _factors(d))
        together = t.Frac(a * first_lacks + c * second_lacks, _factors(b) * first_lacks)
    except MathsError:
        return None
    return Account(
        "Factorise the bottoms, and multiply each top and bottom by what its bottom lacks", (apart, together)
    )


def _factors(expression: Term) -> Term:
    return factorised(expression) if t.letters(expression) else expression
