"""The library's list and each quiz's page in it, and the forms that move a quiz between there and classes."""

from collections.abc import Sequence

from fastapi import APIRouter, Response

from misstep.records import InputError, Notice
from misstep.store import classes, library, library_questions, library_uses, scripts, sharing
from misstep.store.database import ConflictError
from misstep.store.library_questions import LibraryQuestion, QuestionSearch
from misstep.web.limits import MOST_QUESTIONS_ADDED
from misstep.web.pages.new_quiz import questions_in
from misstep.web.paging import Paging
from misstep.web.request_context import Owner, RequestContext, Teacher, redirect

router = APIRouter()


@router.get("/library")
def listing(context: Teacher, words: str = "", whose: str = "") -> Response:
    with context.site.database.reading() as tx:
        everything = library.listed(tx, context.teacher.id)
    found = [
        quiz
        for quiz in everything
        if whose != ("shared" if quiz.teacher_id == context.teacher.id else "own")
        and all(word in f"{quiz.title} {quiz.author}".casefold() for word in words.casefold().split())
    ]
    pages = Paging.of(context, "/library", len(found), words=words, whose=whose)
    values = {"words": words, "whose": whose, "is_empty": not everything}
    return context.page("library.html", quizzes=found[pages.rows], pages=pages, **values)


@router.post("/library")
def create(context: Teacher) -> Response:
    try:
        with context.site.database.writing() as tx:
            return redirect(f"/library/{library.create(tx, context.teacher.id, context.form['title'])}")
    except InputError as error:
        return listing(context.with_error("title", error))


@router.get("/library/{library_id}")
def show(library_id: str, context: Teacher) -> Response:
    return _page(library_id, context)


@router.post("/library/{library_id}/add")
def add(library_id: str, context: Owner) -> Response:
    """Add typed or uploaded questions. If any is left out, the page says why."""
    try:
        questions, receipt = questions_in(context.form)
        if len(questions) > MOST_QUESTIONS_ADDED:
            raise InputError(f"That is {len(questions):,} questions. Add up to {MOST_QUESTIONS_ADDED:,} at a time.")
    except InputError as error:
        return _page(library_id, context.with_error("file" if context.form["source"] == "upload" else "text", error))
    added = library_questions.add_in_parts(context.site.database, library_id, [*map(LibraryQuestion, questions)])
    if receipt.left_out or added < len(questions):
        context.form.texts.pop("text", None)
        return _page(library_id, context, added=added, repeated=len(questions) - added, left_out=receipt.left_out)
    return redirect(f"/library/{library_id}?said=question-added")


@router.post("/library/{library_id}/give")
def give(library_id: str, context: Teacher) -> Response:
    ticked = sorted(name.removeprefix("class-") for name in context.form.texts if name.startswith("class-"))
    try:
        if not ticked:
            raise InputError("Tick at least one class.")
        with context.site.database.writing() as tx:
            for class_id in ticked:
                context.caller.check_class(tx, class_id)
            drafts = [library_uses.give(tx, library_id, class_id) for class_id in ticked]
    except InputError as error:
        return _page(library_id, context.with_error("classes", error))
    for draft in drafts:
        context.site.worker.queue_for_model(draft.class_id, draft.questions)
    return redirect(f"/library/{library_id}?said=given" if drafts[1:] else f"/quizzes/{drafts[0].id}")


@router.post("/library/{library_id}/copy")
def copy(library_id: str, context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        return redirect(f"/library/{library.copy(tx, library_id, context.teacher.id)}?said=copied")


@router.post("/library/{library_id}/share")
def share(library_id: str, context: Owner) -> Response:
    with context.site.database.writing() as tx:
        library.update(tx, library_id, is_shared=context.form["do"] == "share")
    return redirect(f"/library/{library_id}")


@router.post("/library/{library_id}/settings")
def settings(library_id: str, context: Owner) -> Response:
    try:
        title = classes.checked_name(context.form["title"])
    except InputError as error:
        return _page(library_id, context.with_error("title", error))
    with context.site.database.writing() as tx:
        library.update(tx, library_id, title=title, none_of_the_above=bool(context.form["none"]))
    return redirect(f"/library/{library_id}")


@router.post("/library/{library_id}/delete")
def delete(library_id: str, context: Owner) -> Response:
    if not context.form["sure"]:
        return _page(library_id, context.with_error("sure", "Tick the box to delete this quiz."))
    with context.site.database.writing() as tx:
        library.delete(tx, library_id)
    return redirect("/library")


@router.post("/quizzes/{quiz_id}/library")
def save(quiz_id: str, context: Teacher) -> Response:
    """Save a class's quiz in the teacher's library: as a new quiz, or `over` its original if that is theirs."""
    quiz, teacher_id = context.quiz(quiz_id), context.teacher.id
    planned = context.snapshot(quiz.class_id, quiz.current_questions).planned_questions()
    with context.site.database.writing() as tx:
        if not (entries := library_uses.entries_of(tx, quiz, planned)):
            raise InputError("Every question of this quiz is void, so there is nothing to save.")
        if library_id := context.form["over"]:
            original = library_uses.original_of(tx, quiz_id, teacher_id)
            if not original or (original.id, original.teacher_id) != (library_id, teacher_id) or original.is_bank:
                raise ConflictError("That library quiz can no longer be replaced. Reload, and save this as a new one.")
            library_uses.save_over(tx, quiz, entries, library_id)
        else:
            library_id = library_uses.save(tx, quiz, entries, teacher_id)
    return redirect(f"/library/{library_id}?said=in-library")


def _page(
    library_id: str, context: RequestContext, *, added: int = 0, repeated: int = 0, left_out: Sequence[Notice] = ()
) -> Response:
    with context.site.database.reading() as tx:
        quiz = library.find(tx, library_id)
        pages = Paging.of(context, f"/library/{library_id}", quiz.size)
        taught = {school_class.id: school_class for school_class, _ in context.caller.classes(tx)}
        uses = library_uses.uses_of(tx, library_id, context.teacher.id)
        return context.page(
            "library_quiz.html",
            quiz=quiz,
            pages=pages,
            entries=QuestionSearch(context.teacher.id, library_id=library_id).page(tx, pages.start, pages.size),
            school_classes=[school_class for school_class in taught.values() if not school_class.year],
            owners=sharing.owners(tx),
            uses=[(use, taught[use.class_id], *scripts.turnout(tx, use.id)) for use in uses],
            added=added,
            repeated=repeated,
            left_out=left_out,
        )
