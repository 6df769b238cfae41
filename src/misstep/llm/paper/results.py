"""The results of the paper's method, converted to a `Run`. The method gives no probabilities."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import polars as pl

from misstep.engine.plans.turns import misconception_named
from misstep.llm.paper.method import PaperResults, PastResponse, PrototypeEntry, SimulatedAnswer
from misstep.problems import RIGHT, Marker
from misstep.reading import read_problem
from misstep.records import Distractor, Misconception, Question, Reasoning, Settings, Source, Step
from misstep.records.diagnoses import Status
from misstep.records.run import PERSONAL, PROFILES, Outcome, Run

EVIDENCE_SHOWN = 5
UNCHECKED = "A model wrote its options and their working. Check the working, and that every option is wrong."


def as_run(results: PaperResults, new: Sequence[Reasoning], settings: Settings) -> Run:
    """A student's distractors are their own prediction, then the class's most frequent ones, then the teacher's."""
    misconceptions: dict[str, Misconception] = {}
    predicted: dict[Question, dict[str, Distractor]] = defaultdict(dict)
    for (student, question), prediction in results.predictions.items():
        if prediction:
            predicted[question][student] = _distractor(prediction, misconceptions)
    outcomes, lines = [], {}
    for reasoning in new:
        question = reasoning.question
        marker, by_student = read_problem(question).marker, predicted[question]
        teachers = [Distractor(text, None, None, Source.TEACHER) for text in question.distractors]
        ranked = [] if reasoning.fault else _distinct([*_by_frequency(by_student.values(), marker), *teachers], marker)
        group = tuple(ranked[: settings.distractors])
        for student in results.prototypes:
            first = [by_student[student]] if student in by_student else []
            lines[student, question.id] = _distinct([*first, *group], marker)[: settings.distractors]
        too_few = "The model gave too few different wrong answers." if len(group) < settings.distractors else ""
        offered = {distractor.text: distractor for distractor in reversed([*group, *by_student.values()])}
        note = reasoning.fault or reasoning.note or too_few
        check = (reasoning.fault or UNCHECKED,)
        outcomes.append(Outcome(question, "model", "", group, tuple(offered.values())[::-1], note, check=check))
    personal = [
        (student, reasoning.question.id, list(map(_fields, lines[student, reasoning.question.id])))
        for student in results.prototypes
        for reasoning in new
    ]
    profiles = [(student, _profile(prototype, misconceptions)) for student, prototype in results.prototypes.items()]
    paths = {(question.id, question.stem, response): path for (question, response), path in results.paths.items()}

    def working(question_id: str, stem: str, response: str, misconception: str) -> tuple[Step, ...]:
        return tuple(line.step() for line in paths.get((question_id, stem, response)) or ())

    return Run(
        settings=settings,
        outcomes=tuple(outcomes),
        personal=pl.DataFrame(personal, PERSONAL, orient="row"),
        profiles=pl.DataFrame(profiles, PROFILES, orient="row"),
        misconceptions=misconceptions,
        working=working,
    )


def _register(name: str, concept: str, misconceptions: dict[str, Misconception]) -> Misconception:
    """The misconception with this name, which is added to `misconceptions` if it is new."""
    misconception = misconception_named(name, concept)
    return misconceptions.setdefault(misconception.id, misconception)


def _distractor(prediction: SimulatedAnswer, misconceptions: dict[str, Misconception]) -> Distractor:
    if guide := prediction.guide:
        misconception = _register(guide.misconception, guide.concept, misconceptions)
        return Distractor(prediction.answer, None, misconception.id, Source.STUDENT, prediction.steps)
    mistake_id = _register(prediction.mistake, "", misconceptions).id if prediction.mistake else None
    return Distractor(prediction.answer, None, mistake_id, Source.MODEL, prediction.steps)


def _by_frequency(personal: Iterable[Distractor], marker: Marker) -> list[Distractor]:
    """The paper's group distractors, the most frequent first. Ties go by text, so students' order decides nothing."""

    def tie_break(distractor: Distractor) -> tuple[bool, str, str]:
        return distractor.source != Source.STUDENT, distractor.text, distractor.misconception or ""

    by_identity: dict[Hashable, list[Distractor]] = defaultdict(list)
    for distractor in sorted(personal, key=tie_break):
        by_identity[marker.identity(distractor.text)].append(distractor)
    return [
        replace(first, source=Source.CLASS) if first.source == Source.STUDENT else first
        for first, *_ in sorted(by_identity.values(), key=len, reverse=True)
    ]


def _distinct(distractors: Iterable[Distractor], marker: Marker) -> list[Distractor]:
    """The first of each set of equal distractors, without any that is a right answer."""
    first: dict[Hashable, Distractor] = {}
    for distractor in distractors:
        first.setdefault(marker.identity(distractor.text), distractor)
    return [distractor for identity, distractor in first.items() if identity != RIGHT]


def _fields(distractor: Distractor) -> dict[str, object]:
    return {
        "text": distractor.text,
        "probability": None,
        "misconception": distractor.misconception,
        "source": distractor.source.value,
    }


def _profile(prototype: Sequence[PrototypeEntry], misconceptions: dict[str, Misconception]) -> list[dict[str, object]]:
    rows: dict[str, dict[str, object]] = {}
    for entry in prototype:
        misconception = _register(entry.misconception, entry.concept, misconceptions)
        evidence = list(map(_evidence, entry.evidence[-EVIDENCE_SHOWN:]))
        row = {"id": misconception.id, "name": misconception.name, "concept": entry.concept, "probability": None}
        rows.setdefault(
            misconception.id, {**row, "evidence": evidence, "status": Status.SUSPECTED.value, "lessons": []}
        )
    return list(rows.values())


def _evidence(record: PastResponse) -> dict[str, str]:
    question = record.question
    return {"question_id": question.id, "question": question.stem, "answer": question.key, "response": record.response}
