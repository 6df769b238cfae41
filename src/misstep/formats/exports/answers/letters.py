"""Letters from paper: Misstep's answer sheet, a teacher's own table, or a scanner's export.

A scanner's own key and marks are ignored, since each student's letters mean something different.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from misstep.formats.exports.answers.seats import AnswerFile, Seating, unknown
from misstep.formats.grid import Grid, GridRow
from misstep.formats.headers import STUDENT_ROLES, find_roles, fold
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.student_columns import read_student_columns
from misstep.formats.table import OVERFLOW, HeadedTable, find_tables
from misstep.quizzes.corrections import place_of
from misstep.quizzes.handout import LETTERS, Option, lettered
from misstep.quizzes.marks import Script
from misstep.records import InputError

_NUMBERED = re.compile(r"(?:q|qu|question|stu|item)?0*(\d{1,4})(?:studentresponses?)?")
_CODE_HEADERS = ("sheet", "sheetcode", "code")
_STRING_HEADERS = ("answers", "letters", "responses")
_LETTER = re.compile(r"\(?([A-Za-z])[.)]?")
_SEVERAL = re.compile(r"[A-I]{2,}|[a-i]{2,3}|[A-Ia-i](?:\s*[,;/&+ ]\s*[A-Ia-i])+")
_BLANKS = ("", "-", "--", "–", "—", ".", "_", "abs", "absent", "blank")


class LetterRow(NamedTuple):
    """A row: who it names, its sheet code, and its cells by the question's number or id."""

    row: int
    spellings: tuple[str, ...]
    group: str
    code: str
    cells: dict[str, str]
    strung: bool  # the letters were in one cell, where a missing one would shift all the rest

    @property
    def name(self) -> str:
        return next(filter(None, reversed(self.spellings)), "")


def read_letters(grids: Sequence[Grid], seatings: Sequence[Seating], options: ReadOptions) -> AnswerFile | None:
    """The scripts, or None if no sheet of the source is a table of letters."""
    ids = {question.id for seating in seatings for question in seating.handout.questions}
    tables = find_tables(grids, options, lambda table: _holds_letters(table, ids, options))
    if not tables:
        return None
    ledger = ImportLog(tables[0].name)
    for grid in grids:
        if not any(table.grid is grid for table in tables):
            ledger.leave_out_sheet(grid.name, "no letters were found in it.")
    entries: list[LetterRow] = []
    for table in tables:
        ledger.leave_out_rows([row.number for row in table.rows() if len(row.cells) > len(table.header)], OVERFLOW)
        entries += _entries(table, ids, options)
    scripts = _ScriptReader(entries, seatings, ledger).scripts()
    answered = [script for found in scripts.values() for script in found if any(script.responses)]
    receipt = ledger.receipt(
        "letters",
        students=len(answered),
        questions=len({n for script in answered for n, response in enumerate(script.responses) if response}),
        responses=sum(bool(response) for script in answered for response in script.responses),
    )
    return AnswerFile(scripts, receipt)


def _holds_letters(table: HeadedTable, ids: set[str], options: ReadOptions) -> bool:
    entries = list(_entries(table, ids, options))
    cells = [cell for entry in entries for cell in entry.cells.values() if cell.lower() not in _BLANKS]
    if any(entry.code and entry.cells for entry in entries) and not cells:
        raise InputError(f"{table.name}: no letters have been typed into it. Fill it in, and save it.")
    return 2 * sum(bool(_LETTER.fullmatch(cell) or _SEVERAL.fullmatch(cell)) for cell in cells) > len(cells)


def _entries(table: HeadedTable, ids: set[str], options: ReadOptions) -> Iterator[LetterRow]:
    """The rows of a table with a column for each question, a string of letters, or a row for each letter."""
    folded = [fold(cell) for cell in table.header]
    who = find_roles(table.header, options.columns, among=(*STUDENT_ROLES, "class"))
    code = next((place for place, name in enumerate(folded) if name in _CODE_HEADERS), None)
    if code is None and not who.keys() & set(STUDENT_ROLES):
        return
    labels = {place: found[1] for place, name in enumerate(folded) if (found := _NUMBERED.fullmatch(name))}
    labels |= {place: cell for place, cell in enumerate(table.header) if cell in ids and place not in labels}
    string = next((place for place, name in enumerate(folded) if name in _STRING_HEADERS), None)
    asked = table.roles.get("question_id", table.roles.get("question"))
    given = table.roles.get("response", folded.index("letter") if "letter" in folded else table.roles.get("answer"))

    def cells(row: GridRow) -> dict[str, str]:
        if labels:
            return {label: row.cells[place] for place, label in labels.items()}
        if asked is not None and given is not None:
            return {row.cells[asked]: row.cells[given]}
        return {} if string is None else {str(n): cell for n, cell in enumerate(_split(row.cells[string]), 1)}

    if len(set(labels.values())) < len(labels):
        return
    rows = [row for row in table.rows() if len(row.cells) == len(table.header) and row.cells != table.header]
    columns = {"student": [""] * len(rows)} | {role: [row.cells[place] for row in rows] for role, place in who.items()}
    people = read_student_columns(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)))
    for row, (number, name, alias, group) in zip(rows, people.rows(), strict=True):
        sheet = "" if code is None else fold(row.cells[code]).upper()
        yield LetterRow(
            row.number, (number, alias, name), group, sheet, cells(row), not labels and (asked is None or given is None)
        )


def _split(letters: str) -> list[str]:
    """`ABD-C`, `ABD-C AB` or `A, B, D, , C`."""
    return [part.strip() for part in letters.split(",")] if "," in letters else list("".join(letters.split()))


