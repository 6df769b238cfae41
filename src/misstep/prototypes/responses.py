"""Responses as weighted evidence. Each function here sees whole students, so a log can be split among workers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Floats, Ints
from misstep.prototypes.letters import is_letter
from misstep.records import Question

HALF_LIFE_DAYS = 45
"""Evidence fades with its age, counted from the student's latest response."""

ANSWER = ["question", "response", "options"]
"""The columns that make a distinct answer."""

# Weights are whole multiples of this, so that their sums are exact and no order of adding changes a result.
_GRAIN = 2.0**-20


class Responses(NamedTuple):
    """Some students' responses, in columns. `student` counts from 0, and `answer` is a row of the distinct answers."""

    student: Ints
    answer: Ints
    weight: Floats
    students: int

    @classmethod
    def of(cls, weighed: pl.DataFrame, answers: pl.DataFrame, students: Ints) -> "Responses":
        """`students` has, in order, the number in `weighed` of each student that is counted."""
        table = (
            weighed.lazy()
            .join(answers.lazy().select(ANSWER).with_row_index("answer"), on=ANSWER)
            .select(key=pl.col("student").cast(pl.Int64) * 2**32 + pl.col("answer"), weight="weight")
            .group_by("key")
            .sum()
            .sort("key")
            .collect()
        )
        student, answer = np.divmod(table["key"].to_numpy(), 2**32)
        return cls(np.searchsorted(students, student), answer, table["weight"].to_numpy(), len(students))

    @classmethod
    def as_one(cls, answers: pl.DataFrame) -> "Responses":
        """Everyone's responses, as if one student had given them all."""
        return cls(np.zeros(answers.height, np.intp), np.arange(answers.height), answers["weight"].to_numpy(), 1)


def twins_among(questions: Sequence[Question]) -> pl.Series:
    """For each question, the place of the first that asks the same thing, whatever its id."""
    first: dict[object, int] = {}
    asked = (
        (each.stem, each.key, each.expression, each.pictures, is_letter(each.key) and each.id) for each in questions
    )
    return pl.Series([first.setdefault(each, place) for place, each in enumerate(asked)], dtype=pl.UInt32)


def weighed(responses: pl.DataFrame, twins: pl.Series, *, fading: bool) -> pl.DataFrame:
    """Responses with a `weight` in place of their time. All a student's tries at one question count as one."""
    weight = pl.col("weight")
    table = responses.with_columns(weight=1.0, asked=twins.gather(responses["question"]))
    table = table.with_columns(asked=pl.col("student").cast(pl.Int64) * 2**32 + pl.col("asked"))
    if fading and responses["time"].count():
        age = (pl.col("time").max().over("student") - pl.col("time")).dt.total_seconds() / 86_400
        table = table.with_columns(weight=_grained(0.5 ** (age / HALF_LIFE_DAYS)).fill_null(1.0))
    if table["asked"].n_unique() < table.height:
        table = table.with_columns(_grained(weight * (weight.max() / weight.sum()).over("asked")))
    return table.select("student", *ANSWER, "weight")


def distinct_answers(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Each answer once, in order, with its total weight. The parts are weighed responses, or results of this."""
    return pl.concat(part.select(*ANSWER, "weight") for part in parts).group_by(ANSWER).sum().sort(ANSWER)


def _grained(weight: pl.Expr) -> pl.Expr:
    return (weight / _GRAIN).ceil().clip(1) * _GRAIN
