"""The looks of the old Excel format."""

import io
from collections.abc import Iterator
from typing import Any

from misstep.formats.sources import File, bytes_of
from misstep.formats.workbooks import unreadable
from misstep.formats.workbooks.cell_formats import Looks, Sheets, telling


def looks(file: File) -> Sheets:
    """Each sheet's number formats."""
    import xlrd

    data = bytes_of(file)
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        codes = [telling(book.format_map[style.format_key].format_str or "") for style in book.xf_list]
        return {sheet.name: Looks([*_formats(sheet, codes)], None) for sheet in book.sheets()}.get
    except Exception as error:  # a damaged file makes the library raise whatever it first trips over
        raise unreadable(file, error) from error


def _formats(sheet: Any, codes: list[str]) -> Iterator[tuple[int, int, str]]:
    for row, cells in enumerate(sheet.get_rows()):
        for column, cell in enumerate(cells):
            if isinstance(cell.value, float) and codes[cell.xf_index]:
                yield row, column, codes[cell.xf_index]
