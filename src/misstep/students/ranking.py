"""Ranking one new question's candidates for each student, and for the class as the sum of its students."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from misstep.records import Distractor, Path, Source
from misstep.records.reasoning import NEAR_MISS
from misstep.students.arrays import Flags, Floats, Ints
from misstep.students.candidates import Candidate
from misstep.students.forks import Forks
from misstep.students.prototypes import Prototypes

UNFORESEEN = 0.25
"""The share of written wrong answers that no candidate foresees."""
TEACHERS_SHARE = 0.5
"""The weight of the teacher's options together, beside that of all the paths."""
PATHS_WORTH = 6.0
"""How many classmates' answers to the very question count for as much as all else that is known."""
SUPPORTED = 0.15
"""The evidence from which an option is said to rest on the student's, or the class's, own answers."""

_SOURCES = list(Source)


@dataclass(frozen=True)
class Tally:
    """Some students' chances of each candidate, added up, and whether any of them was offered it."""

    chances: Floats
    offered: Flags
    students: int

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.chances + other.chances, self.offered | other.offered, self.students + other.students)


class Ranker:
    """Ranks one question, for students a lot at a time."""

    def __init__(self, candidates: Sequence[Candidate], forks: Forks, everyone: Prototypes) -> None:
        self._candidates, self._forks = candidates, forks
        # A candidate that no path reaches stands on a blank one.
        routes = [(place, path) for place, each in enumerate(candidates) for path in each.paths or [_BLANK]]
        self._paths = [path for _, path in routes]
        self._leads_to = np.array([place for place, _ in routes], np.intp)
        self._firsts = np.searchsorted(self._leads_to, np.arange(len(candidates)))
        takes = np.zeros((len(forks), len(routes)))
        for column, path in enumerate(self._paths):
            np.add.at(takes[:, column], forks.options_of(path), 1)
        self._options = np.flatnonzero(takes.any(axis=1))
        self._takes = takes[self._options]
        self._weights = np.array([path.weight for path in self._paths])
        self._labels = pl.Series([self._label(path) for path in self._paths], dtype=pl.String)
        self._texts = pl.Series([each.text for each in candidates], dtype=pl.String)

        self._class_paths = self._path_chances(everyone)[0]
        usual = self._by_candidate(self._class_paths[None])[0]
        teachers = np.array([each.teachers for each in candidates], np.float64)
        self._extra = (usual.sum() or 1) * (TEACHERS_SHARE * teachers / max(teachers.sum(), 1) + 1e-6)
        expected = (usual + self._extra) / (usual + self._extra).sum()
        given = np.array([each.given for each in candidates])
        self._tilt = (given + PATHS_WORTH * expected) / expected
        self._foreseen = 1 - UNFORESEEN * bool(usual.sum())
        self._sources = self._usual_sources(everyone, given)
        self.no_one = Tally(np.zeros(len(candidates)), np.zeros(len(candidates), np.bool_), 0)

    def distractors(self, prototype: Prototypes, count: int) -> tuple[Distractor, ...]:
        """One student's best `count` distractors, with their working."""
        chances, best, path, sources = (each[0] for each in self._ranked(prototype, count))
        return tuple(map(self._distractor, path.tolist(), chances[best], sources))

    def rank(self, prototypes: Prototypes, count: int) -> tuple[pl.Series, Tally]:
        """Each student's best `count` distractors, as a list."""
        chances, best, path, sources = self._ranked(prototypes, count)
        tally = Tally(chances.sum(axis=0), np.bincount(best.ravel(), minlength=chances.shape[1]) > 0, len(chances))
        flat = pl.DataFrame(
            {
                "text": self._texts.gather(best.ravel()),
                "probability": np.take_along_axis(chances, best, axis=1).ravel().round(4),
                "misconception": self._labels.gather(path.ravel()),
                "source": pl.Series([source.value for source in _SOURCES]).gather(sources.ravel()),
            }
        ).to_struct()
        if not best.size:
            return pl.Series([[]] * len(best), dtype=pl.List(flat.dtype)), tally
        return flat.reshape(best.shape).arr.to_list(), tally

    def group(self, tally: Tally, count: int) -> tuple[Distractor, ...]:
        """The class's best `count` distractors, then the others that any student was offered."""
        chances = tally.chances / tally.students if tally.students else self._chances(self._class_paths[None])[0]
        order = _best(chances[None], len(chances))[0]
        order = order[(np.arange(len(order)) < count) | tally.offered[order]]
        paths = self._best_paths(self._class_paths[None], order[None])[0]
        return tuple(map(self._distractor, paths.tolist(), chances[order], self._sources[paths]))

    def _ranked(self, prototypes: Prototypes, count: int) -> tuple[Floats, Ints, Ints, Ints]:
        """Every candidate's chance; then the best candidates, the likeliest path to each, and its source."""
        by_path = self._path_chances(prototypes)
        chances = self._chances(by_path)
        best = _best(chances, count)
        path = self._best_paths(by_path, best)
        own = np.take_along_axis(self._supported(prototypes), path, axis=1)
        return chances, best, path, np.where(own, _SOURCES.index(Source.STUDENT), self._sources[path])

    def _best_paths(self, by_path: Floats, candidates: Ints) -> Ints:
        path = np.empty_like(candidates)
        for place in range(candidates.shape[1]):
            path[:, place] = np.where(self._leads_to == candidates[:, [place]], by_path, -1).argmax(axis=1)
        return path

    def _distractor(self, path: int, chance: np.floating, source: int) -> Distractor:
        text, steps = self._candidates[self._leads_to[path]].text, tuple(self._paths[path].steps)
        return Distractor(text, float(np.round(chance, 4)), self._labels[path], _SOURCES[source], steps)

    def _path_chances(self, prototypes: Prototypes) -> Floats:
        lift = np.log(prototypes.rates[:, self._options] / self._forks.prior[self._options])
        chances: Floats = self._weights * np.exp(lift @ self._takes)
        return chances

    def _by_candidate(self, by_path: Floats) -> Floats:
        return np.add.reduceat(by_path, self._firsts, axis=1) if self._candidates else by_path

    def _chances(self, by_path: Floats) -> Floats:
        """The chance of each candidate, for a student who answers wrongly."""
        scores = (self._by_candidate(by_path) + self._extra) * self._tilt
        chances: Floats = self._foreseen * scores / scores.sum(axis=1, keepdims=True)
        return chances

    def _supported(self, prototypes: Prototypes) -> np.ndarray:
        """Whether each path takes a misconception that the responses show."""
        supported: np.ndarray = (prototypes.support[:, self._options] >= SUPPORTED) @ self._takes > 0
        return supported

    def _usual_sources(self, everyone: Prototypes, given: Floats) -> Ints:
        def source(path: Path, place: int, supported: bool) -> Source:
            if supported or given[place]:
                return Source.CLASS
            if self._candidates[place].teachers:
                return Source.TEACHER
            if path.found_by == NEAR_MISS:
                return Source.NEAR_MISS
            return Source.MODEL if path.found_by.startswith("model") else Source.PRIOR

        sources = map(source, self._paths, self._leads_to, self._supported(everyone)[0])
        return np.array([_SOURCES.index(each) for each in sources], np.intp)

    def _label(self, path: Path) -> str | None:
        """A path's first misconception, or failing that its first slip."""
        slips = {each.id for each in self._forks.misconceptions if each.slip}
        return min(path.misconceptions, key=lambda id_: id_ in slips, default=None)


_BLANK = Path("", (), 0.0)


def _best(chances: Floats, count: int) -> Ints:
    # Rounding keeps the last bits of a sum from deciding a tie.
    return np.argsort(-chances.round(9), axis=1, kind="stable")[:, :count]
