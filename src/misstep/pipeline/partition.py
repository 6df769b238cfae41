"""One partition of a log, and batches of its students. A response is held as the number of its distinct answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.parallel import on_threads
from misstep.prototypes.arrays import Flags, Floats, Ints
from misstep.prototypes.responses import ANSWER, Timeline, first_copies
from misstep.prototypes.tries import Tries
from misstep.records import Question, Receipt
from misstep.records.history import History

BATCH_STUDENTS = 2_000
BATCH_RESPONSES = 100_000
"""A batch has at most so many students, and about so many responses, so that its arrays stay small."""


class Summary(NamedTuple):
    """What a partition holds, apart from who gave which answer."""

    students: pl.DataFrame  # with a column `has_responses`, because a roster puts every student in every partition
    questions: Sequence[Question]
    answers: pl.DataFrame  # with the columns of `Log.answers`
    response_count: int
    receipts: tuple[Receipt, ...]


@dataclass(frozen=True)
class Partition:
    """The whole history of some students. It is read on first use, and until then is small enough to send anywhere."""

    read: Callable[[], History]
    fading: bool

    @cached_property
    def history(self) -> History:
        return self.read()

    @cached_property
    def answers(self) -> pl.DataFrame:
        """Each distinct answer once, sorted, with the `first_copy` of its question."""
        answers = self.history.responses.lazy().select(ANSWER).unique().sort(ANSWER).collect()
        return answers.with_columns(first_copy=first_copies(self.history.questions).gather(answers["question"]))

    @cached_property
    def responses(self) -> pl.DataFrame:
        """The history's responses, sorted by student, with the row of their `answer` in place of its columns."""
        responses, answers = self.history.responses, self.answers.lazy().select(ANSWER).with_row_index("answer")
        numbered = responses.lazy().select(ANSWER).join(answers, on=ANSWER, how="left", maintain_order="left")
        table = responses.drop(ANSWER).with_columns(numbered.select("answer").collect()).rechunk()
        return table if table["student"].is_sorted() else table.sort("student")

    @cached_property
    def first_responses(self) -> Ints:
        """[students + 1]: the row at which each student's responses start."""
        students = np.arange(self.history.students.height + 1, dtype=np.uint32)
        return np.searchsorted(self.responses["student"].to_numpy(), students)

    def summary(self) -> Summary:
        history = self.history
        everyone = StudentBatch(self, np.arange(history.students.height), np.arange(self.answers.height))
        weight, count, students = everyone.totals()
        return Summary(
            students=history.students.with_columns(has_responses=np.diff(self.first_responses) > 0),
            questions=history.questions,
            answers=self.answers.with_columns(weight=weight, count=count.astype(np.uint32), students=students),
            response_count=history.responses.height,
            receipts=history.receipts,
        )


class StudentBatch(NamedTuple):
    """Some students of one partition."""

    partition: Partition
    rows: Ints  # in the partition's table of students: sorted, and skipping nobody who has responses there
    answer_rows: Ints  # for each of the partition's answers, its row in the whole log's
    is_kept: Flags | None = None  # for each of the partition's answers, whether its responses count, if not all do

    def split(self) -> list["StudentBatch"]:
        """The same students, in batches of a bounded size."""
        by_responses = np.flatnonzero(np.diff(self.partition.first_responses[self.rows] // BATCH_RESPONSES)) + 1
        return [
            self._replace(rows=rows[start : start + BATCH_STUDENTS])
            for rows in np.split(self.rows, by_responses)
            for start in range(0, len(rows), BATCH_STUDENTS)
        ]

    def student_ids(self) -> pl.Series:
        return self.partition.history.students["student"].gather(self.rows)

    def totals(self) -> Floats:
        """[3, the partition's answers]: the `weight`, `count` and `students` that `Log.answers` describes."""
        totals = np.zeros((3, len(self.answer_rows)))
        for responses, tries in on_threads(StudentBatch._weighed, self.split()):
            answer = responses["answer"].to_numpy()[tries.row].astype(np.intp)
            for total, amounts in zip(totals, (tries.weight, np.ones(len(answer)), tries.equal_share), strict=True):
                np.add.at(total, answer, amounts)
        return totals

    def timeline(self) -> Timeline:
        """These students' responses, as rows of the whole log's distinct answers."""
        responses, tries = self._weighed()
        student = np.searchsorted(self.rows, responses["student"].to_numpy())
        answer = self.answer_rows.take(responses["answer"].to_numpy())
        return Timeline.of(tries, student, answer, responses["time"], len(self.rows))

    def who_gave(self, answers: Ints) -> pl.DataFrame:
        """The `student`'s id and the `answer` of each response here that is among the whole log's `answers`."""
        responses, is_wanted = self.partition.responses, pl.Series(np.isin(self.answer_rows, answers))
        given = responses.select("student", "answer").filter(is_wanted.gather(responses["answer"]))
        student_ids = self.partition.history.students["student"].gather(given["student"])
        return pl.DataFrame({"student": student_ids, "answer": self.answer_rows[given["answer"].to_numpy()]})

    def _weighed(self) -> tuple[pl.DataFrame, Tries]:
        """These students' responses that count, and their weights."""
        partition = self.partition
        bounds = [self.rows[0], self.rows[-1] + 1] if len(self.rows) else [0, 0]
        start, end = partition.first_responses.take(bounds, mode="clip")
        responses = partition.responses.slice(start, end - start)
        if self.is_kept is not None:
            responses = responses.filter(self.is_kept.take(responses["answer"].to_numpy()))
        responses = responses.hstack([partition.answers["first_copy"].gather(responses["answer"])])
        return responses, Tries.of(responses, fading=partition.fading)
