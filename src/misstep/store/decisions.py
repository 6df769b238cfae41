"""Where a teacher has overruled Misstep. An edit follows its question into any later quiz of the class."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from misstep.quizzes.edits import overruled
from misstep.records import Question
from misstep.records.decisions import Edit
from misstep.store import classes
from misstep.store import schema as s
from misstep.store.database import upsert
from misstep.store.question_ids import id_without_options


def reject(tx: Connection, class_id: str, student: str, misconception: str, *, name: str) -> None:
    """Reject a diagnosis. Its `name` is kept so that the decision can be shown."""
    classes.new_revision(tx, class_id)
    classes.student(tx, class_id, student)
    row = {"class_id": class_id, "student_id": student, "misconception": misconception, "name": name}
    upsert(tx, s.rejections, [row])


def restore(tx: Connection, class_id: str, student: str, misconception: str) -> None:
    """Take back a rejection."""
    classes.new_revision(tx, class_id)
    tx.execute(s.rejections.delete().filter_by(class_id=class_id, student_id=student, misconception=misconception))


def rejected(tx: Connection, class_id: str) -> dict[tuple[str, str], str]:
    """The name of each rejected misconception, by student and id."""
    rows = tx.execute(select(s.rejections).filter_by(class_id=class_id))
    return {(row.student_id, row.misconception): row.name for row in rows}


def edits_of(tx: Connection, class_id: str, questions: Sequence[Question]) -> dict[str, tuple[Edit, ...]]:
    """Each question's edits in the order in which they were made, by its id."""
    contents = [id_without_options(question) for question in questions]
    query = select(s.edits).filter_by(class_id=class_id).where(s.edits.c.question.in_(contents)).order_by("id")
    rows = tx.execute(query).all()
    return {
        question.id: tuple(Edit(row.before, row.after) for row in rows if row.question == content)
        for question, content in zip(questions, contents, strict=True)
    }


def set_edits(tx: Connection, class_id: str, question: Question, edits: Sequence[Edit]) -> None:
    """Replace a question's edits."""
    classes.lock(tx, class_id)
    about = {"class_id": class_id, "question": id_without_options(question)}
    tx.execute(s.edits.delete().filter_by(**about))
    if edits:
        tx.execute(s.edits.insert(), [about | edit._asdict() for edit in edits])


def carry_over(tx: Connection, class_id: str, old: Question, new: Question) -> None:
    """Give an edited question the edits of its earlier text. They overrule any that it has for the same options."""
    carried, own = (edits_of(tx, class_id, [question])[question.id] for question in (old, new))
    set_edits(tx, class_id, new, overruled(new, own, by=carried))


def adopt(tx: Connection, class_id: str, question: Question, edits: Sequence[Edit]) -> None:
    """Give a question edits that were made elsewhere. Any that the class has for the same options overrule them."""
    own = edits_of(tx, class_id, [question])[question.id]
    set_edits(tx, class_id, question, overruled(question, edits, by=own))