class _ScriptReader:
    """Turns rows into scripts, and lists whatever cannot be placed."""

    def __init__(self, entries: Sequence[LetterRow], seatings: Sequence[Seating], ledger: ImportLog) -> None:
        self._entries, self._seatings, self._ledger = entries, seatings, ledger
        self._by_code = {code: seating for seating in seatings for code in seating.handout.sheets}
        self._usual = self._usual_seating() if any(not entry.code for entry in entries) else None

    def scripts(self) -> dict[str, list[Script]]:
        rows: dict[tuple[str, str], list[tuple[str, LetterRow]]] = defaultdict(list)
        for entry in self._entries:
            placed = self._place(entry)
            if isinstance(placed, str):
                self._ledger.leave_out_rows([entry.row] * len(_filled(entry)), placed)
            else:
                student, sheet = placed
                rows[self._by_code[sheet].handout.code, student].append((sheet, entry))
        scripts = defaultdict(list)
        for (handout, student), found in rows.items():
            filled = [(sheet, entry) for sheet, entry in found if _filled(entry)] or found[:1]
            if len({sheet for sheet, _ in filled}) > 1:
                self._ledger.leave_out_rows([entry.row for _, entry in filled], "one student has two sheets. Keep one.")
            else:
                scripts[handout].append(self._script(student, filled[0][0], [entry for _, entry in filled]))
        return scripts

    def _usual_seating(self) -> Seating:
        """The handout of the rows that have no sheet code."""
        coded = {self._by_code[entry.code] for entry in self._entries if entry.code in self._by_code}
        width = len({label for entry in self._entries for label in _filled(entry)})
        found = list(coded or self._seatings)
        tests: tuple[Callable[[Seating], bool], ...] = (
            lambda one: any(one.find(entry.spellings, entry.group) for entry in self._entries),
            lambda one: len(one.handout.questions) >= width,
            lambda one: bool({"pdf", "xlsx"} & set(one.handout.formats)),
        )
        for fits in tests:
            found = [seating for seating in found if fits(seating)] or found
        if len(found) > 1:
            codes = ", ".join(seating.handout.code for seating in found)
            raise InputError(
                f"{self._ledger.file}: it gives no sheet codes, and {len(found)} quizzes were handed out from this "
                f"folder ({codes}). Add a Sheet column, or pass --sheet with the code on any one of the papers."
            )
        if len(self._seatings) > 1:
            handout = found[0].handout
            formats = " and ".join(handout.formats)
            self._ledger.note("", f"rows with no sheet code were marked against the {formats} export ({handout.code}).")
        return found[0]

    def _place(self, entry: LetterRow) -> tuple[str, str] | str:
        """A row's student and sheet, or why it has none. The code says what the letters mean, and the name whose."""
        seating = self._by_code.get(entry.code) if entry.code else self._usual
        if seating is None:
            return f"no sheet from this folder has the code {quoted(entry.code)}. Check it."
        if entry.strung and _filled(entry) and len(entry.cells) != (wanted := len(seating.handout.questions)):
            return f"it has {len(entry.cells)} letters for {wanted} questions. Type a dash for each blank."
        owners = [seat.student for seat in seating.handout.seats if seat.sheet == entry.code]
        if not entry.name:
            return (owners[0], entry.code) if len(owners) == 1 else "no student is named. Fill in the student."
        students = [student.id for student in seating.find(entry.spellings, entry.group)]
        students = [student for student in students if student in owners] or students
        if len(students) > 1:
            return f"several students are called {quoted(entry.name)}. Use their ids."
        if not seating.handout.seats:
            return students[0] if students else entry.spellings[0] or entry.name, seating.handout.code
        if not students:
            return unknown(entry.name)
        if entry.code and students[0] not in owners and _filled(entry):
            self._ledger.note(
                "", f"{quoted(entry.name)} was marked on sheet {entry.code}, which was meant for another."
            )
        return students[0], entry.code or seating.sheet_of[students[0]]

    def _script(self, student: str, sheet: str, entries: Iterable[LetterRow]) -> Script:
        handout = self._by_code[sheet].handout
        given: dict[int, dict[str, int]] = defaultdict(dict)
        for entry in entries:
            for label, cell in _filled(entry).items():
                place = place_of(handout, label)
                if place is None:
                    self._ledger.leave_out_rows([entry.row], f"the quiz has no question {quoted(label)}.")
                elif text := self._option(cell, handout.sheets[sheet].options[place], entry.row, place + 1):
                    given[place][text] = entry.row
        responses = [""] * len(handout.questions)
        for place, texts in given.items():
            if len(texts) > 1:
                self._ledger.leave_out_rows(texts.values(), f"Q{place + 1} has different letters in two rows.")
            else:
                (responses[place],) = texts
        return Script(student, sheet, tuple(responses))

    def _option(self, cell: str, options: Sequence[Option], row: int, number: int) -> str:
        letter = found[1].upper() if (found := _LETTER.fullmatch(cell)) else ""
        if option := lettered(options).get(letter):
            return option.text
        cause = (
            "more than one letter"
            if _SEVERAL.fullmatch(cell)
            else f"not a letter from A to {LETTERS[len(options) - 1]}"
        )
        self._ledger.leave_out_rows([row], f"Q{number} is {quoted(cell)}, which is {cause}. It counts as blank.")
        return ""


def _filled(entry: LetterRow) -> dict[str, str]:
    return {label: cell for label, cell in entry.cells.items() if cell.lower() not in _BLANKS}
