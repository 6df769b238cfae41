"""One question of a library quiz: its options, plan and decisions, and its owner's changes to it."""

from fastapi import APIRouter, Response

from misstep.records import InputError
from misstep.store import library, library_questions
from misstep.store.database import MissingError
from misstep.store.library_questions import LibraryQuestion
from misstep.store.quizzes import MOST_QUESTIONS
from misstep.web.pages.question_editor import UNCONFIRMED, edited_question
from misstep.web.request_context import Owner, Teacher, redirect
from misstep.web.snapshot import run_for_no_class

router = APIRouter(prefix="/library/{library_id}/questions/{question_id}")


@router.get("")
def show(library_id: str, question_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        quiz, entry = library.find(tx, library_id), library_questions.find(tx, library_id, question_id)
        number = library_questions.number_of(tx, library_id, question_id)
    return context.page(
        "library_question.html",
        quiz=quiz,
        entry=entry,
        number=number,
        back=_place_in_quiz(library_id, number),
        preview=run_for_no_class(entry.question, entry.edits, context.site.settings),
    )


@router.post("")
def edit(library_id: str, question_id: str, context: Owner) -> Response:
    """Change a question. The decisions about its options follow it, and so does its plan where that still fits."""
    with context.site.database.reading() as tx:
        old = library_questions.find(tx, library_id, question_id)
    try:
        if (question := edited_question(old.question, context.form, 1)) is None:
            return show(library_id, question_id, context.with_error("key-1", UNCONFIRMED))
        new = LibraryQuestion(question, old.edits)
        with context.site.database.writing() as tx:
            library_questions.change(tx, library_id, question_id, new)
    except MissingError:
        raise
    except InputError as error:
        return show(library_id, question_id, context.with_error("stem-1", error))
    return redirect(f"/library/{library_id}/questions/{new.id}?said=question-saved")


@router.post("/undo")
def undo(library_id: str, question_id: str, context: Owner) -> Response:
    """Take back one decision about an option."""
    undone = context.form["before"], context.form["after"]
    with context.site.database.writing() as tx:
        old = library_questions.find(tx, library_id, question_id)
        kept = tuple(edit for edit in old.edits if edit != undone)
        library_questions.change(tx, library_id, question_id, LibraryQuestion(old.question, kept))
    return redirect(f"/library/{library_id}/questions/{question_id}")


@router.post("/move")
def move(library_id: str, question_id: str, context: Owner) -> Response:
    try:
        number = context.form.number("number")
        with context.site.database.writing() as tx:
            library_questions.move(tx, library_id, question_id, number)
    except InputError as error:
        return show(library_id, question_id, context.with_error("number", error))
    return redirect(_place_in_quiz(library_id, number))


@router.post("/delete")
def delete(library_id: str, question_id: str, context: Owner) -> Response:
    with context.site.database.writing() as tx:
        number = library_questions.number_of(tx, library_id, question_id)
        library_questions.remove(tx, library_id, question_id)
    return redirect(f"/library/{library_id}?said=question-removed&page={_page_of(number)}")


def _place_in_quiz(library_id: str, number: int) -> str:
    return f"/library/{library_id}?page={_page_of(number)}#q{number}"


def _page_of(number: int) -> int:
    return (number - 1) // MOST_QUESTIONS + 1
