"""The two stages: reconstruct each student's reasoning into a prototype, then predict their next wrong answers."""

from collections.abc import Sequence

from misstep.records import Notice, Progress, Question, Reasoning, Settings, silent
from misstep.records.history import History
from misstep.records.run import Run
from misstep.routing import route
from misstep.students.classroom import personalise


def run(questions: Sequence[Question], history: History, settings: Settings, progress: Progress = silent) -> Run:
    """Distractors for `questions`, and a prototype for each student of `history`. It reads and writes no file."""
    past, new, usage = route(history, questions, settings, progress)
    classroom = personalise(history, past, new, settings.distractors, progress)
    return Run(
        settings=settings,
        students=history.students,
        **classroom._asdict(),
        misconceptions={id_: each for reasoning in (*past, *new) for id_, each in reasoning.misconceptions.items()},
        responses_read=history.responses.height,
        receipts=history.receipts,
        notices=(*_faults(new, "question"), *_faults(past, "past question")),
        usage=usage,
    )


def _faults(reasonings: Sequence[Reasoning], kind: str) -> list[Notice]:
    return [
        Notice(f'{kind} {each.question.id}, "{each.question.stem[:60]}"', each.fault)
        for each in reasonings
        if each.fault
    ]
