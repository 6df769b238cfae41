"""Who teaches each class. A class has one owner, and may be shared with any number of colleagues."""

from enum import Enum

from sqlalchemy import Connection, select

from misstep.records import InputError
from misstep.store import classes, library, teachers
from misstep.store import schema as s
from misstep.store.classes import SchoolClass
from misstep.store.database import upsert
from misstep.store.teachers import Account


class TeacherRole(Enum):
    """A colleague can do all that the owner can, except to share the class, hand it over or delete it."""

    OWNER = "owner"
    COLLEAGUE = "colleague"


def role_of(tx: Connection, class_id: str, teacher_id: str) -> TeacherRole | None:
    """None if the class is not open to this teacher, or does not exist."""
    is_owner = tx.scalar(select(s.class_teachers.c.is_owner).filter_by(class_id=class_id, teacher_id=teacher_id))
    if is_owner is None:
        return None
    return TeacherRole.OWNER if is_owner else TeacherRole.COLLEAGUE


def owners(tx: Connection) -> dict[str, Account]:
    """Each class's owner, by the class's id."""
    rows = tx.execute(
        select(s.class_teachers.c.class_id, s.teachers).join(s.teachers).where(s.class_teachers.c.is_owner)
    )
    return {class_id: Account(*account) for class_id, *account in rows}


def owner_of(tx: Connection, class_id: str) -> str:
    return str(tx.scalar(select(s.class_teachers.c.teacher_id).filter_by(class_id=class_id, is_owner=True)))


def owned_by(tx: Connection, teacher_id: str) -> list[SchoolClass]:
    """A teacher's own classes, by name."""
    owned = set(tx.scalars(select(s.class_teachers.c.class_id).filter_by(teacher_id=teacher_id, is_owner=True)))
    return [school_class for school_class, _ in classes.listed(tx, teacher_id) if school_class.id in owned]


def colleagues_of(tx: Connection, class_id: str) -> list[Account]:
    """The teachers with whom a class is shared, by name."""
    shared = set(tx.scalars(select(s.class_teachers.c.teacher_id).filter_by(class_id=class_id, is_owner=False)))
    return [teacher for teacher in teachers.listed(tx) if teacher.id in shared]


def share(tx: Connection, class_id: str, teacher_id: str) -> None:
    """Open a class to a colleague. If it is open to them already, nothing changes."""
    classes.lock(tx, class_id)
    row = {"class_id": class_id, "teacher_id": teachers.find(tx, teacher_id).id, "is_owner": False}
    upsert(tx, s.class_teachers, [row])


def stop_sharing(tx: Connection, class_id: str, teacher_id: str) -> None:
    classes.lock(tx, class_id)
    if role_of(tx, class_id, teacher_id) is TeacherRole.OWNER:
        raise InputError("A class cannot be left without its owner. Hand it over first.")
    tx.execute(s.class_teachers.delete().filter_by(class_id=class_id, teacher_id=teacher_id))


def hand_over(tx: Connection, class_id: str, teacher_id: str, *, stay: bool = False) -> None:
    """Make a teacher the owner. With `stay`, the class is shared with the owner before them."""
    classes.lock(tx, class_id)
    former = s.class_teachers.update().values(is_owner=False) if stay else s.class_teachers.delete()
    tx.execute(former.filter_by(class_id=class_id, is_owner=True))
    row = {"class_id": class_id, "teacher_id": teachers.find(tx, teacher_id).id, "is_owner": True}
    upsert(tx, s.class_teachers, [row], replacing=["is_owner"])


def remove_teacher(tx: Connection, teacher_id: str, *, successor: str) -> None:
    """Delete an account with its sessions, links and tokens. What it owned goes to the `successor`."""
    if teachers.find(tx, teacher_id, lock=True).is_first_administrator:
        raise InputError("The server’s secret signs in to this account, so it cannot be removed.")
    if teachers.find(tx, successor).id == teacher_id:
        raise InputError("Choose another teacher to take their classes.")
    for school_class in owned_by(tx, teacher_id):
        hand_over(tx, school_class.id, successor)
    library.hand_over(tx, teacher_id, successor)
    tx.execute(s.teachers.delete().filter_by(id=teacher_id))
