"""Reads a class list, and finds the student that a name or an id in a results file refers to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from misstep.formats.grid import read_grids
from misstep.formats.headers import STUDENT_ROLES, find_roles, fold
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.names import SpellingKey, spelling_keys
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.results.student_columns import identities, students_in_rows
from misstep.formats.sources import InputSource
from misstep.formats.table import HeadedTable, find_tables, missing_column
from misstep.records import InputError, Receipt


@dataclass(frozen=True, slots=True)
class RosterStudent:
    """A student on a roster. `group` is their class, and `aliases` are other spellings, ids and email addresses."""

    id: str
    name: str
    group: str = ""
    aliases: tuple[str, ...] = ()


class Roster:
    """A list of students, in which each can be found by their id or by any spelling of their name."""

    def __init__(self, students: Iterable[RosterStudent]) -> None:
        self.students = {student.id: student for student in students}
        self._name_counts = Counter(student.name for student in self.students.values())
        self._index: dict[SpellingKey, dict[str, RosterStudent]] = defaultdict(dict)
        for student in self.students.values():
            for spelling in filter(None, (student.id, student.name, *student.aliases)):
                for key in spelling_keys(spelling):
                    self._index[key][student.id] = student

    def find(self, spelling: str, *, group: str = "") -> list[RosterStudent]:
        """The students that a spelling could mean. There are several only if `group` does not tell namesakes apart."""
        # An id settles the matter, unless it is also the name of several students.
        if spelling in self.students and self._name_counts[spelling] < 2:
            return [self.students[spelling]]
        for key in spelling_keys(spelling):
            if key in self._index:
                namesakes = list(self._index[key].values())
                return [student for student in namesakes if group and fold(student.group) == fold(group)] or namesakes
        return []


def read_roster(source: InputSource, *, options: ReadOptions = AUTOMATIC) -> tuple[Roster, Receipt]:
    """Reads a table of ids or names. It may also have classes, email addresses and other spellings."""
    grids = read_grids(source, options)
    tables = find_tables(grids, options, lambda table: bool(table.roles.keys() & set(STUDENT_ROLES)))
    if not tables:
        raise missing_column(grids, options, ["student"])
    import_log = ImportLog(grids[0].name)
    import_log.note_encoding(grids[0].encoding)
    students: dict[str, RosterStudent] = {}
    for table in tables:
        _add_students(students, table, options, import_log)
    return Roster(students.values()), import_log.receipt("roster", students=len(students))


def _add_students(
    students: dict[str, RosterStudent], table: HeadedTable, options: ReadOptions, import_log: ImportLog
) -> None:
    roles = find_roles(table.header, options.columns, among=(*STUDENT_ROLES, "class", "aliases"))
    alias_columns = {column for column, cell in enumerate(table.header) if re.fullmatch(r"alias(es)?\d+", fold(cell))}
    if "aliases" in roles:
        alias_columns.add(roles.pop("aliases"))
    rows = table.rows()
    for row, identity in zip(rows, identities(students_in_rows(rows, roles)), strict=True):
        id_, name, email, group = identity
        fault = table.fault_in(row) if identity.is_named else "no student is named."
        if fault:
            import_log.leave_out_rows([row.number], fault)
            continue
        spellings = (spelling for column in sorted(alias_columns) for spelling in _spellings(row.cells[column]))
        aliases = tuple(filter(None, (email, *spellings)))
        student = RosterStudent(id=id_ or email or name, name=name or id_ or email, group=group, aliases=aliases)
        if earlier := students.get(student.id):
            student = _merged(student, earlier, f"{table.name}, row {row.number}", has_id=identity.has_id)
        students[student.id] = student


def _spellings(cell: str) -> list[str]:
    """The spellings in a cell.

    Commas separate them only if nothing else does. Even then the whole cell counts as one too, as it may be `Lee, Ann`.
    """
    parts = re.split(r"[;|\n]", cell)
    if len(parts) == 1 and "," in cell:
        parts = [*cell.split(","), cell]
    return [part.strip() for part in parts]


def _merged(student: RosterStudent, earlier: RosterStudent, place: str, *, has_id: bool) -> RosterStudent:
    """One record for a student who is listed twice, as for two classes. Raises `InputError` if they may be two."""
    if fold(earlier.name) != fold(student.name) or not (has_id or earlier.group == student.group):
        raise InputError(f"{place}: two students share {quoted(student.id)}. Give each student their own id.")
    kept = min(student, earlier, key=lambda record: (not record.group, record.group, record.name))
    return replace(kept, aliases=(*earlier.aliases, *student.aliases))
