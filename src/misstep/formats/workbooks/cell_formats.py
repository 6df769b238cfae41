"""How a sheet's cells look, and a number as its format shows it."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

_TELLING = re.compile(
    r"0{2,20}|0\.0{1,20}|0(?:\.0{1,20})?%|[£$€]0(?:\.0{1,20})?|0(?:\.0{1,20})? ?[£$€]"
    r"|(?:# )?\?{1,5}/(?:\?{1,5}|[1-9]\d{0,4})"
)
_DRESSING = re.compile(r"""\[\$(.)[^\]]*\]|\[[^\]]*\]|[_*].|#,##|[\\"]""")  # of `[$£-809]`, the sign stays

Place = tuple[int, int]


class Looks(NamedTuple):
    """The row, column and `telling` format of some cells, and the corners of those that are merged.

    `merged` is None where the library that reads the values knows them.
    """

    formats: Iterable[tuple[int, int, str]] = ()
    merged: Iterable[tuple[Place, Place]] | None = ()


Sheets = Callable[[str], Looks | None]
"""A workbook's looks, by the name of the sheet."""


def telling(code: str) -> str:
    """A number format in its plainest spelling, or nothing unless it changes how an answer reads."""
    plain = _DRESSING.sub(r"\1", code.partition(";")[0]).strip()
    return plain if _TELLING.fullmatch(plain) else ""


def as_shown(text: str, code: str) -> str:
    """A number in a `telling` format. Digits that the format hides are kept, since they were typed."""
    if not text:
        return text
    number = Decimal(text)
    if "/" in code:
        return _as_fraction(Fraction(number), code) or text
    if not code.strip("0"):
        return text.zfill(len(code))
    number = number.scaleb(2).normalize() if "%" in code else number
    whole, _, decimals = f"{number.copy_abs():f}".partition(".")
    decimals = decimals.ljust(code.partition(".")[2].count("0"), "0")
    return "-" * (number < 0) + re.sub(r"[0.]+", whole + f".{decimals}" * bool(decimals), code)


def _as_fraction(number: Fraction, code: str) -> str:
    bottom = code.partition("/")[2]
    denominator = int(bottom) if bottom.isdigit() else number.limit_denominator(10_000).denominator
    numerator = round(abs(number) * denominator)
    if abs(abs(number) - Fraction(numerator, denominator)) > 1e-12 or numerator % denominator == 0:
        return ""
    whole, numerator = divmod(numerator, denominator) if "#" in code else (0, numerator)
    return "-" * (number < 0) + f"{whole} " * bool(whole) + f"{numerator}/{denominator}"
