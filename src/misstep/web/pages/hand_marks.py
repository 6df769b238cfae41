"""The Marks page, where a teacher settles unsure answers and overrules any mark.

A quiz has one, and a class has one for its imported responses. It lists the unsure and hand-marked answers or, on
request, all the answers to one question or by one student.
"""

from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Response
from sqlalchemy import Connection

from misstep.quizzes.answer_groups import AnswerGroup, count_unsure
from misstep.records import InputError, Verdict
from misstep.store import answer_review, classes, quizzes
from misstep.store.classes import SchoolClass
from misstep.store.database import ConflictError
from misstep.store.quizzes import StoredQuiz
from misstep.web.paging import Paging
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter()

ROWS = 100
FIELD = "mark-"
"""A row's field is this and its group's code. It is sent blank unless the teacher has changed the mark."""
_CHOICES = {"right": Verdict.RIGHT, "wrong": Verdict.WRONG, "automatic": None}


@dataclass(frozen=True, slots=True)
class Selection:
    """Which answers the page lists. These are the parameters of its address."""

    question: str = ""
    student: str = ""

    def groups(self, tx: Connection, school_class: SchoolClass, quiz: StoredQuiz | None) -> list[AnswerGroup]:
        if self.student:
            return answer_review.groups_of_student(tx, school_class, quiz, self.student)
        if self.question:
            return answer_review.groups_of_question(tx, school_class, quiz, self.question)
        return answer_review.groups_for_review(tx, school_class, quiz)


Selected = Annotated[Selection, Depends()]


@router.get("/quizzes/{quiz_id}/marks")
def quiz_marks(quiz_id: str, context: Teacher, selection: Selected) -> Response:
    quiz = context.quiz(quiz_id)
    return _page(context, quiz.class_id, quiz_id, selection) if quiz.published else redirect(f"/quizzes/{quiz_id}")


@router.post("/quizzes/{quiz_id}/marks")
def save_quiz_marks(quiz_id: str, context: Teacher, selection: Selected) -> Response:
    return _save(context, context.quiz(quiz_id).class_id, quiz_id, selection)


@router.get("/classes/{class_id}/marks")
def imported_marks(class_id: str, context: Teacher, selection: Selected) -> Response:
    return _page(context, class_id, None, selection)


@router.post("/classes/{class_id}/marks")
def save_imported_marks(class_id: str, context: Teacher, selection: Selected) -> Response:
    return _save(context, class_id, None, selection)


def _page(context: RequestContext, class_id: str, quiz_id: str | None, selection: Selection) -> Response:
    with context.site.database.reading() as tx:
        school_class, quiz = classes.find(tx, class_id), quizzes.find(tx, quiz_id) if quiz_id else None
        student = classes.student(tx, class_id, selection.student) if selection.student else None
        groups = selection.groups(tx, school_class, quiz)
        unsure_quizzes = [] if quiz else answer_review.quizzes_with_unsure(tx, school_class)
        questions = quizzes.published_layout(tx, quiz.id).questions if quiz else ()
    pages = Paging.of(context, _address(class_id, quiz_id), len(groups), size=ROWS, **asdict(selection))
    shown = groups[pages.rows]
    if selection.student or selection.question:
        sections = {"": shown}
    else:
        sections = {
            "To settle": [group for group in shown if not group.hand_mark],
            "Marked by you": [group for group in shown if group.hand_mark],
        }
    return context.page(
        "hand_marks.html",
        school_class=school_class,
        quiz=quiz,
        student=student,
        selection=selection,
        sections={heading: _by_question(listed) for heading, listed in sections.items() if listed},
        unsure=count_unsure(groups),
        unsure_quizzes=unsure_quizzes,
        questions=questions,
        address=pages.path,
        field=FIELD,
        pages=pages,
    )


def _save(context: RequestContext, class_id: str, quiz_id: str | None, selection: Selection) -> Response:
    changes = {
        name.removeprefix(FIELD): choice
        for name, choice in context.form.texts.items()
        if name.startswith(FIELD) and choice
    }
    if not _CHOICES.keys() >= set(changes.values()):
        raise InputError("A mark is right, wrong or automatic. Go back, reload the page and choose again.")
    if changes:
        with context.site.database.writing() as tx:
            classes.lock(tx, class_id)
            school_class, quiz = classes.find(tx, class_id), quizzes.find(tx, quiz_id) if quiz_id else None
            groups = {code: group for group in selection.groups(tx, school_class, quiz) for code in group.codes}
            if not groups.keys() >= changes.keys():
                raise ConflictError("Some of these answers have changed, so nothing was saved. Reload the Marks page.")
            verdicts = [(groups[code], _CHOICES[choice]) for code, choice in changes.items()]
            answer_review.set_marks(tx, school_class, quiz, verdicts)
        context.site.worker.queue_for_model(class_id)
    query = {**context.request.query_params, "said": "marked" if changes else ""}
    return redirect(f"{_address(class_id, quiz_id)}?{urlencode(query)}")


def _by_question(groups: list[AnswerGroup]) -> list[list[AnswerGroup]]:
    return [list(same) for _, same in groupby(groups, key=lambda group: group.question_id)]


def _address(class_id: str, quiz_id: str | None) -> str:
    return f"/quizzes/{quiz_id}/marks" if quiz_id else f"/classes/{class_id}/marks"
