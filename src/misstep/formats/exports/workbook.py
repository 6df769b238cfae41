"""Workbooks: the whole quiz, the empty answer sheet, and scores. A cell holds text or a number, and never a formula."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO
from typing import Any

import xlsxwriter

from misstep.formats.exports.documents import Document, Pack, Style
from misstep.quizzes.handout import LETTERS, Handout, Seat, lettered
from misstep.records import Notice
from misstep.reports.options import typeset_options
from misstep.reports.plain import plain
from misstep.reports.wording import SOURCES, cautions

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
EMPTY_ROWS = 40
_WHO = {"Student": 14, "Name": 24, "Class": 10, "Version": 9, "Sheet": 10}

Cell = str | int | float | None


class Book:
    """A workbook whose sheets are tables."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._header = book.add_format({"bold": True, "font_color": "white", "bg_color": "#23558c", "valign": "top"})
        self._number = book.add_format({"valign": "top", "align": "left"})
        self._text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})  # so 1/2 is not a date

    def table(self, name: str, widths: Mapping[str, int], rows: Iterable[Sequence[Cell]], *, frozen: int = 0) -> Any:
        """Add a sheet, with `widths` by header and its first `frozen` columns kept in view."""
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, frozen)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.hide_gridlines(0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for column, (header, width) in enumerate(widths.items()):
            sheet.set_column(column, column, width, self._text)
            sheet.write_string(0, column, header, self._header)
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    sheet.write_number(row, column, cell, self._number)
                elif cell:
                    # XlsxWriter takes a string between <r> and </r> for its own rich-text XML.
                    sheet.write_string(row, column, f"{cell} " if cell.startswith("<r>") else cell, self._text)
        return sheet


@contextmanager
def _book(into: BytesIO) -> Iterator[Book]:
    with xlsxwriter.Workbook(into, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same quiz gives the same bytes
        yield Book(book)


def write(handout: Handout, style: Style) -> Pack:
    """The teacher's workbook: each student's questions and options, the key to each option, and who gets which."""
    most = max(len(options) for sheet in handout.sheets.values() for options in sheet.options)
    letters = dict.fromkeys(LETTERS[:most], 16)
    with _book(data := BytesIO()) as book:
        book.table("Quiz", {**_WHO, "Number": 9, "Question": 50, **letters}, _quiz_rows(handout), frozen=2)
        columns = {"Sheet": 10, "Number": 9, "Letter": 8, "Option": 18, "Role": 10, "Misconception": 50, "Working": 60}
        book.table("Teacher's key", {**columns, "Rests on": 26}, _key_rows(handout))
        keys = ((*_who(handout, seat), " ".join(handout.sheets[seat.sheet].key_letters)) for seat in _seats(handout))
        book.table("Who gets which", {**_WHO, "Keys": 40}, keys)
        notes = [style.title, "Only the sheet named Quiz is fit for students to see."]
        notes += cautions(handout)
        book.table("About", {"About": 110}, ([note] for note in notes))
    notices = tuple(
        Notice(f"Question {number}", "its picture is not in the workbook. The PDF and the slides have it.")
        for number, question in enumerate(handout.questions, 1)
        if question.pictures
    )
    return Pack((Document(".xlsx", "the quiz and its key, for the teacher", XLSX, data.getvalue()),), notices)


def answer_sheet(handout: Handout) -> Document:
    """A row for each student, with their version and sheet code, and an empty cell for each letter."""
    numbers = {f"Q{number}": 5 for number in range(1, len(handout.questions) + 1)}
    rows = [_who(handout, seat) for seat in _seats(handout)] * (1 if handout.seats else EMPTY_ROWS)
    with _book(data := BytesIO()) as book:
        book.table("Answers", {**_WHO, **numbers}, rows, frozen=2)
    return Document("-answers.xlsx", "who gets which sheet, with room to type their letters", XLSX, data.getvalue())


def tables(sheets: Mapping[str, tuple[Mapping[str, int], Iterable[Sequence[Cell]]]]) -> bytes:
    """A workbook from each sheet's name, its columns' widths by header, and its rows."""
    with _book(data := BytesIO()) as book:
        for name, (widths, rows) in sheets.items():
            book.table(name, widths, rows)
    return data.getvalue()


def _seats(handout: Handout) -> Sequence[Seat]:
    return handout.seats or [Seat("", "", "", handout.code)]


def _who(handout: Handout, seat: Seat) -> tuple[Cell, ...]:
    return seat.student, seat.name, seat.group, handout.sheets[seat.sheet].version, seat.sheet


def _quiz_rows(handout: Handout) -> Iterator[Sequence[Cell]]:
    for seat in _seats(handout):
        asked = zip(handout.questions, handout.sheets[seat.sheet].options, strict=True)
        for number, (question, options) in enumerate(asked, 1):
            typeset = typeset_options((option.text for option in options), question.stem)
            yield (
                *_who(handout, seat),
                number,
                plain(question.stem),
                *(typeset[option.text].plain for option in options),
            )


def _key_rows(handout: Handout) -> Iterator[Sequence[Cell]]:
    for sheet in handout.sheets.values():
        for number, (question, options) in enumerate(zip(handout.questions, sheet.options, strict=True), 1):
            typeset = typeset_options((option.text for option in options), question.stem)
            for letter, option in lettered(options).items():
                working = "\n".join(plain(step.text) for step in option.steps)
                source = SOURCES[option.source] if option.source else ""
                mistake = plain(handout.mistake(option))
                yield sheet.code, number, letter, typeset[option.text].plain, str(option.role), mistake, working, source
