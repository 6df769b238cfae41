"""Mistakes that any task of several steps invites, whatever its topic."""

from collections.abc import Iterator

from misstep.exact.handbook import ANY_TASK, misconception
from misstep.exact.rules.families import STOPS_EARLY
from misstep.maths.terms import Add, Call, Div, Mul, Pow, Root, Sub, Term, letters

_STEPS = (Add, Sub, Mul, Div, Pow, Root)


def intermediate_results(plan: Term) -> Iterator[Term]:
    """The calculations that a plan's last step is waiting for."""
    if isinstance(plan, _STEPS):
        for part in plan.parts:
            if isinstance(part, (*_STEPS, Call)) and (isinstance(plan, Pow) or not letters(plan)):
                yield part


@misconception(ANY_TASK, ("Work out mean(2, 3, 7)", "12"), odds=0.15, family=STOPS_EARLY)
def stops_early(plan: Term) -> Iterator[Term]:
    """Stops before the last step, and gives a result from along the way.

    Reteach: label each result with what it is, and reread the question before answering.
    """
    return intermediate_results(plan)
