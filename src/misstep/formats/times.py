"""Reads the times at which responses were given. A time with a zone becomes UTC, and any other stays as it is."""

import re
from datetime import datetime

import polars as pl

from misstep.formats.cells import MONTHS
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.read_options import ReadOptions
from misstep.records import InputError

_TIME = pl.Datetime("us")
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d+)?(Z| UTC|)")
_MONTHS = tuple(map(str.lower, MONTHS))
_MONTHS_IN_OTHER_LANGUAGES = (  # These begin the names in German, French, Spanish, Italian, Portuguese and Dutch.
    *("jän|ene|gen", "fév|fev", "mär|maa|mrt", "avr|abr", "mai|mag|mei", "juin|giu"),
    *("juil|lug", "aoû|ago", "set", "okt|ott|out", "nov", "dez|déc|dic"),
)
_CLOCK = (
    r"(?:[t, ]+(?:at )?(?<hour>\d\d?)[:.](?<minute>\d\d)(?:[:.](?<second>\d\d)(?<fraction>\.\d+)?)?\s*(?<am_pm>[ap]m)?"
    r"\s*[a-z]*\s*(?:(?<sign>[+-])(?<offset_hours>\d\d?):?(?<offset_minutes>\d\d)?)?)?$"
)
# The date's three parts are called a, b and c, since their order is not known until the whole column has been seen.
_DATE = r"^(?:[a-z]+day,? |[a-z]{3}, )?(?<a>\d{1,4}|[a-z]+)(?:st|nd|rd|th)?(?<separator>[-/. ]) ?(?<b>\d\d?|[a-z]+)"
_DATE_AND_CLOCK = _DATE + r"(?:st|nd|rd|th)?[-/., ]+(?<c>\d{1,4})" + _CLOCK


class AmbiguousDatesError(InputError):
    """A file's dates could have the day or the month first."""

    def __init__(self, file: str, example: str) -> None:
        self.reason = (
            f"the dates, such as {quoted(example)}, do not show whether the day or the month comes first. "
            "Pass --date-order dmy or --date-order mdy."
        )
        super().__init__(f"{file}: {self.reason}")


def read_iso_times(cells: pl.Series) -> pl.Series:
    """Reads a column of times that a program wrote. This is the fast path before `read_times`.

    A cell is null in the result unless it is a typed time, or is text in the same ISO format as the first cell.
    """
    if isinstance(cells.dtype, pl.Datetime) and cells.dtype.time_zone:
        cells = cells.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if cells.dtype != pl.String:
        return cells.cast(_TIME)
    if match := _ISO_TIME.fullmatch(str(cells.first(ignore_nulls=True))):
        separator, fraction, zone = match.groups()
        pattern = f"%Y-%m-%d{separator}%H:%M:%S{'%.f' if fraction else ''}{zone}"
        times = cells.str.to_datetime(pattern, time_unit="us", strict=False, cache=False).dt.replace_time_zone(None)
        return times.set(times < datetime(1000, 1, 1), None)  # The date 03-04-26 is not in the year 3.
    return pl.repeat(None, len(cells), dtype=_TIME, eager=True)


def read_times(cells: pl.Series, options: ReadOptions, import_log: ImportLog) -> pl.Series:
    """Reads times in any of the ways that people and platforms write them. A blank or unreadable cell becomes null."""
    texts = cells.drop_nulls().unique()
    times = _parse(texts, options, import_log.file)
    unread = texts.filter(times.is_null() & ~texts.str.strip_chars().is_in(["", "-"]))
    if len(unread):
        example = quoted(unread.sort()[0])
        import_log.note("", f"{example} is not a date, so such responses have no time. Write 2026-09-30.")
    return cells.replace_strict(texts, times, default=None, return_dtype=_TIME)


