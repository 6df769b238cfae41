"""A whole class through both stages, a lot of students at a time so that memory stays bounded."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from misstep.records import UNDECIDED, Decisions, Distractor, Progress, Reasoning, Settings, Step, silent
from misstep.records.history import History
from misstep.records.run import PERSONAL, PROFILES, Outcome, Working
from misstep.students.matches import Matches, by_question
from misstep.students.matching import Matcher
from misstep.students.responses import Responses, distinct_answers, twins_among, weighed
from misstep.students.shared import Shared

LOT = 2_000


class Results(NamedTuple):
    """What a run holds about its questions and students."""

    outcomes: tuple[Outcome, ...]
    personal: pl.DataFrame
    profiles: pl.DataFrame
    working: Working


class Classroom:
    """A class's prototypes, ready to rank the new questions for one student or for all."""

    def __init__(
        self,
        history: History,
        past: Sequence[Reasoning],
        new: Sequence[Reasoning],
        settings: Settings,
        decisions: Decisions = UNDECIDED,
    ) -> None:
        self._students, self._past = history.students["student"], past
        table = weighed(history.responses, twins_among(history.questions), fading=settings.prototype.fading)
        answers = distinct_answers([table])
        matches = Matches.of((past[place], given) for place, given in by_question(answers))
        self._shared = Shared(history.questions, answers, matches, new, settings, decisions)
        self._responses = Responses.of(table, answers, range(len(self._students)))

    def distractors(self, student: str, question_id: str) -> tuple[Distractor, ...]:
        """One student's distractors for one of the new questions, as `results` gives them, and with their working.

        A student who is not in the history is ranked as one who has answered nothing.
        """
        place = self._students.index_of(student)
        responses = self._responses.lot(len(self._students) if place is None else place, 1)
        return self._shared.distractors(question_id, self._shared.cohort.ranked(student, responses, question_id))

    def results(self, progress: Progress = silent) -> Results:
        """Every student's profile and distractors, and the class's."""
        lots = []
        for first in range(0, len(self._students), LOT):
            progress("Ranking for students", first, len(self._students))
            students = self._students.slice(first, LOT)
            lots.append(self._shared.cohort.lot(students, self._responses.lot(first, len(students))))
        personal = pl.concat([PERSONAL.to_frame(), *(lot.personal for lot in lots)])
        profiles = pl.concat([PROFILES.to_frame(), *(lot.profiles for lot in lots)])
        return Results(self._shared.outcomes([lot.tallies for lot in lots]), personal, profiles, self._working)

    def _working(self, question_id: str, stem: str, response: str, misconception: str) -> tuple[Step, ...]:
        for reasoning in self._past:
            if (reasoning.question.id, reasoning.question.stem) == (question_id, stem):
                for path, _ in Matcher(reasoning).matches(response, written=True):
                    if misconception in path.misconceptions:
                        return tuple(path.steps)
        return ()
