"""Turns cells into clean text, and limits how many cells and sheets a file may have."""

import math
from datetime import datetime, timedelta
from decimal import Decimal

import polars as pl

from misstep.records import InputError

_INVISIBLE = r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ufeff]"
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000
MAX_SHEETS = 1_000


def cell_text(value: object) -> str:
    """A cell's value as a person would write it: `3` for 3.0, and 0.3 for 0.1 + 0.2."""
    match value:
        case str():
            return value.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair.
        case None:
            return ""
        case float():
            return format(Decimal(f"{value:.15g}"), "f") if math.isfinite(value) else ""
        case datetime():
            return value.isoformat(" ")
        case timedelta():  # A spreadsheet takes 30:40 for thirty hours and forty minutes.
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            sign = "-" if value.days < 0 else ""
            return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def check_size(name: str, height: int, width: int) -> None:
    """Refuses a sheet that is too large to hold cell by cell."""
    if width > MAX_COLUMNS or height * width > MAX_CELLS:
        raise InputError(f"{name}: more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Split it.")


def check_sheets(name: str, count: int) -> None:
    """Refuses a workbook or a zip that has too many sheets. Searching each one for its header would take too long."""
    if count > MAX_SHEETS:
        raise InputError(f"{name}: more than {MAX_SHEETS:,} sheets or CSV files. Put their rows in fewer.")


def cleaned(cells: pl.Expr) -> pl.Expr:
    """Cells as trimmed text, without invisible characters.

    Exports write `'-5` or `="007"` to stop a spreadsheet from interpreting a cell. Those escapes are removed too.
    """
    text = cells.cast(pl.String).fill_null("").str.normalize("NFC").str.replace_all("\r\n?", "\n")
    text = text.str.replace_all(_INVISIBLE, "").str.replace_all("[\xa0\u202f]", " ").str.strip_chars()
    return text.str.replace(r"^'([-=+@])", "$1").str.replace(r'^="([^"]*)"$', "$1")