def _parse(texts: pl.Series, options: ReadOptions, file: str) -> pl.Series:
    plain = _in_english(texts.str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars())
    parts = plain.str.extract_groups(_DATE_AND_CLOCK).struct.unnest().with_columns(text=texts, plain=plain)
    a, b, c = _number("a"), _number("b"), _number("c")  # A part that is a month's name is null here.
    year_first = pl.col("a").str.contains(r"^\d{4}$")
    numeric_dates = parts.filter(~year_first & a.is_not_null() & b.is_not_null())
    month_first = a.is_null() | (b.is_not_null() & (_date_order(numeric_dates, options, file) == "mdy"))
    year = pl.when(year_first).then(a).when(c < 100).then(c + 2000).otherwise(c)
    month = pl.when(month_first & ~year_first).then(_month("a")).otherwise(_month("b"))
    day = pl.when(year_first).then(c).when(month_first).then(b).otherwise(a)
    date = pl.format("{}-{}-{}", year, month, day).str.to_datetime("%Y-%m-%d", time_unit="us", strict=False)
    from_date = pl.when(year.is_between(1900, 2200)).then(date + _time_since_midnight())
    from_number = _time_from_number(pl.col("plain").cast(pl.Float64, strict=False))
    return parts.select(pl.coalesce(from_date, from_number)).to_series()


def _in_english(texts: pl.Series) -> pl.Series:
    """Dates such as `Samstag, 2. März 2027` or `2 de enero de 2027` in the form `2 mar 2027`."""
    texts = texts.str.replace(r"^\p{L}+(?:-feira)?,? (\d\d?\.? (?:de )?\p{L})", "$1")
    texts = texts.str.replace(r"^(\d\d?)\.? (?:de )?(\p{L}+)\.? (?:de )?(\d{4})", "$1 $2 $3")
    for month, beginnings in zip(_MONTHS, _MONTHS_IN_OTHER_LANGUAGES, strict=True):
        texts = texts.str.replace(rf"^(\d\d?) (?:{beginnings})\p{{L}}* ", f"$1 {month} ")
    return texts.str.replace(r"^([a-z]{3})-(\d\d)$", "1 $1 $2")  # Excel shows a month as Sep-26.


def _time_since_midnight() -> pl.Expr:
    """The time of day as a duration, minus the zone's offset from UTC."""
    hour, am_pm = _number("hour"), pl.col("am_pm")
    offset_sign = (pl.col("sign") + "1").cast(pl.Int64)
    offset_minutes = (_number("offset_hours") * 60 + _number("offset_minutes").fill_null(0)) * offset_sign
    return pl.duration(
        hours=pl.when(am_pm.is_null()).then(hour).otherwise(hour % 12 + 12 * (am_pm == "pm")).fill_null(0),
        minutes=_number("minute").fill_null(0) - offset_minutes.fill_null(0),
        seconds=_number("second").fill_null(0),
        microseconds=(pl.col("fraction").cast(pl.Float64, strict=False) * 1e6).round().cast(pl.Int64).fill_null(0),
    )


def _number(part: str) -> pl.Expr:
    return pl.col(part).cast(pl.Int64, strict=False)


def _month(part: str) -> pl.Expr:
    named = pl.col(part).str.head(3).replace_strict(_MONTHS, range(1, 13), default=None, return_dtype=pl.Int64)
    return pl.coalesce(_number(part), named)


def _time_from_number(number: pl.Expr) -> pl.Expr:
    """Reads a bare number by its size: as a spreadsheet's day, as Unix seconds or milliseconds, or like 20260930."""
    unix_microseconds = (
        pl.when(number.is_between(30_000, 80_000))
        .then(((number - 25_569) * 86_400).round() * 1e6)  # In a spreadsheet, day 25,569 is 1 January 1970.
        .when(number.is_between(1e8, 5e9))
        .then(number * 1e6)
        .when(number.is_between(1e11, 5e12))
        .then(number * 1e3)
    )
    digits = pl.when(number.is_between(1.9e7, 2.2e7)).then(number).cast(pl.Int64).cast(pl.String)
    from_digits = digits.str.to_datetime("%Y%m%d", time_unit="us", strict=False)
    return pl.coalesce(unix_microseconds.cast(pl.Int64).cast(_TIME), from_digits)


def _date_order(dates: pl.DataFrame, options: ReadOptions, file: str) -> str:
    """The order of day and month in dates such as 03/04/2026. A date that is written with points has its day first."""
    a, b = _number("a"), _number("b")
    order_matters = dates.filter(a != b)
    if options.date_order or order_matters.is_empty():
        return options.date_order or "dmy"
    shows_day_first = (a > 12) | (pl.col("separator") == ".")
    day_first, month_first = order_matters.select(shows_day_first.any(), (b > 12).any()).row(0)
    if day_first == month_first:
        raise AmbiguousDatesError(file, order_matters["text"].sort()[0])
    return "dmy" if day_first else "mdy"
