"""The two stages: reconstruct each student's reasoning into a prototype, then predict their next wrong answers."""

from collections.abc import Sequence
from dataclasses import replace

from misstep.records import UNDECIDED, Decisions, InputError, Progress, Question, Settings, Usage, silent
from misstep.records.history import History
from misstep.records.receipt import faults
from misstep.records.run import Run
from misstep.routing import Memo, afresh, responses_given, route
from misstep.students.classroom import Classroom
from misstep.students.overruling import overruled


def run(
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    progress: Progress = silent,
    decisions: Decisions = UNDECIDED,
    memo: Memo = afresh,
) -> Run:
    """Distractors for `questions`, and a prototype for each student of `history`. It reads and writes no file."""
    if settings.method == "paper" and settings.model:
        from misstep.llm.paper import run_published

        return overruled(run_published(questions, history, settings, settings.model, progress), decisions)
    past, new, usage, lost, partial = route(history, questions, settings, progress, memo)
    return Run(
        settings=settings,
        students=history.students,
        **Classroom(history, past, new, settings, decisions).results(progress)._asdict(),
        misconceptions={id_: each for reasoning in (*past, *new) for id_, each in reasoning.misconceptions.items()},
        responses_read=history.responses.height,
        receipts=history.receipts,
        notices=(*lost, *faults(new, "question"), *faults(past, "past question")),
        usage=usage,
        partial=partial,
    )


def prepare(
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    decisions: Decisions = UNDECIDED,
    memo: Memo = afresh,
) -> Classroom:
    """Do once all that a class shares, so that each student's distractors then take milliseconds."""
    if settings.method == "paper" and settings.model:
        raise InputError("The paper's method asks its model about each student, so it cannot answer at once. Use auto.")
    past, new, *_ = route(history, questions, settings, memo=memo)
    return Classroom(history, past, new, settings, decisions)


def estimate(questions: Sequence[Question], history: History, settings: Settings) -> Usage:
    """About what `run` would send to its model with a cold cache. It sends nothing, and needs no key."""
    if settings.model is None:
        return Usage()
    from misstep.llm.estimate import auto_cost, paper_cost
    from misstep.llm.paper import plan

    if settings.method == "paper":
        planned = plan(questions, history)
        return paper_cost(planned.records, planned.wanted, settings)
    past, new, *_ = route(history, questions, replace(settings, model=None))
    return auto_cost(list(zip(past, responses_given(history), strict=True)), new, settings)
