"""Curation turns a raw log into a data set like the paper's: one week for each student, split into past and test."""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from misstep.evaluation.histories import marked
from misstep.evaluation.seeds import seeded_hash
from misstep.evaluation.splits import by_time, has_times
from misstep.formats.exports.tables import as_table
from misstep.problems.fixed_options import has_only_letters
from misstep.reading import read_problem
from misstep.records import InputError, Notice, Receipt
from misstep.records.history import History
from misstep.reports.wording import count

PAST, TEST, UNSCORED, UNSPLIT = "past", "test", "later, not scored", "not split"


@dataclass(frozen=True, kw_only=True)
class Curated:
    """Every response that was read is in `responses`, with its `part`, or in `left_out`, with its `reason`.

    Rows that could not be read at all are in the `receipts`. `statistics` counts all three kinds.
    """

    responses: pl.DataFrame
    left_out: pl.DataFrame
    statistics: dict[str, float]
    receipts: tuple[Receipt, ...]
    notices: tuple[Notice, ...]

    @property
    def past(self) -> pl.DataFrame:
        return self.responses.filter(part=PAST).drop("part")

    @property
    def test(self) -> pl.DataFrame:
        """The later wrong answers, to questions that their students had not met."""
        return self.responses.filter(part=TEST).drop("part")

    @property
    def reasons(self) -> dict[str, int]:
        """How many responses were left out for each reason, the commonest first."""
        return dict(self.left_out.group_by("reason").len().sort("len", "reason", descending=[True, False]).iter_rows())


def curate(history: History, *, days: int, fewest_past: int, students: int | None, seed: int) -> Curated:
    """Keep the window of `days` in which each student answered most, and split it by time.

    A log with no times is only filtered.
    """
    history, rows, notices = marked(history)
    responses = _Filter(rows)
    responses.drop(pl.col("verdict") == "unusable", "its question cannot be used.")
    responses.drop(pl.col("verdict") == "abstained", "the student abstained.")
    # Where no question has any text, removing those that are only letters would leave nothing.
    if all(map(has_only_letters, history.questions)):
        notices.append(Notice("questions", "their options are only letters. Pass --bank for their stems and options."))
    else:
        reasons = [read_problem(question).need_for_options for question in history.questions]
        for reason in sorted(set(reasons) - {""}):
            places = [place for place, its_reason in enumerate(reasons) if its_reason == reason]
            responses.drop(pl.col("question").is_in(places), f"the question needs its options: {reason}")
    responses.drop(pl.col("verdict") == "unsure", "it could not be marked.")

    part = pl.col("part")
    if has_times(responses.kept):
        responses.drop(pl.col("time").is_null(), "it has no time.")
        responses.kept = _with_windows(responses.kept, timedelta(days=days))
        responses.drop(~pl.col("inside"), f"it is outside the student’s fullest {count(days, 'day')}.")
        is_test = (pl.col("verdict") == "wrong") & ~pl.col("again")
        later = pl.when(is_test).then(pl.lit(TEST)).otherwise(pl.lit(UNSCORED))
        responses.kept = by_time(responses.kept).with_columns(part=pl.when("later").then(later).otherwise(pl.lit(PAST)))
        responses.drop(
            (part == PAST).sum().over("student") < fewest_past, f"the student has under {fewest_past} past responses."
        )
        responses.drop(~(part == TEST).any().over("student"), "the student has no later wrong answer to predict.")
    else:
        responses.kept = responses.kept.with_columns(part=pl.lit(UNSPLIT))
        notices.append(Notice("responses", "their times give no order, so there is no window and no split."))
    if students is not None:
        ids = history.students["student"]
        drawn = sorted(responses.kept["student"].unique(), key=lambda place: seeded_hash(seed, ids[place]))[:students]
        responses.drop(~pl.col("student").is_in(drawn), "the student is not in the sample.")

    kept, dropped = responses.kept.sort("student", "time", maintain_order=True), pl.concat(responses.dropped)
    curated = Curated(
        responses=as_table(history, kept, "part"),
        left_out=as_table(history, dropped, "reason"),
        statistics=_statistics(history, kept),
        receipts=history.receipts,
        notices=tuple(notices),
    )
    if kept.is_empty():
        reason, times = next(iter(curated.reasons.items()), ("the log is empty.", 0))
        raise InputError(
            f"No response is left. The commonest reason, for {times:,} of them, is that {reason} "
            "Add more responses, or change --days or --fewest-past."
        )
    return curated


class _Filter:
    """The responses that are kept so far, and those that were dropped, each with the first reason that applied."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.kept, self._columns = rows, rows.columns
        self.dropped: list[pl.DataFrame] = []

    def drop(self, unwanted: pl.Expr, reason: str) -> None:
        is_unwanted = self.kept.select(unwanted).to_series()
        self.dropped.append(self.kept.filter(is_unwanted).select(*self._columns, reason=pl.lit(reason)))
        self.kept = self.kept.filter(~is_unwanted)


def _with_windows(rows: pl.DataFrame, length: timedelta) -> pl.DataFrame:
    """Add the column `inside`: whether a response is in its student's fullest window. The earliest wins a tie."""
    time = pl.col("time")
    responses_in_window = time.search_sorted(time + length) - time.search_sorted(time)
    start = time.get(responses_in_window.arg_max()).over("student")
    ordered = rows.sort("student", "time", maintain_order=True)
    return ordered.with_columns(inside=time.is_between(start, start + length, closed="left"))


def _statistics(history: History, kept: pl.DataFrame) -> dict[str, float]:
    parts, students = dict(kept["part"].value_counts().iter_rows()), max(kept["student"].n_unique(), 1)
    of_responses = [receipt for receipt in history.receipts if receipt.responses]
    return {
        "unreadable": sum(notice.count for receipt in of_responses for notice in receipt.left_out),
        "read": history.responses.height,
        "left_out": history.responses.height - kept.height,
        "kept": kept.height,
        "past": parts.get(PAST, 0),
        "test": parts.get(TEST, 0),
        "later_not_scored": parts.get(UNSCORED, 0),
        "students": kept["student"].n_unique(),
        "questions": kept["question"].n_unique(),
        "past_per_student": round(parts.get(PAST, 0) / students, 1),
        "test_per_student": round(parts.get(TEST, 0) / students, 1),
        "per_cent_wrong": round(100 * float((kept["verdict"] == "wrong").sum()) / max(kept.height, 1), 1),
    }
