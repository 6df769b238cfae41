"""Where a teacher has overruled Misstep."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Decisions:
    """`rejected` has pairs of a student and a misconception's id, and `vetoed` has pairs of a question's id and a text.

    A rejected misconception leaves the student's profile, and counts as no more than a lapse in their distractors. A
    vetoed distractor is offered to no one, however it is spelt. A pair that names nothing in the run has no effect.
    """

    rejected: frozenset[tuple[str, str]] = frozenset()
    vetoed: frozenset[tuple[str, str]] = frozenset()

    def vetoed_for(self, question_id: str) -> list[str]:
        return [text for id_, text in self.vetoed if id_ == question_id]


UNDECIDED = Decisions()
