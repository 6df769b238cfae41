"""Listing a class's answers for the teacher, and setting their marks by hand.

Where `quiz` is None, a function is about the class's imported responses.
"""

from collections.abc import Iterable

from sqlalchemy import Connection

from misstep.quizzes.answer_groups import (
    AnswerGroup,
    StudentAnswer,
    answers_in,
    count_unsure,
    for_review,
    group_answers,
    group_of_one,
    still_given,
    with_hand_mark,
)
from misstep.quizzes.hand_marks import HandMark
from misstep.records import Verdict
from misstep.store import classes, hand_marks, quizzes, scripts
from misstep.store.cache import latest
from misstep.store.classes import SchoolClass
from misstep.store.history import imported_answers_of
from misstep.store.quizzes import StoredQuiz


def groups_for_review(tx: Connection, school_class: SchoolClass, quiz: StoredQuiz | None) -> list[AnswerGroup]:
    """The answers that are unsure, then those that have been marked by hand."""
    answers = _quiz_answers(tx, quiz) if quiz else imported_answers_of(tx, school_class).for_review()
    return for_review(group_answers(answers))


def count_unsure_imported(tx: Connection, school_class: SchoolClass) -> int:
    """How many imported responses are waiting for the teacher."""
    return latest(
        school_class.id,
        "unsure",
        school_class.revision,
        lambda: count_unsure(groups_for_review(tx, school_class, None)),
    )


def quizzes_with_unsure(tx: Connection, school_class: SchoolClass) -> list[tuple[StoredQuiz, int]]:
    """Each quiz that has answers waiting for the teacher, and how many."""
    counts = (
        (quiz, sum(result.unsure for result in scripts.results_of(tx, quiz)))
        for quiz in quizzes.listed(tx, school_class.id)
    )
    return [(quiz, count) for quiz, count in counts if count]


def groups_of_question(
    tx: Connection, school_class: SchoolClass, quiz: StoredQuiz | None, question_id: str
) -> list[AnswerGroup]:
    """All the answers to one question."""
    if quiz is None:
        return group_answers(imported_answers_of(tx, school_class).to_questions({question_id}))
    return group_answers(answer for answer in _quiz_answers(tx, quiz) if answer.question_id == question_id)


def groups_of_student(
    tx: Connection, school_class: SchoolClass, quiz: StoredQuiz | None, student: str
) -> list[AnswerGroup]:
    """All of one student's answers, each as a group of one. A question that is void for everyone is left out."""
    if quiz is None:
        return [group_of_one(answer) for answer in imported_answers_of(tx, school_class).of_student(student)]
    answers = (answer for answer in _quiz_answers(tx, quiz) if answer.student == student)
    return [group_of_one(answer) for answer in answers if not quiz.is_void(answer.question_id)]


def set_marks(
    tx: Connection,
    school_class: SchoolClass,
    quiz: StoredQuiz | None,
    verdicts: Iterable[tuple[AnswerGroup, Verdict | None]],
) -> None:
    """Mark groups right or wrong. None returns a group to automatic marking. The caller has locked the class."""
    marks = hand_marks.read(tx, school_class.id, quiz.id) if quiz else imported_answers_of(tx, school_class).hand_marks
    for group, verdict in verdicts:
        marks = with_hand_mark(marks, group, verdict)
    _replace_marks(tx, school_class.id, quiz, marks)


def delete_unused_marks(tx: Connection, class_id: str) -> None:
    """After responses have been deleted, delete the hand marks of answers that nobody is left to have given."""
    for quiz in quizzes.listed(tx, class_id):
        if marks := hand_marks.read(tx, class_id, quiz.id):
            _replace_marks(tx, class_id, quiz, still_given(marks, _quiz_answers(tx, quiz)))
    if hand_marks.read(tx, class_id, None):
        imported = imported_answers_of(tx, classes.find(tx, class_id))
        _replace_marks(tx, class_id, None, still_given(imported.hand_marks, imported.to_hand_marked_questions()))


def _quiz_answers(tx: Connection, quiz: StoredQuiz) -> list[StudentAnswer]:
    return answers_in(scripts.results_of(tx, quiz))


def _replace_marks(tx: Connection, class_id: str, quiz: StoredQuiz | None, marks: Iterable[HandMark]) -> None:
    hand_marks.write(tx, class_id, quiz.id if quiz else None, marks)
    classes.new_revision(tx, class_id)
    if quiz:
        quizzes.update(tx, quiz.id)
