"""The code shared by layouts that have a row for each attempt at a quiz, and columns for each question."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import polars as pl

from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, find_roles, fold, name_questions
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.sheet_results import SheetResults, Stripping
from misstep.formats.results.student_columns import identities, students_in_rows
from misstep.formats.table import HeadedTable
from misstep.formats.times import AmbiguousDatesError, read_times
from misstep.records import InputError

_ROW_SCHEMA = {"row": pl.UInt32, "student": pl.UInt32, "question": pl.UInt32, "text": pl.UInt32, "right": pl.Boolean}


class RawResponse(NamedTuple):
    """A response as a file gives it.

    `right` says whether the platform gave it full marks, if that is known. `row` is its own row's number in a layout
    that has a row for each response, and 0 in any other. `time` is for a sheet that dates each question.
    """

    question: RawQuestion
    text: str
    right: bool | None = None
    row: int = 0
    time: str = ""


class QuizAttempt(NamedTuple):
    """An attempt at a quiz. `number` is the platform's count of attempts, and `fault` is a reason to leave it out."""

    row: GridRow
    responses: Sequence[RawResponse]
    time: str = ""
    number: float = 0
    fault: str = ""


class AttemptTable:
    """A table of attempts. It finds columns by their folded names, and turns a layout's attempts into results."""

    def __init__(self, headed: HeadedTable, options: ReadOptions) -> None:
        self.headed = headed
        self.header = headed.header
        self.folded_header = [fold(cell) for cell in headed.header]
        self.import_log = ImportLog(headed.name)
        self._options = options
        self._columns: dict[str, int] = {}
        for column, name in enumerate(self.folded_header):
            self._columns.setdefault(name, column)

    def headed_by(self, headed: HeadedTable) -> "AttemptTable":
        """The same grid under another header."""
        return AttemptTable(replace(headed, roles=find_roles(headed.header, self._options.columns)), self._options)

    def column(self, *names: str) -> int | None:
        """The index of the column with the first of these folded names that the header has."""
        return next((self._columns[name] for name in names if name in self._columns), None)

    def cell(self, row: GridRow, *names: str) -> str:
        """A row's cell in that same column, or "" if the header has none of these names."""
        return "" if (column := self.column(*names)) is None else row.cells[column]

    def question_numbers(self, pattern: str) -> list[str]:
        """The pattern's first group, from each folded name in the header that it matches."""
        return [match[1] for name in self.folded_header if (match := re.fullmatch(pattern, name))]

    def rows(self) -> Iterator[GridRow]:
        """The rows whose cells line up with the header. The others are listed on the receipt."""
        for row in self.headed.rows():
            if fault := self.headed.fault_in(row):
                self.import_log.leave_out_rows([row.number], fault)
            else:
                yield row

    def rows_grouped_by(self, name: str) -> Iterable[list[GridRow]]:
        """The rows in groups that have the same cell in one column, for layouts with a row for each response."""
        groups = defaultdict(list)
        for row in self.rows():
            groups[self.cell(row, name)].append(row)
        return groups.values()

    def student_columns(self, header: Sequence[str] = ()) -> dict[str, int]:
        """The columns that identify a row's student, by role. If `header` is given, it is used for the table's own."""
        roles = find_roles(header or self.header, self._options.columns, among=(*STUDENT_ROLES, "class"))
        if not roles.keys() & {"student", "name", "first_name", "last_name"}:
            roles |= name_questions(header or self.header)
        if "student" in roles and "name" not in roles:
            roles["name"] = roles.pop("student")  # In these layouts it holds a typed name, which is not a reliable id.
        return roles

    def results(
        self,
        layout: str,
        attempts: Iterable[QuizAttempt],
        *,
        student_columns: dict[str, int] | None = None,
        stripping: Stripping = None,
    ) -> SheetResults:
        """The responses in each student's first finished attempt."""
        if student_columns is None:
            student_columns = self.student_columns()
        if not student_columns.keys() & set(STUDENT_ROLES):
            raise InputError(
                f"{self.headed.name}: no column says who answered. Collect names or email addresses, "
                "or name the column with --column student=HEADER."
            )
        attempts = list(attempts)
        # There is one row of `students` for each attempt, so an attempt's index is also its student's.
        students = students_in_rows([attempt.row for attempt in attempts], student_columns)
        times = self._times([attempt.time for attempt in attempts])
        question_indices: dict[RawQuestion, int] = {}
        text_indices: dict[str, int] = {}
        rows, own_times = [], []
        for index in self._first_attempts(attempts, students, times):
            for response in attempts[index].responses:
                question = question_indices.setdefault(response.question, len(question_indices))
                text = text_indices.setdefault(response.text, len(text_indices))
                rows.append((response.row or attempts[index].row.number, index, question, text, response.right))
                own_times.append(response.time)
        frame = pl.DataFrame(rows, _ROW_SCHEMA, orient="row")
        row_times = times.gather(frame["student"])
        if any(own_times):
            row_times = row_times.fill_null(self._times(own_times))
        return SheetResults(
            layout,
            self.import_log,
            students=students,
            questions=_with_accepted_responses(question_indices, attempts),
            texts=pl.Series(list(text_indices), dtype=pl.String),
            rows=frame.with_columns(time=row_times),
            header=self.header,
            separator=self.headed.grid.separator,
            stripping=stripping,
        )

    def _times(self, texts: Sequence[str]) -> pl.Series:
        """The time in each text. Ambiguous dates give no times rather than an error, since one quiz is one sitting."""
        cells = pl.Series(texts, dtype=pl.String)
        try:
            return read_times(cells, self._options, self.import_log)
        except AmbiguousDatesError as error:
            self.import_log.note("", f"no times were read: {error.reason}")
            return pl.Series([None] * len(cells), dtype=pl.Datetime("us"))

    def _first_attempts(
        self, attempts: Sequence[QuizAttempt], students: pl.DataFrame, times: pl.Series
    ) -> Iterator[int]:
        """The index of each student's first attempt. A later one may only repeat the feedback from the first."""
        by_student = defaultdict(list)
        for index, (attempt, student, time) in enumerate(zip(attempts, identities(students), times, strict=True)):
            if attempt.fault:
                self._leave_out(attempt, attempt.fault)
            elif not student.is_named:
                yield index  # It is left out later, together with the other rows that name no student.
            else:
                is_blank = not any(response.text for response in attempt.responses)
                rank = (is_blank, attempt.number, time or datetime.max, attempt.time)
                key = student.id or student.alias.casefold() or (student.name.casefold(), student.group)
                by_student[key].append((rank, attempt.row.cells, index))
        for ranked in by_student.values():
            (first_rank, _, first), *others = sorted(ranked)
            tied = {index for rank, _, index in others if rank == first_rank}
            if any(_texts(attempts[index]) != _texts(attempts[first]) for index in tied):
                reason = "one student has several rows. Keep one, or give each student an id."
                for _, _, index in ranked:
                    self._leave_out(attempts[index], reason)
                continue
            yield first
            for _, _, index in others:
                reason = "repeats another row." if index in tied else "not the student's first attempt."
                self._leave_out(attempts[index], reason)

    def _leave_out(self, attempt: QuizAttempt, reason: str) -> None:
        rows = [response.row or attempt.row.number for response in attempt.responses]
        self.import_log.leave_out_rows(rows or [attempt.row.number], reason)


def _texts(attempt: QuizAttempt) -> list[str]:
    return [response.text for response in attempt.responses]


def _with_accepted_responses(questions: Iterable[RawQuestion], attempts: Iterable[QuizAttempt]) -> list[RawQuestion]:
    """The questions, each with the responses that earned full marks on any attempt."""
    accepted = defaultdict(set)
    for attempt in attempts:
        for response in attempt.responses:
            if response.right and response.text:
                accepted[response.question].add(response.text)
    return [question._replace(accepted=tuple(sorted(accepted[question]))) for question in questions]


def points(text: str) -> float | None:
    """The number in a cell, which may use either decimal mark, or None if the cell holds no number."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def is_full_marks(earned: str, possible: str) -> bool | None:
    """Whether a response earned all the possible points, or None if it was not marked."""
    earned_points, possible_points = points(earned), points(possible)
    if earned_points is None or not possible_points:
        return None
    return earned_points >= possible_points


def highest_mark(rows: Iterable[GridRow], column: int, *, beside: int) -> str:
    """The highest mark in a column, for platforms that do not say what a question is worth.

    Only rows with something in the column `beside` count, which excludes a row of totals.
    """
    return str(max((points(row.cells[column]) or 0 for row in rows if row.cells[beside]), default=0))
