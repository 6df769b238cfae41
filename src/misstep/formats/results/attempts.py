"""Layouts with a row for each attempt at a quiz, and columns for each question."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import polars as pl

from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, find_roles, fold
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.sheet_results import Flattening, SheetResults
from misstep.formats.results.student_columns import read_student_columns
from misstep.formats.table import OVERFLOW, REPEATED_HEADER, HeadedTable
from misstep.formats.times import UnclearDates, read_times
from misstep.records import InputError

_ROWS = {"row": pl.UInt32, "person": pl.UInt32, "item": pl.UInt32, "text": pl.UInt32, "right": pl.Boolean}


class Answer(NamedTuple):
    """A response, and whether the platform gave it full marks, if that is known. It may have a `row` of its own."""

    item: RawQuestion
    text: str
    right: bool | None = None
    row: int = 0


class Attempt(NamedTuple):
    """A row's answers. `order` is the platform's own count of attempts, and `unusable` a reason to leave it out."""

    row: GridRow
    answers: Sequence[Answer]
    time: str = ""
    order: float = 0
    unusable: str = ""


class Sheet:
    """A platform's table, with what every layout asks of it."""

    def __init__(self, table: HeadedTable, options: ReadOptions) -> None:
        self.table, self.options, self.ledger = table, options, ImportLog(table.name)
        self.header = table.header
        self.folded = [fold(cell) for cell in table.header]
        self._places = {name: place for place, name in reversed(list(enumerate(self.folded)))}

    def place(self, *names: str) -> int | None:
        """The column with the first of these folded names that the header has."""
        return next((self._places[name] for name in names if name in self._places), None)

    def cell(self, row: GridRow, *names: str) -> str:
        """A row's cell under one of these folded names, or nothing."""
        return "" if (place := self.place(*names)) is None else row.cells[place]

    def rows(self) -> Iterator[GridRow]:
        """The rows whose cells line up with the header. The others go on the receipt."""
        for row in self.table.rows():
            if len(row.cells) > len(self.header) or row.cells == self.header:
                self.ledger.leave_out_rows([row.number], REPEATED_HEADER if row.cells == self.header else OVERFLOW)
            else:
                yield row

    def identity(self, header: Sequence[str] = ()) -> dict[str, int]:
        """The columns that say who a row is about, by role. `header` stands in for the sheet's own."""
        roles = find_roles(header or self.header, self.options.columns, among=(*STUDENT_ROLES, "class"))
        if "student" in roles and "name" not in roles:
            roles["name"] = roles.pop("student")  # on a platform or a mark sheet, this is what someone typed
        return roles

    def log(
        self,
        layout: str,
        attempts: Iterable[Attempt],
        *,
        identity: dict[str, int] | None = None,
        flattening: Flattening = None,
    ) -> SheetResults:
        """The log of each student's first finished attempt."""
        identity = self.identity() if identity is None else identity
        if not identity.keys() & set(STUDENT_ROLES):
            raise InputError(
                f"{self.table.name}: no column says who answered. Collect names or email addresses, "
                "or name the column with --column student=HEADER."
            )
        made = list(attempts)
        cells = {role: [attempt.row.cells[place] for attempt in made] for role, place in identity.items()}
        people = read_student_columns(pl.DataFrame(cells, dict.fromkeys(cells, pl.String)))
        times = self._times(made)
        items: dict[RawQuestion, int] = {}
        texts: dict[str, int] = {}
        rows = [
            (
                row or made[n].row.number,
                n,
                items.setdefault(item, len(items)),
                texts.setdefault(text, len(texts)),
                right,
            )
            for n in self._firsts(made, people, times)
            for item, text, right, row in made[n].answers
        ]
        frame = pl.DataFrame(rows, _ROWS, orient="row")
        frame = frame.with_columns(time=times.gather(frame["person"]))
        accepted = defaultdict(set)
        for answer in (answer for attempt in made for answer in attempt.answers if answer.right and answer.text):
            accepted[answer.item].add(answer.text)
        asked = [item._replace(accepted=tuple(sorted(accepted[item]))) for item in items]
        log = SheetResults(layout, self.ledger, people, asked, pl.Series(list(texts), dtype=pl.String), frame)
        return replace(log, header=self.header, separator=self.table.grid.separator, flattening=flattening)

    def _times(self, attempts: Sequence[Attempt]) -> pl.Series:
        """One quiz is one sitting, so unclear dates are no reason to refuse its file."""
        cells = pl.Series([attempt.time for attempt in attempts], dtype=pl.String)
        try:
            return read_times(cells, self.options, self.ledger)
        except UnclearDates as unclear:
            self.ledger.note("", f"no times were read: {unclear.reason}")
            return pl.Series([None] * len(cells), dtype=pl.Datetime("us"))

    def _firsts(self, attempts: Sequence[Attempt], people: pl.DataFrame, times: pl.Series) -> Iterator[int]:
        """Which attempts count. A later one may only repeat the feedback from the first."""
        by_student = defaultdict(list)
        for n, (attempt, (number, name, alias, group), time) in enumerate(
            zip(attempts, people.rows(), times, strict=True)
        ):
            if attempt.unusable:
                self._leave_out(attempt, attempt.unusable)
            elif not (number or alias or name):
                yield n  # listed later, with the other rows that name nobody
            else:
                turn = (
                    not any(answer.text for answer in attempt.answers),
                    attempt.order,
                    time or datetime.max,
                    attempt.time,
                )
                by_student[number or alias.casefold() or (name.casefold(), group)].append((turn, attempt.row.cells, n))
        for turns in by_student.values():
            (first_turn, _, first), *others = sorted(turns)
            tied = {n for turn, _, n in others if turn == first_turn}
            if len({tuple(answer.text for answer in attempts[n].answers) for n in (first, *tied)}) > 1:
                for _, _, n in turns:
                    self._leave_out(attempts[n], "one student has several rows. Keep one, or give each student an id.")
                continue
            yield first
            for _, _, n in others:
                self._leave_out(
                    attempts[n], "repeats another row." if n in tied else "not the student's first attempt."
                )

    def _leave_out(self, attempt: Attempt, reason: str) -> None:
        rows = [answer.row or attempt.row.number for answer in attempt.answers]
        self.ledger.leave_out_rows(rows or [attempt.row.number], reason)


def points(text: str) -> float | None:
    """A mark, with either decimal mark, or None if the cell holds none."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def full_marks(earned: str, possible: str) -> bool | None:
    """Whether a mark is the most there was, or None if the question was not marked."""
    got, most = points(earned), points(possible)
    return None if got is None or not most else got >= most


def best_marks(rows: Iterable[GridRow], place: int, *, beside: int) -> str:
    """The highest mark in a column, for platforms that do not say what a question is worth.

    A row of totals does not count, since it has nothing in the column `beside`.
    """
    return str(max((points(row.cells[place]) or 0 for row in rows if row.cells[beside]), default=0))
