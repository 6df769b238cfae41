"""Reads the formatting of XLSX sheets."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from misstep.formats.archives import Archive
from misstep.formats.cells import check_size
from misstep.formats.safe_xml import parse_xml
from misstep.formats.workbooks.cell_formats import FormattingLookup, SheetFormatting, relevant_format

_BUILT_IN_FORMATS = {"2": "0.00", "4": "0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)0*(\d+)["'][^<>]{0,500}(?<!/)>""")
_CELL_TAG = rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"'


def read_formatting(archive: Archive) -> FormattingLookup:
    """Reads each sheet's number formats. A sheet is only unpacked, and its extent checked, when it is looked up."""
    parts, formats = _sheet_parts(archive), _number_formats(archive)

    def of_sheet(name: str) -> SheetFormatting | None:
        if name not in parts:
            return None
        xml = archive.read(parts[name])
        _check_extent(archive.name, xml)
        return SheetFormatting(_formatted_cells(xml, formats), merged=None)

    return of_sheet


def _sheet_parts(archive: Archive) -> dict[str, str]:
    """For each sheet's name, the file in the zip that holds the sheet."""
    book, links = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    if not {book, links} <= set(archive.names):
        return {}
    targets = {link.get("Id"): link.get("Target", "") for link in parse_xml(archive.name, archive.read(links))}
    parts = {}
    for sheet in parse_xml(archive.name, archive.read(book)).iter("sheet"):
        link = next((value for name, value in sheet.attrib.items() if name.endswith("}id")), None)
        parts[sheet.get("name", "")] = posixpath.join("xl", targets.get(link, "")).lstrip("/")
    return {name: part for name, part in parts.items() if part in archive.names}


def _number_formats(archive: Archive) -> dict[int, str]:
    """The format code of each style that has a `relevant_format`, by the style's index."""
    if "xl/styles.xml" not in archive.names:
        return {}
    styles = parse_xml(archive.name, archive.read("xl/styles.xml"))
    codes = _BUILT_IN_FORMATS | {node.get("numFmtId", ""): node.get("formatCode", "") for node in styles.iter("numFmt")}
    used = (relevant_format(codes.get(node.get("numFmtId", ""), "")) for node in styles.iterfind("cellXfs/xf"))
    return {style: code for style, code in enumerate(used) if code}


def _formatted_cells(xml: bytes, formats: dict[int, str]) -> Iterator[tuple[int, int, str]]:
    if formats:
        for letters, row, style in re.findall(_CELL_TAG + rb'(?: t="n")? s="(\d{1,6})"', xml):
            if int(style) in formats:
                yield int(row) - 1, _column(letters), formats[int(style)]


def _check_extent(name: str, xml: bytes) -> None:
    """Refuses a sheet with a stray value far away, since Calamine allocates memory for every cell up to the last."""
    references = _FILLED_CELL.findall(xml)
    height = max((int(digits[:12]) for _, digits in references), default=0)
    width = max((_column(letters[:5].upper()) + 1 for letters, _ in references), default=0)
    check_size(name, height, width)


@cache
def _column(letters: bytes) -> int:
    """The index of a column: 0 for A, and 26 for AA."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
