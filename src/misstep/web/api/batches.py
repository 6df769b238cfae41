"""Reads a batch of responses as a table of them is read, but with its students' ids exactly as they were given."""

from dataclasses import replace
from typing import Any

import polars as pl

from misstep.formats.cells import cleaned
from misstep.formats.history import read_history
from misstep.formats.read_options import ReadOptions
from misstep.records.history import STUDENTS, History
from misstep.web.api.schemas import Batch


def history_of_batch(batch: Batch) -> History:
    """The table has a number for each student, since its reader would trim an id, or take `Total` for a summary."""
    ids = sorted({given.student for given in batch.responses})
    numbers = {id_: f"{number:09}" for number, id_ in enumerate(ids)}
    rows: list[dict[str, Any]] = [
        given.model_dump(mode="json", exclude={"distractors", "name"}, exclude_defaults=True)
        | {"student": numbers[given.student]}
        | {f"distractor_{n}": text for n, text in enumerate(given.distractors, 1)}
        for given in batch.responses
    ]
    headers = dict.fromkeys(header for row in rows for header in ("answer", *row))
    table = pl.DataFrame({header: [str(row.get(header, "")) for row in rows] for header in headers})
    history = read_history([table], options=ReadOptions(decimal=batch.decimal), may_be_marks=False)
    names = {given.student: given.name for given in batch.responses if given.name}
    students = pl.DataFrame([(id_, names.get(id_, ""), "") for id_ in ids], STUDENTS, orient="row")
    name = pl.coalesce(cleaned(pl.col("name")).replace("", None), "student")
    return replace(history, students=students.with_columns(name=name))
