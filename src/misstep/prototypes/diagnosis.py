"""The chance that a student holds each misconception, lesson by lesson. The rivals are lapses, and guessing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, sum_by_index, sum_columns_by_index, sum_into_matrix
from misstep.prototypes.guessing import CONSISTENT_SHARE, Guessing
from misstep.prototypes.responses import Timeline
from misstep.prototypes.tracing import Tests, trace
from misstep.prototypes.trials import LAPSE_RATE, SHOWINGS, Trials
from misstep.records.diagnoses import Showing
from misstep.records.run import DIAGNOSED

LEAST_SIGHTINGS = 0.2
"""A student's responses are said to show a misconception once their sightings of it weigh this much."""
MOST_FROM_ONE_QUESTION = 0.75
"""Until two different questions have shown a misconception, its probability stays below a diagnosis."""
LEAST_RELEVANCE = 0.02
"""However much a student has changed, a response keeps this share of its weight."""


class StudentTrials(NamedTuple):
    """The trials in a batch's responses, of the misconceptions that their students have shown. Each is [trials]."""

    response: Ints
    trial: Ints  # a row of the class's `Trials`
    test: Ints

    def among(self, is_kept: Flags) -> "StudentTrials":
        """Those whose flag in `is_kept`, which has one for each of the class's trials, is set."""
        kept = np.flatnonzero(is_kept[self.trial])
        return StudentTrials(self.response[kept], self.trial[kept], self.test[kept])


@dataclass(frozen=True, kw_only=True)
class Diagnoses:
    """A *diagnosis* is a student and a misconception that they have shown. A *test* is a lesson with trials of one.

    Diagnoses are sorted by student, and tests by diagnosis and then by time.
    """

    student: Ints  # [diagnoses]
    misconception: Ints  # [diagnoses]
    tests: Ragged  # a row for each diagnosis
    probability: Floats  # [tests]: that the student held it at the end of the lesson
    counts: Ints  # [showings, tests]
    trials: StudentTrials
    shown: StudentTrials  # the trials that showed their misconception
    relevance: Floats  # [responses]: how far each still describes its student

    @property
    def probability_now(self) -> Floats:
        """[diagnoses]"""
        return self.probability[self.tests.lasts]

    @property
    def was_diagnosed(self) -> Flags:
        """[diagnoses]: whether it has been a diagnosis at the end of any lesson."""
        return np.bincount(self.tests.row_of_value[self.probability >= DIAGNOSED], minlength=len(self.tests)) > 0


