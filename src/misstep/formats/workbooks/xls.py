"""Reads the formatting of sheets in XLS, the old Excel format."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from misstep.formats.sources import File, bytes_of
from misstep.formats.workbooks import unreadable
from misstep.formats.workbooks.cell_formats import FormattingLookup, SheetFormatting, relevant_format
from misstep.formats.workbooks.rich_text import with_scripts

_SCRIPTS = {1: "sup", 2: "sub"}


def read_formatting(file: File) -> FormattingLookup:
    """Reads each sheet's number formats, powers and subscripts."""
    import xlrd

    data = bytes_of(file)
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        codes = [relevant_format(book.format_map[style.format_key].format_str or "") for style in book.xf_list]
        return {
            sheet.name: SheetFormatting([*_formats(sheet, codes)], merged=None, texts=[*_texts(sheet, book)])
            for sheet in book.sheets()
        }.get
    except Exception as error:  # On a damaged file, xlrd can raise any kind of exception.
        raise unreadable(file, error) from error


def _formats(sheet: Any, codes: list[str]) -> Iterator[tuple[int, int, str]]:
    for row, cells in enumerate(sheet.get_rows()):
        for column, cell in enumerate(cells):
            if isinstance(cell.value, float) and codes[cell.xf_index]:
                yield row, column, codes[cell.xf_index]


def _texts(sheet: Any, book: Any) -> Iterator[tuple[int, int, str]]:
    """The cells with powers or subscripts. A cell's runs are given by their starts and fonts."""
    for (row, column), starts in sheet.rich_text_runlist_map.items():
        value = sheet.cell_value(row, column)
        scripts = [(start, _SCRIPTS.get(book.font_list[font].escapement, "")) for start, font in starts]
        spans = pairwise([(0, ""), *scripts, (len(value), "")])
        if text := with_scripts((value[start:end], script) for (start, script), (end, _) in spans):
            yield row, column, text
