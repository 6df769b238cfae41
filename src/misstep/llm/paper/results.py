"""The paper's findings as a run. They have no probabilities."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import polars as pl

from misstep.llm.naming import named
from misstep.llm.paper.method import Findings, Held, Predicted
from misstep.problems import RIGHT, Marker
from misstep.reading import read_problem
from misstep.records import Distractor, Misconception, Question, Reasoning, Settings, Source, Step
from misstep.records.run import PERSONAL, PROFILES, Outcome, Run

EVIDENCE_SHOWN = 5


def as_run(findings: Findings, new: Sequence[Reasoning], settings: Settings) -> Run:
    """Each student's prediction, then the group's most frequent ones, then the teacher's own options."""
    named_so_far: dict[str, Misconception] = {}
    predicted: dict[Question, dict[str, Distractor]] = defaultdict(dict)
    for (student, question), prediction in findings.predictions.items():
        if prediction:
            predicted[question][student] = _distractor(prediction, named_so_far)
    outcomes, lines = [], {}
    for vetted in new:
        question = vetted.question
        marker, own = read_problem(question).marker, predicted[question]
        teachers = [Distractor(text, None, None, Source.TEACHER) for text in question.distractors]
        ranked = [] if vetted.fault else _distinct([*_by_frequency(own.values(), marker), *teachers], marker)
        group = tuple(ranked[: settings.distractors])
        for student in findings.prototypes:
            first = [own[student]] if student in own else []
            lines[student, question.id] = _distinct([*first, *group], marker)[: settings.distractors]
        few = "The model gave too few different wrong answers." if len(group) < settings.distractors else ""
        offered = {each.text: each for each in reversed([*group, *own.values()])}
        note = vetted.fault or vetted.note or few
        outcomes.append(Outcome(question, "model", "", group, tuple(offered.values())[::-1], note))
    personal = [
        (student, asked.question.id, [_fields(each) for each in lines[student, asked.question.id]])
        for student in findings.prototypes
        for asked in new
    ]
    profiles = [(student, _profile(prototype, named_so_far)) for student, prototype in findings.prototypes.items()]
    paths = {(question.id, question.stem, response): path for (question, response), path in findings.paths.items()}

    def working(question_id: str, stem: str, response: str, misconception: str) -> tuple[Step, ...]:
        return tuple(line.step() for line in paths.get((question_id, stem, response)) or ())

    return Run(
        settings=settings,
        outcomes=tuple(outcomes),
        personal=pl.DataFrame(personal, PERSONAL, orient="row"),
        profiles=pl.DataFrame(profiles, PROFILES, orient="row"),
        misconceptions=named_so_far,
        working=working,
    )


def _id(name: str, concept: str, named_so_far: dict[str, Misconception]) -> str:
    misconception = named(name, concept)
    return named_so_far.setdefault(misconception.id, misconception).id


def _distractor(prediction: Predicted, named_so_far: dict[str, Misconception]) -> Distractor:
    if guide := prediction.guide:
        misconception = _id(guide.misconception, guide.concept, named_so_far)
        return Distractor(prediction.answer, None, misconception, Source.STUDENT, prediction.steps)
    unguided = _id(prediction.mistake, "", named_so_far) if prediction.mistake else None
    return Distractor(prediction.answer, None, unguided, Source.MODEL, prediction.steps)


def _by_frequency(personal: Iterable[Distractor], marker: Marker) -> list[Distractor]:
    """The paper's group level. Ties go by text, so that the order of students decides nothing."""
    equal: dict[Hashable, list[Distractor]] = defaultdict(list)
    for each in sorted(personal, key=lambda each: (each.source != Source.STUDENT, each.text, each.misconception or "")):
        equal[marker.identity(each.text)].append(each)
    commonest = [same[0] for same in sorted(equal.values(), key=lambda same: -len(same))]
    return [replace(each, source=Source.CLASS) if each.source == Source.STUDENT else each for each in commonest]


def _distinct(distractors: Iterable[Distractor], marker: Marker) -> list[Distractor]:
    first: dict[Hashable, Distractor] = {}
    for each in distractors:
        first.setdefault(marker.identity(each.text), each)
    return [each for identity, each in first.items() if identity != RIGHT]


def _fields(each: Distractor) -> dict[str, object]:
    return {"text": each.text, "probability": None, "misconception": each.misconception, "source": each.source.value}


def _profile(prototype: Sequence[Held], named_so_far: dict[str, Misconception]) -> list[dict[str, object]]:
    entries: dict[str, dict[str, object]] = {}
    for held in prototype:
        found = named_so_far[_id(held.misconception, held.concept, named_so_far)]
        evidence = [
            {"question_id": asked.id, "question": asked.stem, "answer": asked.key, "response": record.response}
            for record in held.evidence[-EVIDENCE_SHOWN:]
            for asked in [record.question]
        ]
        entry = {"id": found.id, "name": found.name, "concept": held.concept, "probability": None}
        entries.setdefault(found.id, {**entry, "evidence": evidence})
    return list(entries.values())
