"""Marked quizzes as a workbook of scores."""

from collections.abc import Sequence

from misstep.formats.exports.workbook import Cell, tables
from misstep.quizzes.marks import Mark, MarkedScript
from misstep.records import Verdict
from misstep.reports.plain import plain

_STUDENT_COLUMNS = {"Student": 14, "Name": 24, "Class": 10}


def scores_workbook(results: Sequence[MarkedScript]) -> bytes:
    """Sheets for the scores, for what became of each misconception, and for any unsure or hand-marked answers."""
    questions = max((len(result.marks) for result in results), default=0)
    score_columns = {"Sheet": 10, "Score": 8, "Out of": 8} | {f"Q{number}": 10 for number in range(1, questions + 1)}
    scores = (
        (
            *_student_cells(result),
            result.script.sheet,
            result.score,
            result.out_of,
            *map(_verdict_cell, result.marks),
            *[None] * (questions - len(result.marks)),
            f"Provisional: {result.unsure} unsure" if result.unsure else None,
        )
        for result in results
    )
    findings = (
        (
            *_student_cells(result),
            plain(finding.misconception.name),
            finding.status.value,
            finding.shown,
            finding.tested,
            finding.probability,
            finding.last_tested.isoformat() if finding.last_tested else None,
        )
        for result in results
        for finding in result.findings
    )
    for_review = [
        (
            *_student_cells(result),
            number,
            *map(plain, (mark.question.stem, mark.question.key, mark.response)),
            _verdict_cell(mark),
        )
        for result in results
        for number, mark in enumerate(result.marks, 1)
        if mark.verdict is Verdict.UNSURE or mark.hand_mark
    ]
    finding_columns = {"Misconception": 60, "Status": 16, "Shown": 9, "Tested": 9, "Chance": 9, "Last tested": 12}
    review_columns = {"Number": 9, "Question": 50, "Key": 16, "Answer": 24, "Mark": 16}
    return tables(
        {
            "Scores": (_STUDENT_COLUMNS | score_columns | {"Note": 24}, scores),
            "Misconceptions": (_STUDENT_COLUMNS | finding_columns, findings),
            **({"Unsure and hand-marked": (_STUDENT_COLUMNS | review_columns, for_review)} if for_review else {}),
        }
    )


def _student_cells(result: MarkedScript) -> tuple[Cell, ...]:
    return result.seat.student, result.seat.name, result.seat.group


def _verdict_cell(mark: Mark) -> str:
    return f"{mark.verdict} (by hand)" if mark.hand_mark else mark.verdict.value
