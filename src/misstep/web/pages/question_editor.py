"""The review page's form for changing or removing one question."""

from dataclasses import replace
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from misstep.engine.plans.shapes import shape_code
from misstep.quizzes.question_edits import has_same_numbers, with_stem, with_stem_and_key
from misstep.records import Feedback, InputError, Question
from misstep.store import decisions, plans, quizzes
from misstep.store.database import ConflictError
from misstep.store.question_ids import content_id
from misstep.web.pages.review import question_in_form, review, version_of
from misstep.web.request_context import Form, Teacher, redirect

router = APIRouter(prefix="/quizzes/{quiz_id}")

_CHANGED = "This question has been changed or moved on another page, so nothing was saved. Reload the quiz’s page."
UNCONFIRMED = "The question has changed, and Misstep cannot work out its key. Type the new key, or tick the box."


@router.post("/question")
def edit_question(quiz_id: str, context: Teacher) -> Response:
    """Change a question or remove it. The teacher's decisions about its options, and its plan, follow it."""
    quiz, form = context.quiz(quiz_id), context.form
    place, old = question_in_form(quiz, context)
    number, new = place + 1, None
    if form["version"] not in ("", version_of(place, old)):
        raise ConflictError(_CHANGED)
    try:
        if form["do"] != "remove":
            (planned,) = context.snapshot(quiz.class_id, [old]).questions
            if (new := edited_question(planned, form, number)) is None:
                return review(quiz_id, context.with_error(f"key-{number}", UNCONFIRMED))
        with context.site.database.writing() as tx:
            questions = list(quizzes.locked_draft(tx, quiz_id).questions)
            if questions[place : place + 1] != [old]:
                raise ConflictError(_CHANGED)
            del questions[place]
            if new:
                if content_id(new) in map(content_id, questions):
                    raise InputError("The quiz already has that question. Change this one, or remove it.")
                is_new_shape = shape_code(new) != shape_code(old)
                if new.plan and is_new_shape:
                    plans.save(tx, quiz.class_id, {shape_code(new): new.plan})
                questions.insert(place, replace(new, plan="" if is_new_shape else old.plan))
                decisions.carry_over(tx, quiz.class_id, old, new)
            quizzes.set_questions(tx, quiz_id, questions)
    except ConflictError:
        raise
    except InputError as error:
        return review(quiz_id, context.with_error(f"stem-{number}", error))
    context.site.worker.queue_for_model(quiz.class_id, questions)
    notes = _notes_on_edit(old, new, typed_key=form[f"key-{number}"]) if new else []
    query = "?" + urlencode({"edited": number, **dict.fromkeys(notes, "")}) if notes else ""
    return redirect(f"/quizzes/{quiz_id}{query}#q{number}")


def _notes_on_edit(old: Question, new: Question, *, typed_key: str) -> list[str]:
    """The names of the notes that the review page is to show beside an edited question."""
    applies = {"new-key": new.key != typed_key, "new-numbers": not has_same_numbers(old, new)}
    return [name for name in applies if applies[name]]


def edited_question(old: Question, form: Form, number: int) -> Question | None:
    """The question as the form has it, or None if its key has to be confirmed."""
    stem, key, wrong = (form[f"{name}-{number}"] for name in ("stem", "key", "wrong"))
    if not (stem or old.pictures):
        raise InputError("Type the question, or remove it.")
    distractors = tuple(filter(None, map(str.strip, wrong.splitlines())))
    key_place = old.key_place if len(distractors) == len(old.distractors) else None
    typed = replace(old, feedback=_feedback(old.feedback, form, number))
    is_key_given = key != old.key or form[f"same-key-{number}"]
    edited = with_stem_and_key(typed, stem, key) if is_key_given else with_stem(typed, stem)
    return edited and replace(edited, distractors=distractors, key_place=key_place)


def _feedback(old: Feedback, form: Form, number: int) -> Feedback:
    def typed(part: object, usual: str) -> str:
        return form.texts.get(f"feedback-{number}-{part}", usual).strip()

    by_answer = ((answer, typed(place, text)) for place, (answer, text) in enumerate(old.by_answer))
    return Feedback(typed("general", old.general), typed("wrong", old.if_wrong), tuple(filter(all, by_answer)))
