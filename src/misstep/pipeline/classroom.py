"""Ranking the new questions for each student. Students are taken a batch at a time, so memory stays bounded."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.distractors.personal_ranking import SOURCES, PersonalRanking, Ranked, Tally
from misstep.engine.plans.texts import write_plans
from misstep.parallel import on_threads, with_progress
from misstep.pipeline.log import Log
from misstep.pipeline.new_questions import NewQuestion
from misstep.pipeline.partition import StudentBatch
from misstep.pipeline.past_answers import PastAnswers
from misstep.pipeline.screening import Screening
from misstep.pipeline.unexplained import unexplained_in
from misstep.pipeline.with_model import ModelUse
from misstep.prototypes.arrays import group_into_lists
from misstep.prototypes.class_prototype import ClassPrototype
from misstep.prototypes.matches import Matches
from misstep.reasoner import Reasoner
from misstep.records import Distractor, Progress, Settings, silent
from misstep.records.receipt import faults
from misstep.records.run import MISTAKES, PERSONAL, PROFILES, Run


class _BatchResult(NamedTuple):
    personal: pl.DataFrame
    profiles: pl.DataFrame
    mistakes: pl.DataFrame
    tallies: Mapping[str, Tally]  # by question id


class Classroom:
    """A class and its new questions, ready to be ranked for one student or for all of them."""

    def __init__(
        self,
        log: Log,
        reasoner: Reasoner,
        prototype: ClassPrototype,
        new_questions: Sequence[NewQuestion],
        settings: Settings,
        screening: Screening,
        past_paths: Matches,
        model_use: ModelUse,
    ) -> None:
        self._log, self._reasoner, self._prototype, self._settings = log, reasoner, prototype, settings
        self._past_answers = PastAnswers(log, reasoner, prototype, past_paths.distinct_choices)
        self._new_questions, self._screening = new_questions, screening
        self._by_id = {new.reasoning.question.id: new for new in new_questions}
        new_faults = faults((new.reasoning for new in new_questions), "question", numbered=True)
        self._notices = (*model_use.notices, *new_faults, *past_paths.faults, *screening.notices)
        self._model_use = model_use

    def distractors(self, student: str, question_id: str) -> tuple[Distractor, ...]:
        """One student's distractors for one new question, as `run` gives them, but with their working.

        A student who is not in the log is ranked as one who has answered nothing.
        """
        new = self._by_id[question_id]
        prototypes = self._prototype.prototypes(pl.Series([student]), self._log.timeline_of(student))
        ranked, _ = new.ranking.rank(prototypes, self._settings.distractors)
        return new.distractors(ranked)

    def rankings(self) -> Iterator[tuple[NewQuestion, Ranked, Ranked]]:
        """Each new question, with its ranking for the students and for the class, as in `run` but with no tables."""
        count = self._settings.distractors
        prototypes = self._prototype.prototypes(self._log.students["student"], self._log.timeline)
        for new in self._new_questions:
            for_students, tally = new.ranking.rank(prototypes, count)
            yield new, for_students, new.ranking.rank_for_class([tally], count)[0]

    def run(self, progress: Progress = silent) -> Run:
        """Every student's profile and distractors, and the class's distractors."""
        log, count = self._log, self._settings.distractors
        # A cluster's worker takes a whole partition, so that the file is read once.
        tasks = log.batches if log.cluster else [batch for whole in log.batches for batch in whole.split()]
        rankings = {question_id: new.ranking for question_id, new in self._by_id.items()}
        work = partial(_rank_students, self._prototype, rankings, count)
        finished = with_progress((log.cluster or on_threads)(work, tasks), "Ranking for students", len(tasks), progress)
        results = [result for task_results in finished for result in task_results]

        personal = pl.concat([PERSONAL.to_frame(), *(result.personal for result in results)])
        profiles = pl.concat([PROFILES.to_frame(), *(result.profiles for result in results)])
        mistakes = pl.concat([MISTAKES.to_frame(), *(result.mistakes for result in results)])
        if len(log.batches) > 1:
            tables = personal, profiles, mistakes
            personal, profiles, mistakes = (table.sort("student", maintain_order=True) for table in tables)
        outcomes = (
            new.outcome([result.tallies[new.reasoning.question.id] for result in results], count)
            for new in self._new_questions
        )
        misconceptions = self._prototype.evidence.forks.misconceptions
        return Run(
            settings=self._settings,
            students=log.students,
            outcomes=tuple(map(self._screening.with_checks, outcomes)),
            personal=personal,
            profiles=profiles,
            mistakes=mistakes,
            misconceptions={misconception.id: misconception for misconception in misconceptions},
            working=self._past_answers.working,
            showings=self._past_answers.showings,
            unexplained=unexplained_in(log, self._reasoner, self._prototype),
            history=log.history,
            responses_read=log.response_count,
            receipts=log.receipts,
            notices=self._notices,
            usage=self._model_use.usage,
            partial=self._model_use.is_partial,
            plans=write_plans([*(new.reasoning.question for new in self._new_questions), *log.questions]),
        )


def _rank_students(
    class_prototype: ClassPrototype,
    rankings: Mapping[str, PersonalRanking],
    count: int,
    students: StudentBatch,
) -> list[_BatchResult]:
    """Build these students' prototypes, and rank every new question under each."""
    results = []
    for batch in students.split():
        student_ids = batch.student_ids()
        prototypes, profiles = class_prototype.prototypes_and_profiles(student_ids, batch.timeline())
        ranked, tallies = {}, {}
        for question_id, ranking in rankings.items():
            ranked[question_id], tallies[question_id] = ranking.rank(prototypes, count)
        results.append(_BatchResult(_personal_table(student_ids, rankings, ranked), *profiles, tallies))
    return results


def _personal_table(
    student_ids: pl.Series, rankings: Mapping[str, PersonalRanking], ranked: Mapping[str, Ranked]
) -> pl.DataFrame:
    """A row of `PERSONAL` for each student and question. Both mappings are by question id, in one order."""
    if not rankings:
        return PERSONAL.to_frame()
    # The paths of all the questions are numbered together.
    first_paths = accumulate((len(ranking.texts) for ranking in rankings.values()), initial=0)
    numbered = (own._replace(path=own.path + first) for own, first in zip(ranked.values(), first_paths, strict=False))
    path, probability, source = (np.hstack(arrays).ravel() for arrays in zip(*numbered, strict=True))
    texts = pl.concat([ranking.texts for ranking in rankings.values()], rechunk=True)
    misconception_ids = pl.concat([ranking.misconception_ids for ranking in rankings.values()], rechunk=True)
    distractors = pl.DataFrame(
        {
            "text": texts.gather(path),
            "probability": probability,
            "misconception": misconception_ids.gather(path),
            "source": pl.Series([source.value for source in SOURCES]).gather(source),
        }
    )
    rows = np.arange(len(student_ids) * len(rankings))
    student, question = np.divmod(rows, len(rankings))
    lengths = np.array([own.path.shape[1] for own in ranked.values()])
    return pl.DataFrame(
        {
            "student": student_ids.gather(student),
            "question_id": pl.Series(list(rankings)).gather(question),
            "distractors": group_into_lists(distractors, np.repeat(rows, lengths[question]), len(rows)),
        }
    )
