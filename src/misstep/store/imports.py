"""Responses that came in files or through the API. The files themselves are never kept."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import polars as pl
from sqlalchemy import Connection, exists, func, select

from misstep.formats.question_json import question_to_json
from misstep.formats.student_index import Appearance
from misstep.records.history import History
from misstep.store import answer_review, appearances, classes, hand_marks, students
from misstep.store import schema as s
from misstep.store.appearances import API
from misstep.store.database import ConflictError, MissingError, digest_of, upsert
from misstep.store.imported_answers import hand_marks_in
from misstep.store.imported_responses import Stands

DEMO = "demo"
"""The id of the import that has a simulated class's made-up answers."""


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
    stands: Stands


@dataclass(frozen=True, slots=True)
class NewImport:
    """`named` says how the file named each of the history's students, who may be listed more than once.

    `digest` is a hash of what was sent.
    """

    id: str
    digest: str
    name: str
    history: History
    named: Sequence[Appearance]
    stands: Stands = Stands.BOTH


def add(tx: Connection, class_id: str, history: History, *, id_: str, digest: str, name: str) -> bool:
    """Add a history whose students' ids are to be taken exactly, as the API's are. If that was done before, give False.

    An id that comes back with another digest raises ConflictError.
    """
    classes.lock(tx, class_id)
    if earlier := digest_of_import(tx, class_id, id_):
        if earlier != digest:
            raise ConflictError("This batch id was used for other responses. Give each batch its own id.")
        return False
    named = [Appearance(API, given, name, group=group or "") for given, name, group in history.students.rows()]
    ids = appearances.students_by_api_id(tx, class_id, [appearance.id for appearance in named])
    history = replace(history, students=history.students.with_columns(pl.col("student").replace(ids)))
    add_files(tx, class_id, [NewImport(id_, digest, name, history, named)])
    return True


def add_files(tx: Connection, class_id: str, new_imports: Iterable[NewImport]) -> None:
    """Add imports with their students and responses."""
    classes.new_revision(tx, class_id)
    changed = set()
    for new in new_imports:
        known = {student.id: student for student in classes.students_of(tx, class_id)}
        named = list(zip(new.history.students["student"], new.named, strict=True))
        _insert(tx, class_id, new)
        _insert_responses(tx, class_id, new, first_appearance=students.enrol(tx, class_id, named, new.id))
        changed |= {id_ for id_, seen in named if id_ in known and students.may_change(known[id_], seen)}
    students.refresh(tx, class_id, changed)  # This comes last, since it may change an id that a later file uses.


def digest_of_import(tx: Connection, class_id: str, id_: str) -> str | None:
    """None if there is no such import. An id that held a deleted student's name is stored as its hash."""
    query = select(s.imports.c.digest).filter_by(class_id=class_id).where(s.imports.c.id.in_((id_, digest_of(id_))))
    digest: str | None = tx.scalar(query)
    return digest


def _insert(tx: Connection, class_id: str, new: NewImport) -> None:
    tx.execute(
        s.imports.insert().values(
            class_id=class_id,
            id=new.id,
            name=new.name,
            layout=layout_of(new.history),
            digest=new.digest,
            responses=new.history.responses.height,
            left_out=sum(notice.count for receipt in new.history.receipts for notice in receipt.left_out),
            created=_later_than_any(tx, class_id),
            stands=new.stands.value,
        )
    )


def _insert_responses(tx: Connection, class_id: str, new: NewImport, *, first_appearance: int) -> None:
    history, ids = new.history, new.history.students["student"].to_list()
    contents = [question_to_json(question) for question in history.questions]
    asked = [{"class_id": class_id, "digest": digest_of(content), "content": content} for content in contents]
    upsert(tx, s.questions, asked)
    rows = [
        {
            "class_id": class_id,
            "import_id": new.id,
            "student_id": ids[student],
            "appearance": first_appearance + student,
            "question": asked[question]["digest"],
            **other_columns,
        }
        for student, question, other_columns in zip(
            history.responses["student"],
            history.responses["question"],
            history.responses.drop("student", "question").iter_rows(named=True),
            strict=True,
        )
    ]
    if rows:
        tx.execute(s.responses.insert(), rows)
    if marks_in_file := hand_marks_in(history):
        # A later mark counts over an earlier one, so those set in the app go last.
        hand_marks.write(tx, class_id, None, [*marks_in_file, *hand_marks.read(tx, class_id, None)])


def layout_of(history: History) -> str:
    return ", ".join(dict.fromkeys(receipt.layout for receipt in history.receipts))


def listed(tx: Connection, class_id: str) -> list[Import]:
    """A class's imports, newest first. Their counts leave out the responses of students who have been deleted."""
    counted = select(s.responses.c.import_id, func.count()).filter_by(class_id=class_id).group_by("import_id")
    counts = dict(tx.execute(counted).all())
    rows = tx.execute(select(s.imports).filter_by(class_id=class_id).order_by(s.imports.c.created.desc()))
    return [replace(Import(*row), responses=counts.get(row.id, 0), stands=Stands(row.stands)) for row in rows]


def students_leaving_with(tx: Connection, class_id: str) -> Counter[str | None]:
    """For each import's id, how many students would leave the class if it were removed."""
    seated = set(tx.scalars(select(s.scripts.c.student_id).filter_by(class_id=class_id)))
    reasons = (
        {row.import_id for row in own if row.keeps_student}
        for student, own in appearances.by_student(tx, class_id).items()
        if student not in seated
    )
    return Counter(imports.pop() for imports in reasons if len(imports) == 1)


def remove(tx: Connection, class_id: str, *ids: str) -> None:
    """Take back imports: their responses, their names for students, and the students whom nothing else keeps."""
    classes.new_revision(tx, class_id)
    named = select(s.appearances.c.student_id).filter_by(class_id=class_id).where(s.appearances.c.import_id.in_(ids))
    affected = set(tx.scalars(named))
    if tx.execute(s.imports.delete().filter_by(class_id=class_id).where(s.imports.c.id.in_(ids))).rowcount < len(ids):
        raise MissingError("There is no such import. It may have been removed already.")
    students.refresh(tx, class_id, affected)
    delete_unanswered(tx, class_id)


def _later_than_any(tx: Connection, class_id: str) -> datetime:
    """The time now, or just after the latest import if the clock has not moved on. Imports are ordered by it."""
    latest = tx.scalar(select(func.max(s.imports.c.created)).filter_by(class_id=class_id))
    return max(datetime.now(), latest + timedelta(microseconds=1)) if latest else datetime.now()


def delete_unanswered(tx: Connection, class_id: str) -> None:
    """After responses have been deleted, delete the past questions and hand marks that no response needs any more."""
    answered = exists().where(s.responses.c.class_id == class_id, s.responses.c.question == s.questions.c.digest)
    tx.execute(s.questions.delete().filter_by(class_id=class_id).where(~answered))
    answer_review.delete_unused_marks(tx, class_id)
