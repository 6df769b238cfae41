"""The looks of OpenDocument sheets, which keep the text that each cell shows beside its value."""

import math
import re
from itertools import product
from xml.etree.ElementTree import Element

from misstep.formats.archives import Archive
from misstep.formats.cells import check_size
from misstep.formats.safe_xml import parse_xml
from misstep.formats.workbooks.cell_formats import Looks, Place, Sheets, telling
from misstep.records import InputError

CONTENT = "content.xml"
MAX_FILLED = 2_000_000


def looks(archive: Archive) -> Sheets:
    """Each sheet's number formats and merged cells. A few bytes can repeat a cell for ever, so sizes are checked."""
    reader = _Reader(archive.name)
    parse_xml(archive.name, archive.read(CONTENT), {"table-row": reader.end_row, "table": reader.end_sheet})
    return reader.sheets.get


class _Reader:
    def __init__(self, file: str) -> None:
        self.sheets: dict[str, Looks] = {}
        self._file = file
        self._top = self._row = self._filled = self._width = self._cells = 0
        self._formats: list[tuple[range, range, str]] = []
        self._merged: list[tuple[Place, Place]] = []

    def end_row(self, row: Element) -> None:
        rows, end = range(self._row, self._row + _count(_said(row), "number-rows-repeated")), 0
        for cell in row:
            said = _said(cell)
            columns = range(end, end := end + _count(said, "number-columns-repeated"))
            if len(cell) or any("value" in name for name in said):
                self._width = max(self._width, end)
                check_size(self._file, self._top + rows.stop, self._width)  # the library holds all the sheets at once
                self._cells += len(rows) * len(columns)
                if self._cells > MAX_FILLED:
                    raise InputError(f"{self._file}: more than {MAX_FILLED:,} cells are filled. Save it as CSV.")
                if "value" in said and (code := _format(said, "".join(cell.itertext()).strip()[:100])):
                    self._formats.append((rows, columns, code))
                if (height := _count(said, "number-rows-spanned")) > 1:
                    self._merged.append(((rows.start, columns.start), (rows.start + height - 1, columns.start)))
                self._filled = rows.stop
        self._row = rows.stop

    def end_sheet(self, sheet: Element) -> None:
        cells = ((*place, code) for rows, columns, code in self._formats for place in product(rows, columns))
        self.sheets[_said(sheet).get("name", "")] = Looks(cells, self._merged)
        self._top += self._filled
        self._row, self._filled, self._formats, self._merged = 0, 0, [], []


def _said(node: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in node.attrib.items()}


def _count(said: dict[str, str], name: str) -> int:
    return int(re.sub("[^0-9]", "", said.get(name, "")).lstrip("0")[:12] or 1)


def _format(said: dict[str, str], shown: str) -> str:
    """The format that gives a number the look of `shown`, in whatever language that was written."""
    if fraction := re.fullmatch(r"-?(\d+\s+)?(\d+)/(\d+)", shown):
        whole, top, bottom = fraction.groups()
        return telling("# " * bool(whole) + "?/" + (bottom if math.gcd(int(top), int(bottom)) > 1 else "?"))
    if re.fullmatch(r"0\d+", shown):
        return telling("0" * len(shown))
    if not (number := re.fullmatch(r"-?([£$€]?)[\d.,\s]*?\d(?:[.,](\d+))?\s?([%£$€]?)", shown)):
        return ""
    before, decimals, after = number.groups("")
    groups_thousands = len(decimals) == 3 and re.match(r"-?\d{2}" if after == "%" else r"-?\d{4}", said["value"])
    return telling(before + "0" + ("." + "0" * len(decimals)) * bool(decimals and not groups_thousands) + after)
