"""When a response was given. Times with a zone become UTC, and others are taken as they stand."""

import re
from datetime import datetime

import polars as pl

from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.read_options import ReadOptions
from misstep.records import InputError

_TIME = pl.Datetime("us")
_LOGGED = re.compile(r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d+)?(Z| UTC|)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = (
    r"(?:[t, ]+(?:at )?(?<hour>\d\d?)[:.](?<minute>\d\d)(?:[:.](?<second>\d\d)(?<part>\.\d+)?)?\s*(?<half>[ap]m)?"
    r"\s*[a-z]*\s*(?:(?<sign>[+-])(?<ahead>\d\d?):?(?<ahead_minutes>\d\d)?)?)?$"
)
_DATE = r"^(?:[a-z]+day,? |[a-z]{3}, )?(?<a>\d{1,4}|[a-z]+)(?:st|nd|rd|th)?(?<mark>[-/. ]) ?(?<b>\d\d?|[a-z]+)"
_STAMP = _DATE + r"(?:st|nd|rd|th)?[-/., ]+(?<c>\d{1,4})" + _CLOCK


class UnclearDates(InputError):
    """A file's dates could have the day or the month first."""

    def __init__(self, file: str, example: str) -> None:
        self.reason = (
            f"the dates, such as {quoted(example)}, do not show whether the day or the month comes first. "
            "Pass --date-order dmy or --date-order mdy."
        )
        super().__init__(f"{file}: {self.reason}")


def logged_times(cells: pl.Series) -> pl.Series:
    """The times in a column that a program wrote, quickly. Whatever has another form than the first is null."""
    if isinstance(cells.dtype, pl.Datetime) and cells.dtype.time_zone:
        cells = cells.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if cells.dtype != pl.String:
        return cells.cast(_TIME)
    if found := _LOGGED.fullmatch(str(cells.first(ignore_nulls=True))):
        form = f"%Y-%m-%d{found[1]}%H:%M:%S{'%.f' * bool(found[2])}{found[3]}"
        times = cells.str.to_datetime(form, time_unit="us", strict=False, cache=False).dt.replace_time_zone(None)
        return times.set(times < datetime(1000, 1, 1), None)  # 03-04-26 is not in the year 3
    return pl.repeat(None, len(cells), dtype=_TIME, eager=True)


def read_times(cells: pl.Series, options: ReadOptions, ledger: ImportLog) -> pl.Series:
    """Text as times, however people and platforms write them. It is null where it is blank or something else."""
    texts = cells.drop_nulls().unique()
    times = _parse(texts, options, ledger)
    unread = texts.filter(times.is_null() & ~texts.str.strip_chars().is_in(["", "-"]))
    if len(unread):
        ledger.note("", f"{quoted(unread.sort()[0])} is not a date, so such responses have no time. Write 2026-09-30.")
    return cells.replace_strict(texts, times, default=None, return_dtype=_TIME)


def _parse(texts: pl.Series, options: ReadOptions, ledger: ImportLog) -> pl.Series:
    plain = texts.str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    parts = plain.str.extract_groups(_STAMP).struct.unnest().with_columns(text=texts, count=plain)
    a, b, c = _number("a"), _number("b"), _number("c")
    year_first = pl.col("a").str.contains(r"^\d{4}$")
    either = parts.filter(~year_first & a.is_not_null() & b.is_not_null())
    month_first = a.is_null() | (b.is_not_null() & (_date_order(either, options, ledger) == "mdy"))
    year = pl.when(year_first).then(a).when(c < 100).then(c + 2000).otherwise(c)
    month = pl.when(month_first & ~year_first).then(_month("a")).otherwise(_month("b"))
    day = pl.when(year_first).then(c).when(month_first).then(b).otherwise(a)
    hour, half = _number("hour"), pl.col("half")
    ahead = (_number("ahead") * 60 + _number("ahead_minutes").fill_null(0)) * (pl.col("sign") + "1").cast(pl.Int64)
    clock = pl.duration(
        hours=pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm")).fill_null(0),
        minutes=_number("minute").fill_null(0) - ahead.fill_null(0),
        seconds=_number("second").fill_null(0),
        microseconds=(pl.col("part").cast(pl.Float64, strict=False) * 1e6).round().cast(pl.Int64).fill_null(0),
    )
    written = pl.format("{}-{}-{}", year, month, day).str.to_datetime("%Y-%m-%d", time_unit="us", strict=False) + clock
    written = pl.when(year.is_between(1900, 2200)).then(written)
    return parts.select(pl.coalesce(written, _counted(pl.col("count").cast(pl.Float64, strict=False)))).to_series()


def _number(part: str) -> pl.Expr:
    return pl.col(part).cast(pl.Int64, strict=False)


def _month(part: str) -> pl.Expr:
    named = pl.col(part).str.head(3).replace_strict(_MONTHS, range(1, 13), default=None, return_dtype=pl.Int64)
    return pl.coalesce(_number(part), named)


def _counted(count: pl.Expr) -> pl.Expr:
    """A bare number, by its size: a spreadsheet's days, 20260930, or Unix seconds or milliseconds."""
    micro = (
        pl.when(count.is_between(30_000, 80_000))
        .then(((count - 25_569) * 86_400).round() * 1e6)
        .when(count.is_between(1e8, 5e9))
        .then(count * 1e6)
        .when(count.is_between(1e11, 5e12))
        .then(count * 1e3)
    )
    packed = pl.when(count.is_between(1.9e7, 2.2e7)).then(count).cast(pl.Int64).cast(pl.String)
    return pl.coalesce(micro.cast(pl.Int64).cast(_TIME), packed.str.to_datetime("%Y%m%d", time_unit="us", strict=False))


def _date_order(dates: pl.DataFrame, options: ReadOptions, ledger: ImportLog) -> str:
    """The order of day and month in dates such as 03/04/2026."""
    a, b = _number("a"), _number("b")
    unclear = dates.filter(a != b)
    if options.date_order or unclear.is_empty():
        return options.date_order or "dmy"
    day_first, month_first = unclear.select(((a > 12) | (pl.col("mark") == ".")).any(), (b > 12).any()).row(0)
    if day_first == month_first:
        raise UnclearDates(ledger.file, unclear["text"].sort()[0])
    return "dmy" if day_first else "mdy"
