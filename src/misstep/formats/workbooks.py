"""Workbooks as rows of text, showing what the teacher sees: `50%`, `2/3` and `2.50`, not 0.5, 0.666... and 2.5."""

import io
import posixpath
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache

from misstep.formats.archives import Archive
from misstep.formats.cells import cell_text, check_size
from misstep.formats.safe_xml import parse_xml
from misstep.formats.sources import File, bytes_of
from misstep.records import InputError

_BUILT_IN = {"2": "0.00", "4": "0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_TELLING = re.compile(r"0{2,20}|(?:#,##)?0\.0{1,20}|0(?:\.0{1,20})?%|(?:# )?\?{1,5}/(?:\?{1,5}|[1-9]\d{0,4})")
_FILLED = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)0*(\d+)["'][^<>]{0,500}(?<!/)>""")
_PLACE = rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"'


def read_sheets(file: File, archive: Archive | None) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and the rows of each visible sheet. Cells that are merged down a column repeat their value."""
    import python_calamine as calamine

    parts = _sheet_parts(archive) if archive else {}
    formats = _number_formats(archive) if archive and parts else {}
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(bytes_of(file)))
        shown = (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
        for name in [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]:
            xml = archive.read(parts[name]) if archive and name in parts else b""
            _check_extent(file.name, xml)
            sheet = book.get_sheet_by_name(name, load_merged_cells=bool(parts) or not archive)
            check_size(file.name, sheet.total_height, sheet.total_width)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [
                [cell_text(cell.value if isinstance(cell, calamine.CellError) else cell) for cell in row]
                for row in values
            ]
            for row, column, code in _formatted_cells(xml, formats):
                if 0 <= row < len(values) and column < len(values[row]) and type(values[row][column]) in (int, float):
                    rows[row][column] = _as_shown(cell_text(values[row][column]), code)
            if parts or not archive:
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                    for below in rows[top + 1 : bottom + 1]:
                        below[left : left + 1] = rows[top][left : left + 1]
            yield name, rows
    except calamine.CalamineError as error:
        raise InputError(f"{file.name}: not a readable workbook ({error}). Save it again, with no password.") from error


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
    used = (codes.get(node.get("numFmtId", ""), "").replace("\\", "") for node in styles.iterfind("cellXfs/xf"))
    return {style: code for style, code in enumerate(used) if _TELLING.fullmatch(code)}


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


def _as_shown(text: str, code: str) -> str:
    """A number in its cell's format. Digits that the format hides are kept, since they were typed."""
    if not text:
        return text
    number = Decimal(text)
    if "/" in code:
        return _as_fraction(Fraction(number), code) or text
    if "." not in code and "%" not in code:
        return text.zfill(len(code))
    number = number.scaleb(2).normalize() if "%" in code else number
    whole, _, decimals = f"{number:f}".partition(".")
    decimals = decimals.ljust(code.partition(".")[2].count("0"), "0")
    return whole + f".{decimals}" * bool(decimals) + "%" * ("%" in code)


def _as_fraction(number: Fraction, code: str) -> str:
    bottom = code.partition("/")[2]
    denominator = int(bottom) if bottom.isdigit() else number.limit_denominator(10_000).denominator
    numerator = round(abs(number) * denominator)
    if abs(abs(number) - Fraction(numerator, denominator)) > 1e-12 or numerator % denominator == 0:
        return ""
    whole, numerator = divmod(numerator, denominator) if "#" in code else (0, numerator)
    return "-" * (number < 0) + f"{whole} " * bool(whole) + f"{numerator}/{denominator}"
