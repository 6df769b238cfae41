"""Deleting a student or a class: from the tables, the stored layouts, the cache and the database's log."""

from collections.abc import Set
from dataclasses import replace

from sqlalchemy import Connection, select

from misstep.store import classes, imports, quizzes
from misstep.store import schema as s
from misstep.store.cache import forget
from misstep.store.database import Database, digest_of
from misstep.store.redaction import Redactor


def erase_student(database: Database, class_id: str, student: str) -> None:
    """Delete a student's name, responses, links, sheets, hand marks and the decisions about them.

    Their name also goes from the names of files, scans, batches and quizzes.
    """
    with database.writing() as tx:
        classes.new_revision(tx, class_id)
        record = classes.student(tx, class_id, student)
        tx.execute(s.students.delete().filter_by(class_id=class_id, id=student))
        _redact_names(tx, class_id, Redactor(record, classes.students_of(tx, class_id)))
        for quiz in quizzes.listed(tx, class_id):
            remove_seats(tx, quiz.id, {student})
        imports.delete_unanswered(tx, class_id)
    forget(class_id)
    database.scrub()


def erase_class(database: Database, class_id: str) -> None:
    """Delete a class and all that belongs to it."""
    with database.writing() as tx:
        classes.new_revision(tx, class_id)
        tx.execute(s.classes.delete().filter_by(id=class_id))
    forget(class_id)
    database.scrub()


def remove_seats(tx: Connection, quiz_id: str, students: Set[str]) -> None:
    """Take students whose scripts have been deleted out of a quiz's layouts, with their personal sheets."""
    in_use = set(tx.scalars(select(s.scripts.c.sheet).filter_by(quiz_id=quiz_id)))
    for handout in quizzes.handouts_of(tx, quiz_id).values():
        rest = handout.only_for({seat.student for seat in handout.seats} - students)
        # A classmate who was handed their paper by mistake still needs it to be marked.
        sheets = {code: sheet for code, sheet in handout.sheets.items() if code in {*rest.sheets, *in_use}}
        quizzes.write_layout(tx, quiz_id, replace(rest, sheets=sheets))
    quizzes.update(tx, quiz_id)


def _redact_names(tx: Connection, class_id: str, redactor: Redactor) -> None:
    for row in tx.execute(s.imports.select().filter_by(class_id=class_id)).mappings().all():
        if (name := redactor.file_name(row["name"])) == row["name"]:
            continue
        stored = s.imports.c.class_id == class_id, s.imports.c.id == row["id"]
        if row["id"] not in row["name"]:
            tx.execute(s.imports.update().where(*stored).values(name=name))
            continue
        # A platform chose this id. Its hash takes its place, so that a retry of the batch still adds nothing.
        hashed = digest_of(row["id"])
        tx.execute(s.imports.insert().values({**row, "id": hashed, "name": name}))
        for table in (s.appearances, s.responses):
            tx.execute(table.update().filter_by(class_id=class_id, import_id=row["id"]).values(import_id=hashed))
        tx.execute(s.imports.delete().where(*stored))
    for quiz in quizzes.listed(tx, class_id):
        quizzes.update(tx, quiz.id, title=redactor.title(quiz.title))
        for source in set(tx.scalars(select(s.doubts.c.source).filter_by(quiz_id=quiz.id))):
            from_scan = s.doubts.update().filter_by(quiz_id=quiz.id, source=source)
            tx.execute(from_scan.values(source=redactor.file_name(source)))
    name = redactor.title(classes.find(tx, class_id).name)
    tx.execute(s.classes.update().filter_by(id=class_id).values(name=name))
