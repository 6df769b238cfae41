"""What writing a quiz gives, and the notices that go with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from misstep.quizzes.curriculum import Topic
from misstep.records import Misconception, Notice, Question
from misstep.records.settings import within

USUAL_COUNT = 10
MAX_COUNT = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenQuiz:
    """New questions with their keys.

    `reveals` gives, by question id, the misconceptions that a question would reveal. `untested` lists the
    misconceptions that were asked about and that no question reveals. `left_out` lists what could not be used, and
    `notes` has anything else that the teacher should know. A quiz on a topic has the curriculum's `topics` that it was
    written from, and by question id the wrong `options` that a class with no history would get.
    """

    questions: tuple[Question, ...]
    reveals: Mapping[str, tuple[Misconception, ...]] = field(default_factory=dict)
    untested: tuple[Misconception, ...] = ()
    left_out: tuple[Notice, ...] = ()
    notes: tuple[Notice, ...] = ()
    topics: tuple[Topic, ...] = ()
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def checked_count(count: int | None) -> int:
    """The number of questions to write."""
    count = USUAL_COUNT if count is None else count
    within("count", count, 1, MAX_COUNT)
    return count


def shortfall(found: int, count: int) -> list[Notice]:
    """A notice if fewer questions were found than were asked for."""
    reason = f"only {found} different questions were found, of the {count} asked for."
    return [Notice("the quiz", reason)] if found < count else []


def about_questions(numbers: Sequence[int], reason: str) -> list[Notice]:
    """One notice for the questions with these numbers, if there are any."""
    noun = "question" if len(numbers) == 1 else "questions"
    return [Notice(f"{noun} {', '.join(map(str, numbers))}", reason)] if numbers else []
