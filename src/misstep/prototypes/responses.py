"""Responses as weighted evidence. No student's weights depend on another's, so a log can be split by student."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Floats, Ints
from misstep.prototypes.letters import is_letter
from misstep.records import Question

HALF_LIFE_DAYS = 45
"""A response loses half its weight for every so many days by which it precedes its student's latest response."""

ANSWER = ["question", "response", "options"]
"""The columns that identify a distinct answer."""
Answer: TypeAlias = tuple[str, int]
"""A distinct answer to one question: the response, and how many options it was chosen from, or 0 if it was written."""

# Weights are whole multiples of this, so that their sums are exact, and the same in any order.
_WEIGHT_UNIT = 2.0**-20


class Responses(NamedTuple):
    """The responses of a batch of students, who are numbered from 0."""

    student: Ints  # [responses]
    answer: Ints  # [responses]: a row of the distinct answers
    weight: Floats  # [responses]
    student_count: int

    @classmethod
    def of(cls, weighted: pl.DataFrame, answers: pl.DataFrame, students: Ints) -> "Responses":
        """The responses in `weighted`, a result of `with_weights`. `students` has the batch's numbers there, sorted."""
        table = (
            weighted.lazy()
            .join(answers.lazy().select(ANSWER).with_row_index("answer"), on=ANSWER)
            .select(student_and_answer=_pair("student", "answer"), weight="weight")
            .group_by("student_and_answer")
            .sum()
            .sort("student_and_answer")
            .collect()
        )
        student, answer = np.divmod(table["student_and_answer"].to_numpy(), 2**32)
        return cls(np.searchsorted(students, student), answer, table["weight"].to_numpy(), len(students))

    @classmethod
    def pooled(cls, answers: pl.DataFrame) -> "Responses":
        """Everyone's responses, as if one student had given them all."""
        return cls(np.zeros(answers.height, np.intp), np.arange(answers.height), answers["weight"].to_numpy(), 1)


def first_copies(questions: Sequence[Question]) -> pl.Series:
    """For each question, the index of the first that asks the same thing.

    Ids do not matter, except where the key is a letter: there the stem may say no more than "Question 3".
    """
    first_index: dict[object, int] = {}
    contents = (
        (question.stem, question.key, question.expression, question.pictures, is_letter(question.key) and question.id)
        for question in questions
    )
    return pl.Series(
        [first_index.setdefault(content, index) for index, content in enumerate(contents)], dtype=pl.UInt32
    )


def asks_the_same(past: Question, new: Question) -> bool:
    """Whether two questions are the same, keys aside. A stem such as "Find x." is not enough to show that."""
    same_content = (past.expression, past.pictures) == (new.expression, new.pictures)
    return past.stem == new.stem and (past.id == new.id or (same_content and not is_letter(new.key)))


def with_weights(responses: pl.DataFrame, questions: Sequence[Question], *, fading: bool) -> pl.DataFrame:
    """A history's responses, with a `weight` in place of their time, and the student's `tries` at the question.

    All of a student's tries at one question together weigh as much as the latest would alone.
    """
    weight = pl.col("weight")
    table = responses.with_columns(
        weight=1.0, tries=pl.lit(1, pl.UInt32), first_copy=first_copies(questions).gather(responses["question"])
    )
    table = table.with_columns(student_and_question=_pair("student", "first_copy")).drop("first_copy")
    if fading and responses["time"].count():
        days_old = (pl.col("time").max().over("student") - pl.col("time")).dt.total_seconds() / 86_400
        table = table.with_columns(weight=_rounded_up(0.5 ** (days_old / HALF_LIFE_DAYS)).fill_null(1.0))
    if table["student_and_question"].n_unique() < table.height:
        table = table.with_columns(
            _rounded_up(weight * (weight.max() / weight.sum()).over("student_and_question")),
            tries=pl.len().over("student_and_question"),
        )
    return table.select("student", *ANSWER, "weight", "tries")


def distinct_answers(weighted: pl.DataFrame) -> pl.DataFrame:
    """Each answer in a result of `with_weights` once, sorted, with three totals over its responses.

    They are `weight`, `count` and `students`. In the last, a student with three tries adds a third for each try.
    """
    students = _rounded_up(1 / pl.col("tries")).sum()
    return weighted.group_by(ANSWER).agg(pl.col("weight").sum(), count=pl.len(), students=students).sort(ANSWER)


def answers_by_question(answers: pl.DataFrame) -> Iterator[tuple[int, tuple[Answer, ...]]]:
    """The index of each question that has been answered, with its distinct answers."""
    for index, rows in groupby(answers.select(ANSWER).iter_rows(), key=itemgetter(0)):
        yield index, tuple(row[1:] for row in rows)


def _pair(high: str, low: str) -> pl.Expr:
    """Two columns of indices as one integer, which is much quicker to group and sort by."""
    return pl.col(high).cast(pl.Int64) * 2**32 + pl.col(low)


def _rounded_up(weight: pl.Expr) -> pl.Expr:
    return (weight / _WEIGHT_UNIT).ceil().clip(1) * _WEIGHT_UNIT
