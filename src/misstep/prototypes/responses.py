"""Responses as weighted evidence, and the distinct answers that they are drawn from."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Floats, Ints, order_by, starts_of_runs, sum_by_index
from misstep.prototypes.letters import is_letter
from misstep.prototypes.tries import Tries
from misstep.records import Question

ANSWER = ["question", "response", "options"]
"""The columns that identify a distinct answer."""
Answer: TypeAlias = tuple[str, int]
"""A distinct answer to one question: the response, and how many options it was chosen from, or 0 if it was written."""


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

    def among(self, is_kept: Flags) -> "Responses":
        """Those that give an answer whose flag in `is_kept` [answers] is set."""
        kept = np.flatnonzero(is_kept[self.answer])
        return Responses(self.student[kept], self.answer[kept], self.weight[kept], self.student_count)


class Timeline(NamedTuple):
    """A batch's responses lesson by lesson. They are sorted by student, and then by time."""

    responses: Responses
    lesson: Ints  # [responses]: numbered from 0 across the batch
    weight_in_lesson: Floats  # [responses]: a student's tries at one question in one lesson together weigh 1
    date: pl.Series  # [responses], null where it is not known

    @classmethod
    def of(cls, tries: Tries, student: Ints, answer: Ints, time: pl.Series, student_count: int) -> "Timeline":
        """Equal tries in one lesson become one response. `tries.row` indexes the other three columns."""
        order = order_by(tries.lesson, answer[tries.row])
        row, lesson = tries.row[order], tries.lesson[order]
        is_first = starts_of_runs(lesson, answer[row])
        response, latest = np.cumsum(is_first) - 1, np.flatnonzero(np.roll(is_first, -1))
        weight, weight_in_lesson = (
            sum_by_index(response, weights[order], len(latest)) for weights in (tries.weight, tries.weight_in_lesson)
        )
        row = row[latest]
        return cls(
            responses=Responses(student[row], answer[row], weight, student_count),
            lesson=lesson[latest],
            weight_in_lesson=weight_in_lesson,
            date=time.gather(row).dt.date().alias("date"),
        )

    @property
    def lesson_count(self) -> int:
        return int(self.lesson[-1]) + 1 if len(self.lesson) else 0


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


def answers_by_question(answers: pl.DataFrame) -> Iterator[tuple[int, tuple[Answer, ...]]]:
    """The index of each question that has been answered, with its distinct answers."""
    for index, rows in groupby(zip(*(answers[name].to_list() for name in ANSWER), strict=True), key=itemgetter(0)):
        yield index, tuple(row[1:] for row in rows)
