"""Adding students, and keeping each one's record in step with their appearances."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from misstep.formats.import_log import quoted
from misstep.formats.roster import RosterStudent
from misstep.formats.student_index import CLASS_LIST, Appearance
from misstep.quizzes.limits import MOST_STUDENTS
from misstep.records import InputError
from misstep.store import appearances, classes, reassignment
from misstep.store import schema as s
from misstep.store.appearances import API, RENAMED, SPELLING, TYPED
from misstep.store.classes import LONGEST_NAME
from misstep.store.database import upsert

_MAY_RENAME = (CLASS_LIST, API)
"""These sources say what a student is called. A results file only says how somebody spelt it."""


def add_typed(tx: Connection, class_id: str, names: Iterable[str]) -> None:
    """Add a new student for each name, even if a classmate has the same one."""
    classes.new_revision(tx, class_id)
    index, named = appearances.index_of(tx, class_id), []
    for name in names:
        appearance = Appearance(TYPED, name=name)
        named.append((index.unused_id(appearance), appearance))
        index.add(*named[-1])
    enrol(tx, class_id, named)


def enrol(tx: Connection, class_id: str, named: Sequence[tuple[str, Appearance]], import_id: str | None = None) -> int:
    """Store appearances as `appearances.add` does, with a record for each student who is new.

    The caller must `refresh` those who were in the class before, once any responses are stored.
    """
    known = {student.id for student in classes.students_of(tx, class_id)}
    newcomers: dict[str, list[Appearance]] = defaultdict(list)
    for student, appearance in named:
        _check_lengths(student, *appearance.spellings)
        if student not in known:
            newcomers[student].append(appearance)
    insert(tx, class_id, [_record(student, own) for student, own in newcomers.items()])
    return appearances.add(tx, class_id, named, import_id)


def insert(tx: Connection, class_id: str, students: Sequence[RosterStudent]) -> None:
    """Store the records of new students, unless they are past the limits."""
    for student in students:
        _check_lengths(student.id, student.name)
    if students and len(classes.students_of(tx, class_id)) + len(students) > MOST_STUDENTS:
        raise InputError(f"A class is limited to {MOST_STUDENTS:,} students. Split it into several.")
    _write(tx, class_id, students)


def refresh(tx: Connection, class_id: str, students: Collection[str]) -> dict[str, str]:
    """Bring these students' records up to date with their appearances, and return the id that each now has.

    A student with no appearance left is deleted, unless they have been given a quiz.
    """
    stored, changed, ids = appearances.by_student(tx, class_id, students), [], {}
    for old in classes.students_of(tx, class_id):
        if old.id not in students:
            continue
        own = [row.appearance for row in stored[old.id]]
        if not any(row.keeps_student for row in stored[old.id]):
            if not reassignment.quizzes_given_to(tx, class_id, old.id):
                tx.execute(s.students.delete().filter_by(class_id=class_id, id=old.id))
                continue
            own.append(replace(Appearance.listed(old), source=TYPED, aliases=()))
            appearances.add(tx, class_id, [(old.id, own[-1])])
        new = _record(old.id, own)
        if not _has_own_id(new, own):
            new = _with_new_id(tx, class_id, new, own)
        elif new != old:
            changed.append((old, new))
        ids[old.id] = new.id
    _write(tx, class_id, [new for _, new in changed])
    relabelled = [new for old, new in changed if (old.name, old.group) != (new.name, new.group)]
    reassignment.relabel_seats(tx, class_id, relabelled)
    return ids


def name_from_appearances(tx: Connection, class_id: str, student: str) -> str:
    """The name that `refresh` would give a student."""
    return _record(student, [row.appearance for row in appearances.by_student(tx, class_id, [student])[student]]).name


def may_change(student: RosterStudent, appearance: Appearance) -> bool:
    """Whether an appearance says anything that a student's record does not."""
    is_known = {*appearance.spellings} <= {student.id, student.name, *student.aliases}
    return not is_known or appearance.name not in ("", student.id, student.name) or appearance.group != student.group


def _record(id_: str, own: Sequence[Appearance]) -> RosterStudent:
    """The name is the teacher's, or else the latest from a class list or the API, or else the earliest of all."""
    ranked = [
        *(seen for seen in reversed(own) if seen.source == RENAMED),
        *(seen for seen in reversed(own) if seen.source in _MAY_RENAME),
        *(seen for seen in own if seen.source != SPELLING),
    ]
    name = next((seen.name for seen in ranked if _gives_a_name(seen)), None)
    name = name or next((seen.label for seen in own if seen.source != SPELLING), id_)
    group = next((seen.group for seen in ranked if seen.group), "")
    aliases = {spelling for seen in own for spelling in seen.spellings} - {id_, name}
    return RosterStudent(id_, name, group, tuple(sorted(aliases)))


def _gives_a_name(appearance: Appearance) -> bool:
    """One column may hold a name or an id. From the API it is always an id."""
    if appearance.name == appearance.id:
        return bool(appearance.real_name) and appearance.source != API
    return bool(appearance.name)


def _has_own_id(student: RosterStudent, own: Sequence[Appearance]) -> bool:
    """Whether a student's id is one that they were given, or was made from the name that they have now."""
    given = {
        id_
        for seen in own
        for id_ in (seen.id if seen.source == API or not seen.real_name else seen.own_id, *seen.aliases)
    }
    return student.id in given or bool(re.fullmatch(rf"{re.escape(student.name)}( \(\d+\))?", student.id))


def _with_new_id(tx: Connection, class_id: str, student: RosterStudent, own: Sequence[Appearance]) -> RosterStudent:
    """Replace an id that was made from an old name, or that left with an import, so that no page shows it."""
    given_id = next((seen.own_id or seen.id for seen in own if seen.own_id or seen.source == API), "")
    addresses = tuple(alias for seen in own for alias in seen.aliases)
    index = appearances.index_of(tx, class_id, without=student.id)
    new = _record(index.unused_id(Appearance(TYPED, given_id, student.name, addresses)), own)
    _write(tx, class_id, [new])
    if new.id != student.id:
        reassignment.move_everything(tx, class_id, student.id, new)
    return new


def _write(tx: Connection, class_id: str, students: Iterable[RosterStudent]) -> None:
    rows = [
        {"class_id": class_id, "id": new.id, "name": new.name, "teaching_group": new.group, "aliases": new.aliases}
        for new in students
    ]
    upsert(tx, s.students, rows, replacing=("name", "teaching_group", "aliases"))


def _check_lengths(*spellings: str) -> None:
    if len(longest := max(spellings, key=len)) > LONGEST_NAME:
        raise InputError(f"{quoted(longest)}: a student's id or name is limited to {LONGEST_NAME} characters.")
