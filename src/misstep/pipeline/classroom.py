"""A whole class through both stages, a lot of students at a time so that memory stays bounded."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
import polars as pl

from misstep.parallel import Workers, on_threads, reporting
from misstep.pipeline.cohort import Cohort, Lot
from misstep.pipeline.partitions import Roll, Share
from misstep.pipeline.shared import Shared
from misstep.prototypes.matches import Matches, by_question
from misstep.prototypes.matching import Matcher
from misstep.records import UNDECIDED, Decisions, Distractor, Progress, Reasoning, Settings, Step, silent
from misstep.records.history import History
from misstep.records.receipt import faults
from misstep.records.run import PERSONAL, PROFILES, Run

LOT = 2_000

Recall = Callable[[int, str], Reasoning]
"""The reasoning behind a response to the past question in a given place."""


class Classroom:
    """A class's prototypes, ready to rank the new questions for one student or for all."""

    def __init__(
        self,
        roll: Roll,
        matches: Matches,
        recall: Recall,
        new: Sequence[Reasoning],
        settings: Settings,
        decisions: Decisions = UNDECIDED,
    ) -> None:
        self._roll, self._recall, self._settings = roll, recall, settings
        self._shared = Shared(roll.census.questions, roll.census.answers, matches, new, settings, decisions)
        self._notices = (*faults(new, "question"), *matches.faults)

    @classmethod
    def of(
        cls,
        history: History,
        past: Sequence[Reasoning],
        new: Sequence[Reasoning],
        settings: Settings,
        decisions: Decisions = UNDECIDED,
    ) -> "Classroom":
        """A class whose `past` reasoning, which follows the history's questions, is all at hand."""
        roll = Roll.of(history, fading=settings.prototype.fading)
        matches = Matches.of((past[place], given) for place, given in by_question(roll.census.answers))
        return cls(roll, matches, lambda place, _: past[place], new, settings, decisions)

    def distractors(self, student: str, question_id: str) -> tuple[Distractor, ...]:
        """One student's distractors for one of the new questions, as `run` gives them, and with their working.

        The history must be in memory. A student who is not in it is ranked as one who has answered nothing.
        """
        ((part, places, _),), students = self._roll.shares, self._roll.census.students["student"]
        row = students.index_of(student)
        responses = part.responses(np.array([len(students) if row is None else row]), places, self._roll.census.answers)
        return self._shared.distractors(question_id, self._shared.cohort.ranked(student, responses, question_id))

    def run(self, progress: Progress = silent, cluster: Workers | None = None) -> Run:
        """Every student's profile and distractors, and the class's. A `cluster` takes a part of the log at a time."""
        census, shares = self._roll.census, self._roll.shares
        tasks = shares if cluster else [lot for share in shares for lot in _in_lots(share)]
        done = (cluster or on_threads)(partial(_worked, self._shared.cohort, census.answers), tasks)
        lots = [lot for each in reporting(done, "Ranking for students", len(tasks), progress) for lot in each]
        personal = pl.concat([PERSONAL.to_frame(), *(lot.personal for lot in lots)])
        profiles = pl.concat([PROFILES.to_frame(), *(lot.profiles for lot in lots)])
        if len(shares) > 1:
            personal, profiles = (each.sort("student", maintain_order=True) for each in (personal, profiles))
        return Run(
            settings=self._settings,
            students=census.students,
            outcomes=self._shared.outcomes([lot.tallies for lot in lots]),
            personal=personal,
            profiles=profiles,
            misconceptions={each.id: each for each in self._shared.cohort.evidence.forks.misconceptions},
            working=self._working,
            responses_read=census.responses,
            receipts=census.receipts,
            notices=self._notices,
        )

    @cached_property
    def _places(self) -> dict[tuple[str, str], list[int]]:
        places = defaultdict(list)
        for place, question in enumerate(self._roll.census.questions):
            places[question.id, question.stem].append(place)
        return dict(places)

    def _working(self, question_id: str, stem: str, response: str, misconception: str) -> tuple[Step, ...]:
        for place in self._places.get((question_id, stem), ()):
            matcher = Matcher(self._recall(place, response))
            for path, _ in (*matcher.matches(response, written=True), *matcher.matches(response, written=False)):
                if misconception in path.misconceptions:
                    return tuple(path.steps)
        return ()


def _in_lots(share: Share) -> list[Share]:
    return [share._replace(rows=share.rows[first : first + LOT]) for first in range(0, len(share.rows), LOT)]


def _worked(cohort: Cohort, answers: pl.DataFrame, share: Share) -> list[Lot]:
    return [
        cohort.lot(part.history.students["student"].gather(rows), part.responses(rows, places, answers))
        for part, places, rows in _in_lots(share)
    ]
