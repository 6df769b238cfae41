"""Reads the formatting of OpenDocument sheets. They store the text that each cell shows, beside its value."""

import math
import re
from itertools import product
from xml.etree.ElementTree import Element

from misstep.formats.archives import Archive
from misstep.formats.cells import check_size
from misstep.formats.safe_xml import parse_xml
from misstep.formats.workbooks.cell_formats import Cell, FormattingLookup, SheetFormatting, relevant_format
from misstep.records import InputError

CONTENT = "content.xml"
MAX_FILLED = 2_000_000


def read_formatting(archive: Archive) -> FormattingLookup:
    """Reads each sheet's number formats and merged cells.

    It also checks the workbook's size, since a few bytes can repeat a cell any number of times.
    """
    collector = _FormattingCollector(archive.name)
    parse_xml(archive.name, archive.read(CONTENT), {"table-row": collector.end_row, "table": collector.end_sheet})
    return collector.sheets.get


class _FormattingCollector:
    """Receives a workbook's rows and sheets from the parser, one at a time."""

    def __init__(self, file: str) -> None:
        self.sheets: dict[str, SheetFormatting] = {}
        self._file = file
        # Calamine holds all the sheets in memory at once, so these three are measured over the whole workbook.
        self._height_of_earlier_sheets = self._width = self._filled_cells = 0
        # The rest describe the current sheet.
        self._next_row = self._height = 0
        self._formats: list[tuple[range, range, str]] = []
        self._merged: list[tuple[Cell, Cell]] = []

    def end_row(self, row: Element) -> None:
        rows = range(self._next_row, self._next_row + _count(_attributes(row), "number-rows-repeated"))
        next_column = 0
        for cell in row:
            attributes = _attributes(cell)
            columns = range(next_column, next_column + _count(attributes, "number-columns-repeated"))
            next_column = columns.stop
            is_filled = len(cell) or any("value" in name for name in attributes)
            if not is_filled:
                continue
            self._count_filled(rows, columns)
            if "value" in attributes:
                shown = "".join(cell.itertext()).strip()[:100]
                if code := _format_showing(attributes["value"], shown):
                    self._formats.append((rows, columns, code))
            if (span := _count(attributes, "number-rows-spanned")) > 1:
                self._merged.append(((rows.start, columns.start), (rows.start + span - 1, columns.start)))
        self._next_row = rows.stop

    def end_sheet(self, sheet: Element) -> None:
        formats = ((*cell, code) for rows, columns, code in self._formats for cell in product(rows, columns))
        self.sheets[_attributes(sheet).get("name", "")] = SheetFormatting(formats, self._merged)
        self._height_of_earlier_sheets += self._height
        self._next_row = self._height = 0
        self._formats, self._merged = [], []

    def _count_filled(self, rows: range, columns: range) -> None:
        self._height, self._width = rows.stop, max(self._width, columns.stop)
        check_size(self._file, self._height_of_earlier_sheets + self._height, self._width)
        self._filled_cells += len(rows) * len(columns)
        if self._filled_cells > MAX_FILLED:
            raise InputError(f"{self._file}: more than {MAX_FILLED:,} cells are filled. Save it as CSV.")


def _attributes(node: Element) -> dict[str, str]:
    """An element's attributes, without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in node.attrib.items()}


def _count(attributes: dict[str, str], name: str) -> int:
    """The number in an attribute, or 1 if it is missing or zero."""
    return int(re.sub("[^0-9]", "", attributes.get(name, "")).lstrip("0")[:12] or 1)


def _format_showing(value: str, shown: str) -> str:
    """The number format that makes `value` look like `shown`, which may use either decimal mark."""
    if fraction := re.fullmatch(r"-?(\d+\s+)?(\d+)/(\d+)", shown):
        whole, top, bottom = fraction.groups()
        denominator = bottom if math.gcd(int(top), int(bottom)) > 1 else "?"
        return relevant_format(f"# ?/{denominator}" if whole else f"?/{denominator}")
    if re.fullmatch(r"0\d+", shown):
        return relevant_format("0" * len(shown))
    if not (number := re.fullmatch(r"-?([£$€]?)[\d.,\s]*?\d(?:[.,](\d+))?\s?([%£$€]?)", shown)):
        return ""
    prefix, last_digits, suffix = number.groups("")
    is_over_a_thousand = re.match(r"-?\d{2}" if suffix == "%" else r"-?\d{4}", value)
    has_decimals = last_digits and not (len(last_digits) == 3 and is_over_a_thousand)
    digits = "0." + "0" * len(last_digits) if has_decimals else "0"
    return relevant_format(prefix + digits + suffix)
