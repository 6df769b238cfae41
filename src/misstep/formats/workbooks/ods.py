"""Reads the formatting of OpenDocument sheets. They store the text that each cell shows, beside its value."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate, product
from xml.etree.ElementTree import Element

from misstep.formats.archives import Archive
from misstep.formats.cells import check_size
from misstep.formats.safe_xml import parse_xml
from misstep.formats.workbooks.cell_formats import TWELVE_HOUR, Cell, FormattingLookup, SheetFormatting, relevant_format
from misstep.formats.workbooks.rich_text import TextRun, with_scripts
from misstep.records import InputError

CONTENT = "content.xml"
MAX_FILLED = 2_000_000
_MAX_ROWS = 2**24
# This matches a thousand or more empty rows, and captures what comes before and after the name of their count.
_LONG_GAP = re.compile(
    rb'(<table:table-row\s[^<>]{0,200}?)number-rows-repeated(="\d{4,}"[^<>]{0,200}>'
    rb'(?:\s*<table:table-cell(?:\s+table:[\w-]+="[^"<>]*")*\s*/>)*\s*</table:table-row>)'
)


def read_without_gaps(archive: Archive, data: bytes) -> tuple[bytes, FormattingLookup]:
    """The workbook with each long run of empty rows cut to one, and the formatting of its sheets.

    It also checks the workbook's size, since a few bytes can repeat a cell any number of times.
    """
    content, gaps = _LONG_GAP.subn(rb"\1number-rows-skipped\2", archive.read(CONTENT))
    collector = _FormattingCollector(archive.name)
    handlers = {"style": collector.end_style, "table-row": collector.end_row, "table": collector.end_sheet}
    parse_xml(archive.name, content, handlers)
    return archive.with_members({CONTENT: content}) if gaps else data, collector.sheets.get


class _FormattingCollector:
    """Receives a workbook's rows and sheets from the parser, one at a time."""

    def __init__(self, file: str) -> None:
        self.sheets: dict[str, SheetFormatting] = {}
        self._file = file
        # Calamine holds all the sheets in memory at once, so these three are measured over the whole workbook.
        self._height_of_earlier_sheets = self._width = self._filled_cells = 0
        self._scripts: dict[str, str] = {}  # Each style that raises or lowers text has `sup` or `sub` here.
        # The rest describe the current sheet.
        self._next_row = self._height = 0
        self._formats: list[tuple[range, range, str]] = []
        self._texts: list[tuple[range, range, str]] = []
        self._merged: list[tuple[Cell, Cell]] = []
        self._skipped: dict[int, int] = {}  # For each row that stands for a gap, how many rows the gap had.

    def end_style(self, style: Element) -> None:
        for properties in style.iter("text-properties"):
            if position := re.match(r"(super|[1-9])|(sub|-)", _attributes(properties).get("text-position", "")):
                self._scripts[_attributes(style).get("name", "")] = "sup" if position[1] else "sub"

    def end_row(self, row: Element) -> None:
        rows = range(self._next_row, self._next_row + _count(_attributes(row), "number-rows-repeated"))
        if (skipped := _count(_attributes(row), "number-rows-skipped")) > 1:
            self._skipped[rows.start] = min(skipped, _MAX_ROWS)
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
            elif "time-value" in attributes and re.search(r"(?i)[ap]m", "".join(cell.itertext())):
                self._formats.append((rows, columns, TWELVE_HOUR))
            elif self._scripts and (text := with_scripts(self._runs(cell))):
                self._texts.append((rows, columns, text))
            if (span := _count(attributes, "number-rows-spanned")) > 1:
                self._merged.append(((rows.start, columns.start), (rows.start + span - 1, columns.start)))
        self._next_row = rows.stop

    def end_sheet(self, sheet: Element) -> None:
        steps = (self._skipped.get(row, 1) for row in range(self._height))
        row_numbers = [min(number, _MAX_ROWS) for number in accumulate(steps, initial=1)] if self._skipped else []
        formatting = SheetFormatting(_each_cell(self._formats), self._merged, _each_cell(self._texts), row_numbers)
        self.sheets[_attributes(sheet).get("name", "")] = formatting
        self._height_of_earlier_sheets += self._height
        self._next_row = self._height = 0
        self._formats, self._texts, self._merged, self._skipped = [], [], [], {}

    def _runs(self, node: Element, script: str = "") -> Iterator[TextRun]:
        """The runs of text in a cell, or in a part of one. A comment on the cell is not among them."""
        script = self._scripts.get(_attributes(node).get("style-name", ""), script) if node.tag == "span" else script
        yield {"p": "\n", "s": " "}.get(node.tag, "") + (node.text or ""), script
        for child in node:
            if child.tag != "annotation":
                yield from self._runs(child, script)
            yield child.tail or "", script

    def _count_filled(self, rows: range, columns: range) -> None:
        self._height, self._width = rows.stop, max(self._width, columns.stop)
        check_size(self._file, self._height_of_earlier_sheets + self._height, self._width)
        self._filled_cells += len(rows) * len(columns)
        if self._filled_cells > MAX_FILLED:
            raise InputError(f"{self._file}: more than {MAX_FILLED:,} cells are filled. Save it as CSV.")


def _each_cell(ranges: list[tuple[range, range, str]]) -> Iterator[tuple[int, int, str]]:
    return ((*cell, text) for rows, columns, text in ranges for cell in product(rows, columns))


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
