"""Reads the formatting of sheets in XLS, the old Excel format."""

import io
from collections.abc import Iterator
from typing import Any

from misstep.formats.sources import File, bytes_of
from misstep.formats.workbooks import unreadable
from misstep.formats.workbooks.cell_formats import FormattingLookup, SheetFormatting, relevant_format


def read_formatting(file: File) -> FormattingLookup:
    """Reads each sheet's number formats."""
    import xlrd

    data = bytes_of(file)
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        codes = [relevant_format(book.format_map[style.format_key].format_str or "") for style in book.xf_list]
        return {sheet.name: SheetFormatting([*_formats(sheet, codes)], merged=None) for sheet in book.sheets()}.get
    except Exception as error:  # On a damaged file, xlrd can raise any kind of exception.
        raise unreadable(file, error) from error


def _formats(sheet: Any, codes: list[str]) -> Iterator[tuple[int, int, str]]:
    for row, cells in enumerate(sheet.get_rows()):
        for column, cell in enumerate(cells):
            if isinstance(cell.value, float) and codes[cell.xf_index]:
                yield row, column, codes[cell.xf_index]
