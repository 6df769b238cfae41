"""Reads a table that has one question in each row."""

import re

import polars as pl

from misstep.formats.banks.feedback_columns import FeedbackColumns
from misstep.formats.grid import read_grids
from misstep.formats.headers import SUMMARY_LABEL
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import QuestionColumns, RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import InputSource
from misstep.formats.table import REPEATED_HEADER, HeadedTable, find_tables, missing_column


def read(source: InputSource, options: ReadOptions, import_log: ImportLog) -> tuple[list[RawQuestion], str]:
    """The questions of every sheet that has a question column, and the separator of their file."""
    grids = read_grids(source, options)
    tables = find_tables(grids, options, _is_header) or find_tables(grids, options, _has_questions)
    if not tables:
        raise missing_column(grids, options, ["question"])
    for grid in grids:
        import_log.note_encoding(grid.encoding)
        if all(table.grid is not grid for table in tables):
            import_log.note(_sheet_name(grid.name, import_log), "not read, since it has no question column.")
    return [question for table in tables for question in _questions(table, import_log)], tables[0].grid.separator


def _has_questions(table: HeadedTable) -> bool:
    return "question" in table.roles


def _is_header(table: HeadedTable) -> bool:
    """Whether the header has a question column and another. A lone cell that says "Questions" may be a title."""
    return _has_questions(table) and sum(map(bool, table.header)) > 1


def _sheet_name(name: str, import_log: ImportLog) -> str:
    return name.partition(f"{import_log.file}, ")[2]


def _questions(table: HeadedTable, import_log: ImportLog) -> list[RawQuestion]:
    sheet, columns, rows = _sheet_name(table.name, import_log), QuestionColumns(table), table.rows()
    if "answer" not in table.roles:
        import_log.note(sheet, "no answer column. If it has one, name it with --column answer=HEADER.")
    cells = pl.DataFrame(
        [pl.Series(str(column), [row.cells[column] for row in rows], pl.String) for column in columns.indices]
    )
    questions, feedback = [], FeedbackColumns(table.header)
    for row, question in zip(rows, columns.questions(cells), strict=True):
        where = f"{sheet}, row {row.number}" if sheet else f"row {row.number}"
        row_fault = table.fault_in(row)
        if row_fault == REPEATED_HEADER:
            import_log.leave_out(where, row_fault)
        elif row is rows[-1] and _is_summary(question):
            import_log.leave_out(where, "a summary, not a question.")
        else:
            question = question._replace(feedback=feedback.read(row.cells, question.key))
            questions.append(question._replace(where=where, fault=row_fault or question.fault))
    return questions


def _is_summary(question: RawQuestion) -> bool:
    return not (question.options or question.expression) and bool(re.fullmatch(f"(?i){SUMMARY_LABEL}:?", question.stem))
