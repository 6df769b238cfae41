"""Putting each student's responses in order, and dividing them into lessons.

A student is taken to stay the same during a lesson, and may change between two.
"""

from datetime import datetime

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Ints, order_by, starts_of_runs
from misstep.records.history import BATCH

LONGEST_PAUSE = np.timedelta64(30, "m")
"""A longer pause between two of a student's responses starts a new lesson."""
LEAST_PAPER = 3
"""So many responses with one time were handed in together. Two such papers are two lessons, however close they are."""


def lessons_of(responses: pl.DataFrame) -> tuple[Ints, Ints]:
    """The rows of some responses by student and then by time, and the lesson of each of those rows, numbered from 0.

    The undated responses of one batch are one lesson. It comes after all that the student did in earlier batches.
    """
    student = responses["student"].to_numpy()
    if BATCH in responses.columns:
        placed = _with_undated_placed(responses)
        place, undated_batch = placed["place"].to_numpy(), placed["undated_batch"].to_numpy()
        by_time = np.lexsort((undated_batch, place))
    else:
        place, undated_batch = responses["time"].fill_null(datetime.min).to_numpy(), np.zeros(len(student), np.bool_)
        by_time = np.argsort(place.view(np.int64))
    order = by_time[order_by(student[by_time].astype(np.intp))]
    place = place[order]

    starts_lesson = starts_of_runs(student[order], undated_batch[order])
    moments = np.flatnonzero(starts_lesson | starts_of_runs(place))
    is_paper = np.diff(moments, append=len(order)) >= LEAST_PAPER
    starts_lesson[moments[1:][is_paper[1:] & is_paper[:-1]]] = True
    starts_lesson[1:] |= np.diff(place) > LONGEST_PAUSE
    return order, np.cumsum(starts_lesson) - 1


def _with_undated_placed(responses: pl.DataFrame) -> pl.DataFrame:
    """Gives each response a `place` in time. `undated_batch` orders those with one place, and is 0 if it is dated."""
    time, batch = pl.col("time"), pl.col(BATCH)
    ends = responses.group_by("student", BATCH).agg(time.max().fill_null(datetime.min)).sort("student", BATCH)
    earlier = ends.select("student", BATCH, end_of_earlier=time.cum_max().shift().over("student"))
    return responses.join(earlier, on=["student", BATCH], maintain_order="left").with_columns(
        place=pl.coalesce(time, "end_of_earlier", pl.lit(datetime.min)),
        undated_batch=pl.when(time.is_null()).then(batch + 1).otherwise(0),
    )
