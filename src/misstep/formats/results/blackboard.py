"""Blackboard's Download Results, by user or by question and user."""

import re
from collections import defaultdict

from misstep.formats.grid import GridRow
from misstep.formats.markup import plain_text
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.attempts import Answer, Attempt, Sheet, full_marks
from misstep.formats.results.sheet_results import SheetResults


def read(sheet: Sheet) -> SheetResults | None:
    """The log, if each question has an Auto Score. In the download by question, the columns have no numbers."""
    numbers = [found[1] for name in sheet.folded if (found := re.fullmatch(r"autoscore(\d{0,4})", name))]
    if not numbers or sheet.place(f"answer{numbers[0]}") is None:
        return None
    if numbers != [""]:
        attempts = [Attempt(row, _answers(sheet, row, numbers)) for row in sheet.rows()]
    else:
        users: dict[str, list[GridRow]] = defaultdict(list)
        for row in sheet.rows():
            users[sheet.cell(row, "username")].append(row)
        attempts = [
            Attempt(rows[0], [a for row in rows for a in _answers(sheet, row, numbers)]) for rows in users.values()
        ]
    return sheet.log("Blackboard", attempts, flattening="tags")


def _answers(sheet: Sheet, row: GridRow, numbers: list[str]) -> list[Answer]:
    """Questions may be shuffled, so a column's number says nothing about which question it holds."""
    answers = []
    for number in numbers:
        names = ("question", "answer", "possiblepoints", "autoscore", "manualscore")
        stem, text, possible, auto, manual = (sheet.cell(row, name + number) for name in names)
        if stem:
            item = RawQuestion(stem=plain_text(stem), hidden_options=True)
            text = "" if text == "<Unanswered>" else plain_text(text)
            answers.append(Answer(item, text, full_marks(manual or auto, possible), row.number))
    return answers
