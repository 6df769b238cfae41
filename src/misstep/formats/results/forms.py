"""Reads Google Forms and Microsoft Forms.

Both put a question's title at the top of its column. A form that asks for the student's name does so in a question.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

from misstep.formats.grid import GridRow
from misstep.formats.headers import fold
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion, label_numbers, without_label
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse, highest_mark, is_full_marks, points
from misstep.formats.results.sheet_results import SheetResults

_RowMarks = dict[int, tuple[str, str]]
"""The points that one row earned and the points that were possible, by the column of each question."""


def read_google(table: AttemptTable) -> SheetResults | None:
    """The results, if each question also has a column headed with its title and `[Score]`."""
    score_columns = _score_columns(table, r"(.*)\[score\]")
    if not score_columns:
        return None
    rows, student_columns = list(table.rows()), table.student_columns()
    # Google's Username column holds an email address.
    if "student_id" in student_columns and table.folded_header[student_columns["student_id"]] == "username":
        student_columns["email"] = student_columns.pop("student_id")
    marks = [{column: _split_score(row.cells[score]) for column, score in score_columns.items()} for row in rows]
    attempts = (
        QuizAttempt(row, responses, time=table.cell(row, "timestamp"))
        for row, responses in zip(rows, _responses(table, rows, marks, student_columns), strict=True)
    )
    return table.results("Google Forms", attempts, student_columns=student_columns)


def read_microsoft(table: AttemptTable) -> SheetResults | None:
    """The results, if each question also has a column headed with `Points - ` and its title."""
    score_columns = _score_columns(table, r"points\b(.+)")
    if not score_columns:
        return None
    rows = list(table.rows())
    student_columns = find_student_columns(table)
    possible = {score: highest_mark(rows, score, beside=column) for column, score in score_columns.items()}
    marks = [{column: (row.cells[score], possible[score]) for column, score in score_columns.items()} for row in rows]
    attempts = (
        QuizAttempt(row, responses, time=table.cell(row, "completiontime"), number=points(table.cell(row, "id")) or 0)
        for row, responses in zip(rows, _responses(table, rows, marks, student_columns), strict=True)
    )
    return table.results("Microsoft Forms", attempts, student_columns=student_columns)


def _split_score(cell: str) -> tuple[str, str]:
    earned, _, possible = cell.partition("/")
    return earned, possible


def _score_columns(table: AttemptTable, pattern: str) -> dict[int, int]:
    """For each question's column, the column of its scores. If a title repeats, scores go with the nearest one."""
    columns_by_title = defaultdict(list)
    for column, title in enumerate(table.folded_header):
        columns_by_title[title].append(column)
    score_columns = {}
    for score_column, cell in enumerate(table.header):
        match = re.fullmatch(pattern, cell, re.IGNORECASE | re.DOTALL)
        if match and (candidates := columns_by_title.get(fold(match[1]))):
            _, nearest = min((abs(column - score_column), column) for column in candidates)
            score_columns[nearest] = score_column
    return score_columns


def find_student_columns(table: AttemptTable) -> dict[str, int]:
    """The columns that identify a row's student, in a table that may have come from Microsoft Forms.

    Microsoft's ID column counts responses, not students. An anonymous form leaves its Name column empty and has
    "anonymous" for each address. If it has a question called Name, that column is headed `Name1` or `Name2`.
    """
    if table.column("completiontime", "totalpoints") is None or table.column("starttime", "id") is None:
        return table.student_columns()
    header, rows = list(table.header), table.headed.rows()
    for column, name in enumerate(table.folded_header):
        is_empty = bool(rows) and all(row.cells[column].casefold() in ("", "anonymous") for row in rows)
        if name == "id" or is_empty:
            header[column] = ""
        elif name in ("name1", "name2"):
            header[column] = "name"
    return table.student_columns(header)


def _responses(
    table: AttemptTable, rows: list[GridRow], marks: list[_RowMarks], student_columns: Mapping[str, int]
) -> list[list[RawResponse]]:
    """Each row's responses. If some columns carry marks, those that carry none are not questions."""
    columns = [column for column in (marks[0] if marks else ()) if column not in student_columns.values()]
    if marked := [column for column in columns if any(_carries_marks(*row_marks[column]) for row_marks in marks)]:
        for column in columns:
            if column not in marked:
                where = f"column {quoted(table.header[column])}"
                table.import_log.leave_out(where, "it carries no marks, so is not a question.")
        columns = marked
    questions = {
        column: RawQuestion(stem=without_label(table.header[column]), number=number, hidden_options=True)
        for number, column in zip(label_numbers([table.header[column] for column in columns]), columns, strict=True)
    }
    return [
        [RawResponse(questions[column], row.cells[column], is_full_marks(*row_marks[column])) for column in columns]
        for row, row_marks in zip(rows, marks, strict=True)
    ]


def _carries_marks(earned: str, possible: str) -> bool:
    return points(earned) is not None and possible.strip() != "0"
