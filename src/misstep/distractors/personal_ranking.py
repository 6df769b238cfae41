"""Ranking one new question's candidates for each student, and for the class as the mean of its students.

Chances are whole numbers of billionths. Rounding errors then decide no tie, and sums are the same in any order.
Until then, `students` is the last dimension, so that each step works on long rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.distractors.pool import Candidate
from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, sum_into_matrix
from misstep.prototypes.class_prototype import ClassPrototype, Prototypes
from misstep.prototypes.diagnosis import LEAST_SIGHTINGS
from misstep.prototypes.forks import Forks
from misstep.prototypes.form_habits import has_forms
from misstep.prototypes.forms import kind_of
from misstep.prototypes.letters import is_letter, letter_index
from misstep.records import Path, Reasoning, Source
from misstep.records.reasoning import NEAR_MISS

TEACHERS_OPTIONS_WEIGHT = 0.5
"""The weight of the teacher's own options together, as a share of the weight of all the paths."""
CLASSMATES_PRIOR = 6.0
"""This many classmates' responses to the same question count for as much as everything else that is known."""
OWN_ANSWER_WEIGHT = 1.0
"""The weight of the student's own recent response to the same question, where everything else weighs 1."""
TEACHER_PRIOR_HALVED_AFTER = 3.0
"""After this many mistakes by the class, the prior from teachers' distractors has half its weight."""
SPARES = 6
"""How many distractors are kept in reserve, to take the place of those that a teacher strikes out."""

SOURCES = list(Source)
_PLACEHOLDER_PATH = Path(answer="", choices=(), weight=0.0)


@dataclass(frozen=True)
class Tally:
    """What the class's ranking needs from some of its students. Tallies add up."""

    chances: Ints  # [candidates], summed over the students
    was_offered: Flags  # [candidates], to any of the students
    student_count: int

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.chances + other.chances, self.was_offered | other.was_offered, self.student_count + other.student_count
        )


class Ranked(NamedTuple):
    """Each student's distractors, best first. Each array is [students, distractors]."""

    path: Ints  # the student's likeliest path to the distractor, as an index into `paths_of(candidates)`
    probability: Floats
    source: Ints  # an index into `SOURCES`


def paths_of(candidates: Sequence[Candidate]) -> list[tuple[int, Path]]:
    """Every path, with the index of its candidate. A candidate that no path reaches gets a placeholder."""
    return [
        (index, path) for index, candidate in enumerate(candidates) for path in candidate.paths or [_PLACEHOLDER_PATH]
    ]


