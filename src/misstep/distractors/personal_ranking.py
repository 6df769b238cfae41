"""Ranking one new question's candidates for each student, and for the class as the sum of its students."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.distractors.pool import Candidate
from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, totals
from misstep.prototypes.diagnosis import LEAST_SHOWN
from misstep.prototypes.forks import Forks
from misstep.prototypes.letters import Habits, letter_number
from misstep.prototypes.rates import Prototypes
from misstep.prototypes.responses import Responses
from misstep.records import Path, Source
from misstep.records.reasoning import NEAR_MISS

TEACHERS_SHARE = 0.5
"""The weight of the teacher's options together, beside that of all the paths."""
PATHS_WORTH = 6.0
"""How many classmates' answers to the very question count for as much as all else that is known."""
REPEATS = 1.0
"""The weight of a student's own fresh answer to the very question, beside that of all else."""
APPEAL_WORTH = 3.0
"""How many of the class's mistakes on a question's forks halve the say of what teachers like to offer."""

SHARPNESS = 1.2
"""The power to which paths' chances are raised. Taking choices one by one gives the many rare paths too much."""

SOURCES = list(Source)
_BLANK = Path("", (), 0.0)


class Students(NamedTuple):
    """What ranking knows of some students. `shown` and `rejected` are by student and misconception."""

    lifts: Floats
    foreseen: Floats
    shown: Flags
    rejected: Flags | None = None
    responses: Responses | None = None
    habits: Habits | None = None

    @classmethod
    def like(cls, everyone: Prototypes, count: int) -> "Students":
        """Students who are known only to be of the class."""
        lifts, foreseen = (np.repeat(each, count, axis=0) for each in (everyone.lifts, everyone.foreseen))
        return cls(lifts, foreseen, np.zeros((count, everyone.showing.total.shape[1]), np.bool_))


@dataclass(frozen=True)
class Tally:
    """Some students' chances of each candidate, added up in billionths, and whether any of them was offered it."""

    chances: Ints
    offered: Flags
    students: int

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.chances + other.chances, self.offered | other.offered, self.students + other.students)


class Ranked(NamedTuple):
    """A row for each student and a column for each distractor: the likeliest path to it, its chance and its source."""

    path: Ints
    chance: Floats
    source: Ints


def paths_of(candidates: Sequence[Candidate]) -> list[tuple[int, Path]]:
    """Every path, beside the place of its candidate. A candidate that no path reaches stands on a blank one."""
    return [(place, path) for place, each in enumerate(candidates) for path in each.paths or [_BLANK]]


