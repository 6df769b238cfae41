"""All that a class shares, ready to be applied to any of its students, here or on another machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.distractors.personal_ranking import Ranked, Ranker, Students, Tally
from misstep.prototypes.arrays import Flags
from misstep.prototypes.diagnosis import LEAST_SHOWN, diagnose
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.letters import Letters
from misstep.prototypes.profiles import Profiler
from misstep.prototypes.rates import Prior, Prototypes, build_prototypes
from misstep.prototypes.responses import Responses
from misstep.records import Settings
from misstep.records.run import PERSONAL


class Lot(NamedTuple):
    """Some students' part of a run, with a tally for each new question."""

    personal: pl.DataFrame
    profiles: pl.DataFrame
    tallies: list[Tally]


@dataclass(frozen=True, kw_only=True)
class Cohort:
    """`rankers` follow the new questions' ids, and `prior` is the class's prototype."""

    settings: Settings
    rejected: frozenset[tuple[str, str]]
    evidence: Evidence
    prior: Prior
    letters: Letters | None
    rankers: Mapping[str, Ranker]
    profiler: Profiler

    def lot(self, students: pl.Series, responses: Responses) -> Lot:
        """These students' profiles and distractors. No student's depend on who else is in the lot."""
        rejected = self._ruled_out(students)
        prototypes = build_prototypes(self.evidence, responses, self.prior, rejected)
        held = diagnose(self.evidence, responses, prototypes, self.prior, rejected)
        known = self._known(responses, prototypes, rejected)
        lists, tallies = [], []
        for ranker in self.rankers.values():
            ranked, tally = ranker.rank(known, self.settings.distractors)
            lists.append(ranker.as_lists(ranked))
            tallies.append(tally)
        profiles = self.profiler.profiles(students, held, prototypes.showing)
        return Lot(self._by_student(students, lists), profiles, tallies)

    def ranked(self, student: str, responses: Responses, question_id: str) -> Ranked:
        """One student's distractors for one question."""
        rejected = self._ruled_out(pl.Series([student]))
        known = self._known(responses, build_prototypes(self.evidence, responses, self.prior, rejected), rejected)
        return self.rankers[question_id].rank(known, self.settings.distractors)[0]

    def _known(self, responses: Responses, prototypes: Prototypes, rejected: Flags | None) -> Students:
        shown = prototypes.showing.total >= LEAST_SHOWN
        if not self.settings.prototype.personal:
            lifts = np.repeat(self.prior.lifts, len(shown), axis=0)
            return Students(lifts, np.full(len(shown), self.prior.foreseen), np.zeros_like(shown))
        shown = shown if rejected is None else shown & ~rejected
        habits = self.letters.habits(*responses) if self.letters else None
        return Students(prototypes.lifts, prototypes.foreseen, shown, rejected, responses, habits)

    def _ruled_out(self, students: pl.Series) -> Flags | None:
        """Whether the teacher has rejected each misconception for each of these students."""
        if not self.rejected:
            return None
        rules = {each.id: place for place, each in enumerate(self.evidence.forks.misconceptions)}
        rows = {student: row for row, student in enumerate(students)}
        ruled_out = np.zeros((len(rows), len(rules)), np.bool_)
        for student, id_ in self.rejected:
            if student in rows and id_ in rules:
                ruled_out[rows[student], rules[id_]] = True
        return ruled_out

    def _by_student(self, students: pl.Series, lists: list[pl.Series]) -> pl.DataFrame:
        if not lists:
            return PERSONAL.to_frame()
        student, question = np.divmod(np.arange(len(students) * len(lists)), len(lists))
        return pl.DataFrame(
            {
                "student": students.gather(student),
                "question_id": pl.Series(list(self.rankers)).gather(question),
                "distractors": pl.concat(lists, rechunk=True).gather(question * len(students) + student),
            }
        )
