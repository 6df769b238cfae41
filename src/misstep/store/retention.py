"""How long students' answers are kept, and deleting those that are older."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time

import polars as pl
from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from misstep.records import InputError
from misstep.store import classes, imports, library_uses, quizzes
from misstep.store import schema as s
from misstep.store.cache import forget
from misstep.store.database import Database, MissingError, upsert
from misstep.store.erasure import remove_seats
from misstep.store.imported_responses import ImportedResponses, Stands

MOST_MONTHS = 240
_ONLY_ROW = "school"


@dataclass(frozen=True, slots=True)
class Retention:
    months: int
    chosen: datetime


def current(tx: Connection) -> Retention | None:
    """None if answers are kept until somebody deletes them."""
    row = tx.execute(select(*s.retention.c["months", "chosen"])).first()
    return Retention(*row) if row else None


def choose(tx: Connection, months: int | None, now: datetime) -> None:
    if months is None:
        tx.execute(s.retention.delete())
    else:
        row = {"id": _ONLY_ROW, "months": _checked(months), "chosen": now}
        upsert(tx, s.retention, [row], replacing=("months", "chosen"))


def cutoff(months: int, today: date) -> datetime:
    """The start of the earliest day whose answers are kept."""
    return datetime.combine(pl.Series([today]).dt.offset_by(f"-{_checked(months)}mo").item(), time())


def count_expired(tx: Connection, before: datetime) -> int:
    """How many answers `delete_expired` would delete."""
    count = tx.execute(select(func.count()).select_from(s.responses).where(_is_expired(before))).scalar_one()
    return count + sum(script.answers for script in _begun_scripts(tx) if script.last < before)


def delete_expired(database: Database, before: datetime) -> None:
    """Delete the answers that were given before a moment, and what was stored because of them. Students stay.

    A quiz that was published before then and has no answers left goes to its owner's library.
    """
    with database.reading() as tx:
        ids = tx.scalars(select(s.classes.c.id).order_by("id")).all()
    has_deleted = False
    for class_id in ids:
        with suppress(MissingError):  # The class may have been deleted meanwhile.
            has_deleted |= _delete_from_class(database, class_id, before)
    if has_deleted:
        database.scrub()


def _delete_from_class(database: Database, class_id: str, before: datetime) -> bool:
    """Each class has a transaction of its own, so that students who are answering wait only a moment."""
    with database.writing() as tx:
        classes.lock(tx, class_id)
        had_responses, had_scripts = _delete_responses(tx, class_id, before), _delete_scripts(tx, class_id, before)
        if not (had_responses or had_scripts):
            return False
        _delete_traces(tx, class_id)
    forget(class_id)
    return True


def _checked(months: int) -> int:
    if not 1 <= months <= MOST_MONTHS:
        raise InputError(f"Type a number of months from 1 to {MOST_MONTHS}.")
    return months


def _is_expired(before: datetime) -> ColumnElement[bool]:
    """A response is at least as old as its import, whatever date it has or lacks.

    The demo's made-up answers never expire. Any that a teacher has added to that class may be real, and do.
    """
    response, added = s.responses.c, s.imports.c
    simulated = select(s.classes.c.id).filter_by(simulated=True)
    in_old_import = exists().where(
        added.class_id == response.class_id, added.id == response.import_id, added.created < before
    )
    is_made_up = (response.import_id == imports.DEMO) & response.class_id.in_(simulated)
    return ((response.time < before) | in_old_import) & ~is_made_up


def _delete_responses(tx: Connection, class_id: str, before: datetime) -> bool:
    expired = s.responses.c.class_id == class_id, _is_expired(before)
    if tx.scalar(select(s.responses.c.id).where(*expired).limit(1)) is None:
        return False
    # An answer that an expired one overruled must not come to count in its place.
    overruled = _overruled(tx, class_id)
    tx.execute(s.responses.delete().where(*expired))
    for id_ in overruled - _overruled(tx, class_id) if overruled else ():
        tx.execute(s.responses.delete().filter_by(id=id_))
    return True


def _overruled(tx: Connection, class_id: str) -> set[int]:
    is_corrected = exists().where(s.imports.c.class_id == class_id, s.imports.c.stands != Stands.BOTH.value)
    return ImportedResponses.of(tx, class_id).overruled() if tx.scalar(select(is_corrected)) else set()


@dataclass(frozen=True, slots=True)
class _Script:
    """A script that has been begun. `last` is when it was handed in, or else when it was last answered."""

    quiz_id: str
    student_id: str
    answers: int
    last: datetime


def _begun_scripts(tx: Connection, class_id: str | None = None) -> list[_Script]:
    script, quiz = s.scripts.c, s.quizzes.c
    # Online answers that the first release stored have no time.
    about = script.quiz_id, script.student_id, script.handed_in, func.coalesce(quiz.closed, quiz.published)
    query = (
        select(*about, func.count(s.answers.c.place), func.max(s.answers.c.given))
        .select_from(s.scripts.join(s.quizzes, quiz.id == script.quiz_id).outerjoin(s.answers))
        .where(script.class_id == class_id if class_id else true())
        .where(script.online | script.handed_in.is_not(None))
        .group_by(*about)
    )
    return [
        _Script(quiz_id, student, count, handed_in or (datetime.fromtimestamp(given / 1000) if given else of_quiz))
        for quiz_id, student, handed_in, of_quiz, count, given in tx.execute(query)
    ]


def _delete_scripts(tx: Connection, class_id: str, before: datetime) -> bool:
    expired, has_later = defaultdict(set), set()
    for script in _begun_scripts(tx, class_id):
        if script.last < before:
            expired[script.quiz_id].add(script.student_id)
        else:
            has_later.add(script.quiz_id)
    old = select(s.quizzes.c.id).filter_by(class_id=class_id).where(s.quizzes.c.published < before).order_by("created")
    finished = [quiz_id for quiz_id in tx.scalars(old).all() if quiz_id not in has_later]
    for quiz_id in finished:
        library_uses.keep_for_owner(tx, quizzes.find(tx, quiz_id))
        quizzes.delete(tx, quiz_id)
    for quiz_id in expired.keys() - finished:
        for table in (s.scripts, s.hand_marks):
            tx.execute(table.delete().filter_by(quiz_id=quiz_id).where(table.c.student_id.in_(expired[quiz_id])))
        remove_seats(tx, quiz_id, expired[quiz_id])
    return bool(finished or expired)


def _delete_traces(tx: Connection, class_id: str) -> None:
    """Delete the past questions, hand marks and rejected diagnoses that no answer is left to need."""
    classes.new_revision(tx, class_id)
    imports.delete_unanswered(tx, class_id)
    has_answered = (
        s.rejections.c.student_id.in_(select(s.responses.c.student_id).filter_by(class_id=class_id)),
        s.rejections.c.student_id.in_({script.student_id for script in _begun_scripts(tx, class_id)}),
    )
    tx.execute(s.rejections.delete().filter_by(class_id=class_id).where(*(~test for test in has_answered)))
