"""Renaming, merging and splitting students. Each change returns the id of the student to show afterwards."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from misstep.formats.import_log import quoted
from misstep.formats.student_index import Appearance
from misstep.records import InputError
from misstep.store import answer_review, appearances, classes, quizzes, reassignment, scripts, students
from misstep.store import schema as s
from misstep.store.appearances import RENAMED, SPELLING, TYPED
from misstep.store.database import ConflictError, new_id
from misstep.store.quizzes import StoredQuiz


@dataclass(frozen=True, slots=True)
class SharedQuiz:
    """A quiz that both of two students were given. `answers` has the number from each one who has begun, by id."""

    quiz: StoredQuiz
    answers: Mapping[str, int]


def rename(tx: Connection, class_id: str, student: str, name: str) -> str:
    """Give a student another name. Files that use an earlier one still find them."""
    return _add_name(tx, class_id, student, Appearance(RENAMED, name=classes.checked_name(name)))


def add_spelling(tx: Connection, class_id: str, student: str, spelling: str) -> str:
    """Remember another name, id or email address of a student's."""
    spelling = classes.checked_name(spelling)
    index = appearances.index_of(tx, class_id, without=student)
    if holders := index.with_id(spelling, SPELLING):
        raise InputError(f"{quoted(spelling)} is {index.name_of(holders[0])}’s. If they are one student, merge them.")
    return _add_name(tx, class_id, student, Appearance(SPELLING, aliases=(spelling,)))


def forget_spelling(tx: Connection, class_id: str, student: str, number: int) -> str:
    """Take back a name or a spelling that the teacher gave."""
    classes.new_revision(tx, class_id)
    classes.student(tx, class_id, student)
    chosen = s.appearances.delete().filter_by(class_id=class_id, student_id=student, number=number)
    tx.execute(chosen.where(s.appearances.c.source.in_((RENAMED, SPELLING))))
    return students.refresh(tx, class_id, [student])[student]


def shared_quizzes(tx: Connection, class_id: str, first: str, second: str) -> list[SharedQuiz]:
    shared = []
    for quiz in quizzes.listed(tx, class_id):
        sittings = scripts.sittings_of(tx, quiz.id)
        if first in sittings and second in sittings:
            answers = scripts.answers_of(tx, quiz.id)
            begun = {id_: len(answers[id_]) for id_ in (first, second) if answers[id_] or sittings[id_].handed_in}
            shared.append(SharedQuiz(quiz, begun))
    return shared


def merge(tx: Connection, class_id: str, kept: str, other: str, *, standing: Mapping[str, str]) -> str:
    """Make two students one, under the name of `kept`.

    A student sits a quiz once. For each quiz that both have answered, `standing` says whose answers stay, by quiz id.
    """
    classes.new_revision(tx, class_id)
    record = classes.student(tx, class_id, kept)
    classes.student(tx, class_id, other)
    if kept == other:
        raise InputError("Choose two different students.")
    for shared in shared_quizzes(tx, class_id, kept, other):
        if len(shared.answers) == 2 and standing.get(shared.quiz.id) not in shared.answers:
            raise InputError(f"Both have answered {quoted(shared.quiz.title)}. Choose whose answers stand.")
        whose = standing[shared.quiz.id] if len(shared.answers) == 2 else next(iter(shared.answers), kept)
        if whose == other:
            reassignment.move_sitting(tx, shared.quiz.id, other, record)
    reassignment.move_everything(tx, class_id, other, record)
    if students.name_from_appearances(tx, class_id, kept) != record.name:
        appearances.add(tx, class_id, [(kept, Appearance(RENAMED, name=record.name))])
    merged = students.refresh(tx, class_id, [kept])[kept]
    answer_review.delete_unused_marks(tx, class_id)
    return merged


def split(
    tx: Connection, class_id: str, student: str, *, numbers: Collection[int], quiz_ids: Collection[str], name: str
) -> str:
    """Give some of a student's appearances and quizzes to a new student. With no `name`, they keep the files' own."""
    classes.new_revision(tx, class_id)
    record = classes.student(tx, class_id, student)
    own = appearances.by_student(tx, class_id, [student])[student]
    given = reassignment.quizzes_given_to(tx, class_id, student)
    moved = [row for row in own if row.number in numbers]
    if len(moved) < len(numbers) or not set(quiz_ids) <= set(given):
        raise ConflictError("This student’s files or quizzes have changed. Go back and reload the page.")
    if not moved and not quiz_ids:
        raise InputError("Tick what belongs to the other student.")
    if len(quiz_ids) == len(given) and not any(row.keeps_student for row in own if row not in moved):
        raise InputError("Leave something unticked for this student, or rename them instead.")

    # The new student is stored under a stand-in id, and `refresh` gives them their own once the rows have moved.
    newcomer = replace(record, id=new_id(), aliases=())
    students.insert(tx, class_id, [newcomer])
    reassignment.forget_merged_papers(tx, class_id, student)
    reassignment.move_appearances(tx, class_id, numbers, student, newcomer.id)
    for quiz_id in quiz_ids:
        reassignment.move_sitting(tx, quiz_id, student, newcomer)
    if not any(row.keeps_student for row in moved):
        appearances.add(tx, class_id, [(newcomer.id, Appearance(TYPED, name=name or record.name))])
    if name and students.name_from_appearances(tx, class_id, newcomer.id) != name:
        appearances.add(tx, class_id, [(newcomer.id, Appearance(RENAMED, name=classes.checked_name(name)))])
    students.refresh(tx, class_id, [student])
    id_ = students.refresh(tx, class_id, [newcomer.id])[newcomer.id]
    answer_review.delete_unused_marks(tx, class_id)
    return id_


def _add_name(tx: Connection, class_id: str, student: str, appearance: Appearance) -> str:
    classes.new_revision(tx, class_id)
    classes.student(tx, class_id, student)
    appearances.add(tx, class_id, [(student, appearance)])
    return students.refresh(tx, class_id, [student])[student]
