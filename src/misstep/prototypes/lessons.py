"""Putting each student's responses in order, and dividing them into lessons.

A student is taken to stay the same during a lesson, and may change between two.
"""

from datetime import datetime, timedelta

import polars as pl

from misstep.records.history import BATCH

LONGEST_PAUSE = timedelta(minutes=30)
"""A longer pause between two of a student's responses starts a new lesson."""
LEAST_PAPER = 3
"""So many responses with one time were handed in together. Two such papers are two lessons, however close they are."""


def with_lessons(responses: pl.DataFrame) -> pl.DataFrame:
    """A history's responses with the number of their `lesson`, which rises with the student and then with time.

    The undated responses of one batch are one lesson. It comes after all that the student did in earlier batches.
    """
    student, time = pl.col("student"), pl.col("time")
    if BATCH in responses.columns:
        table = _with_undated_placed(responses)
    elif responses["time"].count():
        table = responses.with_columns(place=time.fill_null(datetime.min), undated_batch=pl.lit(0))
    else:
        return responses.with_columns(lesson=student)

    order = ["student", "place", "undated_batch"]
    table = table.sort(order).with_columns(moment=pl.any_horizontal(_changes(name) for name in order).cum_sum())
    moment = pl.col("moment")
    starts_a_paper = _changes("moment") & moment.eq_missing(moment.shift(1 - LEAST_PAPER))
    follows_a_paper = (moment.shift() == moment.shift(LEAST_PAPER)).fill_null(False)
    starts_lesson = (
        _changes("student")
        | _changes("undated_batch")
        | (pl.col("place").diff() > LONGEST_PAUSE)
        | (starts_a_paper & follows_a_paper)
    )
    return table.select(*responses.columns, lesson=starts_lesson.cum_sum())


def _with_undated_placed(responses: pl.DataFrame) -> pl.DataFrame:
    """Gives each response a `place` in time. `undated_batch` orders those with one place, and is 0 if it is dated."""
    time, batch = pl.col("time"), pl.col(BATCH)
    ends = responses.group_by("student", BATCH).agg(time.max().fill_null(datetime.min)).sort("student", BATCH)
    earlier = ends.select("student", BATCH, end_of_earlier=time.cum_max().shift().over("student"))
    return responses.join(earlier, on=["student", BATCH]).with_columns(
        place=pl.coalesce(time, "end_of_earlier", pl.lit(datetime.min)),
        undated_batch=pl.when(time.is_null()).then(batch + 1).otherwise(0),
    )


def _changes(column: str) -> pl.Expr:
    return pl.col(column).ne_missing(pl.col(column).shift())
