"""Joins histories that have already been read."""

from collections.abc import Sequence

import polars as pl

from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.hand_marks import hand_mark_column
from misstep.formats.results.merge import merge
from misstep.formats.results.sheet_results import SheetResults
from misstep.records.history import History


def combined(histories: Sequence[History], layouts: Sequence[str] = ()) -> History:
    """Several histories as one, in the order that reading their files together would give.

    `layouts` are those that the histories were read from, if each has only one.
    """
    everyone = pl.concat(history.students for history in histories)
    students = everyone.unique("student", keep="first").sort("student")
    sources = zip(histories, layouts or [f"history {number}" for number in range(len(histories))], strict=True)
    sheets = [_as_sheet(history, layout) for history, layout in sources if history.responses.height]
    return History(students, *merge(sheets, students["student"])[:2]) if sheets else History(students)


def _as_sheet(history: History, layout: str) -> SheetResults:
    texts = history.responses["response"].unique().sort()
    rows = history.responses.with_row_index("row").select(
        pl.exclude("response"),
        hand_mark_column(history.questions, history.responses),
        text=texts.search_sorted(history.responses["response"]),
    )
    questions = [RawQuestion.of(question) for question in history.questions]
    return SheetResults(layout, ImportLog(""), history.students.select(id="student"), questions, texts, rows)
