"""Finds the columns of Moodle's Responses report. Its headers follow the site's language, but its order does not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, fold
from misstep.formats.results.attempts import AttemptTable

_GRADE = re.compile(r"[^\d/]+/\s*\d+(?:[.,]\d+)?")
# A teacher may number the questions in their own way: 1a, 2.1 or iv.
_ENGLISH = re.compile(r"(question|response|right answer)[\s_]*(\d[\w.() -]{0,15}|(?<=\s)\S{1,16})", re.IGNORECASE)
_TRANSLATED = re.compile(r"(\D+?)\s*(\d[\w.()-]{0,15})")
_FIRST_NAME = re.compile(r"vorname|prénom|nombre|nome|voornaam|imię|имя")
_ID = re.compile(r"(?i)\bid\b|matri|identifi")
_COLUMNS_BEFORE_GRADE = 4  # They are the state, the start, the end and the duration.


class Slot(NamedTuple):
    """The columns for one place in the quiz. The report leaves out the question and the right answer unless asked."""

    response: int
    question: int | None = None
    right_answer: int | None = None


class MoodleColumns(NamedTuple):
    """`slots` are by their numbers. If the report `is_english`, its states can be read."""

    slots: dict[int, Slot]
    grade: int | None
    state: int | None
    started: int | None
    completed: int | None
    is_english: bool


def find_columns(table: AttemptTable) -> MoodleColumns | None:
    """The columns, or None if the table is not a Responses report."""
    return _in_english(table) or _in_another_language(table.header)


def student_columns(table: AttemptTable, columns: MoodleColumns, rows: Sequence[GridRow]) -> dict[str, int]:
    """The columns that identify a row's student. The report starts with their two names."""
    roles = table.student_columns()
    if columns.is_english or columns.state is None:
        return roles
    if not roles.keys() & {"name", "first_name", "last_name"}:
        first = 0 if _FIRST_NAME.fullmatch(table.folded_header[0]) else 1
        roles |= {"first_name": first, "last_name": 1 - first}
    for column in range(2, columns.state):
        if any("@" in row.cells[column] for row in rows):
            roles.setdefault("email", column)
        elif _ID.search(table.header[column]):
            roles.setdefault("student_id", column)
    return {role: column for role, column in roles.items() if role in (*STUDENT_ROLES, "class")}


def _in_english(table: AttemptTable) -> MoodleColumns | None:
    by_label: dict[str, dict[str, int]] = defaultdict(dict)
    for column, cell in enumerate(table.header):
        if match := _ENGLISH.fullmatch(cell):
            by_label[match[2]].setdefault(match[1].lower().replace(" ", "_"), column)
    slots = {label: Slot(**columns) for label, columns in by_label.items() if "response" in columns}
    grade = next((column for column, name in enumerate(table.folded_header) if re.fullmatch(r"grade\d+", name)), None)
    state = table.column("state", "status")
    has_numbers = any(label[0].isdigit() for label in slots)
    if not slots or (grade is None and (state is None or not has_numbers)):
        return None
    started, completed = table.column("startedon", "started"), table.column("completed")
    return MoodleColumns(_numbered(slots), grade, state, started, completed, is_english=True)


def _in_another_language(header: Sequence[str]) -> MoodleColumns | None:
    """After the grade come one, two or three columns for each slot, with the same words before each slot's number."""
    grade = next((column for column, cell in enumerate(header) if _GRADE.fullmatch(cell)), None)
    if grade is None or grade < 2 + _COLUMNS_BEFORE_GRADE:
        return None
    by_label: dict[str, dict[str, int]] = defaultdict(dict)
    for column in range(grade + 1, len(header)):
        if match := _TRANSLATED.fullmatch(header[column]):
            by_label[match[2]][fold(match[1])] = column
    words = {tuple(columns) for columns in by_label.values()}
    if len(words) != 1 or len(only_words := words.pop()) > 3 or min(map(len, only_words)) < 2:
        return None
    if only_words in (("question",), ("qu",), ("qn",)):  # It is a teacher's own sheet.
        return None
    slots = {label: _slot(columns) for label, columns in by_label.items()}
    return MoodleColumns(_numbered(slots), grade, grade - 4, grade - 3, grade - 2, is_english=False)


def _slot(columns_by_words: dict[str, int]) -> Slot:
    words, columns = list(columns_by_words), list(columns_by_words.values())
    if len(columns) == 1:
        return Slot(columns[0])
    if len(columns) == 2 and words[0] in words[1]:  # "Richtige Antwort" follows "Antwort".
        return Slot(columns[0], right_answer=columns[1])
    return Slot(columns[1], columns[0], *columns[2:])


def _numbered(slots: dict[str, Slot]) -> dict[int, Slot]:
    """The slots by their own numbers or, if any has a label such as 1a, by their places."""
    if all(label.isdecimal() and len(label) < 5 for label in slots):
        return {int(label): slot for label, slot in slots.items()}
    return dict(enumerate(slots.values(), 1))
