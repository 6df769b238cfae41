"""Reads the raw data sheet of a Kahoot report, which has a row for each player and question."""

import re

from misstep.formats.grid import GridRow
from misstep.formats.markup import plain_text
from misstep.formats.raw_question import RawQuestion, unsupported
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse
from misstep.formats.results.sheet_results import SheetResults


def read(table: AttemptTable) -> SheetResults | None:
    """The results, if this is the raw data sheet."""
    if not {"questionnumber", "question", "correctanswers", "player", "answer"} <= set(table.folded_header):
        return None
    players = table.rows_grouped_by("player")
    attempts = (QuizAttempt(rows[0], [_response(table, row) for row in rows]) for rows in players)
    return table.results("Kahoot", attempts)


def _response(table: AttemptTable, row: GridRow) -> RawResponse:
    def text(name: str) -> str:
        cell = table.cell(row, name)
        if cell == "-":
            return ""
        return plain_text(cell) if re.search(r"[<&$]", cell) else cell

    options = tuple(filter(None, (text(f"answer{number}") for number in range(1, 7))))
    key = text("correctanswers")
    kind = table.cell(row, "questionnumber").lstrip("0123456789 ").casefold()  # The cell is like "3 Quiz".
    fault = ""
    if kind not in ("", "quiz", "true or false", "true/false", "type answer") or not key:
        fault = unsupported(kind or "poll")
    elif kind == "type answer":  # The answer columns then list the accepted answers, which players do not see.
        key = options[0] if options else key
        options = ()
    elif key not in options:
        fault = "it has several right answers, or is a puzzle."
    question = RawQuestion(stem=text("question"), key=key, options=options, fault=fault)
    right = {"correct": True, "incorrect": False}.get(table.cell(row, "correctincorrect").casefold())
    return RawResponse(question, text("answer"), right=right, row=row.number)
