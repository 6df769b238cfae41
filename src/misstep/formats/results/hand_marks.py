"""Marks that a teacher has set by hand, as a history carries them.

In a table they are the column `hand_mark`, which holds `right`, `wrong` or nothing. In a `History`, a response with a
hand mark belongs to a variant of its question whose `marked_by_hand` names it. Whatever marks that response then agrees
with the teacher, and classmates who gave the same response are not affected.
"""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from misstep.records import Question, Verdict

HAND_MARKS = (Verdict.RIGHT.value, Verdict.WRONG.value)
_ONE_RESPONSE = ["student", "question", "response"]


def hand_mark_column(questions: Sequence[Question], responses: pl.DataFrame) -> pl.Series:
    """The `hand_mark` of each of a history's responses."""
    verdicts = [question.marked_by_hand and question.marked_by_hand[1].value for question in questions]
    return pl.Series("hand_mark", verdicts, pl.String).gather(responses["question"])


def with_hand_marks(
    questions: Sequence[Question], responses: pl.DataFrame, hand_marks: pl.DataFrame
) -> tuple[tuple[Question, ...], pl.DataFrame]:
    """A history's questions and responses, with each response that has a hand mark moved to a variant of its question.

    `hand_marks` has the columns `student`, `question`, `response` and `hand_mark`. If it marks one response twice, the
    last row counts.
    """
    latest = hand_marks.select(*_ONE_RESPONSE, "hand_mark").unique(_ONE_RESPONSE, keep="last", maintain_order=True)
    rows = responses.join(latest, on=_ONE_RESPONSE, how="left")
    rows = rows.with_columns(marked=pl.when(pl.col("hand_mark").is_not_null()).then("response"))
    distinct = rows.select("question", "marked", "hand_mark").unique()
    variants = [
        replace(questions[place], marked_by_hand=(response, Verdict(mark))) if mark else questions[place]
        for place, response, mark in distinct.iter_rows()
    ]
    ordered = sorted(variants, key=lambda question: (question.id, question.stem, repr(question)))
    places = {question: place for place, question in enumerate(ordered)}
    moves = distinct.with_columns(variant=pl.Series([places[question] for question in variants], dtype=pl.UInt32))
    rows = rows.join(moves, on=distinct.columns, nulls_equal=True).with_columns(question="variant")
    return tuple(ordered), rows.select(responses.columns).sort(*_ONE_RESPONSE, "time", nulls_last=True)
