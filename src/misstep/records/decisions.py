"""The diagnoses and distractors on which a teacher has overruled Misstep."""

from dataclasses import dataclass
from typing import NamedTuple


class Edit(NamedTuple):
    """An option's text `before` and `after`. `after` is empty for a veto, and `before` for an added option."""

    before: str
    after: str

    @property
    def in_words(self) -> str:
        if self.before and self.after:
            return f"You replaced {self.before} with {self.after}."
        return f"You added {self.after}." if self.after else f"You struck out {self.before}."


@dataclass(frozen=True, slots=True, kw_only=True)
class Decisions:
    """What a teacher has ruled out. A pair that names nothing in the run has no effect.

    `rejected` holds pairs of a student's id and a misconception's id. The misconception leaves that student's profile,
    and their distractors treat it as no more than a lapse. `vetoed` holds pairs of a question's id and a distractor's
    text. That distractor is offered to no one, however it is spelt.
    """

    rejected: frozenset[tuple[str, str]] = frozenset()
    vetoed: frozenset[tuple[str, str]] = frozenset()

    def vetoed_for(self, question_id: str) -> list[str]:
        """The texts that must not be offered for one question."""
        return [text for id_, text in self.vetoed if id_ == question_id]


UNDECIDED = Decisions()
