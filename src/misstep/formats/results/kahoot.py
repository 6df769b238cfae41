"""The raw data sheet of a Kahoot report: a row for each player and question."""

import re
from collections import defaultdict

from misstep.formats.grid import GridRow
from misstep.formats.markup import plain_text
from misstep.formats.raw_question import RawQuestion, unsupported
from misstep.formats.results.attempts import Answer, Attempt, Sheet
from misstep.formats.results.sheet_results import SheetResults


def read(sheet: Sheet) -> SheetResults | None:
    """The log, if this is the raw data sheet."""
    if not {"questionnumber", "question", "correctanswers", "player", "answer"} <= set(sheet.folded):
        return None
    players: dict[str, list[GridRow]] = defaultdict(list)
    for row in sheet.rows():
        players[sheet.cell(row, "player")].append(row)
    attempts = (Attempt(rows[0], [_answer(sheet, row) for row in rows]) for rows in players.values())
    return sheet.log("Kahoot", attempts)


def _answer(sheet: Sheet, row: GridRow) -> Answer:
    def text(name: str) -> str:
        cell = sheet.cell(row, name)
        return "" if cell == "-" else plain_text(cell) if re.search(r"[<&$]", cell) else cell

    options = tuple(filter(None, (text(f"answer{number}") for number in range(1, 7))))
    key, kind = text("correctanswers"), sheet.cell(row, "questionnumber").lstrip("0123456789 ").casefold()
    fault = ""
    if kind not in ("", "quiz", "true or false", "true/false", "type answer") or not key:
        fault = unsupported(kind or "poll")
    elif kind == "type answer":
        key, options = options[0] if options else key, ()
    elif key not in options:
        fault = "it has several right answers, or is a puzzle."
    right = {"correct": True, "incorrect": False}.get(sheet.cell(row, "correctincorrect").casefold())
    return Answer(
        RawQuestion(stem=text("question"), key=key, options=options, fault=fault), text("answer"), right, row.number
    )
