"""Reads Canvas's Student Analysis, from Classic Quizzes and from New Quizzes."""

import re

from misstep.formats.grid import GridRow
from misstep.formats.markup import plain_text
from misstep.formats.raw_question import RawQuestion, unsupported
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse, highest_mark, is_full_marks, points
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.stripped_markup import STRIPPED, looks_stripped
from misstep.records import InputError

_ID_AND_STEM = re.compile(r"(\d+):(?:\s+(.*))?", re.DOTALL)
_CHOICE_TYPES = ("choice", "true-false")
_WRITTEN_TYPES = ("numeric", "rich-fill-blank")
_BARE_INSTRUCTION = re.compile(
    r"(?:|(?:work out|solve|simplify|calculate|evaluate|expand|what is|find)[\s:.?=]*)", re.I
)


def read_classic(table: AttemptTable) -> SheetResults | None:
    """The results, if each question's column is headed `id: stem`, and the next column is headed with its points."""
    headers = {
        column: cell
        for column, cell in enumerate(table.header[:-1])
        if cell and points(cell) is None and points(table.header[column + 1]) is not None
    }
    has_ids = any(map(_ID_AND_STEM.fullmatch, headers.values()))
    if not has_ids or table.column("ncorrect", "submitted", "sectionid") is None:
        return None
    questions = {}
    for column, header in headers.items():
        match = _ID_AND_STEM.fullmatch(header)
        id_, stem = match.groups("") if match else ("", header)  # A header that was retyped may have lost its id.
        questions[column] = _question(id_, stem, hidden_options=True)

    def attempt(row: GridRow) -> QuizAttempt:
        responses = []
        for column, question in questions.items():
            text, earned = row.cells[column : column + 2]
            if not (text or earned):  # This student was never shown the question.
                continue
            if r"\(" not in text:  # Canvas escapes commas, but in LaTeX `\,` is a space.
                text = text.replace(r"\,", ",")
            responses.append(RawResponse(question, text, right=is_full_marks(earned, table.header[column + 1])))
        return _attempt(table, row, responses)

    return _results(table, "Canvas Classic", [attempt(row) for row in table.rows()])


def read_new(table: AttemptTable) -> SheetResults | None:
    """The results, if each question has four columns: ItemID, ItemType, its stem and EarnedPoints."""
    names = table.folded_header
    if not {"itemid", "itemtype", "earnedpoints"} <= set(names):
        return None
    starts = [column for column in range(len(names) - 3) if names[column : column + 2] == ["itemid", "itemtype"]]
    if not starts and "response" in table.headed.roles:  # It is an ordinary table of responses.
        return None
    if len(starts) != names.count("itemid") or any(names[start + 3] != "earnedpoints" for start in starts):
        raise InputError(
            f"{table.headed.name}: Canvas gives every question's columns the same names, and these have been moved, so "
            "marks cannot be matched to questions. Download the Student Analysis again."
        )
    rows = list(table.rows())
    stems = {start: plain_text(table.header[start + 2]) for start in starts}
    possible = {start: highest_mark(rows, start + 3, beside=start + 1) for start in starts}

    def response(row: GridRow, start: int) -> RawResponse:
        id_, kind, text, earned = row.cells[start : start + 4]
        kind = kind.casefold()
        question = _question(id_, stems[start], hidden_options=kind in _CHOICE_TYPES)
        if kind not in _CHOICE_TYPES + _WRITTEN_TYPES:
            question = question._replace(fault=unsupported(kind))
        return RawResponse(question, text, right=is_full_marks(earned, possible[start]))

    attempts = [_attempt(table, row, [response(row, start) for start in starts if row.cells[start]]) for row in rows]
    return _results(table, "Canvas New Quizzes", attempts)


def _question(id_: str, stem: str, *, hidden_options: bool) -> RawQuestion:
    # Canvas draws formulae as pictures and drops pictures from its exports, which can leave only "Solve".
    lost_mathematics = _BARE_INSTRUCTION.fullmatch(stem) or looks_stripped(stem)
    return RawQuestion(id=id_, stem=stem, hidden_options=hidden_options, fault=STRIPPED if lost_mathematics else "")


def _attempt(table: AttemptTable, row: GridRow, responses: list[RawResponse]) -> QuizAttempt:
    return QuizAttempt(
        row, responses, time=table.cell(row, "submitted"), number=points(table.cell(row, "attempt")) or 0
    )


def _results(table: AttemptTable, layout: str, attempts: list[QuizAttempt]) -> SheetResults:
    student_columns = table.student_columns()
    if (school_id := table.column("sisid")) is not None:
        student_columns["alias"] = school_id
    if (section := table.column("sectionnames")) is not None:
        student_columns["class"] = section
    return table.results(layout, attempts, student_columns=student_columns, stripping="tags")