class Ranker:
    """Ranks one question, for students a lot at a time. It holds only arrays, so that it can go to other machines."""

    def __init__(self, candidates: Sequence[Candidate], forks: Forks, everyone: Prototypes, *, lettered: bool) -> None:
        listed = paths_of(candidates)
        leads_to, paths = np.array([place for place, _ in listed], np.intp), [path for _, path in listed]
        self._firsts = np.searchsorted(leads_to, np.arange(len(candidates)))
        self._lasts = np.searchsorted(leads_to, np.arange(len(candidates)), side="right") - 1
        passed = Ragged.of([forks.columns_of(path.choices) for path in paths])
        self._columns, column = np.unique(passed.values, return_inverse=True)
        shape = len(paths), len(self._columns)
        self._takes = totals(passed.owners, column, np.ones(len(column)), shape).T * SHARPNESS
        taken = [forks.rules_of(path.choices) for path in paths]
        self._rules, rules = np.zeros((len(paths), len(forks.slips)), np.bool_), Ragged.of(taken)
        self._rules[rules.owners, rules.values] = ~forks.slips[rules.values]
        labels = [forks.misconceptions[min(each, key=forks.slips.item)].id if each else None for each in taken]
        self.labels = pl.Series(labels, dtype=pl.String)  # a path's first misconception, or failing that its first slip
        self.texts = pl.Series([candidates[place].text for place in leads_to], dtype=pl.String)
        self._letters = np.array([letter_number(each.text) for each in candidates], np.intp) if lettered else None
        earlier = sorted((answer, place) for place, each in enumerate(candidates) for answer in each.answers)
        self._answers, self._answered = np.array(earlier, np.intp).reshape(-1, 2).T

        mistakes = everyone.showing.total[0] @ self._rules.any(axis=0)
        say = APPEAL_WORTH / (APPEAL_WORTH + mistakes)
        weights = np.array([path.weight * path.appeal**say * forks.together(path.choices) for path in paths])
        self._weights = weights**SHARPNESS
        self._typical = Students.like(everyone, 1)
        usual = self._by_candidate(self._path_chances(self._typical))[0]
        teachers = np.array([each.teachers for each in candidates], np.float64)
        self._extra = (usual.sum() or 1) * (TEACHERS_SHARE * teachers / max(teachers.sum(), 1) + 1e-6)
        expected = (usual + self._extra) / (usual + self._extra).sum()
        self._tilt = (np.array([each.given for each in candidates]) + PATHS_WORTH * expected) / expected
        self._written = bool(usual.sum())
        in_class = (self._rules & (everyone.showing.total[0] >= LEAST_SHOWN)).any(axis=1)
        sources = map(_source, (candidates[place] for place in leads_to), paths, in_class)
        self._sources = np.array([SOURCES.index(each) for each in sources], np.intp)
        self.no_one = Tally(np.zeros(len(candidates), np.intp), np.zeros(len(candidates), np.bool_), 0)

    def rank(self, students: Students, count: int) -> tuple[Ranked, Tally]:
        """Each student's best `count` distractors."""
        by_path, own = self._path_chances(students), self._own_answers(students)
        chances = self._chances(by_path, students, own)
        best = _best(chances, count)
        path, rows = self._best_paths(by_path, best), np.arange(len(best))[:, None]
        theirs = (self._rules[path] & students.shown[:, None]).any(axis=2)
        theirs |= False if own is None else own[rows, best] > 0
        source = np.where(theirs, SOURCES.index(Source.STUDENT), self._sources[path])
        tally = Tally(chances.sum(axis=0), np.bincount(best.ravel(), minlength=chances.shape[1]) > 0, len(chances))
        return Ranked(path, _probability(chances[rows, best]), source), tally

    def group(self, tally: Tally, count: int) -> Ranked:
        """As one row, the class's best `count` distractors, then the others that any student was offered."""
        by_path = self._path_chances(self._typical)
        chances = tally.chances // tally.students if tally.students else self._chances(by_path, self._typical, None)[0]
        order = np.argsort(-chances, kind="stable")
        order = order[(np.arange(len(order)) < count) | tally.offered[order]][None]
        path = self._best_paths(by_path, order)
        return Ranked(path, _probability(chances[order]), self._sources[path])

    def _path_chances(self, students: Students) -> Floats:
        chances: Floats = np.exp(students.lifts[:, self._columns] @ self._takes)
        chances *= self._weights
        return chances

    def _by_candidate(self, by_path: Floats) -> Floats:
        return np.add.reduceat(by_path, self._firsts, axis=1) if len(self._firsts) else by_path

    def _chances(self, by_path: Floats, students: Students, own: Floats | None) -> Ints:
        """The chance of each candidate for a student who answers wrongly, in billionths.

        Whole numbers keep the last bits of a sum from deciding a tie, and add up alike in any order.
        """
        scores = (self._by_candidate(by_path) + self._extra) * self._tilt
        if self._letters is not None and students.habits:
            favour = np.where(self._letters < 0, 1, students.habits.favour[:, self._letters])
            scores = (scores / scores.sum(axis=1, keepdims=True)) ** students.habits.following[:, None] * favour
        scores /= scores.sum(axis=1, keepdims=True)
        scores *= students.foreseen[:, None] if self._written else 1
        if own is not None:
            scores = (scores + REPEATS * own) / (1 + REPEATS * own.sum(axis=1, keepdims=True))
        chances: Ints = (scores * 1e9 + 0.5).astype(np.intp)
        return chances

    def _own_answers(self, students: Students) -> Floats | None:
        """The weight with which each student has already given each candidate to this very question."""
        if students.responses is None or not len(self._answers):
            return None
        student, answer, weight, count = students.responses
        mine = np.flatnonzero(np.isin(answer, self._answers))
        candidate = self._answered[np.searchsorted(self._answers, answer[mine])]
        if students.rejected is not None:
            weight = weight.copy()
            weight[mine] *= ~(self._rules[self._firsts[candidate]] & students.rejected[student[mine]]).any(axis=1)
        return totals(student[mine], candidate, weight[mine], (count, len(self._firsts)))

    def _best_paths(self, by_path: Floats, candidates: Ints) -> Ints:
        widest = (self._lasts - self._firsts).max(initial=0) + 1
        paths = np.minimum(self._firsts[candidates][..., None] + np.arange(widest), self._lasts[candidates][..., None])
        chances = by_path[np.arange(len(by_path))[:, None, None], paths].astype(np.float32)
        best: Ints = self._firsts[candidates] + chances.argmax(axis=2)
        return best

    def as_lists(self, ranked: Ranked) -> pl.Series:
        """Each student's distractors, as a list of records."""
        flat = pl.DataFrame(
            {
                "text": self.texts.gather(ranked.path.ravel()),
                "probability": ranked.chance.ravel(),
                "misconception": self.labels.gather(ranked.path.ravel()),
                "source": pl.Series([source.value for source in SOURCES]).gather(ranked.source.ravel()),
            }
        ).to_struct()
        if not ranked.path.size:
            return pl.Series([[]] * len(ranked.path), dtype=pl.List(flat.dtype))
        return flat.reshape(ranked.path.shape).arr.to_list()


def _source(candidate: Candidate, path: Path, in_class: bool) -> Source:
    if in_class or candidate.answers:
        return Source.CLASS
    if candidate.teachers:
        return Source.TEACHER
    if path.found_by == NEAR_MISS:
        return Source.NEAR_MISS
    return Source.MODEL if path.found_by.startswith("model") else Source.PRIOR


def _best(chances: Ints, count: int) -> Ints:
    """The places of each row's largest few, the earlier of two equal ones first."""
    left, rows = chances.copy(), np.arange(len(chances))
    best = np.empty((len(chances), min(count, chances.shape[1])), np.intp)
    for place in range(best.shape[1]):
        best[:, place] = left.argmax(axis=1)
        left[rows, best[:, place]] = -1
    return best


def _probability(billionths: Ints) -> Floats:
    return (billionths + 50_000) // 100_000 / 10_000
