"""A whole class through both stages, a lot of students at a time so that memory stays bounded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from misstep.records import Progress, Question, Reasoning, Step, silent
from misstep.records.history import History
from misstep.records.run import PERSONAL, PROFILES, Outcome, Working
from misstep.students.candidates import candidates_for
from misstep.students.diagnosis import diagnose
from misstep.students.evidence import Evidence
from misstep.students.prototypes import STUDENT_PRIOR, build_prototypes, class_prototype
from misstep.students.ranking import Ranker

LOT = 2_000


class Classroom(NamedTuple):
    """What a run holds about its questions and students."""

    outcomes: tuple[Outcome, ...]
    personal: pl.DataFrame
    profiles: pl.DataFrame
    working: Working


def personalise(
    history: History, past: Sequence[Reasoning], new: Sequence[Reasoning], count: int, progress: Progress = silent
) -> Classroom:
    """Build each student's prototype from the `past` reasoning, and rank `count` distractors for each `new` one."""
    evidence = Evidence.gather(history, past, new)
    everyone = class_prototype(evidence)
    classmates = _Classmates(evidence, past)
    rankers = [Ranker(candidates_for(each, classmates.of(each.question)), evidence.forks, everyone) for each in new]
    personal, profiles = [PERSONAL.to_frame()], [PROFILES.to_frame()]
    for first, responses in evidence.by_students(LOT):
        progress("Ranking for students", first, history.students.height)
        students = history.students["student"].slice(first, responses.students)
        prototypes = build_prototypes(evidence, responses, everyone.rates, STUDENT_PRIOR)
        held = diagnose(evidence, responses, prototypes.shares, everyone.rates)
        profiles.append(_profiles(held, students, evidence, past))
        lines = [
            pl.select(
                student=students, question_id=pl.lit(each.question.id), distractors=ranker.rank(prototypes, count)
            )
            for each, ranker in zip(new, rankers, strict=True)
        ]
        personal += [pl.concat(lines).sort("student", maintain_order=True)] if lines else []
    outcomes = tuple(_outcome(each, ranker, count) for each, ranker in zip(new, rankers, strict=True))
    return Classroom(outcomes, pl.concat(personal), pl.concat(profiles), _working(evidence, past))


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


def _outcome(reasoning: Reasoning, ranker: Ranker, count: int) -> Outcome:
    group, offered = ranker.group(count)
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
