"""Deleting a student or a class: from the tables, the stored layouts, the cache and the database's log."""

from dataclasses import replace

from misstep.store import classes, imports, quizzes
from misstep.store import schema as s
from misstep.store.cache import forget
from misstep.store.database import Database


def erase_student(database: Database, class_id: str, student: str) -> None:
    """Delete a student's name, responses, links, sheets, hand marks and the decisions about them."""
    with database.writing() as tx:
        classes.new_revision(tx, class_id)
        classes.student(tx, class_id, student)
        tx.execute(s.students.delete().filter_by(class_id=class_id, id=student))
        for quiz in quizzes.listed(tx, class_id):
            in_use = {row.sheet for row in tx.execute(s.scripts.select().filter_by(quiz_id=quiz.id))}
            for handout in quizzes.handouts_of(tx, quiz.id).values():
                rest = handout.only_for({seat.student for seat in handout.seats} - {student})
                # A classmate who was handed their paper by mistake still needs it to be marked.
                sheets = {code: sheet for code, sheet in handout.sheets.items() if code in {*rest.sheets, *in_use}}
                quizzes.write_layout(tx, quiz.id, replace(rest, sheets=sheets))
            quizzes.update(tx, quiz.id)
        imports.delete_unanswered(tx, class_id)
    forget()
    database.scrub()


def erase_class(database: Database, class_id: str) -> None:
    """Delete a class and all that belongs to it."""
    with database.writing() as tx:
        classes.new_revision(tx, class_id)
        tx.execute(s.classes.delete().filter_by(id=class_id))
    forget()
    database.scrub()
