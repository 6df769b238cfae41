"""Canvas's Student Analysis, from Classic Quizzes and from New Quizzes."""

import re

from misstep.formats.grid import GridRow
from misstep.formats.markup import plain_text
from misstep.formats.raw_question import RawQuestion, unsupported
from misstep.formats.results.attempts import Answer, Attempt, Sheet, best_marks, full_marks, points
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.stripped_markup import DAMAGED, looks_damaged
from misstep.records import InputError

_QUESTION = re.compile(r"(\d+):(?:\s+(.*))?", re.DOTALL)
_CHOSEN = ("choice", "true-false")
_WRITTEN = ("numeric", "rich-fill-blank")
_LOST_FORMULA = re.compile(r"(?:|(?:work out|solve|simplify|calculate|evaluate|expand|what is|find)[\s:.?=]*)", re.I)


def read_classic(sheet: Sheet) -> SheetResults | None:
    """The log, if each question is headed `id: stem`, beside a column headed with its points."""
    headed = {
        place: _QUESTION.fullmatch(cell) or cell
        for place, cell in enumerate(sheet.header[:-1])
        if cell and points(cell) is None and points(sheet.header[place + 1]) is not None
    }
    if (
        all(isinstance(each, str) for each in headed.values())
        or sheet.place("ncorrect", "submitted", "sectionid") is None
    ):
        return None
    items = {  # a header that someone has retyped may have lost its id
        place: _item("", found, unknown=True)
        if isinstance(found, str)
        else _item(found[1], found[2] or "", unknown=True)
        for place, found in headed.items()
    }

    def answers(row: GridRow) -> list[Answer]:
        given = (place for place in items if row.cells[place] or row.cells[place + 1])  # the rest were never shown
        return [
            Answer(
                items[n],
                row.cells[n].replace(r"\,", ",") if r"\(" not in row.cells[n] else row.cells[n],
                full_marks(row.cells[n + 1], sheet.header[n + 1]),
            )
            for n in given
        ]

    return _log(sheet, "Canvas Classic", [(row, answers(row)) for row in sheet.rows()])


def read_new(sheet: Sheet) -> SheetResults | None:
    """The log, if each question has the columns ItemID, ItemType, its stem and EarnedPoints."""
    starts = [n for n, name in enumerate(sheet.folded[:-3]) if (name, sheet.folded[n + 1]) == ("itemid", "itemtype")]
    if not {"itemid", "itemtype", "earnedpoints"} <= set(sheet.folded) or (
        not starts and "response" in sheet.table.roles
    ):
        return None
    if len(starts) != sheet.folded.count("itemid") or any(sheet.folded[n + 3] != "earnedpoints" for n in starts):
        raise InputError(
            f"{sheet.table.name}: Canvas gives every question's columns the same names, and these have been moved, so "
            "marks cannot be matched to questions. Download the Student Analysis again."
        )
    rows = list(sheet.rows())
    stems = {start: plain_text(sheet.header[start + 2]) for start in starts}
    most = {start: best_marks(rows, start + 3, beside=start + 1) for start in starts}

    def answer(row: GridRow, start: int) -> Answer:
        number, kind, text, earned = row.cells[start : start + 4]
        item = _item(number, stems[start], unknown=kind in _CHOSEN)
        if kind not in _CHOSEN + _WRITTEN:
            item = item._replace(fault=unsupported(kind))
        return Answer(item, text, full_marks(earned, most[start]))

    given = [(row, [answer(row, start) for start in starts if row.cells[start]]) for row in rows]
    return _log(sheet, "Canvas New Quizzes", given)


def _item(number: str, stem: str, *, unknown: bool) -> RawQuestion:
    """Canvas draws formulae as pictures, and drops pictures from its exports."""
    lost = _LOST_FORMULA.fullmatch(stem) or looks_damaged(stem)
    return RawQuestion(id=number, stem=stem, hidden_options=unknown, fault=DAMAGED if lost else "")


def _log(sheet: Sheet, layout: str, given: list[tuple[GridRow, list[Answer]]]) -> SheetResults:
    identity = sheet.identity()
    if (school_id := sheet.place("sisid")) is not None:
        identity["alias"] = school_id
    if (section := sheet.place("sectionnames")) is not None:
        identity["class"] = section
    attempts = (
        Attempt(row, answers, sheet.cell(row, "submitted"), points(sheet.cell(row, "attempt")) or 0)
        for row, answers in given
    )
    return sheet.log(layout, attempts, identity=identity, flattening="tags")
