"""Questions in a table, one to a row."""

import re

import polars as pl

from misstep.formats.grid import read_grids
from misstep.formats.headers import FOOTER
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import ItemColumns, RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import InputSource
from misstep.formats.table import OVERFLOW, REPEATED_HEADER, HeadedTable, find_tables, missing_column


def read(source: InputSource, options: ReadOptions, ledger: ImportLog) -> tuple[list[RawQuestion], str]:
    """The items of every sheet that has a question column, and the separator of their file."""
    grids = read_grids(source, options)
    tables = find_tables(grids, options, _is_header) or find_tables(grids, options, _has_questions)
    if not tables:
        raise missing_column(grids, options, ["question"])
    for grid in grids:
        if all(table.grid is not grid for table in tables):
            ledger.note(_sheet(grid.name, ledger), "not read, since it has no question column.")
    return [item for table in tables for item in _items(table, ledger)], tables[0].grid.separator


def _has_questions(table: HeadedTable) -> bool:
    return "question" in table.roles


def _is_header(table: HeadedTable) -> bool:
    """A lone cell that says "Questions" may be a title above the header."""
    return _has_questions(table) and sum(map(bool, table.header)) > 1


def _sheet(name: str, ledger: ImportLog) -> str:
    return name.partition(f"{ledger.file}, ")[2]


def _items(table: HeadedTable, ledger: ImportLog) -> list[RawQuestion]:
    sheet, columns, rows = _sheet(table.name, ledger), ItemColumns(table), table.rows()
    if "answer" not in table.roles:
        ledger.note(sheet, "no answer column. If it has one, name it with --column answer=HEADER.")
    cells = pl.DataFrame([pl.Series(str(n), [row.cells[n] for row in rows], pl.String) for n in columns.places])
    items = []
    for row, item in zip(rows, columns.items(cells), strict=True):
        where = f"{sheet}, row {row.number}".removeprefix(", ")
        if row.cells == table.header:
            ledger.leave_out(where, REPEATED_HEADER)
        elif row is rows[-1] and not (item.options or item.expression) and re.fullmatch(f"(?i){FOOTER}:?", item.stem):
            ledger.leave_out(where, "a summary, not a question.")
        else:
            items.append(
                item._replace(where=where, fault=OVERFLOW if len(row.cells) > len(table.header) else item.fault)
            )
    return items
