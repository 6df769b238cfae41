"""The looks of XLSX sheets."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from misstep.formats.archives import Archive
from misstep.formats.cells import check_size
from misstep.formats.safe_xml import parse_xml
from misstep.formats.workbooks.cell_formats import Looks, Sheets, telling

_BUILT_IN = {"2": "0.00", "4": "0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_FILLED = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)0*(\d+)["'][^<>]{0,500}(?<!/)>""")
_PLACE = rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"'


def looks(archive: Archive) -> Sheets:
    """Each sheet's number formats. A sheet is unpacked, and its extent checked, when it is asked for."""
    parts, formats = _sheet_parts(archive), _number_formats(archive)

    def of_sheet(name: str) -> Looks | None:
        if name not in parts:
            return None
        _check_extent(archive.name, xml := archive.read(parts[name]))
        return Looks(_formatted_cells(xml, formats), None)

    return of_sheet


def _sheet_parts(archive: Archive) -> dict[str, str]:
    """The member that holds each sheet of an XLSX file."""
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
    """The format of each style that changes how an answer reads."""
    if "xl/styles.xml" not in archive.names:
        return {}
    styles = parse_xml(archive.name, archive.read("xl/styles.xml"))
    codes = _BUILT_IN | {node.get("numFmtId", ""): node.get("formatCode", "") for node in styles.iter("numFmt")}
    used = (telling(codes.get(node.get("numFmtId", ""), "")) for node in styles.iterfind("cellXfs/xf"))
    return {style: code for style, code in enumerate(used) if code}


def _formatted_cells(xml: bytes, formats: dict[int, str]) -> Iterator[tuple[int, int, str]]:
    if formats:
        for letters, row, style in re.findall(_PLACE + rb'(?: t="n")? s="(\d{1,6})"', xml):
            if int(style) in formats:
                yield int(row) - 1, _column(letters), formats[int(style)]


def _check_extent(name: str, xml: bytes) -> None:
    """The library sets aside memory for every cell up to the last, so one stray value far away could exhaust it."""
    places = _FILLED.findall(xml)
    height = max((int(digits[:12]) for _, digits in places), default=0)
    check_size(name, height, max((_column(letters[:5].upper()) + 1 for letters, _ in places), default=0))


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
