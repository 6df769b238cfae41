"""Responses as weighted evidence. No student's weights depend on another's, so a log can be split by student."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Floats, Ints
from misstep.prototypes.lessons import with_lessons
from misstep.prototypes.letters import is_letter
from misstep.records import Question

EARLIER_TRY = 0.25
"""A try at a question weighs this much, beside a try in the next lesson that asked the student the same question."""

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
    def pooled(cls, answers: pl.DataFrame) -> "Responses":
        """Everyone's responses, as if one student had given them all."""
        return cls(np.zeros(answers.height, np.intp), np.arange(answers.height), answers["weight"].to_numpy(), 1)


class Timeline(NamedTuple):
    """A batch's responses lesson by lesson. They are sorted by student, and then by time."""

    responses: Responses
    lesson: Ints  # [responses]: numbered from 0 across the batch
    weight_in_lesson: Floats  # [responses]: a student's tries at one question in one lesson together weigh 1
    date: pl.Series  # [responses], null where it is not known

    @classmethod
    def of(cls, weighted: pl.DataFrame, answers: pl.DataFrame, students: Ints) -> "Timeline":
        """The responses in `weighted`, a result of `with_weights`. `students` has the batch's numbers there, sorted."""
        table = (
            weighted.lazy()
            .join(answers.lazy().select(ANSWER).with_row_index("answer"), on=ANSWER)
            .group_by(lesson_and_answer=_pair("lesson", "answer"))
            .agg(pl.col("weight", "weight_in_lesson").sum(), pl.col("student", "date").max())
            .sort("lesson_and_answer")
            .collect()
        )
        lesson, answer = np.divmod(table["lesson_and_answer"].to_numpy(), 2**32)
        student = np.searchsorted(students, table["student"].to_numpy())
        return cls(
            responses=Responses(student, answer, table["weight"].to_numpy(), len(students)),
            lesson=np.cumsum(np.diff(lesson, prepend=lesson[:1]) > 0),
            weight_in_lesson=table["weight_in_lesson"].to_numpy(),
            date=table["date"],
        )

    @property
    def lesson_count(self) -> int:
        return int(self.lesson.max(initial=-1)) + 1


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
    """A history's responses with their `lesson`, `date` and weights, and the student's `tries` at the question.

    All of a student's tries at one question together have a `weight` of 1. With `fading`, later tries have more of it.
    """
    table = with_lessons(responses)
    table = table.with_columns(
        weight=1.0,
        weight_in_lesson=1.0,
        tries=pl.lit(1, pl.UInt32),
        first_copy=first_copies(questions).gather(table["question"]),
    ).with_columns(student_and_question=_pair("student", "first_copy"))
    if table["student_and_question"].n_unique() < table.height:
        later_lessons = pl.col("lesson").rank("dense", descending=True).over("student_and_question") - 1
        share = pl.col("share")
        table = table.with_columns(share=_rounded_up((EARLIER_TRY if fading else 1.0) ** later_lessons)).with_columns(
            weight=_rounded_up(share / share.sum().over("student_and_question")),
            weight_in_lesson=_rounded_up(1 / pl.len().over("lesson", "first_copy")),
            tries=pl.len().over("student_and_question"),
        )
    return table.select(
        "student", *ANSWER, "lesson", "weight", "weight_in_lesson", "tries", date=pl.col("time").dt.date()
    )


def distinct_answers(weighted: pl.DataFrame) -> pl.DataFrame:
    """Each answer in a result of `with_weights` once, sorted, with three totals over its responses.

    They are `weight`, `count` and `students`. In the last, a student with three tries adds a third for each try.
    """
    students = _rounded_up(1 / pl.col("tries")).sum()
    return weighted.group_by(ANSWER).agg(pl.col("weight").sum(), count=pl.len(), students=students).sort(ANSWER)


def answers_by_question(answers: pl.DataFrame) -> Iterator[tuple[int, tuple[Answer, ...]]]:
    """The index of each question that has been answered, with its distinct answers."""
    for index, rows in groupby(zip(*(answers[name].to_list() for name in ANSWER), strict=True), key=itemgetter(0)):
        yield index, tuple(row[1:] for row in rows)


def _pair(high: str, low: str) -> pl.Expr:
    """Two columns of indices as one integer, which is much quicker to group and sort by."""
    return pl.col(high).cast(pl.Int64) * 2**32 + pl.col(low)


def _rounded_up(weight: pl.Expr) -> pl.Expr:
    return (weight / _WEIGHT_UNIT).ceil().clip(1) * _WEIGHT_UNIT
