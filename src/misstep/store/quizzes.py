"""Quizzes: their questions and, once they are published, each layout exactly as it was handed out."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, count
from typing import Any

from sqlalchemy import Connection, Row, select

from misstep.formats.exports.stored import dump_handout, load_handout
from misstep.formats.question_json import question_from_json, question_to_json
from misstep.quizzes.corrections import corrected_handout, rekeyed
from misstep.quizzes.handout import Handout
from misstep.records import InputError, Question
from misstep.store import classes, decisions
from misstep.store import schema as s
from misstep.store.cache import LAYOUTS, SMALL
from misstep.store.database import ConflictError, MissingError, digest_of, new_id, upsert
from misstep.store.question_ids import content_id

MOST_QUESTIONS = 60


@dataclass(frozen=True, slots=True)
class StoredQuiz:
    """`corrections` has keys by question id, and None voids one. `revision` is new whenever marks may have changed."""

    id: str
    class_id: str
    title: str
    questions: tuple[Question, ...]
    none_of_the_above: bool
    corrections: Mapping[str, str | None]
    revision: str
    created: datetime
    published: datetime | None
    closed: datetime | None

    @property
    def current_questions(self) -> tuple[Question, ...]:
        """The questions with their corrected keys. A void one is as it was published."""
        return tuple(
            rekeyed(question, self.corrections.get(question.id) or question.key) for question in self.questions
        )

    def is_void(self, question_id: str) -> bool:
        return question_id in self.corrections and self.corrections[question_id] is None

    def corrected(self, handout: Handout) -> dict[int, Question | None]:
        """The corrections by place, as marking takes them."""
        keys = [self.corrections.get(question.id, question.key) for question in handout.questions]
        return {
            place: rekeyed(question, key) if key else None
            for place, (question, key) in enumerate(zip(handout.questions, keys, strict=True))
            if key != question.key
        }

    def as_it_stands(self, handout: Handout) -> Handout:
        """One of its layouts with the corrections, for every page and file that shows a key. Never store this."""
        if not self.corrections:
            return handout
        key = "corrected", self.revision, handout.number
        return SMALL.get(self.class_id, key, lambda: corrected_handout(handout, self.corrected(handout)))


def create(tx: Connection, class_id: str, title: str, questions: Sequence[Question]) -> StoredQuiz:
    """A draft."""
    classes.lock(tx, class_id)
    row = {"id": new_id(), "class_id": class_id, "title": classes.checked_name(title), "created": datetime.now()}
    usual = {"none_of_the_above": True, "corrections": {}, "revision": new_id()}
    tx.execute(s.quizzes.insert().values(**row, **usual, questions=_as_json(questions)))
    return find(tx, str(row["id"]))


def find(tx: Connection, id_: str) -> StoredQuiz:
    if (row := tx.execute(select(s.quizzes).filter_by(id=id_)).first()) is None:
        raise no_quiz()
    return _quiz(row)


def class_of(tx: Connection, id_: str) -> str:
    """The id of a quiz's class."""
    class_id: str | None = tx.scalar(select(s.quizzes.c.class_id).filter_by(id=id_))
    if class_id is None:
        raise no_quiz()
    return class_id


def no_quiz() -> MissingError:
    return MissingError("There is no such quiz in your classes. It may have been deleted.")


def locked(tx: Connection, id_: str) -> StoredQuiz:
    """A quiz as it stands once its class is locked."""
    classes.lock(tx, class_of(tx, id_))
    return find(tx, id_)


def locked_draft(tx: Connection, id_: str) -> StoredQuiz:
    if (quiz := locked(tx, id_)).published:
        raise ConflictError("This quiz has been published, so its questions and options are fixed.")
    return quiz


def locked_published(tx: Connection, id_: str) -> StoredQuiz:
    if not (quiz := locked(tx, id_)).published:
        raise _still_a_draft()
    return quiz


def _still_a_draft() -> ConflictError:
    return ConflictError("This quiz is still a draft. Publish it first.")


def listed(tx: Connection, class_id: str) -> list[StoredQuiz]:
    """A class's quizzes, newest first."""
    rows = tx.execute(select(s.quizzes).filter_by(class_id=class_id).order_by(s.quizzes.c.created.desc()))
    return [*map(_quiz, rows)]


def newest_drafts(tx: Connection, since: datetime) -> dict[str, tuple[str, str]]:
    """The id and revision of each class's newest draft, by the class's id, where that was made since a moment."""
    drafts = select(*s.quizzes.c["class_id", "id", "revision"]).filter_by(published=None)
    rows = tx.execute(drafts.where(s.quizzes.c.created > since).order_by("created"))
    return {class_id: (id_, revision) for class_id, id_, revision in rows}


def update(tx: Connection, id_: str, **values: object) -> None:
    """Set columns, and give the quiz a new revision."""
    tx.execute(s.quizzes.update().filter_by(id=id_).values(revision=new_id(), **values))


def set_questions(tx: Connection, id_: str, questions: Sequence[Question]) -> None:
    locked_draft(tx, id_)
    update(tx, id_, questions=_as_json(questions))


def correct(tx: Connection, id_: str, question_id: str, key: str | None) -> None:
    """Give a published question another key, or void it with None. Giving its original key undoes either."""
    quiz = locked_published(tx, id_)
    classes.new_revision(tx, quiz.class_id)
    update(tx, id_, corrections={**quiz.corrections, question_id: key})
    for old, new in zip(quiz.current_questions, find(tx, id_).current_questions, strict=True):
        if old != new:
            decisions.carry_over(tx, quiz.class_id, old, new)


