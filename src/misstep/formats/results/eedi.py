"""The public logs of the Eedi challenge. Options are numbered from 1, and times are in a file of their own."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.grid import reading
from misstep.formats.headers import fold
from misstep.formats.raw_question import LETTERS
from misstep.formats.read_options import ReadOptions
from misstep.formats.results import response_table
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.sources import InputSource
from misstep.formats.table import HeadedTable, read_table
from misstep.records import InputError

_COLUMNS = {"student_id": "userid", "question_id": "questionid", "answer": "correctanswer", "response": "answervalue"}
_OPTIONS = dict(zip("1234", LETTERS, strict=False))


def fits(table: HeadedTable) -> bool:
    """Whether the header is the challenge's."""
    return set(_COLUMNS.values()) <= set(map(fold, table.header)) and "question" not in table.roles


def read(table: HeadedTable, options: ReadOptions) -> SheetResults:
    """The responses, as letters. A bank with the same question ids turns those into options."""
    roles = {**table.roles, **{role: _place(table, name) for role, name in _COLUMNS.items()}}
    numbered = pl.col(str(roles["answer"]), str(roles["response"])).str.strip_chars().replace(_OPTIONS)
    grid = replace(table.grid, cells=table.grid.cells.with_columns(numbered))
    log = response_table.read(replace(table, grid=grid, roles=roles), options)
    return replace(
        log, layout="Eedi challenge", items=[item._replace(options=(*_OPTIONS.values(),)) for item in log.items]
    )


def with_times(responses: Sequence[InputSource], metadata: InputSource, options: ReadOptions) -> list[InputSource]:
    """Logs with the `DateAnswered` that the challenge's answer metadata gives for each `AnswerId`."""
    times = _frame(read_table(metadata, needs=["time"], options=options))
    return [
        _frame(read_table(source, options=options)).join(
            times.select("answerid", "time").drop_nulls("answerid").unique("answerid", keep="first"),
            on="answerid",
            how="left",
            maintain_order="left",
        )
        for source in responses
    ]


def _frame(table: HeadedTable) -> pl.DataFrame:
    names = dict(enumerate(map(fold, table.header)))
    if "answerid" not in names.values():
        raise InputError(f"{table.name}: no AnswerId column, which --times needs in both files. Add it.")
    names |= {place: role for role, place in table.roles.items() if role == "time"}
    with reading(table.name):
        columns = {name: pl.col(str(place)) for place, name in names.items() if name}
        # A column of ids that has gaps is saved with a decimal point.
        return table.body.select(**columns).with_columns(pl.col("answerid").str.strip_suffix(".0")).collect()


def _place(table: HeadedTable, name: str) -> int:
    return [*map(fold, table.header)].index(name)
