"""Marked quizzes as a workbook of scores."""

from collections.abc import Sequence

from misstep.formats.exports.workbook import Cell, tables
from misstep.quizzes.marks import MarkedScript
from misstep.reports.plain import plain

_WHO = {"Student": 14, "Name": 24, "Class": 10}


def scores_workbook(results: Sequence[MarkedScript]) -> bytes:
    """A sheet of scores with a verdict for each question, and a sheet of what became of each misconception."""
    numbers = {f"Q{n}": 10 for n in range(1, max((len(result.marks) for result in results), default=0) + 1)}
    scores = (
        (*_who(result), result.script.sheet, result.score, result.out_of, *(str(mark.verdict) for mark in result.marks))
        for result in results
    )
    findings = (
        (*_who(result), plain(found.misconception.name), str(found.status), found.chosen, found.offered)
        for result in results
        for found in result.findings
    )
    return tables(
        {
            "Scores": ({**_WHO, "Sheet": 10, "Score": 8, "Out of": 8, **numbers}, scores),
            "Misconceptions": ({**_WHO, "Misconception": 60, "Status": 16, "Chosen": 9, "Offered": 9}, findings),
        }
    )


def _who(result: MarkedScript) -> tuple[Cell, ...]:
    return result.seat.student, result.seat.name, result.seat.group
