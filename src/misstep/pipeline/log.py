"""A log of past responses, in partitions that each hold whole students. A class is a log with one partition.

On a cluster, a partition is read by the worker that needs it, and only a summary comes back.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.parallel import Workers, in_process, with_progress
from misstep.prototypes.arrays import Flags, Ints
from misstep.prototypes.responses import ANSWER, Timeline, distinct_answers, with_weights
from misstep.records import InputError, Progress, Question, Receipt, silent
from misstep.records.history import History

SAMPLE_SIZE = 500
"""What is measured of a class's students one by one is measured on this many of them."""


class _Summary(NamedTuple):
    """What a partition holds, apart from who gave which answer."""

    students: pl.DataFrame  # with a column `has_responses`, because a roster puts every student in every partition
    questions: Sequence[Question]
    answers: pl.DataFrame
    response_count: int
    receipts: tuple[Receipt, ...]


@dataclass(frozen=True)
class Partition:
    """The whole history of some students. It is read on first use, and until then is small enough to send anywhere."""

    read: Callable[[], History]
    fading: bool
    left_out: pl.DataFrame | None = None  # the `ANSWER` columns of the responses to drop

    @cached_property
    def history(self) -> History:
        history = self.read()
        if self.left_out is None:
            return history
        return replace(
            history, responses=history.responses.join(self.left_out, on=ANSWER, how="anti", maintain_order="left")
        )

    @cached_property
    def weighted_responses(self) -> pl.DataFrame:
        """Sorted by student."""
        table = with_weights(self.history.responses, self.history.questions, fading=self.fading)
        return table if table["student"].is_sorted() else table.sort("student")

    def answers(self) -> pl.DataFrame:
        return distinct_answers(self.weighted_responses)

    def summary(self) -> _Summary:
        history = self.history
        has_responses = np.zeros(history.students.height, np.bool_)
        has_responses[self.weighted_responses["student"].unique().to_numpy()] = True
        return _Summary(
            students=history.students.with_columns(has_responses=pl.Series(has_responses)),
            questions=history.questions,
            answers=self.answers(),
            response_count=history.responses.height,
            receipts=history.receipts,
        )


class StudentBatch(NamedTuple):
    """Some students of one partition."""

    partition: Partition
    rows: Ints  # in the partition's table of students: sorted, and skipping nobody who has responses there
    question_indices: pl.Series  # for each of the partition's questions, its index in the whole log

    def split(self, size: int) -> list["StudentBatch"]:
        return [self._replace(rows=self.rows[start : start + size]) for start in range(0, len(self.rows), size)]

    def without(self, answers: pl.DataFrame) -> "StudentBatch":
        """The same students, without their responses that are among these answers of the whole log."""
        return self._replace(partition=replace(self.partition, left_out=self._in_own_terms(answers).select(ANSWER)))

    def who_gave(self, answers: pl.DataFrame) -> pl.DataFrame:
        """These answers of the whole log, with a row for each `student` of the partition who gave one."""
        history = self.partition.history
        given = history.responses.select("student", *ANSWER).join(self._in_own_terms(answers), on=ANSWER)
        return given.drop(ANSWER).with_columns(student=history.students["student"].gather(given["student"]))

    def _in_own_terms(self, answers: pl.DataFrame) -> pl.DataFrame:
        """Those of the whole log's answers whose question the partition has, with its own index for that question."""
        own_indices = self.question_indices.alias("question").to_frame().with_row_index("own_index")
        return answers.join(own_indices, on="question").with_columns(question="own_index").drop("own_index")

    def student_ids(self) -> pl.Series:
        return self.partition.history.students["student"].gather(self.rows)

    def timeline(self, answers: pl.DataFrame) -> Timeline:
        """These students' responses, as rows of the whole log's distinct `answers`."""
        table = self.partition.weighted_responses
        bounds = [self.rows[0], self.rows[-1] + 1] if len(self.rows) else [0, 0]
        start, end = table["student"].search_sorted(np.array(bounds, np.uint32), "left")
        table = table.slice(start, end - start)
        table = table.with_columns(question=self.question_indices.gather(table["question"]))
        return Timeline.of(table, answers, self.rows)


