"""A plan: a worked solution with its wrong turns. `misstep.engine.plans` reads and runs them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from misstep.maths import Term
from misstep.maths.terms import Word

ANSWER = "answer"
"""The name of a plan's last step."""


class PlanStep(NamedTuple):
    """One line of the solution. In its `formula`, names are symbols that start with #, and quoted text is a `Word`."""

    name: str
    formula: Term
    description: str = ""


class Turn(NamedTuple):
    """A way of going wrong: other formulas for some of the names.

    `likelihood` is the chance that a teacher would offer its answer. `label` is the id of a misconception in the
    catalogue, or a sentence that describes a new one.
    """

    likelihood: float
    changes: tuple[tuple[str, Term], ...]
    label: str


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A plan for one question, whose `givens` hold that question's numbers. Those `seen` were read from its picture.

    A plan that `is_trusted` reaches the key by steps that are built from the stem. Any other only suggests options.
    """

    givens: Mapping[str, Term]
    steps: tuple[PlanStep, ...]
    turns: tuple[Turn, ...] = ()
    seen: tuple[str, ...] = ()
    concept: str = ""
    name: str = ""  # in the library
    is_open: bool = False
    is_for_these_numbers: bool = True
    is_trusted: bool = False

    @property
    def wrong_words(self) -> tuple[str, ...]:
        """The answers that its turns give in quotes."""
        return tuple(formula.text for turn in self.turns for _, formula in turn.changes if isinstance(formula, Word))
