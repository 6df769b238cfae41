"""A sheet's number formats and merged cells, and the text that a number format makes of a number."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

# These formats change how an answer reads: leading zeros, fixed decimals, percentages, money and fractions.
_RELEVANT = re.compile(
    r"0{2,20}|0\.0{1,20}|0(?:\.0{1,20})?%|[£$€]0(?:\.0{1,20})?|0(?:\.0{1,20})? ?[£$€]"
    r"|(?:# )?\?{1,5}/(?:\?{1,5}|[1-9]\d{0,4})"
)
# This matches the colours, padding, quotes and thousands marks in a format. Of `[$£-809]`, only the £ is kept.
_DECORATION = re.compile(r"""\[\$(.)[^\]]*\]|\[[^\]]*\]|[_*].|#,##|[\\"]""")

Cell = tuple[int, int]
"""A cell's row and column, counting from 0."""


class SheetFormatting(NamedTuple):
    """The formatting of one sheet that affects how its cells are read.

    `number_formats` has the row, the column and the format code of each cell with a `relevant_format`. `merged` has
    the first and the last cell of each merged range, or is None if Calamine can supply them.
    """

    number_formats: Iterable[tuple[int, int, str]] = ()
    merged: Iterable[tuple[Cell, Cell]] | None = ()


FormattingLookup = Callable[[str], SheetFormatting | None]
"""A function that gives the formatting of the sheet with a given name."""


def relevant_format(code: str) -> str:
    """A number format without its decoration, or "" if the format does not change how an answer reads."""
    plain = _DECORATION.sub(r"\1", code.partition(";")[0]).strip()
    return plain if _RELEVANT.fullmatch(plain) else ""


def as_shown(text: str, code: str) -> str:
    """A number written in a `relevant_format`. Digits that the format would hide are kept, since someone typed them."""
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
