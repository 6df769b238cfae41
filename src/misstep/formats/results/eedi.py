"""Reads the public logs of the Eedi challenge. They number options from 1, and keep times in a separate file."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.grid import explain_read_errors
from misstep.formats.headers import fold
from misstep.formats.raw_question import LETTERS
from misstep.formats.read_options import ReadOptions
from misstep.formats.results import response_table
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.sources import InputSource
from misstep.formats.table import HeadedTable, read_table
from misstep.records import InputError

_HEADERS = {"student_id": "userid", "question_id": "questionid", "answer": "correctanswer", "response": "answervalue"}
_LETTERS_BY_NUMBER = dict(zip("1234", LETTERS, strict=False))


def fits(table: HeadedTable) -> bool:
    """Whether the header is that of the challenge's logs."""
    return set(_HEADERS.values()) <= set(map(fold, table.header)) and "question" not in table.roles


def read(table: HeadedTable, options: ReadOptions) -> SheetResults:
    """The results, with responses as letters. A bank with the same question ids turns those into options."""
    folded_header = [fold(cell) for cell in table.header]
    roles = {**table.roles, **{role: folded_header.index(name) for role, name in _HEADERS.items()}}
    # pandas writes 2 as 2.0 in any column that has a gap.
    whole_numbers = pl.col(*(str(roles[role]) for role in _HEADERS)).str.strip_chars().str.strip_suffix(".0")
    as_letters = pl.col(str(roles["answer"]), str(roles["response"])).replace(_LETTERS_BY_NUMBER)
    grid = replace(table.grid, cells=table.grid.cells.with_columns(whole_numbers).with_columns(as_letters))
    results = response_table.read(replace(table, grid=grid, roles=roles), options)
    letters = tuple(_LETTERS_BY_NUMBER.values())
    questions = [question._replace(options=letters) for question in results.questions]
    return replace(results, layout="Eedi challenge", questions=questions)


def with_times(responses: Sequence[InputSource], metadata: InputSource, options: ReadOptions) -> list[InputSource]:
    """The logs with a time column, which is the `DateAnswered` that the answer metadata gives for each `AnswerId`."""
    times = _frame(read_table(metadata, needs=["time"], options=options))
    times = times.select("answerid", "time").drop_nulls("answerid").unique("answerid", keep="first")
    logs = (_frame(read_table(source, options=options)) for source in responses)
    return [log.join(times, on="answerid", how="left", maintain_order="left") for log in logs]


def _frame(table: HeadedTable) -> pl.DataFrame:
    """The table's cells under their folded headers. Its time column, whatever its header, is called `time`."""
    names = dict(enumerate(map(fold, table.header)))
    if "answerid" not in names.values():
        raise InputError(f"{table.name}: no AnswerId column, which --times needs in both files. Add it.")
    if "time" in table.roles:
        names[table.roles["time"]] = "time"
    with explain_read_errors(table.name):
        columns = {name: pl.col(str(index)) for index, name in names.items() if name}
        # A data frame saves a column of ids that has gaps as decimals, so 12 becomes 12.0.
        return table.body.select(**columns).with_columns(pl.col("answerid").str.strip_suffix(".0")).collect()
