"""Classes and their students."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import IntegrityError

from misstep.formats.import_log import quoted
from misstep.formats.roster import RosterStudent
from misstep.records import InputError
from misstep.records.history import STUDENTS
from misstep.store import schema as s
from misstep.store.database import ConflictError, MissingError, new_id

LONGEST_NAME = 200
ID = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
"""What a class's id may be, since it stands in addresses."""
SIZE = select(func.count()).where(s.students.c.class_id == s.classes.c.id).scalar_subquery()
"""Each class's number of students, in a query of classes."""


@dataclass(frozen=True, slots=True)
class SchoolClass:
    """A class. Its `revision` changes whenever the evidence or the teacher's decisions about it change.

    Once it has `ended` with a school `year`, it is put away.
    """

    id: str
    name: str
    simulated: bool
    revision: str
    created: datetime
    year: str | None
    ended: datetime | None

    @property
    def label(self) -> str:
        """Its name in a list, where this year's 7B may stand beside last year's."""
        return f"{self.name} ({self.year})" if self.year else self.name


def checked_name(name: str) -> str:
    """A name or title on one line. One that is blank or too long is refused."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Shorten this to {LONGEST_NAME} characters." if name else "Type a name.")
    return name


def create(tx: Connection, name: str, *, owner: str, id_: str | None = None, simulated: bool = False) -> SchoolClass:
    """A new class of the teacher `owner`. If `id_` is taken by a class that is open to them, that class as it is."""
    id_ = id_ or new_id()
    row = {"id": id_, "name": checked_name(name), "simulated": simulated, "revision": new_id()}
    try:
        with tx.begin_nested():
            tx.execute(s.classes.insert().values(**row, created=datetime.now()))
    except IntegrityError:
        if not tx.execute(select(s.class_teachers).filter_by(class_id=id_, teacher_id=owner)).first():
            raise ConflictError("This id is in use on this server. Choose another.") from None
    else:
        tx.execute(s.class_teachers.insert().values(class_id=id_, teacher_id=owner, is_owner=True))
    return find(tx, id_)


def exists(tx: Connection, id_: str) -> bool:
    return tx.scalar(select(s.classes.c.id).filter_by(id=id_)) is not None


def find(tx: Connection, id_: str) -> SchoolClass:
    if (row := tx.execute(select(s.classes).filter_by(id=id_)).first()) is None:
        raise no_class()
    return SchoolClass(*row)


def listed(tx: Connection, teacher_id: str) -> list[tuple[SchoolClass, int]]:
    """A teacher's own classes and those shared with them, by name, each with its number of students."""
    rows = tx.execute(
        select(SIZE, s.classes)
        .join_from(s.classes, s.class_teachers)
        .where(s.class_teachers.c.teacher_id == teacher_id)
    )
    return sorted(((SchoolClass(*row), size) for size, *row in rows), key=lambda pair: pair[0].name.casefold())


def still_going(tx: Connection, *, most_students: int) -> list[SchoolClass]:
    """Every teacher's classes that have some students and have not ended, newest first."""
    query = select(s.classes).filter_by(year=None).where(SIZE.between(1, most_students))
    return [SchoolClass(*row) for row in tx.execute(query.order_by(s.classes.c.created.desc()))]


def new_revision(tx: Connection, class_id: str) -> None:
    """Give a class a new revision. A write calls this first, which also makes other writers to the class wait."""
    if not tx.execute(s.classes.update().filter_by(id=class_id).values(revision=new_id())).rowcount:
        raise no_class()


def lock(tx: Connection, class_id: str) -> None:
    """Make other writers to a class wait until this transaction ends. The revision stays as it is."""
    if not tx.execute(select(s.classes.c.id).filter_by(id=class_id).with_for_update(key_share=True)).first():
        raise no_class()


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
    return pl.DataFrame(
        [(student.id, student.name, student.group) for student in students_of(tx, class_id)], STUDENTS, orient="row"
    )


def student(tx: Connection, class_id: str, student_id: str) -> RosterStudent:
    if (row := tx.execute(select(s.students).filter_by(class_id=class_id, id=student_id)).first()) is None:
        raise no_student(student_id)
    return RosterStudent(row.id, row.name, row.teaching_group, tuple(row.aliases))


def no_class() -> MissingError:
    return MissingError("There is no such class among yours. It may have been deleted, or not be shared with you.")


def no_student(student_id: str) -> MissingError:
    return MissingError(f"This class has no student {quoted(student_id)}. They may have been merged or deleted.")
