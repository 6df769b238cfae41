"""A log of past responses, in partitions that each hold whole students. A class is a log with one partition.

On a cluster, a partition is read by the worker that needs it, and only a summary comes back.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from misstep.parallel import Workers, in_process, with_progress
from misstep.pipeline.partition import Partition, StudentBatch, Summary
from misstep.prototypes.arrays import Flags, Ints
from misstep.prototypes.responses import ANSWER, Timeline, first_copies
from misstep.records import InputError, Progress, Question, Receipt, silent
from misstep.records.history import History

SAMPLE_SIZE = 500
"""What is measured of a class's students one by one is measured on this many of them."""


@dataclass(frozen=True, kw_only=True)
class Log:
    """What all the partitions hold together. Everything is in the order of a history that was read whole.

    `answers` has each distinct answer once, sorted, with the `first_copy` of its question and three totals over its
    responses: `weight`, `count` and `students`. In the last, a student with three tries adds a third for each try.
    """

    students: pl.DataFrame
    questions: Sequence[Question]
    answers: pl.DataFrame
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
        questions, answers, answer_rows = _merged_answers(summaries)
        students = _merged_students(summaries)
        batches = [
            StudentBatch(partition, students.filter(partition=number)["row"].to_numpy().astype(np.intp), rows)
            for number, (partition, rows) in enumerate(zip(partitions, answer_rows, strict=True))
        ]
        return cls(
            students=students.drop("has_responses", "partition", "row"),
            questions=questions,
            answers=answers,
            response_count=sum(summary.response_count for summary in summaries),
            receipts=_merged_receipts(summaries),
            batches=batches,
            cluster=cluster,
        )

    @property
    def history(self) -> History | None:
        """All that was read, whether it is evidence or not. It is None if only a cluster's workers can read it."""
        return None if self.cluster or len(self.batches) > 1 else self.batches[0].partition.history

    def keeping(self, is_kept: Flags, progress: Progress = silent) -> "Log":
        """The log with the responses of only some answers. The other answers keep their rows, with a weight of 0.

        A response's weight depends on its student's other responses, so the weights are worked out again.
        """
        if is_kept.all():
            return self
        batches = [batch._replace(is_kept=is_kept[batch.answer_rows]) for batch in self.batches]
        results = (self.cluster or in_process)(StudentBatch.totals, batches)
        weight = np.zeros(self.answers.height)
        for totals, batch in zip(with_progress(results, "Weighing", len(batches), progress), batches, strict=True):
            np.add.at(weight, batch.answer_rows, totals[0])
        return replace(self, answers=self.answers.with_columns(weight=weight), batches=batches)

    def timeline_of(self, student_id: str) -> Timeline:
        """One student's responses, from a log with one partition. A student who is not in the log has none."""
        (everyone,) = self.batches
        row = self.students["student"].index_of(student_id)
        return everyone._replace(rows=np.array([self.students.height if row is None else row])).timeline()

    @cached_property
    def sample(self) -> list[Timeline]:
        """The responses of the `SAMPLE_SIZE` students whose ids come first, with a timeline for each partition."""
        last_id = self.students["student"].head(SAMPLE_SIZE).last()
        return list((self.cluster or in_process)(partial(_timeline_up_to, str(last_id)), self.batches))

    @cached_property
    def timeline(self) -> Timeline:
        """Everyone's responses, from a log with one partition."""
        (everyone,) = self.batches
        return self.sample[0] if self.students.height <= SAMPLE_SIZE else everyone.timeline()

    def who_gave(self, answers: Ints) -> pl.DataFrame:
        """The `student`'s id and the `answer` of each response that is among some rows of the distinct answers."""
        return pl.concat((self.cluster or in_process)(partial(StudentBatch.who_gave, answers=answers), self.batches))

    def responses_to(self, question_index: int) -> list[str]:
        """The distinct responses to one question, sorted."""
        return list(dict.fromkeys(self.answers["response"][self.rows_of(question_index)]))

    def rows_of_response(self, question_index: int, response: str) -> list[int]:
        """The rows of `answers` that give one response to one question, as it was written or as it was chosen."""
        rows = self.rows_of(question_index)
        return [
            row for row, text in enumerate(self.answers["response"][rows].to_list(), rows.start) if text == response
        ]

    def rows_of(self, question_index: int) -> slice:
        """The rows of `answers` that answer one question."""
        return slice(*self._first_answers[question_index : question_index + 2].tolist())

    @cached_property
    def _first_answers(self) -> Ints:
        """[questions + 1]: the row at which each question's answers start."""
        return np.searchsorted(self.answers["question"].to_numpy(), np.arange(len(self.questions) + 1))


def _timeline_up_to(last_id: str, batch: StudentBatch) -> Timeline:
    is_sampled = (batch.student_ids() <= last_id).to_numpy()
    return batch._replace(rows=batch.rows[is_sampled]).timeline()


def _merged_answers(summaries: Sequence[Summary]) -> tuple[Sequence[Question], pl.DataFrame, list[Ints]]:
    """The whole log's questions and distinct answers, and for each partition the rows of its answers among those."""
    if len(summaries) == 1:  # They are distinct and sorted already, and sorting a great many again is slow.
        return summaries[0].questions, summaries[0].answers, [np.arange(summaries[0].answers.height)]
    distinct = {question for summary in summaries for question in summary.questions}
    questions = sorted(distinct, key=lambda question: (question.id, question.stem, repr(question)))
    index_of = {question: index for index, question in enumerate(questions)}
    tables = []
    for summary in summaries:
        indices = pl.Series([*map(index_of.get, summary.questions)], dtype=pl.UInt32)
        tables.append(summary.answers.with_columns(question=indices.gather(summary.answers["question"])))
    answers = pl.concat(tables).drop("first_copy").group_by(ANSWER).sum().sort(ANSWER)
    numbered = answers.select(ANSWER).with_row_index()
    rows = (table.join(numbered, on=ANSWER, maintain_order="left")["index"] for table in tables)
    answers = answers.with_columns(first_copy=first_copies(questions).gather(answers["question"]))
    return questions, answers, [own.to_numpy().astype(np.intp) for own in rows]


def _merged_students(summaries: Sequence[Summary]) -> pl.DataFrame:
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


def _merged_receipts(summaries: Sequence[Summary]) -> tuple[Receipt, ...]:
    """Every partition reads the same banks and roster. Their receipts are listed once, at the end."""
    shared = [receipt for receipt in summaries[0].receipts if all(receipt in other.receipts for other in summaries)]
    return (*(receipt for summary in summaries for receipt in summary.receipts if receipt not in shared), *shared)
