"""How a class's misconceptions have changed from week to week, from the lessons in its students' profiles."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import polars as pl

from misstep.records import Misconception
from misstep.records.diagnoses import SUSPECTED, Status
from misstep.records.run import Run

WEEKS_SHOWN = 12
BEFORE, SINCE = date.min, date.max
"""These stand for a week's Monday, for undated lessons that come before all a student's dated ones, or after them."""


@dataclass(frozen=True, slots=True)
class Week:
    """How many students had each status at the end of a week, and whether the week tested any of them."""

    statuses: Counter[Status]
    was_tested: bool

    @property
    def diagnosed(self) -> int:
        return self.statuses[Status.PERSISTING] + self.statuses[Status.NEW]

    @property
    def suspected(self) -> int:
        return self.statuses[Status.IMPROVING] + self.statuses[Status.SUSPECTED]


@dataclass(frozen=True, slots=True)
class Trend:
    """One misconception, week by week. The last week is how things stand now."""

    misconception: Misconception
    weeks: Sequence[Week]
    last_tested: date | None


def class_progress(run: Run, times: pl.Series) -> tuple[list[date], list[Trend]]:
    """The Mondays of the latest weeks among `times`, and the trends over them, with the most widely held first."""
    diagnoses = [
        diagnosis for own in run.profiles["misconceptions"].to_list() for diagnosis in own if diagnosis["lessons"]
    ]
    courses = [_by_week(diagnosis["lessons"]) for diagnosis in diagnoses]
    dated = {_monday(day) for day in times.drop_nulls().dt.date().unique()}
    mondays = sorted(dated.union(*courses))[-WEEKS_SHOWN:]

    by_id = defaultdict(list)
    for diagnosis, course in zip(diagnoses, courses, strict=True):
        by_id[diagnosis["id"]].append(course)
    trends = [
        Trend(
            run.misconceptions[id_],
            [_week(monday, own) for monday in mondays],
            last_tested=max(
                (lesson["date"] for course in own for lesson in course.values() if lesson["date"]), default=None
            ),
        )
        for id_, own in sorted(by_id.items())
    ]
    trends.sort(key=lambda trend: [(-week.diagnosed, -week.suspected) for week in reversed(trend.weeks)])
    return mondays, [trend for trend in trends if any(week.statuses for week in trend.weeks)]


def _by_week(lessons: Sequence[dict[str, Any]]) -> dict[date, dict[str, Any]]:
    """The last lesson of each week that has one, by its Monday and in order."""
    last_of_week: dict[date, dict[str, Any]] = {}
    for lesson in lessons:
        if lesson["date"]:
            last_of_week.pop(SINCE, None)  # An undated lesson between two dated ones counts with the later.
            last_of_week[_monday(lesson["date"])] = lesson
        else:
            last_of_week[SINCE if last_of_week.keys() - {BEFORE} else BEFORE] = lesson
    return last_of_week


def _week(monday: date, courses: Sequence[dict[date, dict[str, Any]]]) -> Week:
    statuses: Counter[Status] = Counter()
    for course in courses:
        if so_far := [lesson for week, lesson in course.items() if week <= monday]:
            status = Status(so_far[-1]["status"])
            if status is not Status.SUSPECTED or so_far[-1]["probability"] >= SUSPECTED:
                statuses[status] += 1
    return Week(statuses, was_tested=any(monday in course for course in courses))


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())
