"""A whole class through both stages, a lot of students at a time so that memory stays bounded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.records import UNDECIDED, Decisions, Distractor, Progress, Question, Reasoning, Settings, Step, silent
from misstep.records.history import History
from misstep.records.run import PERSONAL, PROFILES, Outcome, Working
from misstep.students.arrays import Flags
from misstep.students.candidates import candidates_for
from misstep.students.diagnosis import diagnose
from misstep.students.evidence import Evidence, Responses
from misstep.students.prototypes import STUDENT_PRIOR, UNMOVED, Prototypes, build_prototypes, class_prototype
from misstep.students.ranking import Ranker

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
        self._students, self._past, self._new, self._settings = history.students["student"], past, new, settings
        self._evidence = evidence = Evidence.gather(history, past, new, settings.prototype)
        self._everyone = class_prototype(evidence, settings.prototype)
        self._rejected = decisions.rejected
        classmates = _Classmates(evidence, past if settings.prototype.classmates else ())
        self._rankers = {}
        for each in new:
            candidates = candidates_for(each, classmates.of(each.question), decisions.vetoed_for(each.question.id))
            self._rankers[each.question.id] = Ranker(candidates, evidence.forks, self._everyone)

    def distractors(self, student: str, question_id: str) -> tuple[Distractor, ...]:
        """One student's distractors for one of the new questions, as `results` gives them, and with their working.

        A student who is not in the history is ranked as one who has answered nothing.
        """
        place = self._students.index_of(student)
        nothing = Responses(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0), students=1)
        responses = nothing if place is None else self._evidence.of_students(place, 1)
        prototypes = self._prototypes(responses, self._ruled_out(pl.Series([student])))
        return self._rankers[question_id].distractors(prototypes, self._settings.distractors)

    def results(self, progress: Progress = silent) -> Results:
        """Every student's profile and distractors, and the class's."""
        evidence, count = self._evidence, self._settings.distractors
        personal, profiles = [PERSONAL.to_frame()], [PROFILES.to_frame()]
        tallies = {id_: ranker.no_one for id_, ranker in self._rankers.items()}
        for first in range(0, len(self._students), LOT):
            progress("Ranking for students", first, len(self._students))
            students, responses = self._students.slice(first, LOT), evidence.of_students(first, LOT)
            rejected = self._ruled_out(students)
            prototypes = self._prototypes(responses, rejected)
            held = diagnose(evidence, responses, prototypes.shares, self._everyone.rates, rejected)
            profiles.append(_profiles(held, students, evidence, self._past))
            lines = []
            for id_, ranker in self._rankers.items():
                ranked, tally = ranker.rank(prototypes, count)
                tallies[id_] += tally
                lines.append(pl.select(student=students, question_id=pl.lit(id_), distractors=ranked))
            personal += [pl.concat(lines).sort("student", maintain_order=True)] if lines else []
        outcomes = tuple(
            _outcome(each, self._rankers[each.question.id].group(tallies[each.question.id], count), count)
            for each in self._new
        )
        return Results(outcomes, pl.concat(personal), pl.concat(profiles), _working(evidence, self._past))

    def _prototypes(self, responses: Responses, rejected: Flags) -> Prototypes:
        strength = STUDENT_PRIOR if self._settings.prototype.personal else UNMOVED
        options = np.pad(rejected, ((0, 0), (0, 1)))[:, self._evidence.forks.rule] if rejected.any() else None
        built = build_prototypes(self._evidence, responses, self._everyone.rates, strength, options)
        return built if self._settings.prototype.personal else replace(built, support=built.support * 0)

    def _ruled_out(self, students: pl.Series) -> Flags:
        """Whether the teacher has rejected each misconception for each of these students."""
        rules = {each.id: place for place, each in enumerate(self._evidence.forks.misconceptions)}
        rows = {student: row for row, student in enumerate(students)} if self._rejected else {}
        ruled_out = np.zeros((len(students), len(rules)), np.bool_)
        for student, id_ in self._rejected:
            if student in rows and id_ in rules:
                ruled_out[rows[student], rules[id_]] = True
        return ruled_out


class _Classmates:
    """What the class has already answered to a new question."""

    def __init__(self, evidence: Evidence, past: Sequence[Reasoning]) -> None:
        self._answers = evidence.answers.with_columns(count=evidence.of_the_class().weight)
        self._asked: dict[tuple[str, str], list[tuple[int, Question]]] = defaultdict(list)
        for place, reasoning in enumerate(past):
            self._asked[reasoning.question.stem, reasoning.question.key].append((place, reasoning.question))

    def of(self, question: Question) -> Iterator[tuple[str, bool, float]]:
        # "Find x." may be many questions, so a twin must also share the id, or else everything that could differ.
        twins = [
            place
            for place, asked in self._asked.get((question.stem, question.key), ())
            if asked.id == question.id or (asked.expression, asked.pictures) == (question.expression, question.pictures)
        ]
        if twins:
            given = self._answers.filter(pl.col("question").is_in(twins)).sort(
                "count", descending=True, maintain_order=True
            )
            yield from given.select("response", pl.col("options") > 0, "count").iter_rows()


def _outcome(reasoning: Reasoning, offered: tuple[Distractor, ...], count: int) -> Outcome:
    group = offered[:count]
    notes = [reasoning.fault, reasoning.note]
    if len(group) < count and not reasoning.fault:
        notes.append(
            "There are no other believable wrong answers."
            if reasoning.reading
            else "Misstep could not read this question. Add an expression or your own distractors, or name a model."
        )
    return Outcome(
        reasoning.question, reasoning.reader, reasoning.reading, group, offered, " ".join(filter(None, notes))
    )


def _profiles(held: pl.DataFrame, students: pl.Series, evidence: Evidence, past: Sequence[Reasoning]) -> pl.DataFrame:
    shown = held.explode("answers", empty_as_null=False)
    answers = evidence.answers[shown["answers"]]
    places = answers["question"].unique().to_list()
    asked = pl.DataFrame(
        [(place, past[place].question.id, past[place].question.stem, past[place].question.key) for place in places],
        {"place": pl.UInt32, "question_id": pl.String, "question": pl.String, "answer": pl.String},
        orient="row",
    )
    rules = (
        pl.DataFrame(
            [(each.id, each.name, each.concept) for each in evidence.forks.misconceptions],
            dict.fromkeys(("id", "name", "concept"), pl.String),
            orient="row",
        )
        .with_row_index("rule")
        .cast({"rule": pl.Int64})
    )
    listed = (
        shown.with_columns(place=answers["question"], response=answers["response"])
        .join(asked, on="place", maintain_order="left")
        .group_by("student", "rule", "probability")
        .agg(evidence=pl.struct("question_id", "question", "answer", "response"))
        .join(rules, on="rule")
        .sort("probability", "id", descending=[True, False])
        .group_by("student")
        .agg(misconceptions=pl.struct("id", "name", "concept", "probability", "evidence"))
    )
    return (
        pl.DataFrame({"student": range(len(students))}, {"student": pl.Int64})
        .join(listed, on="student", how="left", maintain_order="left")
        .select(student=students, misconceptions=pl.col("misconceptions").fill_null([]))
        .cast(PROFILES)
    )


def _working(evidence: Evidence, past: Sequence[Reasoning]) -> Working:
    def working(question_id: str, stem: str, response: str, misconception: str) -> tuple[Step, ...]:
        rows = evidence.answers.with_row_index().filter(response=response)
        for row, place in rows.select("index", "question").iter_rows():
            if (past[place].question.id, past[place].question.stem) == (question_id, stem):
                start = evidence.paths_of.starts[row]
                for path in evidence.paths[start : start + evidence.paths_of.lengths[row]]:
                    if misconception in path.misconceptions:
                        return tuple(path.steps)
        return ()

    return working
