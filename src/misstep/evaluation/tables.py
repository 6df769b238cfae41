"""A history cut down or marked."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

import polars as pl

from misstep.formats.exports.tables import as_table
from misstep.problems.abstaining import abstains
from misstep.reading import read_problem
from misstep.records import Notice, Reasoning
from misstep.records.history import RESPONSES, History
from misstep.records.receipt import faults

VERDICT = pl.Enum(["right", "wrong", "abstained", "unusable"])


def marked(history: History) -> tuple[History, pl.DataFrame, list[Notice]]:
    """The history with missing keys worked out, its responses with a `verdict`, and its unusable questions."""
    found = [read_problem(question) for question in history.questions]

    def verdict(place: int, response: str) -> str:
        if found[place].fault:
            return "unusable"
        return "right" if found[place].marker.is_right(response) else "abstained" if abstains(response) else "wrong"

    given = history.responses.select("question", "response").unique()
    given = given.with_columns(verdict=pl.Series([verdict(*row) for row in given.iter_rows()], dtype=VERDICT))
    return (
        replace(history, questions=tuple(each.question for each in found)),
        history.responses.join(given, on=["question", "response"], maintain_order="left"),
        faults((Reasoning(each.question, fault=each.fault) for each in found), "question"),
    )


def only(history: History, rows: pl.DataFrame) -> History:
    """The history with only these of its responses. A question that has none left is gone altogether."""
    places = rows["question"].unique().sort()
    responses = rows.with_columns(question=places.search_sorted(rows["question"])).select(RESPONSES.names())
    return History(history.students, tuple(history.questions[place] for place in places), responses)


def only_students(history: History, students: Sequence[str]) -> History:
    """The history of some students."""
    kept = history.students.with_row_index().filter(pl.col("student").is_in(students))
    rows = history.responses.filter(pl.col("student").is_in(kept["index"].implode()))
    rows = rows.with_columns(student=kept["index"].search_sorted(rows["student"]))
    return replace(only(history, rows), students=kept.drop("index"), receipts=history.receipts)


def sampled(history: History, students: int | None, seed: int) -> History:
    """The history of so many students, drawn by lot, or with no number the whole of it."""
    if students is None:
        return history
    return only_students(history, sorted(history.students["student"], key=lambda each: lot(seed, each))[:students])


def with_correct(history: History) -> pl.DataFrame:
    """A whole history as a table, with whether each response is `correct`."""
    markers = [read_problem(question).marker for question in history.questions]
    given = history.responses.select("question", "response").iter_rows()
    correct = pl.Series([markers[place].is_right(response) for place, response in given], dtype=pl.Boolean)
    return as_table(history, history.responses.with_columns(correct=correct), "correct")


def lot(seed: int, *names: object) -> int:
    """A seeded random number that belongs to `names`, and so does not change with the company that they are in."""
    return int.from_bytes(blake2b(repr((seed, *names)).encode(), digest_size=7).digest())