@dataclass(frozen=True, kw_only=True)
class Log:
    """What all the partitions hold together. Everything is in the order of a history that was read whole."""

    students: pl.DataFrame
    questions: Sequence[Question]
    answers: pl.DataFrame  # as `distinct_answers` gives them
    response_count: int
    receipts: tuple[Receipt, ...]
    batches: Sequence[StudentBatch]  # one for each partition, with each student in exactly one
    cluster: Workers | None  # the workers that can read the partitions, or None if they are read in this process

    @classmethod
    def of(cls, history: History, *, fading: bool) -> "Log":
        """A log that is already in memory."""
        return cls.read([lambda: history], cluster=None, fading=fading)

    @classmethod
    def read(
        cls,
        readers: Sequence[Callable[[], History]],
        cluster: Workers | None,
        progress: Progress = silent,
        *,
        fading: bool,
    ) -> "Log":
        """A log with a partition for each of `readers`."""
        partitions = [Partition(read, fading=fading) for read in readers]
        results = (cluster or in_process)(Partition.summary, partitions)
        summaries = list(with_progress(results, "Reading", len(partitions), progress))
        questions, question_indices = _merged_questions(summaries)
        students = _merged_students(summaries)
        batches = [
            StudentBatch(partition, students.filter(partition=number)["row"].to_numpy().astype(np.intp), indices)
            for number, (partition, indices) in enumerate(zip(partitions, question_indices, strict=True))
        ]
        return cls(
            students=students.drop("has_responses", "partition", "row"),
            questions=questions,
            answers=_merged_answers([summary.answers for summary in summaries], question_indices),
            response_count=sum(summary.response_count for summary in summaries),
            receipts=_merged_receipts(summaries),
            batches=batches,
            cluster=cluster,
        )

    @property
    def history(self) -> History | None:
        """All that was read, whether it is evidence or not. It is None if only a cluster's workers can read it."""
        return None if self.cluster or len(self.batches) > 1 else self.batches[0].partition.read()

    def keeping(self, is_kept: Flags, progress: Progress = silent) -> "Log":
        """The log with the responses of only some answers. The other answers keep their rows, with a weight of 0.

        A response's weight depends on its student's other responses, so the weights are worked out again.
        """
        if is_kept.all():
            return self
        left_out = self.answers.filter(~is_kept)
        batches = [batch.without(left_out) for batch in self.batches]
        results = (self.cluster or in_process)(Partition.answers, [batch.partition for batch in batches])
        tables = list(with_progress(results, "Weighing", len(batches), progress))
        weights = _merged_answers(tables, [batch.question_indices for batch in batches]).select(*ANSWER, "weight")
        answers = self.answers.drop("weight").join(weights, on=ANSWER, how="left", maintain_order="left")
        return replace(self, answers=answers.with_columns(pl.col("weight").fill_null(0)), batches=batches)

    def timeline_of(self, student_id: str) -> Timeline:
        """One student's responses, from a log with one partition. A student who is not in the log has none."""
        (everyone,) = self.batches
        row = self.students["student"].index_of(student_id)
        return everyone._replace(rows=np.array([self.students.height if row is None else row])).timeline(self.answers)

    @cached_property
    def sample(self) -> list[Timeline]:
        """The responses of the `SAMPLE_SIZE` students whose ids come first, with a timeline for each partition."""
        last_id = self.students["student"].head(SAMPLE_SIZE).last()
        return list((self.cluster or in_process)(partial(_timeline_up_to, str(last_id), self.answers), self.batches))

    @cached_property
    def timeline(self) -> Timeline:
        """Everyone's responses, from a log with one partition."""
        (everyone,) = self.batches
        return self.sample[0] if self.students.height <= SAMPLE_SIZE else everyone.timeline(self.answers)

    def who_gave(self, answers: pl.DataFrame) -> pl.DataFrame:
        """The id of the `student` of each response that is among some answers, beside the answer's other columns."""
        return pl.concat((self.cluster or in_process)(partial(StudentBatch.who_gave, answers=answers), self.batches))

    def responses_to(self, question_index: int) -> list[str]:
        """The distinct responses to one question, sorted."""
        return list(self.answers_to(question_index))

    def answers_to(self, question_index: int) -> dict[str, int]:
        """The same responses, each with one of its rows in `answers`."""
        rows = self.rows_of(question_index)
        return {response: row for row, response in enumerate(self.answers["response"][rows], rows.start)}

    def rows_of(self, question_index: int) -> slice:
        """The rows of `answers` that answer one question."""
        return slice(*self._first_answers[question_index : question_index + 2].tolist())

    @cached_property
    def _first_answers(self) -> Ints:
        """[questions + 1]: the row at which each question's answers start."""
        return np.searchsorted(self.answers["question"].to_numpy(), np.arange(len(self.questions) + 1))


