"""Classes and their students."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl
from sqlalchemy import Connection, func, select

from misstep.formats.import_log import quoted
from misstep.formats.roster import RosterStudent
from misstep.records import InputError
from misstep.records.history import STUDENTS
from misstep.store import schema as s
from misstep.store.database import MissingError, new_id, upsert

LONGEST_NAME = 200
ID = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
"""What a class's id may be, since it stands in addresses."""
_NO_CLASS = "There is no such class. It may have been deleted."


@dataclass(frozen=True, slots=True)
class SchoolClass:
    """A class. Its `revision` changes whenever the evidence or the teacher's decisions about it change."""

    id: str
    name: str
    simulated: bool
    revision: str
    created: datetime


def checked_name(name: str) -> str:
    """A name or title on one line. One that is blank or too long is refused."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Shorten this to {LONGEST_NAME} characters." if name else "Type a name.")
    return name


def create(tx: Connection, name: str, *, id_: str | None = None, simulated: bool = False) -> SchoolClass:
    """A new class. If `id_` is taken, that class as it is."""
    id_ = id_ or new_id()
    row = {"id": id_, "name": checked_name(name), "simulated": simulated, "revision": new_id()}
    upsert(tx, s.classes, [row | {"created": datetime.now()}])
    return find(tx, id_)


def find(tx: Connection, id_: str) -> SchoolClass:
    if (row := tx.execute(select(s.classes).filter_by(id=id_)).first()) is None:
        raise MissingError(_NO_CLASS)
    return SchoolClass(*row)


def listed(tx: Connection) -> list[tuple[SchoolClass, int]]:
    """Every class by name, with its number of students."""
    sizes = dict(tx.execute(select(s.students.c.class_id, func.count()).group_by("class_id")).all())
    school_classes = sorted(
        (SchoolClass(*row) for row in tx.execute(select(s.classes))),
        key=lambda school_class: school_class.name.casefold(),
    )
    return [(school_class, sizes.get(school_class.id, 0)) for school_class in school_classes]


def new_revision(tx: Connection, class_id: str) -> None:
    """Give a class a new revision. A write calls this first, which also makes other writers to the class wait."""
    if not tx.execute(s.classes.update().filter_by(id=class_id).values(revision=new_id())).rowcount:
        raise MissingError(_NO_CLASS)


def lock(tx: Connection, class_id: str) -> None:
    """Make other writers to a class wait until this transaction ends. The revision stays as it is."""
    if not tx.execute(select(s.classes.c.id).filter_by(id=class_id).with_for_update(key_share=True)).first():
        raise MissingError(_NO_CLASS)


def rename(tx: Connection, class_id: str, name: str) -> None:
    lock(tx, class_id)
    tx.execute(s.classes.update().filter_by(id=class_id).values(name=checked_name(name)))


def students_of(tx: Connection, class_id: str) -> list[RosterStudent]:
    """A class's students, by id."""
    rows = tx.execute(select(s.students).filter_by(class_id=class_id))
    students = (RosterStudent(row.id, row.name, row.teaching_group, tuple(row.aliases)) for row in rows)
    return sorted(students, key=lambda student: student.id)


def student_table(tx: Connection, class_id: str) -> pl.DataFrame:
    """A class's students as a history has them."""
    return pl.DataFrame([(one.id, one.name, one.group) for one in students_of(tx, class_id)], STUDENTS, orient="row")


def student(tx: Connection, class_id: str, student_id: str) -> RosterStudent:
    if (row := tx.execute(select(s.students).filter_by(class_id=class_id, id=student_id)).first()) is None:
        raise no_student(student_id)
    return RosterStudent(row.id, row.name, row.teaching_group, tuple(row.aliases))


def no_student(student_id: str) -> MissingError:
    return MissingError(f"This class has no student {quoted(student_id)}. They may have been merged or deleted.")