class PersonalRanking:
    """Ranks one question's candidates for a batch of students. It holds no working, so it is cheap to send."""

    def __init__(self, candidates: Sequence[Candidate], class_prototype: ClassPrototype, reasoning: Reasoning) -> None:
        key = reasoning.question.key
        forks, self._typical = class_prototype.evidence.forks, class_prototype.typical()
        indexed_paths = paths_of(candidates)
        paths = [path for _, path in indexed_paths]
        candidate_of_path = np.array([index for index, _ in indexed_paths], np.intp)

        # Each of these is [candidates].
        self._printed = [candidate.printed for candidate in candidates]
        self._first_path = np.searchsorted(candidate_of_path, np.arange(len(candidates)))
        self._last_path = np.searchsorted(candidate_of_path, np.arange(len(candidates)), side="right") - 1
        self._most_paths = int((self._last_path - self._first_path).max(initial=0)) + 1
        self._letters = (
            np.array([letter_index(option.text) for option in candidates], np.intp) if is_letter(key) else None
        )

        # The log's answers to this same question, sorted, and the candidate that each one equals.
        pairs = sorted((answer, index) for index, candidate in enumerate(candidates) for answer in candidate.answers)
        self._past_answers, self._candidate_of_past_answer = np.array(pairs, np.intp).reshape(-1, 2).T

        choices = forks.numbered([path.choices for path in paths])
        taken = forks.misconceptions_of(choices)
        self._columns, self._exponents = _columns_and_exponents(forks.columns_of(choices), forks)
        self._kind, self._key, self._answers = kind_of(reasoning), key, [path.answer for path in paths]
        self._path_takes = _misconceptions_taken(taken, forks)  # [paths, misconceptions]
        class_has_shown = self._path_takes @ (class_prototype.sightings >= LEAST_SIGHTINGS)
        class_mistakes = float(class_prototype.sightings @ self._path_takes.any(axis=0))

        # Each of these is [paths].
        self.texts = pl.Series([candidates[index].text for index in candidate_of_path], dtype=pl.String)
        self.misconception_ids = pl.Series(_misconceptions_named(taken, forks), dtype=pl.String)
        self._path_weights = _path_weights(paths, class_mistakes) * forks.family_bonuses(taken)
        sources = (
            _source(candidates[index], path, class_has_shown=has_shown)
            for (index, path), has_shown in zip(indexed_paths, class_has_shown, strict=True)
        )
        self._sources = np.array([*map(SOURCES.index, sources)], np.intp)

        # The teacher's options add to each candidate's score, and classmates' responses then multiply it.
        typical_scores = self._sum_by_candidate(self._path_chances(self._typical))[:, 0]
        self._has_paths = bool(typical_scores.sum())
        is_teachers = np.array([candidate.teachers for candidate in candidates], np.float64)
        self._is_teachers = is_teachers > 0
        teachers_shares = TEACHERS_OPTIONS_WEIGHT * is_teachers / max(is_teachers.sum(), 1)
        self._added_scores = (typical_scores.sum() or 1) * (teachers_shares + 1e-6)
        expected_shares = (typical_scores + self._added_scores) / (typical_scores + self._added_scores).sum()
        times_given = np.array([candidate.given for candidate in candidates])
        self._classmates_factors = (times_given + CLASSMATES_PRIOR * expected_shares) / expected_shares

    def rank(self, prototypes: Prototypes, count: int) -> tuple[Ranked, Tally]:
        """Each student's best `count` distractors, and the students' tally."""
        path_chances, own_answers = self._path_chances(prototypes), self._own_answers(prototypes)
        chances = self._candidate_chances(path_chances, prototypes, own_answers)
        best, was_offered = self._best_that_may_be_shown(chances, count)
        path, rows = self._best_paths(path_chances, best), np.arange(len(best))[:, None]
        is_personal = self._takes_any(prototypes.has_shown)[rows, path]
        if own_answers is not None:
            is_personal |= own_answers[best, rows] > 0
        source = np.where(is_personal, SOURCES.index(Source.STUDENT), self._sources[path])
        tally = Tally(chances.sum(axis=0), was_offered, student_count=len(chances))
        return Ranked(path, _as_probability(chances[rows, best]), source), tally

    def rank_for_class(self, tallies: Sequence[Tally], count: int) -> tuple[Ranked, Ranked]:
        """Two rankings of one row each: the distractors that are offered, and the best `SPARES` of the others.

        Those offered are the class's best `count`, then every other one that a student has or the teacher wrote.
        """
        candidate_count = len(self._first_path)
        nobody = Tally(np.zeros(candidate_count, np.intp), np.zeros(candidate_count, np.bool_), student_count=0)
        tally = sum(tallies, nobody)
        path_chances = self._path_chances(self._typical)
        if tally.student_count:
            chances = tally.chances // tally.student_count
        else:
            chances = self._candidate_chances(path_chances, self._typical, own_answers=None)[0]
        order = np.argsort(-chances, kind="stable")
        may_be_shown = (candidate for candidate in order if self._printed[candidate].reads_as_meant())
        is_offered = tally.was_offered | self._is_teachers
        is_offered[list(islice(may_be_shown, count))] = True
        spares = islice((candidate for candidate in may_be_shown if not is_offered[candidate]), SPARES)

        def ranked(candidates: Ints) -> Ranked:
            path = self._best_paths(path_chances, candidates[None])
            return Ranked(path, _as_probability(chances[candidates[None]]), self._sources[path])

        return ranked(order[is_offered[order]]), ranked(np.fromiter(spares, np.intp))

    def _best_that_may_be_shown(self, chances: Ints, count: int) -> tuple[Ints, Flags]:
        """Each student's best candidates [students, distractors], and whether anyone has each [candidates]."""
        misprinted: list[int] = []
        while True:
            best = _top_columns(chances, count, without=misprinted)
            is_used = np.bincount(best.ravel(), minlength=chances.shape[1]) > 0
            failed = [index for index in np.flatnonzero(is_used).tolist() if not self._printed[index].reads_as_meant()]
            if not failed:
                return best, is_used
            misprinted += failed

    @cached_property
    def _has_forms(self) -> Floats:
        """[paths, forms]"""
        return has_forms(self._answers, self._key)

    def _takes_any(self, is_chosen: Flags) -> Flags:
        """[students, paths]: whether the path takes any of the student's misconceptions [students, misconceptions]."""
        taken = np.flatnonzero(self._path_takes.any(axis=0))
        takes_any: Flags = is_chosen[:, taken].astype(np.float32) @ self._path_takes.T[taken] > 0
        return takes_any

    def _path_chances(self, prototypes: Prototypes) -> Floats:
        """[paths, students], not normalised."""
        log_lifts = self._exponents @ prototypes.log_lifts[self._columns]
        if prototypes.form_log_lifts and self._kind in prototypes.form_log_lifts:
            log_lifts += self._has_forms @ prototypes.form_log_lifts[self._kind]
        chances: Floats = np.exp(log_lifts, out=log_lifts)
        chances *= self._path_weights[:, None]
        return chances

    def _sum_by_candidate(self, by_path: Floats) -> Floats:
        """Add up [paths, students] into [candidates, students]. Most candidates have one path."""
        totals = by_path[self._first_path]
        for later in range(1, self._most_paths):
            candidates = np.flatnonzero(self._first_path + later <= self._last_path)
            totals[candidates] += by_path[self._first_path[candidates] + later]
        return totals

    def _candidate_chances(self, path_chances: Floats, prototypes: Prototypes, own_answers: Floats | None) -> Ints:
        """[students, candidates]: the chance that the student gives the candidate, if they answer wrongly."""
        scores = self._sum_by_candidate(path_chances)
        scores += self._added_scores[:, None]
        scores *= self._classmates_factors[:, None]
        if self._letters is not None and (habits := prototypes.letter_habits):
            favour = np.where(self._letters < 0, 1, habits.favour[:, self._letters]).T
            scores = (scores / scores.sum(axis=0)) ** habits.conformity * favour
        scores /= scores.sum(axis=0)
        if self._has_paths:
            scores *= prototypes.explained_share
        if own_answers is not None:
            scores = (scores + OWN_ANSWER_WEIGHT * own_answers) / (1 + OWN_ANSWER_WEIGHT * own_answers.sum(axis=0))
        billionths: Ints = (scores * 1e9 + 0.5).T.astype(np.intp, order="C")
        return billionths

    def _own_answers(self, prototypes: Prototypes) -> Floats | None:
        """[candidates, students]: the weight of the student's own earlier responses to this same question."""
        if prototypes.responses is None or not len(self._past_answers):
            return None
        student, answer, weight, student_count = prototypes.responses
        is_to_this_question = np.isin(answer, self._past_answers)
        student, answer, weight = student[is_to_this_question], answer[is_to_this_question], weight[is_to_this_question]
        candidate = self._candidate_of_past_answer[np.searchsorted(self._past_answers, answer)]
        if prototypes.rejected is not None:
            is_rejected = (self._path_takes[self._first_path[candidate]] & prototypes.rejected[student]).any(axis=1)
            weight = weight * ~is_rejected
        return sum_into_matrix(candidate, student, weight, (len(self._first_path), student_count))

    def _best_paths(self, path_chances: Floats, candidates: Ints) -> Ints:
        """The student's likeliest path to each of `candidates` [students, distractors]."""
        first, last = self._first_path[candidates], self._last_path[candidates]
        # A candidate with fewer paths is padded by repeating its last. Single precision hides rounding errors in ties.
        paths = np.minimum(first[..., None] + np.arange(self._most_paths), last[..., None])
        chances = path_chances[paths, np.arange(len(candidates))[:, None, None]].astype(np.float32)
        best: Ints = first + chances.argmax(axis=2)
        return best