def publish(tx: Connection, id_: str, handout: Handout) -> None:
    """Store a layout, which publishes the quiz, and give a link to each of its students who has none."""
    quiz = locked(tx, id_)
    students = {student.id for student in classes.students_of(tx, quiz.class_id)}
    # Someone may have been deleted while it was being laid out. A sheet that lost its seat in a merge must stay.
    if any(seat.student not in students for seat in handout.seats):
        handout = handout.only_for(students)
    write_layout(tx, id_, handout)
    about = {"quiz_id": id_, "class_id": quiz.class_id, "handout": handout.number, "online": False}
    seats = [{**about, "student_id": seat.student, "sheet": seat.sheet, "link": new_link()} for seat in handout.seats]
    upsert(tx, s.scripts, seats)
    update(tx, id_, published=quiz.published or datetime.now())


def write_layout(tx: Connection, id_: str, handout: Handout) -> None:
    layout = dump_handout(handout)
    row = {"quiz_id": id_, "number": handout.number, "digest": digest_of(layout), "layout": layout}
    upsert(tx, s.handouts, [row], replacing=("digest", "layout"))


def handouts_of(tx: Connection, id_: str) -> dict[int, Handout]:
    """A quiz's layouts by number."""
    return {row.number: layout(tx, row.class_id, id_, row.number, row.digest) for row in _layout_keys(tx, id_)}


def published_layout(tx: Connection, id_: str) -> Handout:
    """The layout with which a quiz was published. Any others have the same questions."""
    if not (keys := _layout_keys(tx, id_)):
        raise _still_a_draft()
    return layout(tx, keys[0].class_id, id_, keys[0].number, keys[0].digest)


def size_of(tx: Connection, quiz: StoredQuiz) -> int:
    """How many questions students get. Publishing leaves out any that have no wrong options."""
    return len(published_layout(tx, quiz.id).questions if quiz.published else quiz.questions)


def linked_first(handouts: Iterable[Handout]) -> list[Handout]:
    """Layouts with the personal one first, which is where students' links lead."""
    return sorted(handouts, key=lambda handout: (handout.settings.versions is not None, handout.number))


def layout(tx: Connection, class_id: str, id_: str, number: int, digest: str) -> Handout:
    def load() -> Handout:
        stored = tx.execute(select(s.handouts.c.layout).filter_by(quiz_id=id_, number=number)).scalar_one()
        return load_handout(stored, f"Layout {number}")

    return LAYOUTS.get(class_id, digest, load)


def withdraw(tx: Connection, id_: str) -> None:
    """Make a quiz that nobody has answered a draft again. Links and papers stop working, and corrected keys stay."""
    quiz = locked_published(tx, id_)
    scripts = tx.execute(select(s.scripts).filter_by(quiz_id=id_).with_for_update())  # Waits for answers being saved.
    is_handed_in = any(script.handed_in for script in scripts.all())
    if is_handed_in or tx.scalar(select(s.answers.c.place).filter_by(quiz_id=id_).limit(1)) is not None:
        raise ConflictError("Students have answered this quiz, so it stays as they saw it. Make a new quiz instead.")
    for table in (s.handouts, s.hand_marks):
        tx.execute(table.delete().filter_by(quiz_id=id_))
    update(tx, id_, published=None, closed=None, corrections={}, questions=_as_json(quiz.current_questions))


def delete(tx: Connection, id_: str) -> None:
    """Delete a quiz with its answers."""
    classes.new_revision(tx, locked(tx, id_).class_id)
    tx.execute(s.quizzes.delete().filter_by(id=id_))


def new_link() -> str:
    """Over 100 random bits, in characters that a child can copy from a slip of paper."""
    return "".join(secrets.choice("23456789abcdefghjkmnpqrstuvwxyz") for _ in range(21))


def _layout_keys(tx: Connection, id_: str) -> Sequence[Row[str, int, str]]:
    keys = select(s.quizzes.c.class_id, s.handouts.c.number, s.handouts.c.digest).join_from(s.quizzes, s.handouts)
    return tx.execute(keys.where(s.quizzes.c.id == id_).order_by("number")).all()


def _as_json(questions: Sequence[Question]) -> list[dict[str, Any]]:
    """The questions as JSON, without duplicates. If two share an id, the second gets one of its own."""
    kept: dict[str, Question] = {}
    seen = set()
    for question in questions:
        if content_id(question) not in seen:
            seen.add(content_id(question))
            # An edited question keeps its id, so even an id that is made from the content may be taken.
            made = (content_id(replace(question, stem=question.stem + " " * spaces)) for spaces in count())
            id_ = next(id_ for id_ in chain([question.id], made) if id_ not in kept)
            kept[id_] = replace(question, id=id_)
    if not 0 < len(kept) <= MOST_QUESTIONS:
        raise InputError(f"A quiz has from 1 to {MOST_QUESTIONS} questions, and this would make {len(kept):,}.")
    return [*map(question_to_json, kept.values())]


def _quiz(row: Row[*tuple[Any, ...]]) -> StoredQuiz:
    return replace(StoredQuiz(*row), questions=tuple(map(question_from_json, row.questions)))
