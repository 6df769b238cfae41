"""A run's past responses as its folder keeps them, so that `mark` can weigh a quiz with all that came before."""

from datetime import datetime
from typing import BinaryIO

import msgspec
import polars as pl

from misstep.records import Question
from misstep.records.history import BATCH, RESPONSES, History

_BATCH_ROWS = 50_000


class _Stored(msgspec.Struct):
    """The questions, and then a list for each column of the responses. Students are given by their ids."""

    questions: tuple[Question, ...]
    student: list[str]
    question: list[int]
    response: list[str]
    time: list[datetime | None]
    options: list[int]
    batch: list[int] | None = None


def write_history(history: History, students: pl.DataFrame, stream: BinaryIO) -> None:
    """Write the responses of these students as JSON, a batch at a time, since Python's lists take much memory."""
    responses = history.responses.with_columns(student=history.students["student"].gather(history.responses["student"]))
    responses = responses.filter(pl.col("student").is_in(students["student"].implode()))
    stream.write(b'{"questions":' + msgspec.json.encode(history.questions))
    for column in responses:
        stream.write(f',"{column.name}":['.encode())
        for start in range(0, len(column), _BATCH_ROWS):
            cells = msgspec.json.encode(column.slice(start, _BATCH_ROWS).to_list())[1:-1]
            stream.write(b"," + cells if start else cells)
        stream.write(b"]")
    stream.write(b"}")


def load_history(data: bytes, students: pl.DataFrame) -> History:
    """The inverse of `write_history`. Raises `ValueError` or a Polars error if the data is damaged."""
    stored = msgspec.json.decode(data, type=_Stored)
    if not all(0 <= index < len(stored.questions) for index in stored.question):
        raise ValueError("a past response has no question")
    schema = {**RESPONSES, "student": pl.String(), **({} if stored.batch is None else {BATCH: pl.UInt32()})}
    responses = pl.DataFrame({name: getattr(stored, name) for name in schema}, schema)
    rows = {student: row for row, student in enumerate(students["student"])}
    responses = responses.with_columns(pl.col("student").replace_strict(rows).cast(pl.UInt32))
    return History(students, stored.questions, responses)
