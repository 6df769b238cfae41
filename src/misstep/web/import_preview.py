"""What adding an upload would do to a class, and what the teacher must say first.

The receipt shows a preview, and adding stores one, so the two cannot differ.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

import polars as pl
from sqlalchemy import Connection

from misstep.formats.import_log import quoted
from misstep.formats.results.student_matching import RENUMBERED, matching_order
from misstep.formats.student_index import Appearance, StudentIndex
from misstep.formats.student_matcher import NoMatch, StudentMatch, match_sheet
from misstep.records import Notice
from misstep.records.history import STUDENTS, History
from misstep.store import appearances, imports
from misstep.store.database import digest_of
from misstep.store.imported_responses import ImportedResponses, ImportHeader, Stands
from misstep.store.imports import NewImport
from misstep.store.overlaps import Overlap, overlap_of_last
from misstep.web.upload_reading import ReadFile
from misstep.web.uploads import PendingUpload

ANSWER_FIELDS = ("who-", "stands-")
"""The names of the receipt's fields that answer a question begin with one of these."""
REPLACE = "replace"
_CHOICES = {"new": NoMatch.NEW, "out": NoMatch.LEFT_OUT}
_STUDENT = "student:"


@dataclass(frozen=True, slots=True)
class StudentQuestion:
    """Who one row of a file is. `options` has labels by the form's values, and `chosen` is "" if no guess is safe."""

    field: str
    file: str
    appearance: Appearance
    reason: str
    options: Mapping[str, str]
    chosen: str


@dataclass(frozen=True, slots=True)
class CopyQuestion:
    """Which answers stand, where a file disagrees with earlier ones. `chosen` is "" until the teacher has said."""

    field: str
    file: str
    overlap: Overlap
    options: Mapping[str, str]
    chosen: str


