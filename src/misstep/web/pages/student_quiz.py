"""A student's link: their own quiz, then their own feedback, and nothing else.

Until it is handed in, the template is given only the options' text, so it cannot give the key away.
"""

from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter, Response

from misstep.api.explain import explain, worked_solution
from misstep.problems.words import abstains
from misstep.quizzes.feedback import teachers_feedback
from misstep.quizzes.handout import Handout, Option, lettered
from misstep.quizzes.marks import Mark
from misstep.records import InputError, Picture, Step, Verdict
from misstep.store import classes, quizzes, scripts
from misstep.store.cache import SMALL
from misstep.store.database import ConflictError
from misstep.store.scripts import SavedAnswer, Sitting
from misstep.web.http_responses import page
from misstep.web.limits import LONGEST_ANSWER
from misstep.web.request_context import Form, Posted, redirect
from misstep.web.site import CurrentSite, Site

router = APIRouter(prefix="/q/{link}")

LEAST_CHANCE_SHOWN = 0.5
"""The explanation of a typed answer is shown to its student only if it is at least this likely."""


@dataclass(frozen=True, slots=True)
class ShownQuestion:
    """A question as its student may see it. Each option has its text, and whether it invites their own answer."""

    stem: str
    pictures: tuple[Picture, ...]
    options: list[tuple[str, bool]]
    answer: SavedAnswer


@dataclass(frozen=True, slots=True)
class Feedback:
    """`steps` lead to the student's answer, and `solution` to the key. `mistake` names any error that steps do not."""

    mark: Mark
    steps: tuple[Step, ...] = ()
    mistake: str = ""
    solution: tuple[Step, ...] = ()

    @property
    def from_teacher(self) -> list[str]:
        """The teacher's own feedback, once the answer has a mark."""
        mark = self.mark
        if mark.verdict in (Verdict.UNSURE, Verdict.VOID):
            return []
        own = teachers_feedback(mark.question, mark.response, is_right=mark.verdict is Verdict.RIGHT)
        return [*filter(None, [*own, mark.question.feedback.general])]


@router.get("")
def quiz_page(link: str, site: CurrentSite) -> Response:
    return _page(link, site, {}, {})


@router.post("/answers", status_code=204)
def save(link: str, site: CurrentSite, form: Posted) -> None:
    """Save answers as they are given. They are on the disk before this returns."""
    sitting, handout = _sitting_of(link, site)
    answers, errors = _answers(form, handout.sheets[sitting.sheet].options)
    if errors or not answers:
        raise InputError(next(iter(errors.values()), "There is no answer to save."))
    with site.database.writing() as tx:
        scripts.save(tx, sitting, answers)


@router.post("")
def hand_in(link: str, site: CurrentSite, form: Posted) -> Response:
    """Save or hand in the whole form. A browser without JavaScript saves this way too."""
    sitting, handout = _sitting_of(link, site)
    answers, errors = _answers(form, handout.sheets[sitting.sheet].options)
    finished = form["do"] == "hand-in" and not errors
    valid = {place: answer for place, answer in answers.items() if place not in errors}
    # After a second click, or if the quiz has just closed, the page that follows shows its state.
    with suppress(ConflictError):
        with site.database.writing() as tx:
            (scripts.hand_in if finished else scripts.save)(tx, sitting, valid)
        if finished:
            site.worker.queue_for_model(sitting.class_id)
    return _page(link, site, answers, errors) if errors else redirect(f"/q/{sitting.link}")


def _sitting_of(link: str, site: Site) -> tuple[Sitting, Handout]:
    with site.database.reading() as tx:
        return scripts.by_link(tx, link)


def _answers(form: Form, items: tuple[tuple[Option, ...], ...]) -> tuple[dict[int, SavedAnswer], dict[int, str]]:
    """The answers in a form and the faults in them, each by the question's place."""
    answers, errors = {}, {}
    for place, options in enumerate(items):
        letter, written = form[f"q{place + 1}"], " ".join(form[f"own{place + 1}"].split())
        if option := lettered(options).get(letter):
            answers[place] = SavedAnswer(option.text, written * abstains(option.text))
            if len(answers[place].written) > LONGEST_ANSWER:
                errors[place] = f"Your answer is limited to {LONGEST_ANSWER} characters. Give only the final answer."
        elif letter:
            errors[place] = "That is not one of the options. Choose again."
    return answers, errors


def _page(link: str, site: Site, typed: dict[int, SavedAnswer], errors: dict[int, str]) -> Response:
    with site.database.reading() as tx:
        sitting, handout = scripts.by_link(tx, link)
        quiz, name = quizzes.find(tx, sitting.quiz_id), classes.student(tx, sitting.class_id, sitting.student_id).name
        saved = scripts.answers_of(tx, quiz.id, student_id=sitting.student_id)[sitting.student_id]
        script = scripts.script_of(sitting, handout, saved)
        result = scripts.mark(tx, quiz, handout, [script])[0] if sitting.handed_in else None
    if result:
        feedback = [_feedback(mark, handout, site.settings.seed) for mark in result.marks]
        return page("feedback.html", title=quiz.title, name=name, result=result, all_feedback=feedback)
    asked = [
        ShownQuestion(
            question.stem,
            question.pictures,
            [(option.text, abstains(option.text)) for option in options],
            (saved | typed).get(place, SavedAnswer()),
        )
        for place, (question, options) in enumerate(
            zip(handout.questions, handout.sheets[sitting.sheet].options, strict=True)
        )
        if not quiz.closed
    ]
    values = {"title": quiz.title, "name": name, "asked": asked, "errors": errors, "longest": LONGEST_ANSWER}
    return page("answer.html", 422 if errors else 200, link=sitting.link, **values)


def _feedback(mark: Mark, handout: Handout, seed: int) -> Feedback:
    if mark.verdict in (Verdict.RIGHT, Verdict.UNSURE, Verdict.VOID):
        return Feedback(mark)
    solution = SMALL.get(("solution", mark.question), lambda: worked_solution(mark.question))
    if mark.verdict is not Verdict.WRONG:
        return Feedback(mark, solution=solution)
    if option := mark.chosen:
        return Feedback(mark, option.steps, handout.mistake(option, beside_working=True), solution)
    steps = SMALL.get(("working", mark.question, mark.response, seed), lambda: _working(mark, seed))
    return Feedback(mark, steps, solution=solution)


def _working(mark: Mark, seed: int) -> tuple[Step, ...]:
    """The likely way to an answer that was typed. No model is asked on a student's behalf."""
    with suppress(InputError):
        for explanation in explain(mark.question, response=mark.response, seed=seed).explanations[:1]:
            if (explanation.probability or 0) >= LEAST_CHANCE_SHOWN:
                return explanation.steps
    return ()
