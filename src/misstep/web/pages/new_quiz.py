"""New questions, pasted, uploaded or generated, with a preview of what Misstep makes of them."""

import secrets

from fastapi import APIRouter, Response

from misstep.engine.plans.shapes import shape_code
from misstep.formats.questions import read_questions
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import Upload
from misstep.quizzes.curriculum import AGES, all_topics
from misstep.quizzes.writing import writer
from misstep.quizzes.writing.follow_up import following_up
from misstep.quizzes.writing.topic_quiz import on_topic
from misstep.quizzes.writing.written_quiz import WrittenQuiz
from misstep.records import InputError, Notice, Question, Receipt
from misstep.store import answer_review, classes, plans, quizzes, scripts
from misstep.store.cache import SMALL
from misstep.store.quizzes import MOST_QUESTIONS
from misstep.web.request_context import Form, RequestContext, Teacher, redirect

router = APIRouter(prefix="/classes/{class_id}")

_FIELDS = {"paste": "text", "upload": "file", "generate": "count"}


@router.get("/quizzes")
def listing(class_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        school_class = classes.find(tx, class_id)
        rows = [
            (quiz, quizzes.size_of(tx, quiz), *scripts.turnout(tx, quiz.id)) for quiz in quizzes.listed(tx, class_id)
        ]
        unsure = {quiz.id: count for quiz, count in answer_review.quizzes_with_unsure(tx, school_class)}
    return context.page("quizzes.html", school_class=school_class, rows=rows, unsure=unsure)


@router.get("/compose")
def compose(class_id: str, context: Teacher, quiz: str = "") -> Response:
    """With `quiz`, the questions are added to that draft."""
    with context.site.database.reading() as tx:
        school_class, earlier = classes.find(tx, class_id), quizzes.listed(tx, class_id)
    draft = next((stored for stored in earlier if stored.id == quiz), None)
    values = {"earlier": earlier, "topics": all_topics(), "ages": AGES, "seed": secrets.randbelow(10**6)}
    return context.page("compose.html", school_class=school_class, quiz=draft, **values)


@router.post("/preview")
def preview(class_id: str, context: Teacher) -> Response:
    try:
        questions, notices = _questions(class_id, context)
    except InputError as error:
        return context.page("preview.html", error=error)
    return context.page(
        "preview.html", error="", run=context.snapshot(class_id, questions).run_without_calls(), notices=notices
    )


@router.post("/compose")
def save(class_id: str, context: Teacher, quiz: str = "") -> Response:
    field = "title"  # A refusal is shown beside the field that is being read.
    try:
        title = "" if quiz else classes.checked_name(context.form["title"])
        field = _FIELDS.get(context.form["source"], "text")
        questions, notices = _questions(class_id, context)
        if notices and context.form["seen"] != str(len(notices)):
            listed = " ".join(map(str, notices[:5]))
            context.form.texts["seen"] = str(len(notices))
            raise InputError(f"Some of this needs checking, or will be left out. {listed} Send it again to go on.")
        with context.site.database.writing() as tx:
            if quiz:
                context.caller.check_quiz(tx, quiz)
                asked = (*quizzes.locked(tx, quiz).questions, *questions)
                quizzes.set_questions(tx, quiz, asked)
                draft = quizzes.find(tx, quiz)
            else:
                asked, draft = questions, quizzes.create(tx, class_id, title, questions)
            if context.form["source"] != "generate":
                brought = {shape_code(question): question.plan for question in questions if question.plan}
                plans.save(tx, draft.class_id, brought)
    except InputError as error:
        return compose(class_id, context.with_error(field, error), quiz)
    context.site.worker.queue_for_model(draft.class_id, draft.questions)
    has_repeats = len(draft.questions) < len(asked)
    return redirect(f"/quizzes/{draft.id}?said=repeated" if has_repeats else f"/quizzes/{draft.id}")


def _questions(class_id: str, context: RequestContext) -> tuple[tuple[Question, ...], tuple[Notice, ...]]:
    """The form's questions, and what was left out of them."""
    form = context.form
    if form["source"] == "generate":
        written = _generated(class_id, context)
        return written.questions, (*written.left_out, *written.notes)
    questions, receipt = questions_in(form)
    if len(questions) > MOST_QUESTIONS:
        raise InputError(
            f"That is {len(questions):,} questions, and a quiz is limited to {MOST_QUESTIONS}. "
            "Add them to the library as a bank, and pick from it."
        )
    if form["vary"]:
        written = _like(_with_plans(class_id, questions, context), None, form.number("seed"))
        return written.questions, (*receipt.left_out, *written.left_out, *written.notes)
    return questions, receipt.left_out


def questions_in(form: Form) -> tuple[tuple[Question, ...], Receipt]:
    """The questions that were uploaded, or else typed."""
    if form["source"] == "upload":
        if not (files := form.files.get("file")):
            raise InputError("Choose a file of questions.")
        return read_questions(files[0])
    if not form["text"]:
        raise InputError("Type or paste a question on each line.")
    return read_questions(Upload("Your questions", form["text"].encode()), options=ReadOptions(encoding="utf-8"))


def _generated(class_id: str, context: RequestContext) -> WrittenQuiz:
    """The generated quiz. It is cached, so that saving gives the same questions as the preview showed."""
    form = context.form
    count, seed, (kind, _, name) = form.number("count"), form.number("seed"), form["about"].partition(":")
    if not 1 <= count <= MOST_QUESTIONS:
        raise InputError(f"Choose from 1 to {MOST_QUESTIONS} questions.")
    if kind == "like":
        earlier = context.quiz(name)
        counted = [question for question in earlier.current_questions if not earlier.is_void(question.id)]
        return _like(context.snapshot(class_id, counted or earlier.questions).planned_questions(), count, seed)
    if kind == "topic":
        age, difficulty = form.number("age") if form["age"] else None, form["difficulty"] or None
        return SMALL.get(
            None,
            ("topic", name, age, difficulty, count, seed),
            lambda: on_topic(name, age=age, difficulty=difficulty, count=count, seed=seed),
        )
    snapshot = context.snapshot(class_id)
    key = "follow-up", snapshot.school_class.revision, count, seed
    return SMALL.get(class_id, key, lambda: following_up(snapshot.run(), count=count, seed=seed))


def _with_plans(class_id: str, questions: tuple[Question, ...], context: RequestContext) -> tuple[Question, ...]:
    """The questions, with the class's plans for those that bring none."""
    pairs = zip(questions, context.snapshot(class_id, questions).questions, strict=True)
    return tuple(question if question.plan else planned for question, planned in pairs)


def _like(questions: tuple[Question, ...], count: int | None, seed: int) -> WrittenQuiz:
    return SMALL.get(None, ("like", questions, count, seed), lambda: writer.like(questions, count=count, seed=seed))