def _columns_and_exponents(columns_of_path: Ragged, forks: Forks) -> tuple[Ints, Floats]:
    """The places in `new_columns` that these paths use, and [paths, used columns]: the power of each lift in each."""
    used_columns, column = np.unique(columns_of_path.values, return_inverse=True)
    shape = len(columns_of_path), len(used_columns)
    counts = sum_into_matrix(columns_of_path.row_of_value, column, np.ones(len(column)), shape)
    return np.searchsorted(forks.new_columns, used_columns), counts


def _misconceptions_taken(taken: Ragged, forks: Forks) -> Flags:
    """[paths, misconceptions]: whether the path takes the misconception. Slips are left out."""
    takes = np.zeros((len(taken), len(forks.misconceptions)), np.bool_)
    takes[taken.row_of_value, taken.values] = ~forks.is_slip[taken.values]
    return takes


def _misconceptions_named(taken: Ragged, forks: Forks) -> list[str | None]:
    """The id of each path's first misconception, or of its first slip if it has only slips."""
    slips_last = taken.values[np.lexsort((forks.is_slip[taken.values], taken.row_of_value))].tolist()
    rows = zip(taken.starts.tolist(), taken.lengths.tolist(), strict=True)
    return [forks.misconceptions[slips_last[start]].id if length else None for start, length in rows]


def _path_weights(paths: Sequence[Path], class_mistakes: float) -> Floats:
    """[paths]: each path's weight before any student's lifts are applied."""
    power = TEACHER_PRIOR_HALVED_AFTER / (TEACHER_PRIOR_HALVED_AFTER + class_mistakes)
    return np.array([path.weight * path.teacher_prior**power for path in paths])


def _source(candidate: Candidate, path: Path, *, class_has_shown: bool) -> Source:
    """Where a distractor comes from, for a student who has not shown it themselves."""
    if class_has_shown or candidate.answers:
        return Source.CLASS
    if candidate.teachers:
        return Source.TEACHER
    if path.found_by == NEAR_MISS:
        return Source.NEAR_MISS
    return Source.MODEL if path.found_by.startswith("model") else Source.PRIOR


def _top_columns(chances: Ints, count: int, *, without: list[int]) -> Ints:
    """The columns of each row's `count` largest chances, largest first. In a tie, the earlier column wins."""
    remaining, rows = chances.copy(), np.arange(len(chances))
    remaining[:, without] = -1
    top = np.empty((len(chances), min(count, chances.shape[1] - len(without))), np.intp)
    for rank in range(top.shape[1]):
        top[:, rank] = remaining.argmax(axis=1)
        remaining[rows, top[:, rank]] = -1
    return top


def _as_probability(billionths: Ints) -> Floats:
    """Rounded to four decimal places."""
    return (billionths + 50_000) // 100_000 / 10_000
