"""Who holds what: a run's profiles as one flat table."""

import polars as pl

from misstep.records.run import DIAGNOSED, Run

SUSPECTED = 0.3
"""The probability from which a misconception that is not diagnosed is worth a teacher's attention."""


def held(run: Run) -> pl.LazyFrame:
    """A row for each student and each misconception that is diagnosed or suspected, the likeliest first for each."""
    probability = pl.col("probability")
    return (
        run.profiles.lazy()
        .explode("misconceptions", empty_as_null=False, keep_nulls=False)
        .unnest("misconceptions")
        .filter(probability.is_null() | (probability >= SUSPECTED))
        .select("student", "id", "probability", "evidence", diagnosed=(probability >= DIAGNOSED).fill_null(False))
    )
