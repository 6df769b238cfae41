"""Responses that came in files or through the API. The files themselves are never kept."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, exists, select

from misstep.formats.question_json import question_to_json
from misstep.formats.roster import RosterStudent
from misstep.records.history import History
from misstep.store import answer_review, classes, hand_marks
from misstep.store import schema as s
from misstep.store.database import ConflictError, MissingError, digest_of, upsert
from misstep.store.imported_answers import hand_marks_in


@dataclass(frozen=True, slots=True)
class Import:
    """What is kept of a receipt: counts only, since its notices may name students."""

    class_id: str
    id: str
    name: str
    layout: str
    digest: str
    responses: int
    left_out: int
    created: datetime


def add(tx: Connection, class_id: str, history: History, *, id_: str, digest: str, name: str) -> bool:
    """Add a history's students and responses under `id_`. If that was done before, add nothing and give False.

    `digest` is a hash of what was sent. An id that comes back with another digest raises ConflictError.
    """
    classes.lock(tx, class_id)
    if earlier := tx.scalar(select(s.imports.c.digest).filter_by(class_id=class_id, id=id_)):
        if earlier != digest:
            raise ConflictError("This batch id was used for other responses. Give each batch its own id.")
        return False
    classes.enrol(
        tx, class_id, (RosterStudent(id_, name, group or "") for id_, name, group in history.students.iter_rows())
    )
    tx.execute(
        s.imports.insert().values(
            class_id=class_id,
            id=id_,
            name=name,
            layout=", ".join(dict.fromkeys(receipt.layout for receipt in history.receipts)),
            digest=digest,
            responses=history.responses.height,
            left_out=sum(notice.count for receipt in history.receipts for notice in receipt.left_out),
            created=datetime.now(),
        )
    )
    contents = [question_to_json(question) for question in history.questions]
    asked = [{"class_id": class_id, "digest": digest_of(content), "content": content} for content in contents]
    upsert(tx, s.questions, asked)
    students = history.students["student"].to_list()
    rows = [
        {
            "class_id": class_id,
            "import_id": id_,
            "student_id": students[row.pop("student")],
            "question": asked[row.pop("question")]["digest"],
            **row,
        }
        for row in history.responses.iter_rows(named=True)
    ]
    if rows:
        tx.execute(s.responses.insert(), rows)
    if marks_in_file := hand_marks_in(history):
        # A later mark counts over an earlier one, so those set in the app go last.
        hand_marks.write(tx, class_id, None, [*marks_in_file, *hand_marks.read(tx, class_id, None)])
    return True


def listed(tx: Connection, class_id: str) -> list[Import]:
    """A class's imports, newest first."""
    rows = tx.execute(select(s.imports).filter_by(class_id=class_id).order_by(s.imports.c.created.desc()))
    return [Import(*row) for row in rows]


def remove(tx: Connection, class_id: str, id_: str) -> None:
    """Take back an import's responses. Its students stay."""
    classes.new_revision(tx, class_id)
    if not tx.execute(s.imports.delete().filter_by(class_id=class_id, id=id_)).rowcount:
        raise MissingError("There is no such import. It may have been removed already.")
    delete_unanswered(tx, class_id)


def delete_unanswered(tx: Connection, class_id: str) -> None:
    """After responses have been deleted, delete the past questions and hand marks that no response needs any more."""
    answered = exists().where(s.responses.c.class_id == class_id, s.responses.c.question == s.questions.c.digest)
    tx.execute(s.questions.delete().filter_by(class_id=class_id).where(~answered))
    answer_review.delete_unused_marks(tx, class_id)
