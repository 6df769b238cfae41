"""A student's link: their own quiz, then their own feedback, and nothing else.

Until it is handed in, the template is given only the options' text, so it cannot give the key away.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter, Response

from misstep.problems.words import abstains
from misstep.quizzes.feedback import StudentFeedback, feedback_on
from misstep.quizzes.handout import Handout, Option, lettered
from misstep.quizzes.marks import Mark
from misstep.records import InputError, Picture
from misstep.store import classes, quizzes, scripts
from misstep.store.cache import SMALL
from misstep.store.database import ConflictError, digest_of
from misstep.store.scripts import SavedAnswer, Sitting
from misstep.web.access import ANYONE
from misstep.web.http_responses import page
from misstep.web.limits import LONGEST_ANSWER
from misstep.web.request_context import Form, Posted, redirect
from misstep.web.site import CurrentSite, Site

router = APIRouter()


@dataclass(frozen=True, slots=True)
class ShownQuestion:
    """A question as its student may see it. Each option has its text, and whether it invites their own answer."""

    stem: str
    pictures: tuple[Picture, ...]
    options: list[tuple[str, bool]]
    answer: SavedAnswer
    saved: tuple[str, str]  # The letter and the written answer that are stored.
    is_void: bool


@router.get("/Q/{link}", dependencies=[ANYONE])
def in_capitals(link: str, site: CurrentSite) -> Response:
    return redirect(f"/q/{_sitting_of(link, site)[0].link}")


@router.get("/q/{link}", dependencies=[ANYONE])
def quiz_page(link: str, site: CurrentSite) -> Response:
    return _page(link, site, {}, {})


@router.get("/q/{link}/answers", dependencies=[ANYONE])
def saved_answers(link: str, site: CurrentSite) -> dict[str, object]:
    """What is stored, for a page that may be out of date: a letter and any written answer, by question number."""
    with site.database.reading() as tx:
        sitting, handout = scripts.by_link(tx, link)
        is_open = not (sitting.handed_in or quizzes.find(tx, sitting.quiz_id).closed)
        saved = scripts.answers_of(tx, sitting.quiz_id, student_id=sitting.student_id)[sitting.student_id]
    items = handout.sheets[sitting.sheet].options
    answers = {place + 1: _as_fields(answer, items[place]) for place, answer in saved.items()}
    return {"open": is_open, "answers": answers, "clock": scripts.clock()}


@router.post("/q/{link}/answers", status_code=204, dependencies=[ANYONE])
def save(link: str, site: CurrentSite, form: Posted) -> None:
    """Save answers as they are given. They are on the disk before this returns."""
    sitting, handout = _sitting_of(link, site)
    answers, errors = _answers(form, handout.sheets[sitting.sheet].options)
    if errors or not answers:
        raise InputError(next(iter(errors.values()), "There is no answer to save."))
    given = {place: at for place in answers if (at := _clock_in(form[f"at{place + 1}"]))}
    with site.database.writing() as tx:
        scripts.save(tx, sitting, answers, given)


@router.post("/q/{link}", dependencies=[ANYONE])
def hand_in(link: str, site: CurrentSite, form: Posted) -> Response:
    """Save or hand in whatever the form has changed. A browser without JavaScript saves this way too."""
    sitting, handout = _sitting_of(link, site)
    answers, errors = _answers(form, handout.sheets[sitting.sheet].options)
    finished = form["do"] == "hand-in" and not errors
    valid = {place: answer for place, answer in answers.items() if place not in errors}
    # After a second click, or if the quiz has just closed, the page that follows shows its state.
    with suppress(ConflictError):
        with site.database.writing() as tx:
            if finished:
                scripts.hand_in(tx, sitting, valid, _clock_in(form["at"]))
            else:
                scripts.save(tx, sitting, valid)
        if finished:
            site.worker.queue_for_model(sitting.class_id)
    return _page(link, site, answers, errors) if errors else redirect(f"/q/{sitting.link}")


def _sitting_of(link: str, site: Site) -> tuple[Sitting, Handout]:
    with site.database.reading() as tx:
        return scripts.by_link(tx, link)


def _answers(form: Form, items: tuple[tuple[Option, ...], ...]) -> tuple[dict[int, SavedAnswer], dict[int, str]]:
    """The answers in a form and the faults in them, each by the question's place.

    An answer that is as it was when the page was loaded is left out, since another page may have changed it.
    """
    answers, errors = {}, {}
    for place, options in enumerate(items):
        letter, written = form[f"q{place + 1}"], " ".join(form[f"own{place + 1}"].split())
        if option := lettered(options).get(letter):
            answer = SavedAnswer(option.text, written if abstains(option.text) else "")
            if f"{letter} {answer.written}".strip() != form[f"was{place + 1}"]:
                answers[place] = answer
            if len(answer.written) > LONGEST_ANSWER:
                errors[place] = f"Your answer is limited to {LONGEST_ANSWER} characters. Give only the final answer."
        elif letter:
            errors[place] = "That is not one of the options. Choose again."
    return answers, errors


def _as_fields(answer: SavedAnswer, options: tuple[Option, ...]) -> tuple[str, str]:
    letters = (letter for letter, option in lettered(options).items() if option.text == answer.chosen)
    return next(letters, ""), answer.written


def _clock_in(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,15}", text) else None


def _page(link: str, site: Site, typed: dict[int, SavedAnswer], errors: dict[int, str]) -> Response:
    with site.database.reading() as tx:
        sitting, handout = scripts.by_link(tx, link)
        quiz, name = quizzes.find(tx, sitting.quiz_id), classes.student(tx, sitting.class_id, sitting.student_id).name
        saved = scripts.answers_of(tx, quiz.id, student_id=sitting.student_id)[sitting.student_id]
        script = scripts.script_of(sitting, handout, saved)
        result = scripts.mark(tx, quiz, handout, [script])[0] if sitting.handed_in else None
    # Answers wait on the device under two hashes, since a link may be replaced and renaming may change an id.
    hashes = (digest_of([quiz.id, sitting.sheet, whose]) for whose in (sitting.student_id, sitting.link))
    about = {
        "title": quiz.title,
        "name": name,
        "link": sitting.link,
        "device_key": ":".join(hashes),
    }
    if result:
        feedback = [(mark, _feedback(quiz.class_id, mark, handout, site.settings.seed)) for mark in result.marks]
        return page("feedback.html", result=result, all_feedback=feedback, **about)
    asked = [
        ShownQuestion(
            question.stem,
            question.pictures,
            [(option.text, abstains(option.text)) for option in options],
            answer=(saved | typed).get(place, SavedAnswer()),
            saved=_as_fields(saved.get(place, SavedAnswer()), options),
            is_void=quiz.is_void(question.id),
        )
        for place, (question, options) in enumerate(
            zip(handout.questions, handout.sheets[sitting.sheet].options, strict=True)
        )
        if not quiz.closed
    ]
    values = {"asked": asked, "errors": errors, "longest": LONGEST_ANSWER}
    return page("answer.html", 422 if errors else 200, **about, **values)


def _feedback(class_id: str, mark: Mark, handout: Handout, seed: int) -> StudentFeedback:
    return SMALL.get(class_id, ("feedback", mark, seed), lambda: feedback_on(mark, handout.misconceptions, seed=seed))
