"""Who is in the class, and which of them each name or id in a results file means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import polars as pl

from misstep.formats.grid import read_grids
from misstep.formats.headers import STUDENT_ROLES, find_roles, fold
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.results.student_columns import read_student_columns
from misstep.formats.sources import InputSource
from misstep.formats.table import OVERFLOW, REPEATED_HEADER, find_tables, missing_column
from misstep.records import InputError, Receipt


@dataclass(frozen=True, slots=True)
class RosterStudent:
    """`aliases` are other spellings, ids and email addresses."""

    id: str
    name: str
    group: str = ""
    aliases: tuple[str, ...] = ()


class Roster:
    """Students, found by their id or by any spelling of their name."""

    def __init__(self, students: Iterable[RosterStudent]) -> None:
        self.students = {student.id: student for student in students}
        self._index: dict[tuple[int, str], dict[str, RosterStudent]] = defaultdict(dict)
        for student in self.students.values():
            for spelling in filter(None, (student.id, student.name, *student.aliases)):
                for key in _keys(spelling):
                    self._index[key][student.id] = student

    def find(self, spelling: str, *, group: str = "") -> list[RosterStudent]:
        """Who a spelling could mean: one student, none, or namesakes that their `group` does not tell apart."""
        if spelling in self.students:
            return [self.students[spelling]]
        found = next((list(self._index[key].values()) for key in _keys(spelling) if key in self._index), [])
        return [student for student in found if group and fold(student.group) == fold(group)] or found


def _keys(spelling: str) -> list[tuple[int, str]]:
    """From the strictest: without case and spacing, then without accents and punctuation too, then in any order."""
    keys = [(0, " ".join(spelling.casefold().removesuffix(".0").split()))]  # a data frame saves the id 12 as 12.0
    if "@" not in spelling and not any(map(str.isdigit, spelling)):
        bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFD", spelling.casefold()))
        words = re.split(r"[\s,.\-_]+", bare)
        keys += [(1, "".join(words)), (2, " ".join(sorted(filter(None, words))))]
    return [key for key in keys if key[1]]


def read_roster(source: InputSource, *, options: ReadOptions = AUTOMATIC) -> tuple[Roster, Receipt]:
    """The students of a table with ids or names, and optionally classes, email addresses and other spellings."""
    grids = read_grids(source, options)
    tables = find_tables(grids, options, lambda table: bool(table.roles.keys() & set(STUDENT_ROLES)))
    if not tables:
        raise missing_column(grids, options, ["student"])
    ledger = ImportLog(grids[0].name)
    students: dict[str, RosterStudent] = {}
    for table in tables:
        roles = find_roles(table.header, options.columns, among=(*STUDENT_ROLES, "class", "aliases"))
        spelt = {place for place, cell in enumerate(table.header) if re.fullmatch(r"alias(es)?\d+", fold(cell))}
        spelt |= {roles.pop("aliases")} if "aliases" in roles else set()
        rows = table.rows()
        cells = {role: [row.cells[place] for row in rows] for role, place in roles.items()}
        people = read_student_columns(pl.DataFrame(cells, dict.fromkeys(cells, pl.String)))
        for row, (number, name, email, group) in zip(rows, people.rows(), strict=True):
            if len(row.cells) > len(table.header) or row.cells == table.header or not (number or email or name):
                reason = OVERFLOW if len(row.cells) > len(table.header) else REPEATED_HEADER
                ledger.leave_out_rows([row.number], reason if number or email or name else "no student is named.")
                continue
            aliases = (email, *(alias for place in sorted(spelt) for alias in _spellings(row.cells[place])))
            student = RosterStudent(
                number or email or name, name or number or email, group, tuple(filter(None, aliases))
            )
            has_id = bool(email) or number not in ("", name)
            students[student.id] = _merged(student, students.get(student.id), has_id, f"{table.name}, row {row.number}")
    return Roster(students.values()), ledger.receipt("roster", students=len(students))


def _spellings(cell: str) -> list[str]:
    """Commas part spellings only where nothing else does, and even then the whole may be `Lee, Ann`."""
    parts = re.split(r"[;|\n]", cell)
    return [part.strip() for part in (parts if len(parts) > 1 else {cell, *cell.split(",")})]


def _merged(student: RosterStudent, earlier: RosterStudent | None, has_id: bool, place: str) -> RosterStudent:
    """A student may be listed twice, for two classes."""
    if earlier is None:
        return student
    if fold(earlier.name) != fold(student.name) or not (has_id or earlier.group == student.group):
        raise InputError(f"{place}: two students share {quoted(student.id)}. Give each student their own id.")
    first = min(student, earlier, key=lambda one: (not one.group, one.group, one.name))
    return replace(first, aliases=(*earlier.aliases, *student.aliases))
