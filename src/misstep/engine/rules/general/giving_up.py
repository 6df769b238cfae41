"""Believing that a question cannot be answered. Teachers offer this as an option in words."""

from misstep.engine.registry import misconception
from misstep.engine.rules.algebra.sequences import next_term
from misstep.engine.rules.algebra.straight_lines import parallel_gradient, perpendicular_gradient
from misstep.engine.rules.families import STOPS_EARLY
from misstep.engine.rules.number.ratio_and_rates import first_as_fraction, last_as_fraction
from misstep.maths.terms import Term, Word


@misconception(
    (parallel_gradient, perpendicular_gradient, first_as_fraction, last_as_fraction, next_term),
    ("A line has gradient 3. What is the gradient of a perpendicular line?", "Not enough information"),
    key="-1/3",
    odds=0.15,
    family=STOPS_EARLY,
)
def wants_more_information(*given: Term) -> Term:
    """Thinks that the answer depends on something that the question does not say.

    Reteach: make up the missing fact in two different ways, and compare the answers.
    """
    return Word("Not enough information")
