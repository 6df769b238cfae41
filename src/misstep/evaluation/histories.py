"""Functions that mark a history, or select a part of it."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from misstep.evaluation.seeds import seeded_hash
from misstep.formats.exports.tables import as_table
from misstep.reading import read_problem
from misstep.records import Notice, Reasoning
from misstep.records.history import History
from misstep.records.receipt import faults

VERDICT = pl.Enum(["right", "wrong", "unsure", "abstained", "unusable"])


def marked(history: History) -> tuple[History, pl.DataFrame, list[Notice]]:
    """The history with missing keys worked out, its responses with a `verdict`, and its unusable questions."""
    problems = [read_problem(question) for question in history.questions]

    def verdict(place: int, response: str) -> str:
        if problems[place].fault:
            return "unusable"
        return problems[place].marker.verdict(response).name.lower()

    answers = history.responses.select("question", "response").unique()
    answers = answers.with_columns(verdict=pl.Series([verdict(*row) for row in answers.iter_rows()], dtype=VERDICT))
    return (
        replace(history, questions=tuple(problem.question for problem in problems)),
        history.responses.join(answers, on=["question", "response"], maintain_order="left"),
        faults((Reasoning(problem.question, fault=problem.fault) for problem in problems), "question"),
    )


def with_responses(history: History, rows: pl.DataFrame) -> History:
    """The history with only these of its responses. A question that has none left is removed."""
    places = rows["question"].unique().sort()
    responses = rows.with_columns(question=places.search_sorted(rows["question"]))
    responses = responses.select(history.responses.columns)
    return History(history.students, tuple(history.questions[place] for place in places), responses)


def with_students(history: History, students: Sequence[str]) -> History:
    """The history of some students."""
    kept = history.students.with_row_index().filter(pl.col("student").is_in(students))
    rows = history.responses.filter(pl.col("student").is_in(kept["index"].implode()))
    rows = rows.with_columns(student=kept["index"].search_sorted(rows["student"]))
    return replace(with_responses(history, rows), students=kept.drop("index"), receipts=history.receipts)


def sampled(history: History, students: int | None, seed: int) -> History:
    """The history of a random sample of `students`. If that is None, it is the whole history."""
    if students is None:
        return history
    return with_students(
        history, sorted(history.students["student"], key=lambda student: seeded_hash(seed, student))[:students]
    )


def with_correct(history: History) -> pl.DataFrame:
    """A whole history as a table, with whether each response is `correct`."""
    markers = [read_problem(question).marker for question in history.questions]
    answers = history.responses.select("question", "response").iter_rows()
    correct = pl.Series([markers[place].is_right(response) for place, response in answers], dtype=pl.Boolean)
    return as_table(history, history.responses.with_columns(correct=correct), "correct")
