"""Workbooks as rows of text, showing what the teacher sees: `50%`, `2/3` and `2.50`, not 0.5, 0.666... and 2.5.

One library reads the values of every format, and tells nothing of how they look. A module for each format finds that.
"""

import io
from collections.abc import Iterator
from typing import cast

from misstep.formats.archives import Archive
from misstep.formats.cells import cell_text, check_sheets, check_size
from misstep.formats.sources import File, bytes_of
from misstep.records import InputError


def read_sheets(file: File, archive: Archive | None) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and the rows of each visible sheet. Cells that are merged down a column repeat their value."""
    import python_calamine as calamine

    from misstep.formats.workbooks import ods, xls, xlsx
    from misstep.formats.workbooks.cell_formats import Looks, as_shown

    # These come first, since they also refuse a sheet whose extent would exhaust the library's memory.
    is_ods = archive is not None and ods.CONTENT in archive.names
    sheets = xls.looks(file) if archive is None else ods.looks(archive) if is_ods else xlsx.looks(archive)
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(bytes_of(file)))
        check_sheets(file.name, len(book.sheet_names))
        shown = (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
        for name in [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]:
            looks = sheets(name) or Looks()
            sheet = book.get_sheet_by_name(name, load_merged_cells=looks.merged is None)
            check_size(file.name, sheet.total_height, sheet.total_width)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [
                [cell_text(cell.value if isinstance(cell, calamine.CellError) else cell) for cell in row]
                if row.count("") < len(row)
                else cast("list[str]", row)  # one stray cell can make most rows empty
                for row in values
            ]
            for row, column, code in looks.formats:
                if 0 <= row < len(values) and column < len(values[row]) and type(values[row][column]) in (int, float):
                    rows[row][column] = as_shown(cell_text(values[row][column]), code)
            for (top, left), (bottom, _) in (sheet.merged_cell_ranges if looks.merged is None else looks.merged) or ():
                for below in rows[top + 1 : bottom + 1]:
                    below[left : left + 1] = rows[top][left : left + 1]
            yield name, rows
    except calamine.CalamineError as error:
        raise unreadable(file, error) from error


def unreadable(file: File, error: Exception) -> InputError:
    """The message for a workbook that a library gives up on."""
    return InputError(f"{file.name}: not a readable workbook ({error}). Save it again as XLSX, with no password.")
