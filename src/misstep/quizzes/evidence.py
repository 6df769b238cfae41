"""What marked quizzes add to a class's history."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from misstep.quizzes.marks import MarkedScript, Status
from misstep.records import Misconception

_COLUMNS = ("student", "name", "class", "question_id", "question", "answer", "response", "time", "option_count")


@dataclass(frozen=True, slots=True)
class ClassFinding:
    """What a quiz showed about one misconception: the marked scripts of the students with each status."""

    misconception: Misconception
    students: dict[Status, list[MarkedScript]]


def responses_table(results: Iterable[MarkedScript]) -> pl.DataFrame:
    """The responses that are right or wrong, as a table of text for `generate`."""
    rows = [
        {
            "student": result.seat.student,
            "name": result.seat.name,
            "class": result.seat.group,
            "question_id": mark.question.id,
            "question": mark.question.stem,
            "answer": mark.question.key,
            "response": mark.response,
            "time": result.script.time and result.script.time.isoformat(" ", "seconds"),
            "option_count": str(len(mark.options) if mark.letter else 0),
            "hand_mark": mark.hand_mark and mark.hand_mark.verdict.value,
            "concept": mark.question.concept,
            "expression": mark.question.expression,
            "plan": mark.question.plan,
            **{f"distractor_{number}": text for number, text in enumerate(mark.question.distractors, 1)},
        }
        for result in results
        for mark in result.marks
        if mark.is_evidence
    ]
    schema = dict.fromkeys([*_COLUMNS, *(name for row in rows for name, cell in row.items() if cell)], pl.String)
    return pl.DataFrame({name: [row.get(name) or None for row in rows] for name in schema}, schema)


def class_findings(results: Iterable[MarkedScript]) -> list[ClassFinding]:
    """Each misconception that a student was thought to hold or has now shown, the most often confirmed first."""
    students: dict[Misconception, dict[Status, list[MarkedScript]]]
    students = defaultdict(lambda: {status: [] for status in Status})
    for result in results:
        for finding in result.findings:
            students[finding.misconception][finding.status].append(result)
    return sorted(
        (ClassFinding(misconception, by_status) for misconception, by_status in students.items()),
        key=lambda finding: ([-len(finding.students[status]) for status in Status], finding.misconception.id),
    )
