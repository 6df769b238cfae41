"""Past responses, in columns. Each distinct question is held once, however many students answered it."""

from dataclasses import dataclass, field, replace

import polars as pl

from misstep.records.question import Question
from misstep.records.receipt import Receipt

RESPONSES = pl.Schema(
    {
        "student": pl.UInt32(),  # a row of `History.students`
        "question": pl.UInt32(),  # an index into `History.questions`
        "response": pl.String(),  # never blank
        "time": pl.Datetime("us"),  # null where unknown
        "options": pl.UInt8(),  # how many the student chose among, the key included; 0 for a written answer
    }
)
BATCH = "batch"
"""A further column of responses, which a history has only if it needs it to put undated ones in order.

It numbers the sheets or imports that they came in, in the order in which those were given.
"""
STUDENTS = pl.Schema({"student": pl.String, "name": pl.String, "class": pl.String})


@dataclass(frozen=True)
class History:
    """Who answered what.

    Students are sorted by id, and include those with no response. A student's `name` defaults to their id. Variants of
    a question share an id. Every order depends only on content, and never on the order of the rows in a file.
    """

    students: pl.DataFrame = field(default_factory=STUDENTS.to_frame)
    questions: tuple[Question, ...] = ()
    responses: pl.DataFrame = field(default_factory=RESPONSES.to_frame)
    receipts: tuple[Receipt, ...] = ()

    def in_batch(self, batch: int) -> "History":
        """The same history, with all its responses in one batch."""
        return replace(self, responses=self.responses.with_columns(pl.lit(batch, pl.UInt32).alias(BATCH)))

    def response_counts(self) -> list[dict[str, int]]:
        """For each question, its distinct responses in sorted order, with how often each was given."""
        counts: list[dict[str, int]] = [{} for _ in self.questions]
        table = self.responses.group_by("question", "response").len().sort("response")
        for index, response, count in table.iter_rows():
            counts[index][response] = count
        return counts
