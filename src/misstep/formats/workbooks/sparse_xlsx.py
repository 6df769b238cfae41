"""Closes the gaps in an XLSX sheet that has a stray value far from the rest.

Calamine allocates memory for every cell up to the last, so three rows and a note in AU1048576 would take gigabytes.
"""

import re
from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from misstep.formats.cells import check_size

SMALL_AREA = 100_000
"""A sheet that spans no more cells than this is read as it stands."""
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)0*(\d+)["'][^<>]{0,500}(?<!/)>""")
_EMPTY_CELL = re.compile(rb"<(?:\w+:)?c\s[^<>]{0,500}/>")
_REFERENCE_ATTRIBUTE = re.compile(rb"""\s(?:r|ref)\s*=\s*["'][A-Za-z\d:]+["']""")
_REFERENCE = re.compile(rb"([A-Za-z]*)0*(\d+)")


class CompactSheet(NamedTuple):
    """A sheet's XML without its empty rows and columns, and the number that each remaining row used to have."""

    xml: bytes
    row_numbers: list[int]


def without_gaps(name: str, xml: bytes) -> CompactSheet | None:
    """The sheet with its gaps closed, or None if they are small. Raises `InputError` if it is too large even so."""
    references = _FILLED_CELL.findall(xml)
    rows = sorted({int(digits[:12]) for digits in {digits for _, digits in references}})
    columns = sorted(map(column_index, {letters for letters, _ in references if letters}))
    height, width = max(rows, default=0), max(columns, default=0) + 1
    if height * width <= max(SMALL_AREA, 4 * len(rows) * len(columns)):
        check_size(name, height, width)
        return None
    check_size(name, len(rows), len(columns))

    def moved(reference: re.Match[bytes]) -> bytes:
        letters, digits = reference.groups()
        column = _column_letters(bisect_left(columns, column_index(letters))) if letters else b""
        return b"%s%d" % (column, bisect_left(rows, int(digits[:12])) + 1)

    filled = _EMPTY_CELL.sub(b"", xml)
    return CompactSheet(_REFERENCE_ATTRIBUTE.sub(lambda match: _REFERENCE.sub(moved, match[0]), filled), rows)


@cache
def column_index(letters: bytes) -> int:
    """The index of a column: 0 for A, and 26 for AA."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters[:5].upper()))) - 1


def _column_letters(index: int) -> bytes:
    before, last = divmod(index, 26)
    return (_column_letters(before - 1) if before else b"") + bytes([65 + last])
