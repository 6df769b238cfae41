"""What marked quizzes add to a class's history, and what the class's diagnoses then say about them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from misstep.quizzes.marks import Mark, MarkedScript, StudentFinding
from misstep.records import Misconception, Question
from misstep.records.diagnoses import Showing, Status, diagnosis_table
from misstep.records.history import RESPONSES, History
from misstep.records.run import Run

_COLUMNS = ("student", "name", "class", "question_id", "question", "answer", "response", "time", "option_count")


@dataclass(frozen=True, slots=True)
class ClassFinding:
    """One misconception that a quiz tested: for each status, its students' marked scripts and findings."""

    misconception: Misconception
    students: dict[Status, list[tuple[MarkedScript, StudentFinding]]]

    @property
    def diagnosed(self) -> int:
        return len(self.students[Status.PERSISTING]) + len(self.students[Status.NEW])

    @property
    def last_tested(self) -> date | None:
        findings = (finding for own in self.students.values() for _, finding in own)
        return max((finding.last_tested for finding in findings if finding.last_tested), default=None)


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
            "tolerance": mark.question.tolerance,
            **{f"distractor_{number}": text for number, text in enumerate(mark.question.distractors, 1)},
        }
        for result in results
        for mark in result.marks
        if mark.is_evidence
    ]
    schema = dict.fromkeys([*_COLUMNS, *(name for row in rows for name, cell in row.items() if cell)], pl.String)
    return pl.DataFrame({name: [row.get(name) or None for row in rows] for name in schema}, schema)


def quiz_history(results: Iterable[MarkedScript], students: pl.DataFrame) -> History:
    """The same responses as a history. `students` must have everyone who gave one."""
    row_of = {student: row for row, student in enumerate(students["student"])}
    places: dict[Question, int] = {}
    rows = [
        (
            row_of[result.seat.student],
            places.setdefault(_question_in_history(mark), len(places)),
            mark.response,
            result.script.time,
            len(mark.options) if mark.letter else 0,
        )
        for result in results
        for mark in result.marks
        if mark.is_evidence
    ]
    return History(students, tuple(places), pl.DataFrame(rows, RESPONSES, orient="row"))


def with_findings(results: Sequence[MarkedScript], run: Run) -> list[MarkedScript]:
    """The results with each student's misconceptions as they stand in `run`, which must have weighed these responses.

    One that is cleared is listed only if this quiz tested it.
    """
    columns = "student", "id", "status", "probability", "last_tested"
    standing = diagnosis_table(run, cleared=True).select(columns).collect().rows_by_key("student")

    def findings(result: MarkedScript) -> Iterable[StudentFinding]:
        marks = (mark for mark in result.marks if mark.is_evidence)
        showings = [pair for mark in marks for pair in run.showings(_question_in_history(mark), mark.response).items()]
        tested = Counter(id_ for id_, _ in showings)
        for id_, status, probability, last_tested in standing.get(result.seat.student, ()):
            if tested[id_] or status != Status.CLEARED:
                shown = showings.count((id_, Showing.SHOWN))
                yield StudentFinding(
                    run.misconceptions[id_], Status(status), probability, last_tested, tested[id_], shown
                )

    return [replace(result, findings=tuple(findings(result))) for result in results]


def class_findings(results: Iterable[MarkedScript]) -> list[ClassFinding]:
    """Each misconception that the quiz tested in some student, the most often diagnosed first."""
    students: dict[Misconception, dict[Status, list[tuple[MarkedScript, StudentFinding]]]]
    students, tested = defaultdict(lambda: {status: [] for status in Status}), set()
    for result in results:
        for finding in result.findings:
            students[finding.misconception][finding.status].append((result, finding))
            if finding.tested:
                tested.add(finding.misconception)
    return sorted(
        (ClassFinding(misconception, students[misconception]) for misconception in tested),
        key=lambda finding: (
            -finding.diagnosed,
            [-len(own) for own in finding.students.values()],
            finding.misconception.id,
        ),
    )


def _question_in_history(mark: Mark) -> Question:
    return replace(mark.question, marked_by_hand=(mark.response, mark.verdict)) if mark.hand_mark else mark.question