def _timeline_up_to(last_id: str, answers: pl.DataFrame, batch: StudentBatch) -> Timeline:
    is_sampled = (batch.student_ids() <= last_id).to_numpy()
    return batch._replace(rows=batch.rows[is_sampled]).timeline(answers)


def _merged_questions(summaries: Sequence[_Summary]) -> tuple[Sequence[Question], list[pl.Series]]:
    """Each question once, and for each partition the indices of its questions among those."""
    if len(summaries) == 1:  # They are distinct and sorted already, and sorting a great many again is slow.
        questions = summaries[0].questions
        return questions, [pl.int_range(len(questions), dtype=pl.UInt32, eager=True)]
    distinct = {question for summary in summaries for question in summary.questions}
    questions = sorted(distinct, key=lambda question: (question.id, question.stem, repr(question)))
    index_of = {question: index for index, question in enumerate(questions)}
    return questions, [pl.Series([*map(index_of.get, summary.questions)], dtype=pl.UInt32) for summary in summaries]


def _merged_answers(tables: Sequence[pl.DataFrame], question_indices: Sequence[pl.Series]) -> pl.DataFrame:
    """The distinct answers of the whole log, from those of each partition."""
    if len(tables) == 1:
        return tables[0]
    renumbered = (
        table.with_columns(question=indices.gather(table["question"]))
        for table, indices in zip(tables, question_indices, strict=True)
    )
    return pl.concat(renumbered).group_by(ANSWER).sum().sort(ANSWER)


def _merged_students(summaries: Sequence[_Summary]) -> pl.DataFrame:
    """Each student once, sorted, with the `partition` that has their responses and their `row` in it."""
    students = pl.concat(
        summary.students.with_row_index("row").with_columns(partition=number)
        for number, summary in enumerate(summaries)
    )
    if len(summaries) == 1:
        return students
    divided = students.filter("has_responses").filter(pl.col("student").is_duplicated())
    if divided.height:
        student_id = divided["student"][0]
        first, second = (
            summaries[number].receipts[0].file for number in divided.filter(student=student_id)["partition"][:2]
        )
        raise InputError(
            f"{first} and {second}: both have responses of student {student_id}. "
            "For a cluster, partition the log by student or by school, so that each student is in one file."
        )
    students = students.sort("student", ~pl.col("has_responses"), "partition")
    return students.unique("student", keep="first", maintain_order=True)


def _merged_receipts(summaries: Sequence[_Summary]) -> tuple[Receipt, ...]:
    """Every partition reads the same banks and roster. Their receipts are listed once, at the end."""
    shared = [receipt for receipt in summaries[0].receipts if all(receipt in other.receipts for other in summaries)]
    return (*(receipt for summary in summaries for receipt in summary.receipts if receipt not in shared), *shared)