class ImportPreview:
    """An upload as it would be added, given the teacher's answers so far."""

    def __init__(self, tx: Connection, upload: PendingUpload, files: Sequence[ReadFile]) -> None:
        self.student_questions: list[StudentQuestion] = []
        self.copy_questions: list[CopyQuestion] = []
        self.newcomers: list[str] = []
        self.respelt: dict[str, str] = {}
        """The class's name for each student whom a file spells differently, by that spelling."""
        self.imports: list[NewImport] = []
        self.replaced: list[str] = []
        """The ids of the imports that are removed once the new ones have been added."""
        self._upload, self._index = upload, appearances.index_of(tx, upload.class_id)
        self._before = self._after = ImportedResponses.of(tx, upload.class_id)
        sheets = [(file, sheet) for file in files for sheet in file.sheets]
        matches: dict[int, list[StudentMatch]] = {}
        for number in matching_order([sheet for _, sheet in sheets]):
            matches[number] = self._match(sheets[number][0].name, number, sheets[number][1])
        for number, file in enumerate(files, 1):
            own = [match for n, (owner, _) in enumerate(sheets) if owner is file for match in matches[n]]
            self._plan(import_id(upload.id, number), file, own)

    @property
    def questions(self) -> list[StudentQuestion | CopyQuestion]:
        return [*self.student_questions, *self.copy_questions]

    def histories(self) -> tuple[History, History]:
        """The class's imported responses before and after."""
        return self._before.history(), self._after.history()

    def add(self, tx: Connection) -> None:
        imports.add_files(tx, self._upload.class_id, self.imports)
        if self.replaced:
            imports.remove(tx, self._upload.class_id, *self.replaced)

    def _match(self, file: str, number: int, sheet: Sequence[Appearance]) -> list[StudentMatch]:
        fields = {row: f"who-{digest_of([number, repr(row)])[:12]}" for row in sheet}
        answers = {row: answer for row in sheet if (answer := self._upload.answers.get(fields[row]))}
        choices = {row: _CHOICES.get(answer, unquote(answer.removeprefix(_STUDENT))) for row, answer in answers.items()}
        matches = match_sheet(self._index, sheet, choices=choices, offer_similar=True)
        for row in sorted(sheet, key=lambda row: row.label.casefold()):
            match = matches[row]
            if match.is_new:
                self.newcomers.append(row.label)
            if match.doubt:
                options = {_STUDENT + quote(id_): _described(self._index, id_) for id_ in match.candidates}
                options |= {"new": "A new student", "out": "Leave out"}
                guess = "new" if match.is_new else _STUDENT + quote(match.student)
                chosen = answers[row] if answers.get(row) in options else "" if match.doubt.needs_an_answer else guess
                self.student_questions.append(
                    StudentQuestion(fields[row], file, row, match.doubt.value, options, chosen)
                )
            elif match.student and not match.is_new and row.label != (name := self._index.name_of(match.student)):
                self.respelt[row.label] = name
        return [matches[row] for row in sheet]

    def _plan(self, id_: str, file: ReadFile, matches: Sequence[StudentMatch]) -> None:
        history = _history_of(file, matches, self._index)
        header = ImportHeader(id_, file.name, imports.layout_of(history))
        overlap = overlap_of_last(self._after.with_import(header, history)) if history.responses.height else None
        chosen = self._ask_which_stands(header, overlap) if overlap else ""
        header = replace(header, stands=Stands.NEW if chosen == REPLACE else Stands(chosen or Stands.BOTH))
        self._after = self._after.with_import(header, history)
        if overlap and overlap.copy_of and chosen == REPLACE:
            self.replaced.append(overlap.copy_of.id)
            self._after = self._after.without_import(overlap.copy_of.id)
        named = [match.remembered for match in matches if match.student]
        self.imports.append(NewImport(id_, self._upload.id, file.name, history, named, header.stands))

    def _ask_which_stands(self, header: ImportHeader, overlap: Overlap) -> str:
        options: dict[str, str] = {}
        if overlap.copy_of:
            options[REPLACE] = f"This file replaces {overlap.copy_of.name}, which is removed"
        if overlap.changed:
            options[Stands.NEW] = "This file is the correction: where they differ, its answers stand"
            options[Stands.OLD] = "The earlier answers stand, and only the rest of this file is added"
        options[Stands.BOTH] = "Both count: the questions were answered twice" if overlap.changed else "Keep both files"
        field = f"stands-{digest_of([header.id, header.name])[:12]}"
        chosen = answer if (answer := self._upload.answers.get(field, "")) in options else ""
        self.copy_questions.append(CopyQuestion(field, header.name, overlap, options, chosen))
        return chosen


def import_id(upload_id: str, file_number: int) -> str:
    """Each file becomes an import of its own, so that it can be removed alone."""
    return f"{upload_id}-{file_number}"


def _history_of(file: ReadFile, matches: Sequence[StudentMatch], index: StudentIndex) -> History:
    """A file's history, with a row of `students` for each match that is not left out."""
    kept = [number for number, match in enumerate(matches) if match.student]
    students = [(matches[number].student, index.name_of(matches[number].student), "") for number in kept]
    responses = file.history.responses.filter(pl.col("student").is_in(kept))
    responses = responses.with_columns(student=pl.Series(kept, dtype=pl.UInt32).search_sorted(responses["student"]))
    first, *others = file.history.receipts
    if count := file.history.responses.height - responses.height:
        names = ", ".join(quoted(match.remembered.label) for match in matches if not match.student)
        reason = f"the answers of {names}, unless you say who that is."
        first = replace(first, left_out=(*first.left_out, Notice(file.name, reason, count)))
    if any(match.remembered != row for match, row in zip(matches, sum(file.sheets, ()), strict=True)):
        first = replace(first, notes=(*first.notes, Notice(file.name, RENUMBERED)))
    frame = pl.DataFrame(students, STUDENTS, orient="row")
    return History(frame, file.history.questions, responses, (first, *others))


def _described(index: StudentIndex, student: str) -> str:
    """A student's name, and their id where that adds to it."""
    name = index.name_of(student)
    return student if student.startswith(name) else f"{name} ({student})"
