"""Scanned bubble sheets, from ZipGrade and Gradescope. They hold letters, and each version has its own key."""

import re

from misstep.formats.grid import GridRow
from misstep.formats.raw_question import RawQuestion, quiz_keyed
from misstep.formats.results.attempts import Answer, Attempt, Sheet
from misstep.formats.results.sheet_results import SheetResults


def read_zipgrade(sheet: Sheet) -> SheetResults | None:
    """The log, if this is the Full Format export."""
    numbers = _numbers(sheet, r"stu(\d{1,4})")
    if not numbers or sheet.place(f"prikey{numbers[0]}", f"key{numbers[0]}") is None:
        return None

    def attempt(row: GridRow) -> Attempt:
        version = sheet.cell(row, "keyversion")
        quiz = (sheet.cell(row, "quizname") or "the quiz") + f", version {version}" * bool(version)
        cells = (
            (n, sheet.cell(row, f"prikey{n}", f"key{n}"), sheet.cell(row, f"stu{n}"), sheet.cell(row, f"mark{n}"))
            for n in numbers
        )
        return Attempt(
            row,
            [
                _answer(quiz, n, key, text, {"C": True, "X": False}.get(mark))
                for n, key, text, mark in cells
                if key or text
            ],
        )

    identity = sheet.identity()
    for role, name in (("alias", "customid"), ("class", "quizclass")):
        if (place := sheet.place(name)) is not None:
            identity[role] = place
    return sheet.log("ZipGrade", map(attempt, sheet.rows()), identity=identity)


def read_gradescope(sheet: Sheet) -> SheetResults | None:
    """The log, if this is a bubble sheet assignment's student responses."""
    numbers = _numbers(sheet, r"question(\d{1,4})studentresponses?")
    if not numbers:
        return None

    def attempt(row: GridRow) -> Attempt:
        keys = [sheet.cell(row, f"question{n}correctresponse") for n in numbers]
        texts = (
            sheet.cell(row, f"question{n}studentresponses", f"question{n}studentresponse").strip("-") for n in numbers
        )
        answers = [_answer(quiz_keyed(keys), *cells) for cells in zip(numbers, keys, texts, strict=True)]
        return Attempt(row, answers, unusable="no sheet was handed in." * (sheet.cell(row, "status") == "Missing"))

    return sheet.log("Gradescope", map(attempt, sheet.rows()))


def _numbers(sheet: Sheet, pattern: str) -> list[int]:
    return [int(found[1]) for name in sheet.folded if (found := re.fullmatch(pattern, name))]


def _answer(quiz: str, number: int, key: str, text: str, right: bool | None = None) -> Answer:
    several = re.fullmatch(r"[A-H](\W*[A-H])+", key)
    item = RawQuestion(key=key, quiz=quiz, number=number, fault="it has several right answers." if several else "")
    return Answer(item, text, right)
