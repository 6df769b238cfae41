"""Diagnoses as the tables that users see: each student's misconceptions, and the wrong answers that those leave."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Ints, group_into_lists, order_by
from misstep.prototypes.diagnosis import Diagnoses
from misstep.prototypes.responses import Timeline
from misstep.prototypes.trials import SHOWINGS, Trials
from misstep.records import Misconception, Question
from misstep.records.diagnoses import SUSPECTED, Status
from misstep.records.run import DIAGNOSED

LEAST_REPORTED = 0.1
"""A misconception with a lower probability is left out of the student's profile, unless it was once diagnosed."""
MOST_EXAMPLES = 3
"""How many responses are shown as the evidence for one diagnosis."""
LEAST_EXAMPLE_SHARE = 0.25
"""A response is not shown if it weighs less than this share of the strongest one."""

MOST_OTHER_MISTAKES = 8
RECENT_RESPONSES = 12
"""A student's recent work is their latest lessons, as many as it takes to hold this many responses."""
STRUGGLING_COUNT = 4
STRUGGLING_SHARE = 0.5
"""A student is struggling if this many recent responses, and this share of them, are wrong with no diagnosis."""

_STATUSES = list(Status)
_STATUS_NAMES = pl.Series([status.value for status in _STATUSES])


class Profiles(NamedTuple):
    """A row of `PROFILES` and a row of `MISTAKES` for each student."""

    misconceptions: pl.DataFrame
    mistakes: pl.DataFrame


