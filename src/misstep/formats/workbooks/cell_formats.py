"""A sheet's number formats and merged cells, and the text that a number format makes of a number."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, time
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from misstep.compiled import lazy_regex
from misstep.formats.cells import MONTHS, cell_text

# These formats change how an answer reads: leading zeros, fixed decimals, percentages, money and fractions.
_RELEVANT = lazy_regex(
    r"0{2,20}|0\.0{1,20}|0(?:\.0{1,20})?%|[£$€]0(?:\.0{1,20})?|0(?:\.0{1,20})? ?[£$€]"
    r"|(?:# )?\?{1,5}/(?:\?{1,5}|[1-9]\d{0,4})"
)
# This matches the colours, padding, quotes and thousands marks in a format. Of `[$£-809]`, only the £ is kept.
_DECORATION = lazy_regex(r"""\[\$(.)[^\]]*\]|\[[^\]]*\]|[_*].|#,##|[\\"]""")

TWELVE_HOUR = "h:mm:ss AM/PM"
MONTH_AND_YEAR = "mmm-yy"
"""Excel gives this format to the date that it makes of a fraction such as 2/15."""

Cell = tuple[int, int]
"""A cell's row and column, counting from 0."""


class SheetFormatting(NamedTuple):
    """The formatting of one sheet that affects how its cells are read.

    `number_formats` has the row, the column and the format code of each cell with a `relevant_format`. `merged` has
    the first and the last cell of each merged range, or is None if Calamine can supply them. `texts` has the cells
    with powers or subscripts.

    If long gaps in the sheet have been closed, `row_numbers` has the number that each row used to have, and the sheet
    is to be read from the `compact_book`, if there is one.
    """

    number_formats: Iterable[tuple[int, int, str]] = ()
    merged: Iterable[tuple[Cell, Cell]] | None = ()
    texts: Iterable[tuple[int, int, str]] = ()
    row_numbers: Sequence[int] = ()
    compact_book: bytes | None = None


FormattingLookup = Callable[[str], SheetFormatting | None]
"""A function that gives the formatting of the sheet with a given name."""


def relevant_format(code: str) -> str:
    """A number format without its decoration, or "" if the format does not change how an answer reads."""
    plain = _DECORATION.sub(r"\1", code.partition(";")[0]).strip()
    if "AM/PM" in plain.upper():
        return TWELVE_HOUR
    if plain.lower() == MONTH_AND_YEAR:
        return MONTH_AND_YEAR
    return plain if _RELEVANT.fullmatch(plain) else ""


def as_shown(value: object, code: str) -> str:
    """A value written in a `relevant_format`. Digits that the format would hide are kept, since someone typed them."""
    if code == TWELVE_HOUR and isinstance(value, time):
        return f"{value:%I:%M:%S} {'PM' if value.hour >= 12 else 'AM'}"
    if code == MONTH_AND_YEAR and isinstance(value, date) and value.day == 1:
        return f"{MONTHS[value.month - 1]}-{value:%y}"
    is_a_number = type(value) in (int, float) and code not in (TWELVE_HOUR, MONTH_AND_YEAR)
    return _number_as_shown(cell_text(value), code) if is_a_number else cell_text(value)


def _number_as_shown(text: str, code: str) -> str:
    if not text:
        return text
    number = Decimal(text)
    if "/" in code:
        return _as_fraction(Fraction(number), code) or text
    if not code.strip("0"):
        return text.zfill(len(code))
    if "%" in code:
        number = number.scaleb(2).normalize()
    whole, _, decimals = f"{number.copy_abs():f}".partition(".")
    decimals = decimals.ljust(code.partition(".")[2].count("0"), "0")
    digits = f"{whole}.{decimals}" if decimals else whole
    return ("-" if number < 0 else "") + re.sub(r"[0.]+", digits, code)


def _as_fraction(number: Fraction, code: str) -> str:
    """The number as a fraction, or "" if it is whole or the format could only approximate it."""
    bottom = code.partition("/")[2]
    denominator = int(bottom) if bottom.isdigit() else number.limit_denominator(10_000).denominator
    numerator = round(abs(number) * denominator)
    if abs(abs(number) - Fraction(numerator, denominator)) > 1e-12 or numerator % denominator == 0:
        return ""
    sign = "-" if number < 0 else ""
    if "#" in code and numerator > denominator:
        return f"{sign}{numerator // denominator} {numerator % denominator}/{denominator}"
    return f"{sign}{numerator}/{denominator}"
