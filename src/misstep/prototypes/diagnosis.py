"""The chance that a student holds each misconception, lesson by lesson. The rivals are lapses, and guessing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, sum_by_index, sum_into_matrix, sum_rows_by_index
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


@dataclass(frozen=True, kw_only=True)
class Diagnoses:
    """A *diagnosis* is a student and a misconception that they have shown. A *test* is a lesson with trials of one.

    Diagnoses are sorted by student, and tests by diagnosis and then by time.
    """

    student: Ints  # [diagnoses]
    misconception: Ints  # [diagnoses]
    tests: Ragged  # a row for each diagnosis
    probability: Floats  # [tests]: that the student held it at the end of the lesson
    counts: Ints  # [tests, showings]
    trials: StudentTrials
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
        shape = len(tests.values), len(SHOWINGS)
        counts = sum_into_matrix(trials.test, self.trials.showing[trials.trial], np.ones(len(weight)), shape)
        log_ratios = sum_rows_by_index(trials.test, self.trials.log_ratios[trials.trial] * weight[:, None], shape[0])
        hold_odds = LAPSE_RATE + self.class_rates[misconception[tests.row_of_value]]
        guess_log_ratio, guess_odds = self._guessing(timeline, trials, counts)
        traced = trace(
            Tests(log_ratios, guess_log_ratio, guess_odds / (1 + guess_odds), hold_odds / (1 + hold_odds)),
            test_counts,
            can_change=self.can_change,
        )
        most = np.where(self._questions_shown(timeline, trials, tests) > 1, 0.999, MOST_FROM_ONE_QUESTION)
        return Diagnoses(
            student=student,
            misconception=misconception,
            tests=tests,
            probability=np.clip(traced.probability, 0.001, most).round(3),
            counts=counts.astype(np.intp),
            trials=trials,
            relevance=self._relevance(trials, traced.unchanged, len(timeline.lesson)),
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
        trials, now = diagnoses.trials, diagnoses.probability_now
        chance = np.where(now >= DIAGNOSED, now, 0)[diagnoses.tests.row_of_value[trials.test]]
        chances = np.zeros(len(diagnoses.relevance))
        np.maximum.at(chances, trials.response, chance * self.trials.is_shown[trials.trial])
        return chances

    def _student_trials(self, timeline: Timeline, rejected: Flags | None) -> tuple[Ints, Ints, StudentTrials, Ints]:
        """Each diagnosis's student and misconception, their trials, and each one's number of tests."""
        response, trial = self.trials.of_answer.gather(timeline.responses.answer)
        student, misconception = timeline.responses.student[response], self.trials.misconception[trial]
        has_shown = np.zeros((timeline.responses.student_count, len(self.class_rates)), np.bool_)
        is_shown = self.trials.is_shown[trial]
        has_shown[student[is_shown], misconception[is_shown]] = True
        if rejected is not None:
            has_shown &= ~rejected

        is_kept = has_shown[student, misconception]
        response, trial = response[is_kept], trial[is_kept]
        diagnosis = (np.cumsum(has_shown) - 1).reshape(has_shown.shape)[student[is_kept], misconception[is_kept]]
        lesson_count = max(timeline.lesson_count, 1)
        tests, test = np.unique(diagnosis * lesson_count + timeline.lesson[response], return_inverse=True)
        student, misconception = np.nonzero(has_shown)
        return student, misconception, StudentTrials(response, trial, test), np.bincount(tests // lesson_count)

    def _guessing(self, timeline: Timeline, trials: StudentTrials, counts: Floats) -> tuple[Floats, Floats]:
        """For each test, the log likelihood ratio and the prior odds that the student guessed throughout its lesson.

        All the lesson's responses count. But a student with several habits is far from typical without being a guesser,
        so the responses that show one of them consistently count only in that one's own test.
        """
        answer, weight = timeline.responses.answer, timeline.weight_in_lesson[:, None]
        times_shown = counts[:, SHOWINGS.index(Showing.SHOWN)]
        is_consistent = (times_shown > 1) & (times_shown >= CONSISTENT_SHARE * counts.sum(axis=1))
        is_habitual = np.zeros((len(answer), 1), np.bool_)
        is_own = is_consistent[trials.test] & self.trials.is_shown[trials.trial]
        is_habitual[trials.response[is_own]] = True
        lesson = np.zeros(len(counts), np.intp)
        lesson[trials.test] = timeline.lesson[trials.response]

        def in_lesson(amounts: Floats) -> Floats:
            return sum_rows_by_index(timeline.lesson, amounts, timeline.lesson_count)[lesson]

        by_response = self.guessing.log_ratios_of(timeline) * weight  # [responses, kinds]
        own = sum_rows_by_index(trials.test[is_own], by_response[trials.response[is_own]], len(counts))
        log_ratios = in_lesson(by_response * ~is_habitual) + own
        odds = in_lesson(self.guessing.prior_odds[answer] * weight) / in_lesson(weight)
        shares = np.maximum(odds / odds.sum(axis=1, keepdims=True), 1e-300)
        return np.logaddexp.reduce(log_ratios + np.log(shares), axis=1), odds.sum(axis=1)

    def _questions_shown(self, timeline: Timeline, trials: StudentTrials, tests: Ragged) -> Ints:
        """[tests]: how many different questions had shown the misconception by the end of the lesson."""
        is_shown = self.trials.is_shown[trials.trial]
        test, question = trials.test[is_shown], self.question[timeline.responses.answer[trials.response[is_shown]]]
        diagnosis = tests.row_of_value
        # Responses are in order of time, so the first trial of a diagnosis and question is the earliest.
        _, first = np.unique(diagnosis[test] * 2**32 + question, return_index=True)
        return tests.running_totals(np.bincount(test[first], minlength=len(diagnosis)))

    def _relevance(self, trials: StudentTrials, unchanged: Floats, response_count: int) -> Floats:
        """[responses]: the chance that the student is still as they were on the points that the response tested.

        For a response that shows misconceptions, only those matter. Any other is out of date if one of its points is.
        """
        relevance = np.ones(response_count)
        np.minimum.at(relevance, trials.response, unchanged[trials.test])
        strength = self.trials.strength[trials.trial] * self.trials.is_shown[trials.trial]
        total = sum_by_index(trials.response, strength, response_count)
        of_shown = sum_by_index(trials.response, strength * unchanged[trials.test], response_count)
        np.divide(of_shown, total, out=relevance, where=total > 0)
        return np.maximum(relevance, LEAST_RELEVANCE).round(6)
