"""Marks that a teacher has set by hand. Each belongs to a quiz or, with no quiz, to a class's imported responses."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from misstep.quizzes.hand_marks import HandMark
from misstep.records import Verdict
from misstep.store import schema as s


def read(tx: Connection, class_id: str, quiz_id: str | None) -> tuple[HandMark, ...]:
    """The marks in the order in which they were set."""
    rows = tx.execute(select(s.hand_marks).filter_by(class_id=class_id, quiz_id=quiz_id).order_by("id"))
    return tuple(HandMark(row.question_id, row.response, Verdict(row.verdict), row.key, row.student_id) for row in rows)


def write(tx: Connection, class_id: str, quiz_id: str | None, hand_marks: Iterable[HandMark]) -> None:
    """Replace all the marks. The caller gives the class, and any quiz, a new revision."""
    tx.execute(s.hand_marks.delete().filter_by(class_id=class_id, quiz_id=quiz_id))
    rows = [
        {
            "class_id": class_id,
            "quiz_id": quiz_id,
            "student_id": hand_mark.student,
            "question_id": hand_mark.question_id,
            "response": hand_mark.response,
            "verdict": hand_mark.verdict.value,
            "key": hand_mark.key,
        }
        for hand_mark in hand_marks
    ]
    if rows:
        tx.execute(s.hand_marks.insert(), rows)
