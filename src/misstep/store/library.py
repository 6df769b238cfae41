"""The library: quizzes that belong to a teacher and to no class. One that is too long to give whole is a bank."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, literal, select

from misstep.store import schema as s
from misstep.store.classes import LONGEST_NAME, checked_name
from misstep.store.database import MissingError, new_id
from misstep.store.quizzes import MOST_QUESTIONS


@dataclass(frozen=True, slots=True)
class LibraryQuiz:
    """Every teacher can read, give and copy a quiz that `is_shared`. `author` is its teacher's name."""

    id: str
    teacher_id: str
    title: str
    is_shared: bool
    none_of_the_above: bool
    changed: datetime
    author: str
    size: int

    @property
    def is_bank(self) -> bool:
        return self.size > MOST_QUESTIONS


def create(tx: Connection, teacher_id: str, title: str, *, none_of_the_above: bool = True) -> str:
    """The id of a new quiz, which is empty and private."""
    id_, about = new_id(), {"teacher_id": teacher_id, "title": checked_name(title), "changed": datetime.now()}
    tx.execute(s.library.insert().values(id=id_, is_shared=False, none_of_the_above=none_of_the_above, **about))
    return id_


def copy(tx: Connection, id_: str, teacher_id: str) -> str:
    """The id of a teacher's private copy of a quiz, with its plans and decisions."""
    original, ending = find(tx, id_), " (copy)"
    title = original.title[: LONGEST_NAME - len(ending)] + ending
    copy_id = create(tx, teacher_id, title, none_of_the_above=original.none_of_the_above)
    columns = [column for column in s.library_questions.c if column.name != "library_id"]
    rows = select(literal(copy_id), *columns).where(s.library_questions.c.library_id == id_)
    tx.execute(s.library_questions.insert().from_select(["library_id", *columns], rows))
    return copy_id


def find(tx: Connection, id_: str) -> LibraryQuiz:
    if (row := tx.execute(_quizzes().where(s.library.c.id == id_)).first()) is None:
        raise no_quiz()
    return LibraryQuiz(*row)


def owner_of(tx: Connection, id_: str, *, seen_by: str) -> str:
    """The id of a quiz's teacher. A colleague's private quiz is reported as one that does not exist."""
    owner: str | None = tx.scalar(select(s.library.c.teacher_id).filter_by(id=id_).where(is_open_to(seen_by)))
    if owner is None:
        raise no_quiz()
    return owner


def is_open_to(teacher_id: str) -> ColumnElement[bool]:
    return (s.library.c.teacher_id == teacher_id) | s.library.c.is_shared


def no_quiz() -> MissingError:
    return MissingError("There is no such quiz in the library. It may have been deleted, or no longer be shared.")


def listed(tx: Connection, teacher_id: str) -> list[LibraryQuiz]:
    """A teacher's own quizzes and those that colleagues share, with the latest to be changed first."""
    query = _quizzes().where(is_open_to(teacher_id)).order_by(s.library.c.changed.desc(), s.library.c.id)
    return [LibraryQuiz(*row) for row in tx.execute(query)]


def update(tx: Connection, id_: str, **values: object) -> None:
    """Set columns. A write to a quiz's questions calls this first, which makes other writers to the quiz wait."""
    if not tx.execute(s.library.update().filter_by(id=id_).values(changed=datetime.now(), **values)).rowcount:
        raise no_quiz()


def delete(tx: Connection, id_: str) -> None:
    """Delete a quiz from the library. Classes that were given it keep theirs."""
    tx.execute(s.library.delete().filter_by(id=id_))


def hand_over(tx: Connection, teacher_id: str, successor: str) -> None:
    tx.execute(s.library.update().filter_by(teacher_id=teacher_id).values(teacher_id=successor))


def _quizzes() -> Select[*tuple[Any, ...]]:
    size = select(func.count()).where(s.library_questions.c.library_id == s.library.c.id).scalar_subquery()
    return select(s.library, s.teachers.c.name, size).join_from(s.library, s.teachers)
