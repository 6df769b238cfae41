"""A new quiz as a table of questions, which `generate` reads back unchanged."""

import polars as pl

from misstep.formats.exports.tables import as_csv
from misstep.formats.exports.workbook import tables
from misstep.quizzes.writing.written_quiz import WrittenQuiz
from misstep.reports.plain import plain

REVEALS_NAMED = 3
_WIDTHS = {"question_id": 16, "question": 60, "answer": 18, "concept": 30, "expression": 24, "reveals": 90, "plan": 60}


def questions_csv(quiz: WrittenQuiz) -> bytes:
    return as_csv(_table(quiz))


def questions_workbook(quiz: WrittenQuiz) -> bytes:
    """Its cells are formatted as text, so a spreadsheet that opens it leaves 1/2 a fraction."""
    table = _table(quiz)
    return tables({"Questions": ({name: _WIDTHS[name] for name in table.columns}, table.rows())})


def _table(quiz: WrittenQuiz) -> pl.DataFrame:
    rows = [
        (
            *(question.id, question.stem, question.key, question.concept or None, question.expression or None),
            " ".join(plain(misconception.name) for misconception in quiz.reveals[question.id][:REVEALS_NAMED]) or None,
            question.plan or None,
        )
        for question in quiz.questions
    ]
    table = pl.DataFrame(rows, schema=dict.fromkeys(_WIDTHS, pl.String), orient="row")
    return table.drop(name for name in ("expression", "plan") if not table[name].count())
