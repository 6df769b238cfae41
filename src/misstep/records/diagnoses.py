"""A run's profiles as one flat table."""

import polars as pl

from misstep.records.run import DIAGNOSED, Run

SUSPECTED = 0.3
"""From this probability, a misconception is worth a teacher's attention even though it is not diagnosed."""


def diagnosis_table(run: Run) -> pl.LazyFrame:
    """A row for each student and each diagnosed or suspected misconception, with each student's likeliest first."""
    probability = pl.col("probability")
    return (
        run.profiles.lazy()
        .explode("misconceptions", empty_as_null=False, keep_nulls=False)
        .unnest("misconceptions")
        .filter(probability.is_null() | (probability >= SUSPECTED))
        .select("student", "id", "probability", "evidence", diagnosed=(probability >= DIAGNOSED).fill_null(False))
    )
