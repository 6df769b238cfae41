"""The reasons to look at questions before printing them, as notices."""

from collections.abc import Iterable, Sequence

from misstep.records import Notice, Question
from misstep.records.run import Outcome

_FIRST_WORDS = 50


def question_name(question: Question, number: int | None) -> str:
    """What a message calls a question: its number, if it has one, and its first words."""
    words = " ".join(question.stem.split())
    start = words if len(words) <= _FIRST_WORDS else f"{words[:_FIRST_WORDS].rstrip()}…"
    return f'question "{start}"' if number is None else f'question {number}, "{start}"'


def check_notices(outcomes: Iterable[Outcome], numbered: Sequence[Question]) -> list[Notice]:
    """A notice for each question that has something to check. Questions take their numbers from `numbered`."""
    numbers = {question.id: number for number, question in enumerate(numbered, 1)}
    return [
        Notice(question_name(outcome.question, numbers.get(outcome.question.id)), " ".join(outcome.check))
        for outcome in outcomes
        if outcome.check
    ]
