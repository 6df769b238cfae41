"""The reasons to look at questions before printing them, as notices."""

from collections.abc import Iterable, Sequence

from misstep.records import Notice, Question
from misstep.records.receipt import question_name
from misstep.records.run import Outcome


def check_notices(outcomes: Iterable[Outcome], numbered: Sequence[Question]) -> list[Notice]:
    """A notice for each question that has something to check. Questions take their numbers from `numbered`."""
    numbers = {question.id: number for number, question in enumerate(numbered, 1)}
    return [
        Notice(question_name(outcome.question, numbers.get(outcome.question.id)), " ".join(outcome.check))
        for outcome in outcomes
        if outcome.check
    ]
