"""Past responses, in columns. Each distinct question is held once, however many students answered it."""

from dataclasses import dataclass, field

import polars as pl

from misstep.records.question import Question
from misstep.records.receipt import Receipt

RESPONSES = pl.Schema(
    {
        "student": pl.UInt32(),  # a row of `History.students`
        "question": pl.UInt32(),  # a place in `History.questions`
        "response": pl.String(),  # never blank
        "time": pl.Datetime("us"),  # null where unknown
        "options": pl.UInt8(),  # how many the student chose among, the key included; 0 for a written answer
    }
)
STUDENTS = pl.Schema({"student": pl.String, "name": pl.String, "class": pl.String})


@dataclass(frozen=True)
class History:
    """Who answered what. Students are sorted by id and include those with no response; `name` defaults to the id.

    Variants of a question share an id. The order of everything is fixed by content, never by the rows of a file.
    """

    students: pl.DataFrame = field(default_factory=STUDENTS.to_frame)
    questions: tuple[Question, ...] = ()
    responses: pl.DataFrame = field(default_factory=RESPONSES.to_frame)
    receipts: tuple[Receipt, ...] = ()
