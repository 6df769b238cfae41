"""Dates that a user gives to results files that have none of their own."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import polars as pl

from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.sources import InputSource
from misstep.records import InputError


def check_dated_files(sources: Sequence[InputSource], dates: Mapping[str, date]) -> None:
    """Refuses a date for a file that is not among the sources, so that a typing mistake does not pass in silence."""
    for name in dates:
        if not any(_is_named(source, name) for source in sources):
            raise InputError(
                f"{name} has been given a date, but is not one of the files of responses. Correct --dated."
            )


def with_file_date(results: SheetResults, source: InputSource, dates: Mapping[str, date]) -> SheetResults:
    """The results with their file's date, if it was given one, on each row that has no time."""
    day = next((day for name, day in dates.items() if _is_named(source, name)), None)
    if day is None:
        return results
    time = pl.col("time").fill_null(pl.lit(day).cast(pl.Datetime("us")))
    return replace(results, rows=results.rows.with_columns(time))


def _is_named(source: InputSource, name: str) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    path = Path(source)
    return path.name == name or path.absolute() == Path(name).absolute()
