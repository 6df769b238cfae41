"""The record of what one question asks."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from misstep.maths import Term
from misstep.problems.marking import Marker
from misstep.problems.notation import Notation
from misstep.records import Question
from misstep.records.reasoning import TRUSTED

if TYPE_CHECKING:
    from misstep.reading.clues import Clues


class Reading(NamedTuple):
    """A term that a stem may be asking for.

    `weight` ranks it among its reader's other readings. `confidence` is the trust that it earns by reaching the key.
    A `literal` reading accounts for every word of the stem, so it can supply a missing key or contradict a given one,
    unless it is `loose`: of a task whose words may mean something else.
    """

    term: Term
    reader: str
    weight: float = 1.0
    confidence: float = 1.0
    literal: bool = False
    loose: bool = False


@dataclass(frozen=True, eq=False)
class Problem:
    """A question, with its key worked out if it had none.

    `readings` reach the key, and their weights add to 1. `avoid` holds what the stem's own mathematics comes to where
    it does not: if the key is mistaken, one of those may be the right answer. `others` are the results of
    readings that were ruled out by a trusted one: answers to questions that were not asked.
    """

    question: Question
    marker: Marker
    clues: "Clues | None" = None
    readings: tuple[Reading, ...] = ()
    avoid: tuple[Term, ...] = ()
    fault: str = ""
    note: str = ""
    others: tuple[Term, ...] = ()

    @property
    def is_trusted(self) -> bool:
        """Whether its best reading can support a diagnosis."""
        return bool(self.readings) and self.readings[0].confidence >= TRUSTED

    @cached_property
    def may_be_open(self) -> bool:
        """Whether answers other than the key may be right, for all that its readings can show."""
        worked = [each for each in self.readings[:1] if each.reader != "quantities"]
        if self.clues is None or any(each.term.head != "write_expression" for each in worked):
            return False
        return self.clues.has("perhaps_open") or (self.clues.has("open") and not self.readings)

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.question.key, self.marker)