@dataclass(frozen=True)
class ProfileWriter:
    """Holds the texts that profiles quote: a row for each past question, distinct answer and misconception."""

    _questions: pl.DataFrame
    _answers: pl.DataFrame
    _misconceptions: pl.DataFrame
    _trials: Trials
    _is_wrong: Flags  # [answers]

    @classmethod
    def of(
        cls,
        questions: Sequence[Question],
        answers: pl.DataFrame,
        misconceptions: Sequence[Misconception],
        trials: Trials,
        is_wrong: Flags,
    ) -> "ProfileWriter":
        return cls(
            _text_table(questions, question_id="id", question="stem", answer="key"),
            pl.DataFrame([answers["question"], answers["response"]]),
            _text_table(misconceptions, id="id", name="name", concept="concept"),
            trials,
            is_wrong,
        )

    def profiles(self, student_ids: pl.Series, timeline: Timeline, diagnoses: Diagnoses) -> Profiles:
        """Each student's likeliest misconception comes first, and their latest mistake."""
        return Profiles(
            student_ids.to_frame("student").hstack(
                [self._misconception_lists(timeline, diagnoses).alias("misconceptions")]
            ),
            student_ids.to_frame("student").hstack(self._mistakes(timeline, diagnoses)),
        )

    def _misconception_lists(self, timeline: Timeline, diagnoses: Diagnoses) -> pl.Series:
        tests, trials = diagnoses.tests, diagnoses.trials
        probability = diagnoses.probability_now
        reported = np.flatnonzero(diagnoses.was_diagnosed | (probability >= LEAST_REPORTED))
        order = reported[np.lexsort((-probability[reported], diagnoses.student[reported]))]

        latest_response = np.zeros(len(tests.values), np.intp)
        latest_response[trials.test] = trials.response
        row_of_test, test = tests.gather(order)
        lessons = pl.DataFrame(
            {
                "date": timeline.date.gather(latest_response[test]),
                **{showing.value: counts[test] for showing, counts in zip(SHOWINGS, diagnoses.counts, strict=True)},
                "probability": diagnoses.probability[test],
                "status": _STATUS_NAMES.gather(_statuses(diagnoses)[test]),
            }
        )
        last = np.cumsum(tests.lengths[order]) - 1
        row_of_example, response = self._best_examples(diagnoses, order)
        rows = self._misconceptions[diagnoses.misconception[order]].hstack(
            [
                pl.Series("probability", probability[order]),
                group_into_lists(self._quoted(timeline, response), row_of_example, len(order)).alias("evidence"),
                lessons["status"].gather(last),
                lessons["date"].gather(last).alias("last_tested"),
                group_into_lists(lessons, row_of_test, len(order)).alias("lessons"),
            ]
        )
        return group_into_lists(rows, diagnoses.student[order], timeline.responses.student_count)

    def _best_examples(self, diagnoses: Diagnoses, order: Ints) -> tuple[Ints, Ints]:
        """Each example's place in `order`, and its response. The latest lesson's come first, and then the strongest."""
        place_of = np.full(len(diagnoses.tests), -1)
        place_of[order] = np.arange(len(order))
        response, trial, test = diagnoses.shown
        place, strength = np.repeat(place_of, diagnoses.tests.lengths)[test], self._strengths(trial)
        strongest = np.zeros(len(order) + 1, np.intp)
        np.maximum.at(strongest, place, strength)
        best = np.flatnonzero((place >= 0) & (strength >= strongest[place] * LEAST_EXAMPLE_SHARE))
        best = best[order_by(place[best], -test[best], -strength[best])]
        # An answer that was given in several lessons is shown once.
        _, firsts = np.unique(place[best] * len(self._trials.strength) + trial[best], return_index=True)
        best = best[np.sort(firsts)]
        best = best[_rank_in_group(place[best]) < MOST_EXAMPLES]
        return place[best], response[best]

    def _strengths(self, trials: Ints) -> Ints:
        """In millionths, so that rounding errors decide no tie."""
        return (self._trials.strength[trials] * 1e6).round().astype(np.intp)

    def _mistakes(self, timeline: Timeline, diagnoses: Diagnoses) -> pl.DataFrame:
        """The columns of `MISTAKES` after the student."""
        (student, answer, _, student_count), (response, trial, test) = timeline.responses, diagnoses.shown
        is_wrong = self._is_wrong[answer]
        is_other = is_wrong.copy()
        is_other[response[np.repeat(diagnoses.was_diagnosed, diagnoses.tests.lengths)[test]]] = False
        weakest_first = order_by(response, self._strengths(trial))
        likeliest = np.full(len(answer), len(self._misconceptions))
        likeliest[response[weakest_first]] = self._trials.misconception[trial[weakest_first]]

        def count(is_counted: Flags) -> Ints:
            return np.bincount(student[np.flatnonzero(is_counted)], minlength=student_count)

        end_of_student, end_of_lesson = (np.cumsum(np.bincount(key))[key] for key in (student, timeline.lesson))
        is_recent = end_of_student - end_of_lesson < RECENT_RESPONSES
        least = np.maximum(STRUGGLING_COUNT, STRUGGLING_SHARE * count(is_recent))
        other = np.flatnonzero(is_other)
        other = other[order_by(student[other], -timeline.lesson[other])]
        other = other[_rank_in_group(student[other]) < MOST_OTHER_MISTAKES]
        ids = self._misconceptions["id"].extend_constant(None, 1)
        latest = self._quoted(timeline, other).hstack([ids.gather(likeliest[other]).alias("misconception")])
        return pl.DataFrame(
            {
                "answered": np.bincount(student, minlength=student_count),
                "wrong": count(is_wrong),
                "undiagnosed": count(is_other),
                "struggling": count(is_other & is_recent) >= least,
                "latest": group_into_lists(latest, student[other], student_count),
            }
        )

    def _quoted(self, timeline: Timeline, response: Ints) -> pl.DataFrame:
        """A row of `EVIDENCE` for each of these responses."""
        answers = self._answers[timeline.responses.answer[response]]
        return self._questions[answers["question"]].hstack([answers["response"], timeline.date.gather(response)])


def _statuses(diagnoses: Diagnoses) -> Ints:
    """[tests]: the status at the end of each lesson, as an index into `_STATUS_NAMES`."""
    now = diagnoses.probability
    before = np.roll(now, 1)
    before[diagnoses.tests.starts] = 0
    was_diagnosed = diagnoses.tests.running_totals(now >= DIAGNOSED) > 0
    conditions = {
        Status.PERSISTING: (now >= DIAGNOSED) & (before >= DIAGNOSED),
        Status.NEW: now >= DIAGNOSED,
        Status.IMPROVING: was_diagnosed & (now >= SUSPECTED),
        Status.CLEARED: was_diagnosed,
    }
    return np.select([*conditions.values()], [*map(_STATUSES.index, conditions)], _STATUSES.index(Status.SUSPECTED))


def _rank_in_group(groups: Ints) -> Ints:
    """Each item's place from 0 among those of its group. `groups` must be sorted."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]


def _text_table(records: Sequence[object], **fields: str) -> pl.DataFrame:
    """A column for each keyword, which holds the field of the records that it names."""
    columns = {column: [getattr(record, field) for record in records] for column, field in fields.items()}
    return pl.DataFrame(columns, dict.fromkeys(fields, pl.String))
