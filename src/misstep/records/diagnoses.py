"""What has become of a student's misconception, and a run's profiles as one flat table."""

from enum import StrEnum

import polars as pl

from misstep.records.run import DIAGNOSED, Run

SUSPECTED = 0.3
"""From this probability, a misconception is worth a teacher's attention even though it is not diagnosed."""


class Status(StrEnum):
    """Where a student stands on a misconception. The first two are diagnoses."""

    PERSISTING = "persisting"  # It was diagnosed before the latest lesson that tested it, and still is.
    NEW = "new"  # It is diagnosed, and was not before that lesson.
    IMPROVING = "improving"  # It was once diagnosed, and has fallen to a suspicion.
    SUSPECTED = "suspected"  # It has never been diagnosed.
    CLEARED = "cleared"  # It was once diagnosed, and is no longer even suspected.


class Showing(StrEnum):
    """How a response that tests a misconception came out."""

    SHOWN = "shown"  # It is wrong, in the way that the misconception leads to.
    RIGHT = "right"
    OTHER = "other"  # It is wrong in another way.


def status_counts() -> pl.Expr:
    """For a group of rows of `diagnosis_table`, a struct with the number that have each status."""
    return pl.struct(pl.col("status").eq(status.value).sum().alias(status.value) for status in Status)


def diagnosis_table(run: Run, *, cleared: bool = False) -> pl.LazyFrame:
    """A row for each student and each diagnosed or suspected misconception, with each student's likeliest first.

    Those that are `cleared` are included if asked for. A run from the first release has no statuses and no lessons.
    """
    probability, status = pl.col("probability"), pl.col("status")
    diagnosed = (probability >= DIAGNOSED).fill_null(False)
    with_no_past = pl.when(diagnosed).then(pl.lit(Status.NEW.value)).otherwise(pl.lit(Status.SUSPECTED.value))
    return (
        run.profiles.lazy()
        .explode("misconceptions", empty_as_null=False, keep_nulls=False)
        .unnest("misconceptions")
        .filter(probability.is_null() | (probability >= SUSPECTED) | (status.eq(Status.CLEARED.value) & cleared))
        .drop("name", "concept")
        .with_columns(status.fill_null(with_no_past), diagnosed=diagnosed)
    )
