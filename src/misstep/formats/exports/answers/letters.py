"""Letters from paper: Misstep's answer sheet, a teacher's own table, or a scanner's export.

A scanner's own key and marks are ignored, since each student's letters mean something different.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from misstep.formats.exports.answers.seats import AnswerFile, Seating, not_on_quiz
from misstep.formats.grid import Grid, GridRow
from misstep.formats.headers import STUDENT_ROLES, find_roles, fold
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.student_columns import students_in_rows
from misstep.formats.table import HeadedTable, find_tables
from misstep.quizzes.corrections import place_of
from misstep.quizzes.handout import LETTERS, Handout, Option, lettered
from misstep.quizzes.marks import Script
from misstep.records import InputError

_NUMBERED = re.compile(r"(?:q|qu|question|stu|item)?0*(\d{1,4})(?:studentresponses?)?")
_CODE_HEADERS = ("sheet", "sheetcode", "code")
_STRING_HEADERS = ("answers", "letters", "responses")
_LETTER = re.compile(r"\(?([A-Za-z])[.)]?")
_SEVERAL = re.compile(r"[A-I]{2,}|[a-i]{2,3}|[A-Ia-i](?:\s*[,;/&+ ]\s*[A-Ia-i])+")
_BLANKS = ("", "-", "--", "–", "—", ".", "_", "abs", "absent", "blank")


class LetterRow(NamedTuple):
    """A row of a table: the spellings of its student, its sheet code, and its cells by question number or id."""

    number: int
    spellings: tuple[str, ...]
    group: str
    code: str
    cells: dict[str, str]
    in_one_cell: bool  # All the letters were in one cell, where a missing one would shift the rest.

    @property
    def name(self) -> str:
        return next(filter(None, reversed(self.spellings)), "")


def read_letters(
    grids: Sequence[Grid], seatings: Sequence[Seating], options: ReadOptions, handed_out: Sequence[Handout]
) -> AnswerFile | None:
    """The scripts, or None if no sheet of the source is a table of letters."""
    ids = {question.id for seating in seatings for question in seating.handout.questions}
    tables = find_tables(grids, options, lambda table: _holds_letters(table, ids, options))
    if not tables:
        return None
    log = ImportLog(tables[0].name)
    for grid in grids:
        log.note_encoding(grid.encoding)
        if not any(table.grid is grid for table in tables):
            log.leave_out_sheet(grid.name, "no letters were found in it.")
    letter_rows: list[LetterRow] = []
    for table in tables:
        for row in table.rows():
            if fault := table.fault_in(row):
                log.leave_out_rows([row.number], fault)
        letter_rows += _letter_rows(table, ids, options)
    scripts = _ScriptReader(letter_rows, seatings, log, handed_out).scripts()
    answered = [script for of_handout in scripts.values() for script in of_handout if any(script.responses)]
    receipt = log.receipt(
        "letters",
        students=len(answered),
        questions=len({n for script in answered for n, response in enumerate(script.responses) if response}),
        responses=sum(bool(response) for script in answered for response in script.responses),
    )
    return AnswerFile(scripts, receipt)


def _holds_letters(table: HeadedTable, ids: set[str], options: ReadOptions) -> bool:
    letter_rows = list(_letter_rows(table, ids, options))
    cells = [cell for letter_row in letter_rows for cell in letter_row.cells.values() if cell.lower() not in _BLANKS]
    if any(letter_row.code and letter_row.cells for letter_row in letter_rows) and not cells:
        raise InputError(f"{table.name}: no letters have been typed into it. Fill it in, and save it.")
    return 2 * sum(bool(_LETTER.fullmatch(cell) or _SEVERAL.fullmatch(cell)) for cell in cells) > len(cells)


def _letter_rows(table: HeadedTable, ids: set[str], options: ReadOptions) -> Iterator[LetterRow]:
    """The rows of a table with a column for each question, a string of letters, or a row for each letter."""
    folded = [fold(cell) for cell in table.header]
    who = find_roles(table.header, options.columns, among=(*STUDENT_ROLES, "class"))
    code = next((place for place, name in enumerate(folded) if name in _CODE_HEADERS), None)
    if code is None and not who.keys() & set(STUDENT_ROLES):
        return
    labels = {place: match[1] for place, name in enumerate(folded) if (match := _NUMBERED.fullmatch(name))}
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
    rows = [row for row in table.rows() if not table.fault_in(row)]
    # A table with sheet codes need not name its students.
    people = students_in_rows(rows, who).rows() if who else [("", "", "", "")] * len(rows)
    for row, (number, name, alias, group) in zip(rows, people, strict=True):
        sheet = "" if code is None else fold(row.cells[code]).upper()
        yield LetterRow(
            row.number, (number, alias, name), group, sheet, cells(row), not labels and (asked is None or given is None)
        )


def _split(letters: str) -> list[str]:
    """`ABD-C`, `ABD-C AB` or `A, B, D, , C`."""
    return [part.strip() for part in letters.split(",")] if "," in letters else list("".join(letters.split()))


class _ScriptReader:
    """Turns rows into scripts, and lists whatever cannot be placed."""

    def __init__(
        self,
        letter_rows: Sequence[LetterRow],
        seatings: Sequence[Seating],
        log: ImportLog,
        handed_out: Sequence[Handout],
    ) -> None:
        self._letter_rows, self._seatings, self._log = letter_rows, seatings, log
        self._handed_out = {handout.number for handout in handed_out}
        self._by_code = {code: seating for seating in seatings for code in seating.handout.sheets}
        self._default = self._default_seating() if any(not letter_row.code for letter_row in letter_rows) else None

    def scripts(self) -> dict[str, list[Script]]:
        by_student: dict[tuple[str, str], list[tuple[str, LetterRow]]] = defaultdict(list)
        for letter_row in self._letter_rows:
            placed = self._place(letter_row)
            if isinstance(placed, str):
                self._log.leave_out_rows([letter_row.number] * len(_filled(letter_row)), placed)
            else:
                student, sheet = placed
                by_student[self._by_code[sheet].handout.code, student].append((sheet, letter_row))
        scripts = defaultdict(list)
        for (handout, student), placed_rows in by_student.items():
            filled = [(sheet, letter_row) for sheet, letter_row in placed_rows if _filled(letter_row)] or placed_rows[
                :1
            ]
            if len({sheet for sheet, _ in filled}) > 1:
                self._log.leave_out_rows(
                    [letter_row.number for _, letter_row in filled], "one student has two sheets. Keep one."
                )
            else:
                scripts[handout].append(self._script(student, filled[0][0], [letter_row for _, letter_row in filled]))
        return scripts

    def _default_seating(self) -> Seating:
        """The handout of the rows that have no sheet code."""
        coded = {self._by_code[letter_row.code] for letter_row in self._letter_rows if letter_row.code in self._by_code}
        width = len({label for letter_row in self._letter_rows for label in _filled(letter_row)})
        candidates = list(coded or self._seatings)
        preferences: tuple[Callable[[Seating], bool], ...] = (
            lambda candidate: any(
                candidate.find(letter_row.spellings, letter_row.group) for letter_row in self._letter_rows
            ),
            lambda candidate: len(candidate.handout.questions) >= width,
            lambda candidate: candidate.handout.number in self._handed_out,
            lambda candidate: not self._handed_out and bool({"pdf", "xlsx"} & set(candidate.handout.formats)),
            lambda candidate: not self._handed_out and "slides" in candidate.handout.formats,
        )
        for fits in preferences:
            candidates = [seating for seating in candidates if fits(seating)] or candidates
        if len(candidates) > 1:
            codes = ", ".join(seating.handout.code for seating in candidates)
            raise InputError(
                f"{self._log.file}: it gives no sheet codes, and {len(candidates)} quizzes were handed out from this "
                f"folder ({codes}). Add a Sheet column, or pass --sheet with the code on any one of the papers."
            )
        if len(self._seatings) > 1:
            handout = candidates[0].handout
            formats = " and ".join(handout.formats)
            self._log.note("", f"rows with no sheet code were marked against the {formats} export ({handout.code}).")
        return candidates[0]

    def _place(self, letter_row: LetterRow) -> tuple[str, str] | str:
        """A row's student and sheet, or the reason why it cannot be marked.

        The sheet code says what the letters mean, and the name says whose they are.
        """
        seating = self._by_code.get(letter_row.code) if letter_row.code else self._default
        if seating is None:
            return f"no sheet from this folder has the code {quoted(letter_row.code)}. Check it."
        if (
            letter_row.in_one_cell
            and _filled(letter_row)
            and len(letter_row.cells) != (wanted := len(seating.handout.questions))
        ):
            return f"it has {len(letter_row.cells)} letters for {wanted} questions. Type a dash for each blank."
        owners = [seat.student for seat in seating.handout.seats if seat.sheet == letter_row.code]
        if not letter_row.name:
            return (owners[0], letter_row.code) if len(owners) == 1 else "no student is named. Fill in the student."
        students = [student.id for student in seating.find(letter_row.spellings, letter_row.group)]
        students = [student for student in students if student in owners] or students
        if len(students) > 1:
            return f"several students are called {quoted(letter_row.name)}. Use their ids."
        if not seating.handout.seats:
            return students[0] if students else letter_row.spellings[0] or letter_row.name, seating.handout.code
        if not students:
            return not_on_quiz(letter_row.name)
        if letter_row.code and students[0] not in owners and _filled(letter_row):
            self._log.note(
                "", f"{quoted(letter_row.name)} was marked on sheet {letter_row.code}, which was meant for another."
            )
        return students[0], letter_row.code or seating.sheet_of[students[0]]

    def _script(self, student: str, sheet: str, letter_rows: Iterable[LetterRow]) -> Script:
        handout = self._by_code[sheet].handout
        given: dict[int, dict[str, int]] = defaultdict(dict)
        for letter_row in letter_rows:
            for label, cell in _filled(letter_row).items():
                place = place_of(handout, label)
                if place is None:
                    self._log.leave_out_rows([letter_row.number], f"the quiz has no question {quoted(label)}.")
                elif text := self._option(cell, handout.sheets[sheet].options[place], letter_row.number, place + 1):
                    given[place][text] = letter_row.number
        responses = [""] * len(handout.questions)
        for place, texts in given.items():
            if len(texts) > 1:
                self._log.leave_out_rows(texts.values(), f"Q{place + 1} has different letters in two rows.")
            else:
                (responses[place],) = texts
        return Script(student, sheet, tuple(responses))

    def _option(self, cell: str, options: Sequence[Option], row: int, number: int) -> str:
        letter = match[1].upper() if (match := _LETTER.fullmatch(cell)) else ""
        if option := lettered(options).get(letter):
            return option.text
        cause = (
            "more than one letter"
            if _SEVERAL.fullmatch(cell)
            else f"not a letter from A to {LETTERS[len(options) - 1]}"
        )
        self._log.leave_out_rows([row], f"Q{number} is {quoted(cell)}, which is {cause}. It counts as blank.")
        return ""


def _filled(letter_row: LetterRow) -> dict[str, str]:
    return {label: cell for label, cell in letter_row.cells.items() if cell.lower() not in _BLANKS}
