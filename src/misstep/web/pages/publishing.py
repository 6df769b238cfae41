"""A quiz's title and settings, and publishing it. One form sends both, so nothing that was typed is left unsaved."""

from fastapi import APIRouter, Response

from misstep.records import InputError
from misstep.store import classes, quizzes
from misstep.web.pages.review import draft_handout, fingerprint, review
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/quizzes/{quiz_id}")


@router.post("/settings")
def settings(quiz_id: str, context: Teacher) -> Response:
    return _save_settings(quiz_id, context) or redirect(f"/quizzes/{quiz_id}")


@router.post("/publish")
def publish(quiz_id: str, context: Teacher) -> Response:
    """Publish what the teacher has reviewed. They are asked before any question is left out."""
    form = context.form
    if "title" in form.texts and (refusal := _save_settings(quiz_id, context)):
        return refusal
    quiz = context.quiz(quiz_id)
    if not quiz.published:
        handout = draft_handout(context.snapshot(quiz.class_id, quiz.questions), quiz)
        changed = context.with_error(
            "publish", "The options have changed since this page was loaded. Look over them, then publish."
        )
        if handout is None:
            return review(
                quiz_id, context.with_error("publish", "No question has a wrong option yet. Each one says why.")
            )
        if form["reviewed"] != fingerprint(handout):
            return review(quiz_id, changed)
        if handout.left_out and not form["leave-out"]:
            return review(quiz_id, context.with_error("leave-out", "The quiz is not published yet."))
        with context.site.database.writing() as tx:
            latest = quizzes.locked(tx, quiz_id)
            is_unchanged = (latest.questions, latest.none_of_the_above) == (quiz.questions, quiz.none_of_the_above)
            if is_unchanged and not latest.published:  # A second click must not deal the sheets again.
                quizzes.publish(tx, quiz_id, handout)
        if not is_unchanged:
            return review(quiz_id, changed)
    return redirect(f"/quizzes/{quiz_id}/hand-out")


def _save_settings(quiz_id: str, context: RequestContext) -> Response | None:
    """Save those that differ from what the page showed. Returns the page with the reason, if they are refused."""
    form = context.form
    try:
        title = classes.checked_name(form["title"])
    except InputError as error:
        return review(quiz_id, context.with_error("title", error))
    with context.site.database.writing() as tx:
        is_draft = not quizzes.locked(tx, quiz_id).published
        if title != form["shown-title"]:
            quizzes.update(tx, quiz_id, title=title)
        if is_draft and form["none"] != form.texts.get("shown-none"):
            quizzes.update(tx, quiz_id, none_of_the_above=bool(form["none"]))
    return None
