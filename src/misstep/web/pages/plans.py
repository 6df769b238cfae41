"""The review page's forms for plans: a chatbot's pasted reply, and one question's plan."""

from dataclasses import replace

from fastapi import APIRouter, Response

from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.syntax import LONGEST_PLAN
from misstep.engine.plans.texts import read_plans
from misstep.reading import read_problem
from misstep.reading.plan_text import plan_for, stray_lines
from misstep.records import InputError, Question
from misstep.store import plans, quizzes
from misstep.store.quizzes import StoredQuiz
from misstep.web.limits import LONGEST_REPLY
from misstep.web.pages.review import question_in_form, review
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/quizzes/{quiz_id}")


@router.post("/plans")
def paste_reply(quiz_id: str, context: Teacher) -> Response:
    """Keep a reply's plans for this quiz's questions and for the class's past ones."""
    quiz = context.quiz(quiz_id)
    past = context.snapshot(quiz.class_id).history.questions
    try:
        pasted = _plans_in_reply(context.form["reply"], [*quiz.questions, *past])
        new_shapes, past_shapes = set(map(shape_code, quiz.questions)), set(map(shape_code, past))
        kept = {shape: plan for shape, plan in pasted.items() if shape in new_shapes or shape in past_shapes}
        if not kept:
            raise InputError(
                "These plans are for other questions. Copy this quiz’s message, and paste the reply to it."
            )
    except InputError as error:
        return review(quiz_id, context.with_error("reply", error))
    _save(quiz, kept, context)
    counts = f"kept={len(kept)}&past={len(kept.keys() - new_shapes)}&unused={len(pasted) - len(kept)}"
    return redirect(f"/quizzes/{quiz_id}?{counts}#plans")


@router.post("/plan")
def edit_plan(quiz_id: str, context: Teacher) -> Response:
    """Write, correct or remove one question's plan."""
    quiz = context.quiz(quiz_id)
    place, question = question_in_form(quiz, context)
    field = f"plan-{place + 1}"
    try:
        plan = "" if context.form["do"] == "remove" else _checked_plan(question, context.form[field])
    except InputError as error:
        return review(quiz_id, context.with_error(field, error))
    _save(quiz, {shape_code(question): plan}, context)
    return redirect(f"/quizzes/{quiz_id}#q{place + 1}")


def _plans_in_reply(reply: str, questions: list[Question]) -> dict[str, str]:
    if not reply:
        raise InputError("Paste the chatbot’s reply here first.")
    if len(reply) > LONGEST_REPLY:
        raise InputError(f"A reply is limited to {LONGEST_REPLY:,} characters. Paste it in parts.")
    if not (pasted := read_plans(reply, questions)):
        raise InputError(
            "There are no plans in this text. Paste the chatbot’s whole reply, in which each plan starts with "
            "a code in square brackets."
        )
    return pasted


def _checked_plan(question: Question, text: str) -> str:
    """A teacher's plan. One that disagrees with the key is kept, since the key may be what is wrong."""
    if len(text) > LONGEST_PLAN:
        raise InputError(f"A plan is limited to {LONGEST_PLAN:,} characters. Shorten this one.")
    if stray := stray_lines(question, text):
        raise InputError(f'"{stray[0][:60]}" is not a step or a wrong turn. Write it as name = formula, or delete it.')
    if not (plan := plan_for(question, text)):
        raise InputError("Type the plan’s steps. The last one starts with answer =.")
    if fault := read_problem(replace(question, plan=plan)).plan_fault:
        raise InputError(f"This plan cannot be used, because {fault}.")
    return plan


def _save(quiz: StoredQuiz, new_plans: dict[str, str], context: RequestContext) -> None:
    with context.site.database.writing() as tx:
        quizzes.locked_draft(tx, quiz.id)
        plans.save(tx, quiz.class_id, new_plans)
    context.site.worker.queue_for_model(quiz.class_id, quiz.questions)