@dataclass(frozen=True, kw_only=True)
class Diagnoser:
    """What a class's students are diagnosed against."""

    trials: Trials
    guessing: Guessing
    class_rates: Floats  # [misconceptions]
    question: Ints  # [answers]: the same number for all the copies of a question
    can_change: bool

    def diagnose(self, timeline: Timeline, rejected: Flags | None) -> Diagnoses:
        """Trace each misconception that a student has shown. `rejected` is [students, misconceptions]."""
        student, misconception, trials, test_counts = self._student_trials(timeline, rejected)
        tests, weight = Ragged.consecutive(test_counts), timeline.weight_in_lesson[trials.response]
        shown, test_count = trials.among(self.trials.is_shown), len(tests.values)
        showing = self.trials.showing[trials.trial]
        counts = sum_into_matrix(showing, trials.test, np.ones(len(weight)), (len(SHOWINGS), test_count))
        log_ratios = sum_columns_by_index(
            trials.test, self.trials.log_ratios.take(trials.trial, axis=1) * weight, test_count
        )
        hold_odds = LAPSE_RATE + np.repeat(self.class_rates[misconception], test_counts)
        guess_log_ratio, guess_odds = self._guessing(timeline, trials, shown, counts)
        traced = trace(
            Tests(log_ratios, guess_log_ratio, guess_odds / (1 + guess_odds), hold_odds / (1 + hold_odds)),
            test_counts,
            can_change=self.can_change,
        )
        most = np.where(self._questions_shown(timeline, shown, tests) > 1, 0.999, MOST_FROM_ONE_QUESTION)
        return Diagnoses(
            student=student,
            misconception=misconception,
            tests=tests,
            probability=np.clip(traced.probability, 0.001, most).round(3),
            counts=counts.astype(np.intp),
            trials=trials,
            shown=shown,
            relevance=self._relevance(trials, shown, traced.unchanged, len(timeline.lesson)),
        )

    def repeats(self, timeline: Timeline) -> Ints:
        """Two counts: the trials that follow one that showed their misconception, and those that show it again."""
        _, _, trials, test_counts = self._student_trials(timeline, rejected=None)
        order = np.argsort(trials.test, kind="stable")
        diagnosis = Ragged.consecutive(test_counts).row_of_value[trials.test[order]]
        is_shown = self.trials.is_shown[trials.trial[order]]
        is_chance = is_shown[:-1] & (diagnosis[:-1] == diagnosis[1:])
        return np.array([is_chance.sum(), (is_chance & is_shown[1:]).sum()])

    def habit_chances(self, diagnoses: Diagnoses) -> Floats:
        """[responses]: the chance that the student holds a diagnosed misconception that the response shows, or 0."""
        shown, now = diagnoses.shown, diagnoses.probability_now
        chance = np.where(now >= DIAGNOSED, now, 0)[diagnoses.tests.row_of_value[shown.test]]
        chances = np.zeros(len(diagnoses.relevance))
        np.maximum.at(chances, shown.response, chance)
        return chances

    def _student_trials(self, timeline: Timeline, rejected: Flags | None) -> tuple[Ints, Ints, StudentTrials, Ints]:
        """Each diagnosis's student and misconception, their trials, and each one's number of tests."""
        students, answers, _, student_count = timeline.responses
        response, trial = self.trials.of_answer.gather(answers)
        has_shown = np.zeros((student_count, len(self.class_rates)), np.bool_)
        # A pair is a student and a misconception, as a flat index into `has_shown`.
        pair = (students * len(self.class_rates)).take(response) + self.trials.misconception.take(trial)
        has_shown.put(pair[np.flatnonzero(self.trials.is_shown.take(trial))], True)
        if rejected is not None:
            has_shown &= ~rejected

        kept = np.flatnonzero(has_shown.take(pair))
        response, trial, diagnosis = response[kept], trial[kept], np.cumsum(has_shown)[pair[kept]] - 1
        lesson_count = max(timeline.lesson_count, 1)
        tests, test = np.unique(diagnosis * lesson_count + timeline.lesson[response], return_inverse=True)
        student, misconception = np.nonzero(has_shown)
        return student, misconception, StudentTrials(response, trial, test), np.bincount(tests // lesson_count)

    def _guessing(
        self, timeline: Timeline, trials: StudentTrials, shown: StudentTrials, counts: Floats
    ) -> tuple[Floats, Floats]:
        """For each test, the log likelihood ratio and the prior odds that the student guessed throughout its lesson.

        All the lesson's responses count. But a student with several habits is far from typical without being a guesser,
        so the responses that show one of them consistently count only in that one's own test.
        """
        answer, weight, test_count = timeline.responses.answer, timeline.weight_in_lesson, counts.shape[1]
        times_shown = counts[SHOWINGS.index(Showing.SHOWN)]
        is_own = ((times_shown > 1) & (times_shown >= CONSISTENT_SHARE * counts.sum(axis=0)))[shown.test]
        lesson = np.zeros(test_count, np.intp)
        lesson[trials.test] = timeline.lesson[trials.response]

        def in_lesson(amounts: Floats) -> Floats:
            return sum_columns_by_index(timeline.lesson, amounts, timeline.lesson_count).take(lesson, axis=1)

        by_response, habitual = self.guessing.log_ratios_of(timeline) * weight, shown.response[is_own]
        own = sum_columns_by_index(shown.test[is_own], by_response[:, habitual], test_count)
        by_response[:, habitual] = 0
        odds = in_lesson(self.guessing.prior_odds.take(answer, axis=1) * weight) / in_lesson(weight[None])
        # Each of these is [kinds, tests].
        log_ratios, shares = in_lesson(by_response) + own, np.maximum(odds / odds.sum(axis=0), 1e-300)
        largest = log_ratios.max(axis=0)
        return largest + np.log((shares * np.exp(log_ratios - largest)).sum(axis=0)), odds.sum(axis=0)

    def _questions_shown(self, timeline: Timeline, shown: StudentTrials, tests: Ragged) -> Ints:
        """[tests]: how many different questions had shown the misconception by the end of the lesson."""
        test, question = shown.test, self.question[timeline.responses.answer[shown.response]]
        diagnosis = tests.row_of_value
        # Responses are in order of time, so the first trial of a diagnosis and question is the earliest.
        _, first = np.unique(diagnosis[test] * 2**32 + question, return_index=True)
        return tests.running_totals(np.bincount(test[first], minlength=len(diagnosis)))

    def _relevance(self, trials: StudentTrials, shown: StudentTrials, unchanged: Floats, response_count: int) -> Floats:
        """[responses]: the chance that the student is still as they were on the points that the response tested.

        For a response that shows misconceptions, only those matter. Any other is out of date if one of its points is.
        """
        relevance = np.ones(response_count)
        np.minimum.at(relevance, trials.response, unchanged[trials.test])
        strength = self.trials.strength[shown.trial]
        total = sum_by_index(shown.response, strength, response_count)
        of_shown = sum_by_index(shown.response, strength * unchanged[shown.test], response_count)
        np.divide(of_shown, total, out=relevance, where=total > 0)
        return np.maximum(relevance, LEAST_RELEVANCE).round(6)
