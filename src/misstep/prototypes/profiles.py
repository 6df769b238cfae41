"""Diagnoses as the tables that users see: each student's misconceptions, and the wrong answers that those leave."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Ints, group_into_lists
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
            student_ids.to_frame("student").with_columns(misconceptions=self._misconception_lists(timeline, diagnoses)),
            student_ids.to_frame("student").hstack(self._mistakes(timeline, diagnoses)),
        )

    def _misconception_lists(self, timeline: Timeline, diagnoses: Diagnoses) -> pl.Series:
        tests, trials = diagnoses.tests, diagnoses.trials
        last, probability = tests.lasts, diagnoses.probability_now
        reported = np.flatnonzero(diagnoses.was_diagnosed | (probability >= LEAST_REPORTED))
        order = reported[np.lexsort((-probability[reported], diagnoses.student[reported]))]

        latest_response = np.zeros(len(tests.values), np.intp)
        latest_response[trials.test] = trials.response
        lessons = pl.DataFrame(
            {
                "date": timeline.date.gather(latest_response),
                **{showing.value: diagnoses.counts[:, column] for column, showing in enumerate(SHOWINGS)},
                "probability": diagnoses.probability,
                "status": _statuses(diagnoses),
            }
        )
        row_of_test, test = tests.gather(order)
        row_of_example, response = self._best_examples(timeline, diagnoses, order)
        rows = self._misconceptions[diagnoses.misconception[order]].with_columns(
            probability=pl.Series(probability[order]),
            evidence=group_into_lists(self._quoted(timeline, response), row_of_example, len(order)),
            status=lessons["status"].gather(last[order]),
            last_tested=lessons["date"].gather(last[order]),
            lessons=group_into_lists(lessons[test], row_of_test, len(order)),
        )
        return group_into_lists(rows, diagnoses.student[order], timeline.responses.student_count)

    def _best_examples(self, timeline: Timeline, diagnoses: Diagnoses, order: Ints) -> tuple[Ints, Ints]:
        """Each example's place in `order`, and its response. The latest lesson's come first, and then the strongest."""
        trials = diagnoses.trials
        place_of = np.full(len(diagnoses.tests), -1)
        place_of[order] = np.arange(len(order))
        strength = pl.col("strength")
        examples = (
            pl.DataFrame(
                {
                    "place": place_of[diagnoses.tests.row_of_value[trials.test]],
                    "test": trials.test,
                    "strength": self._trials.strength[trials.trial].round(6),
                    "trial": trials.trial,
                    "response": trials.response,
                }
            )
            .lazy()
            .filter(pl.Series(self._trials.is_shown[trials.trial]), pl.col("place") >= 0)
            .filter(strength >= strength.max().over("place") * LEAST_EXAMPLE_SHARE)
            .sort("place", "test", "strength", "trial", descending=[False, True, True, False])
            .unique(["place", "trial"], keep="first", maintain_order=True)
            .collect()
        )
        place, response = examples["place"].to_numpy(), examples["response"].to_numpy()
        is_shown = _rank_in_group(place) < MOST_EXAMPLES
        return place[is_shown], response[is_shown]

    def _mistakes(self, timeline: Timeline, diagnoses: Diagnoses) -> pl.DataFrame:
        """The columns of `MISTAKES` after the student."""
        (student, answer, _, student_count), trials = timeline.responses, diagnoses.trials
        is_shown = self._trials.is_shown[trials.trial]
        response, trial = trials.response[is_shown], trials.trial[is_shown]
        is_other = self._is_wrong[answer].copy()
        is_other[response[diagnoses.was_diagnosed[diagnoses.tests.row_of_value[trials.test[is_shown]]]]] = False
        weakest_first = np.argsort(self._trials.strength[trial].round(6), kind="stable")
        likeliest = np.full(len(answer), len(self._misconceptions))
        likeliest[response[weakest_first]] = self._trials.misconception[trial[weakest_first]]

        def count(is_counted: Flags) -> Ints:
            return np.bincount(student[is_counted], minlength=student_count)

        end_of_student, end_of_lesson = (np.searchsorted(key, key, "right") for key in (student, timeline.lesson))
        is_recent = end_of_student - end_of_lesson < RECENT_RESPONSES
        least = np.maximum(STRUGGLING_COUNT, STRUGGLING_SHARE * count(is_recent))
        other = np.flatnonzero(is_other)
        other = other[np.lexsort((-timeline.lesson[other], student[other]))]
        other = other[_rank_in_group(student[other]) < MOST_OTHER_MISTAKES]
        ids = self._misconceptions["id"].extend_constant(None, 1)
        latest = self._quoted(timeline, other).with_columns(misconception=ids.gather(likeliest[other]))
        return pl.DataFrame(
            {
                "answered": np.bincount(student, minlength=student_count),
                "wrong": count(self._is_wrong[answer]),
                "undiagnosed": count(is_other),
                "struggling": count(is_other & is_recent) >= least,
                "latest": group_into_lists(latest, student[other], student_count),
            }
        )

    def _quoted(self, timeline: Timeline, response: Ints) -> pl.DataFrame:
        """A row of `EVIDENCE` for each of these responses."""
        answers = self._answers[timeline.responses.answer[response]]
        return self._questions[answers["question"]].with_columns(answers["response"], timeline.date.gather(response))


def _statuses(diagnoses: Diagnoses) -> pl.Series:
    """[tests]: the status at the end of each lesson."""
    now = diagnoses.probability
    before = np.roll(now, 1)
    before[diagnoses.tests.starts] = 0
    was_diagnosed = diagnoses.tests.running_totals(now >= DIAGNOSED) > 0
    conditions = {
        Status.PERSISTING: (now >= DIAGNOSED) & (before >= DIAGNOSED),
        Status.NEW: now >= DIAGNOSED,
        Status.IMPROVING: was_diagnosed & (now >= SUSPECTED),
        Status.CLEARED: was_diagnosed,
        Status.SUSPECTED: np.ones_like(was_diagnosed),
    }
    return pl.Series([status.value for status in conditions]).gather(np.stack([*conditions.values()]).argmax(axis=0))


def _rank_in_group(groups: Ints) -> Ints:
    """Each item's place from 0 among those of its group. `groups` must be sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _text_table(records: Sequence[object], **fields: str) -> pl.DataFrame:
    """A column for each keyword, which holds the field of the records that it names."""
    columns = {column: [getattr(record, field) for record in records] for column, field in fields.items()}
    return pl.DataFrame(columns, dict.fromkeys(fields, pl.String))
