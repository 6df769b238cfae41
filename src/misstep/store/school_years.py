"""Ending a school year, which puts its classes away, and deleting the classes of a year that has ended."""

from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select

from misstep.records import InputError
from misstep.store import classes, library_uses, quizzes, scripts
from misstep.store import schema as s
from misstep.store.cache import forget
from misstep.store.database import Database, MissingError


@dataclass(frozen=True, slots=True)
class EndedYear:
    """`in_use` counts those of its classes that have had results or a quiz since they ended."""

    name: str
    ended: datetime
    classes: int
    students: int
    in_use: int


def usual_name(today: date) -> str:
    """The name of the year that has lately ended or soon will, where years start in the autumn."""
    return f"{today.year - 1}–{today.year % 100:02}"


def count_current(tx: Connection) -> int:
    return tx.execute(select(func.count()).select_from(s.classes).filter_by(year=None, simulated=False)).scalar_one()


def end(tx: Connection, name: str, *, made_by: date, now: datetime) -> int:
    """Put away every class that was made by the end of a day, and close its quizzes. Returns the number of classes."""
    name, current = classes.checked_name(name), select(s.classes.c.id).filter_by(year=None, simulated=False)
    made_in_time = s.classes.c.created <= datetime.combine(made_by, datetime.max.time())
    if not (ids := tx.scalars(current.where(made_in_time).order_by("id")).all()):
        raise InputError("No class that is still going was made by that day.")
    for class_id in ids:
        classes.lock(tx, class_id)
        is_open = s.quizzes.c.published.is_not(None), s.quizzes.c.closed.is_(None)
        for quiz_id in tx.scalars(select(s.quizzes.c.id).filter_by(class_id=class_id).where(*is_open)).all():
            scripts.set_closed(tx, quiz_id, closed=True)
        tx.execute(s.classes.update().filter_by(id=class_id).values(year=name, ended=now))
    return len(ids)


def listed(tx: Connection) -> list[EndedYear]:
    """The years that have ended, latest first."""
    query = select(*s.classes.c["year", "ended"], classes.SIZE.label("size"), _is_in_use().label("is_in_use"))
    ended = query.where(s.classes.c.year.is_not(None)).subquery()
    totals = func.max(ended.c.ended), func.count(), func.sum(ended.c.size), func.count().filter(ended.c.is_in_use)
    rows = tx.execute(select(ended.c.year, *totals).group_by(ended.c.year).order_by(totals[0].desc()))
    return [EndedYear(name, last, count, int(students), in_use) for name, last, count, students, in_use in rows]


def carry_on(tx: Connection, class_id: str) -> None:
    """Make a class a current one again. Its quizzes stay closed."""
    tx.execute(s.classes.update().filter_by(id=class_id).values(year=None, ended=None))


def undo(tx: Connection, name: str) -> None:
    for class_id in classes_of(tx, name):
        carry_on(tx, class_id)


def classes_of(tx: Connection, name: str) -> list[str]:
    if not (ids := list(tx.scalars(select(s.classes.c.id).filter_by(year=name).order_by("id")))):
        raise MissingError("No class belongs to that year any more. Reload the page.")
    return ids


def erase(database: Database, name: str) -> list[str]:
    """Delete a year's classes, and keep their quizzes in their owners' libraries. A class that is in use carries on.

    Each class has a transaction of its own, so that students who are answering elsewhere wait only a moment. The ids
    of the deleted classes are returned.
    """
    with database.reading() as tx:
        ids, deleted = classes_of(tx, name), []
    for class_id in ids:
        with database.writing() as tx:
            if not tx.execute(select(s.classes.c.id).filter_by(id=class_id, year=name).with_for_update()).first():
                continue
            if tx.scalar(select(_is_in_use()).where(s.classes.c.id == class_id)):
                carry_on(tx, class_id)
                continue
            for quiz in reversed(quizzes.listed(tx, class_id)):
                library_uses.keep_for_owner(tx, quiz)
            tx.execute(s.classes.delete().filter_by(id=class_id))
        forget(class_id)
        deleted.append(class_id)
    database.scrub()
    return deleted


def _is_in_use() -> ColumnElement[bool]:
    """Whether a class has had results, a new quiz or a quiz reopened since it ended."""
    class_id, ended, quiz = s.classes.c.id, s.classes.c.ended, s.quizzes.c
    is_open = quiz.published.is_not(None) & quiz.closed.is_(None)
    is_later = or_(quiz.created > ended, quiz.published > ended)
    return or_(
        exists().where(s.imports.c.class_id == class_id, s.imports.c.created > ended),
        exists().where(quiz.class_id == class_id, is_open | is_later),
        exists().where(s.scripts.c.class_id == class_id, s.scripts.c.handed_in > ended),
    )
