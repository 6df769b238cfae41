"""Weighing marked quizzes together with all that a run's students had answered before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

import polars as pl

from misstep import pipeline
from misstep.formats.results.combining import combined
from misstep.quizzes.evidence import quiz_history
from misstep.quizzes.handout import Handout
from misstep.quizzes.mark_book import MarkBook
from misstep.quizzes.marks import MarkedScript
from misstep.records import Notice, Question
from misstep.records.diagnoses import diagnosis_table
from misstep.records.history import BATCH, RESPONSES, STUDENTS, History
from misstep.records.run import Run

WITHOUT_PAST = Notice(
    "Earlier answers",
    "this folder keeps only the few that its report quotes, so the statuses rest on those and on the quiz. "
    "The next report will weigh them all.",
)


def reassessed(run: Run, results: Sequence[MarkedScript], books: Iterable[tuple[Handout, MarkBook]]) -> Run:
    """The diagnoses that `generate` would now make. No model is asked, since the past questions keep their plans.

    The run may have been given the responses in some of the mark `books` already. `results` take their place.
    """
    past = _without(run.history or _quoted_history(run), books)
    seats = {(result.seat.student, result.seat.name, result.seat.group) for result in results}
    marked = quiz_history(
        results, pl.DataFrame(sorted(seats), STUDENTS, orient="row").unique("student", maintain_order=True)
    )
    if BATCH not in past.responses.columns:
        past = past.in_batch(0)
    last_batch = past.responses.select(pl.col(BATCH).max().fill_null(0)).item()
    return pipeline.run((), combined([past, marked.in_batch(last_batch + 1)]), replace(run.settings, model=None))


def _without(history: History, books: Iterable[tuple[Handout, MarkBook]]) -> History:
    """The history without the responses that came from these books, which may have been corrected since."""
    rows: list[tuple[str, str, datetime | None]] = [
        (script.student, question.id, script.time and script.time.replace(microsecond=0))
        for handout, book in books
        for script in book.scripts.values()
        for question in handout.questions
    ]
    schema = {"student_id": pl.String(), "question_id": pl.String(), "time": RESPONSES["time"]}
    responses = history.responses.with_columns(
        student_id=history.students["student"].gather(history.responses["student"]),
        question_id=pl.Series([question.id for question in history.questions], dtype=pl.String).gather(
            history.responses["question"]
        ),
    )
    kept = responses.join(pl.DataFrame(rows, schema, orient="row"), on=list(schema), how="anti", maintain_order="left")
    return replace(history, responses=kept.select(history.responses.columns))


def _quoted_history(run: Run) -> History:
    """The responses that the run's profiles quote, which are all that a folder from the first release has."""
    row_of = {student: row for row, student in enumerate(run.students["student"])}
    places: dict[Question, int] = {}
    rows = [
        (
            row_of[student],
            places.setdefault(Question(past["question"], past["answer"], past["question_id"]), len(places)),
            past["response"],
            past["date"] and datetime.combine(past["date"], datetime.min.time()),
            0,
        )
        for student, evidence in diagnosis_table(run).select("student", "evidence").collect().iter_rows()
        for past in evidence
    ]
    return History(run.students, tuple(places), pl.DataFrame(rows, RESPONSES, orient="row"))
