"""Reads the formatting of XLSX sheets."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from misstep.formats.archives import Archive
from misstep.formats.safe_xml import parse_xml
from misstep.formats.workbooks.cell_formats import FormattingLookup, SheetFormatting, relevant_format
from misstep.formats.workbooks.rich_text import with_scripts
from misstep.formats.workbooks.sparse_xlsx import column_index, without_gaps

_SHARED_STRINGS = "xl/sharedStrings.xml"
_BUILT_IN_FORMATS = {
    **{"2": "0.00", "4": "0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"},
    **{"17": "mmm-yy", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM"},
}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_CELL_TAG = rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"'


def read_formatting(archive: Archive) -> FormattingLookup:
    """Reads each sheet's formatting. A sheet is only unpacked, and its extent checked, when it is looked up."""
    parts, formats, shared = _sheet_parts(archive), _number_formats(archive), _shared_strings_with_scripts(archive)

    def formatting_in(xml: bytes) -> SheetFormatting:
        texts = _cells_with_scripts(archive.name, xml, shared)
        return SheetFormatting(_formatted_cells(xml, formats), merged=None, texts=texts)

    def of_sheet(name: str) -> SheetFormatting | None:
        if name not in parts:
            return None
        xml = archive.read(parts[name])
        if not (compact := without_gaps(archive.name, xml)):
            return formatting_in(xml)
        book = archive.with_members(dict.fromkeys(parts.values(), b"") | {parts[name]: compact.xml})
        return formatting_in(compact.xml)._replace(row_numbers=compact.row_numbers, compact_book=book)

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
                yield int(row) - 1, column_index(letters), formats[int(style)]


def _shared_strings_with_scripts(archive: Archive) -> dict[int, str]:
    """The text of each shared string that has a power or a subscript, by its index."""
    xml = archive.read(_SHARED_STRINGS) if _SHARED_STRINGS in archive.names else b""
    texts: list[str] = []
    if b"vertAlign" in xml:
        parse_xml(archive.name, xml, {"si": lambda string: texts.append(_with_scripts(string))})
    return {index: text for index, text in enumerate(texts) if text}


def _cells_with_scripts(name: str, xml: bytes, shared: dict[int, str]) -> list[tuple[int, int, str]]:
    cells = []

    def collect(cell: Element) -> None:
        index, reference = cell.findtext("v", ""), re.fullmatch(r"([A-Z]{1,3})(\d{1,7})", cell.get("r", ""))
        is_shared = cell.get("t") == "s" and index.isdecimal()
        text = shared.get(int(index[:12]), "") if is_shared else _with_scripts(cell)
        if text and reference:
            cells.append((int(reference[2]) - 1, column_index(reference[1].encode()), text))

    if shared or b"vertAlign" in xml:
        parse_xml(name, xml, {"c": collect})
    return cells


def _with_scripts(string: Element) -> str:
    def script_of(run: Element) -> str:
        return next((_SCRIPTS.get(node.get("val", ""), "") for node in run.iter("vertAlign")), "")

    return with_scripts((run.findtext("t", ""), script_of(run)) for run in string.iter("r"))
