"""Reads workbooks as rows of the text that the teacher sees: `50%`, `2/3` and `2.50`, not 0.5, 0.666... and 2.5.

Calamine reads the values in every format, but it does not report number formats. A module for each format reads those.
"""

import io
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple, cast

import polars as pl

from misstep.formats.archives import Archive
from misstep.formats.cells import cell_text, check_sheets, check_size
from misstep.formats.sources import File, bytes_of
from misstep.formats.workbooks.cell_formats import Cell, SheetFormatting, as_shown
from misstep.records import InputError


class WorkbookSheet(NamedTuple):
    """A sheet's rows of text, each with its number as the spreadsheet shows it.

    `numbers` has the `row` and the `text` of each cell that holds a number. Any zeros typed at its ends may be lost.
    """

    name: str
    rows: list[tuple[int, list[str]]]
    numbers: pl.DataFrame


def read_sheets(file: File, archive: Archive | None) -> Iterator[WorkbookSheet]:
    """Each visible sheet. Cells that are merged down a column repeat their value."""
    import python_calamine as calamine

    from misstep.formats.workbooks import ods, xls, xlsx

    # Formatting is read before values, since that also deals with a sheet whose extent would exhaust Calamine's memory.
    data = bytes_of(file)
    if archive is None:
        formatting_of = xls.read_formatting(file)
    elif ods.CONTENT in archive.names:
        data, formatting_of = ods.read_without_gaps(archive, data)
    else:
        formatting_of = xlsx.read_formatting(archive)
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        check_sheets(file.name, len(book.sheet_names))
        visible = (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
        for name in [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == visible]:
            formatting = formatting_of(name) or SheetFormatting()
            compact = formatting.compact_book
            source = calamine.CalamineWorkbook.from_filelike(io.BytesIO(compact)) if compact else book
            sheet = source.get_sheet_by_name(name, load_merged_cells=formatting.merged is None)
            check_size(file.name, sheet.total_height, sheet.total_width)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = _as_text(values, formatting)
            merged = sheet.merged_cell_ranges if formatting.merged is None else formatting.merged
            _fill_merged_cells(rows, merged or ())
            numbered = list(zip(formatting.row_numbers or count(1), rows, strict=False))
            yield WorkbookSheet(name, numbered, _numbers(values, numbered))
    except calamine.CalamineError as error:
        raise unreadable(file, error) from error


def unreadable(file: File, error: Exception) -> InputError:
    """The error for a workbook that a library cannot read."""
    return InputError(f"{file.name}: not a readable workbook ({error}). Save it again as XLSX, with no password.")


def _as_text(values: list[list[Any]], formatting: SheetFormatting) -> list[list[str]]:
    from python_calamine import CellError

    rows = []
    for cells in values:
        if cells.count("") == len(cells):  # One stray cell far down a sheet makes most of its rows empty.
            rows.append(cast("list[str]", cells))
        else:
            rows.append([cell_text(cell.value if isinstance(cell, CellError) else cell) for cell in cells])
    for row, column, code in formatting.number_formats:
        if 0 <= row < len(values) and column < len(values[row]) and not isinstance(values[row][column], CellError):
            rows[row][column] = as_shown(values[row][column], code)
    for row, column, text in formatting.texts:
        if 0 <= row < len(rows) and column < len(rows[row]):
            rows[row][column] = text
    return rows


def _numbers(values: list[list[Any]], rows: list[tuple[int, list[str]]]) -> pl.DataFrame:
    cells = [
        (number, text)
        for row_values, (number, texts) in zip(values, rows, strict=True)
        if any(texts)
        for value, text in zip(row_values, texts, strict=True)
        if type(value) in (int, float)
    ]
    return pl.DataFrame(cells, {"row": pl.UInt32, "text": pl.String}, orient="row")


def _fill_merged_cells(rows: list[list[str]], merged: Iterable[tuple[Cell, Cell]]) -> None:
    """Copies the value of each merged range down its first column."""
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
