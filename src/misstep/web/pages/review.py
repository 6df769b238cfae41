"""Review by question: each distinct distractor, its working, and the students who get it."""

import re
from dataclasses import dataclass, field

from fastapi import APIRouter, Response

from misstep.formats.question_json import question_to_json
from misstep.maths.stem_numbers import figures_in
from misstep.problems.fixed_options import is_closed
from misstep.quizzes.corrections import missing_keys
from misstep.quizzes.edits import with_edit
from misstep.quizzes.handout import Handout, LayoutSettings, Option, OptionRole, Seat, Sheet
from misstep.reading import read_problem
from misstep.records import InputError, Question, Verdict
from misstep.records.decisions import Edit
from misstep.store import decisions, library_uses, quizzes
from misstep.store.database import ConflictError, digest_of
from misstep.store.quizzes import StoredQuiz
from misstep.web.plan_receipt import plan_reports
from misstep.web.request_context import RequestContext, Teacher, redirect
from misstep.web.snapshot import ClassSnapshot

router = APIRouter(prefix="/quizzes/{quiz_id}")


@dataclass(slots=True)
class OfferedOption:
    """A wrong option. It is the likeliest wrong answer of the students in `own`, and is also shown to `others`."""

    option: Option
    own: list[tuple[Seat, Option]] = field(default_factory=list)
    others: list[Seat] = field(default_factory=list)

    @property
    def is_held(self) -> bool:
        """Whether any of those in `own` is thought to hold the misconception behind it."""
        return any(id_ in seat.held for seat, option in self.own for id_ in option.misconceptions[:1])

    def rank(self) -> tuple[int, int, str]:
        """Options that are the likeliest answer of most students come first."""
        return -len(self.own), -len(self.others), self.option.text

    def by_misconception(self) -> dict[str, list[Seat]]:
        """The students in `own`, by their misconception. The one whose working is shown comes first."""
        seats_by_id: dict[str, list[Seat]] = {}
        shown = self.option.misconceptions[:1]
        for seat, option in sorted(self.own, key=lambda pair: pair[1].misconceptions[:1] != shown):
            seats_by_id.setdefault("".join(option.misconceptions[:1]), []).append(seat)
        return {id_: sorted(seats, key=lambda seat: id_ not in seat.held) for id_, seats in seats_by_id.items()}


@router.get("")
def review(quiz_id: str, context: Teacher) -> Response:
    quiz = context.quiz(quiz_id)
    school_class = context.school_class(quiz.class_id)
    with context.site.database.reading() as tx:
        original = library_uses.original_of(tx, quiz_id, context.teacher.id)
    if quiz.published:
        with context.site.database.reading() as tx:
            shown = quiz.as_it_stands(quizzes.published_layout(tx, quiz_id))
        rows = [(question, None, offers) for question, offers in zip(shown.questions, _offers(shown), strict=True)]
        return context.page(
            "review.html",
            school_class=school_class,
            quiz=quiz,
            original=original,
            handout=shown,
            rows=rows,
            missing_keys=missing_keys(shown),
        )
    snapshot = context.snapshot(school_class.id, quiz.questions)
    run, handout = snapshot.run(), draft_handout(snapshot, quiz)
    offers = (
        dict(zip((question.id for question in handout.questions), _offers(handout), strict=True)) if handout else {}
    )
    return context.page(
        "review.html",
        school_class=school_class,
        quiz=quiz,
        original=original,
        run=run,
        handout=handout,
        rows=[(outcome.question, outcome, offers.get(outcome.question.id, [])) for outcome in run.outcomes],
        edits=snapshot.edits,
        is_closed=is_closed,
        is_right=_is_right,
        version_of=version_of,
        reviewed=fingerprint(handout),
        plan_reports=plan_reports(snapshot.planned_questions()),
        plan_message=snapshot.plan_message(),
        own_plans=[question.plan for question in snapshot.questions],
        pasted={name: _count_in_address(name, context) for name in ("kept", "past", "unused")},
        edited=_count_in_address("edited", context),
        figures_in=figures_in,
    )


@router.post("/options")
def edit_option(quiz_id: str, context: Teacher) -> Response:
    """Add, reword or veto an option, or undo one of those."""
    quiz, form = context.quiz(quiz_id), context.form
    place, question = question_in_form(quiz, context)
    snapshot = context.snapshot(quiz.class_id, quiz.questions)
    edit = Edit(form["before"], "" if form["do"] == "veto" else " ".join(form[form["field"]].split()))
    try:
        if not edit.after and not (edit.before and form["do"] in ("veto", "undo")):
            raise InputError("Type the wrong answer.")
        with context.site.database.writing() as tx:
            quizzes.locked_draft(tx, quiz_id)
            edits = decisions.edits_of(tx, quiz.class_id, [question])[question.id]
            if form["do"] == "undo":
                edits = tuple(old for old in edits if old != edit)
            else:
                edits = with_edit(edits, edit, snapshot.run().outcomes[place])
            decisions.set_edits(tx, quiz.class_id, question, edits)
    except ConflictError:
        raise
    except InputError as error:
        return review(quiz_id, context.with_error(form["field"], error))
    return redirect(f"/quizzes/{quiz_id}#q{place + 1}")


@router.post("/delete")
def delete(quiz_id: str, context: Teacher) -> Response:
    quiz = context.quiz(quiz_id)
    if not context.form["sure"]:
        return review(quiz_id, context.with_error("sure", "Tick the box to delete this quiz."))
    with context.site.database.writing() as tx:
        quizzes.delete(tx, quiz_id)
    return redirect(f"/classes/{quiz.class_id}/quizzes")


def _count_in_address(name: str, context: RequestContext) -> int:
    text = context.request.query_params.get(name, "")
    return int(text) if re.fullmatch("[0-9]{1,6}", text) else 0


def draft_handout(snapshot: ClassSnapshot, quiz: StoredQuiz) -> Handout | None:
    """The sheets that publishing would give, or None if no question has a wrong option."""
    usable = any(outcome.group for outcome in snapshot.run().outcomes)
    return snapshot.handout(LayoutSettings(none_of_the_above=quiz.none_of_the_above)) if usable else None


def version_of(place: int, question: Question) -> str:
    """A hash that tells whether a page's editor still shows a question as it is, and under the same number."""
    return digest_of([place, question_to_json(question)])


def _is_right(question: Question, text: str) -> bool:
    return bool(text and question.key) and read_problem(question).marker.verdict(text) is Verdict.RIGHT


def question_in_form(quiz: StoredQuiz, context: RequestContext) -> tuple[int, Question]:
    for place, question in enumerate(quiz.questions):
        if question.id == context.form["question"]:
            return place, question
    raise ConflictError("That question is no longer in the quiz. Reload the page.")


def _offers(handout: Handout) -> list[list[OfferedOption]]:
    """Each question's wrong options, by rank."""
    by_question: list[dict[str, OfferedOption]] = [{} for _ in handout.questions]
    seats: list[tuple[Seat | None, Sheet]] = [(seat, handout.sheets[seat.sheet]) for seat in handout.seats]
    for seat, sheet in seats or [(None, sheet) for sheet in handout.sheets.values()]:
        for offers, options in zip(by_question, sheet.options, strict=True):
            for option in options:
                if option.is_distractor:
                    offer = offers.setdefault(option.text, OfferedOption(option))
                    if not offer.option.steps:
                        offer.option = option
                    if seat and option.role is OptionRole.PERSONAL:
                        offer.own.append((seat, option))
                    elif seat:
                        offer.others.append(seat)
    return [sorted(offers.values(), key=OfferedOption.rank) for offers in by_question]


def fingerprint(handout: Handout | None) -> str:
    """A hash of the questions and options that a review shows. It ignores which students get them."""
    if handout is None:
        return ""
    texts = [sorted(offer.option.text for offer in offers) for offers in _offers(handout)]
    return digest_of([texts, [(question.stem, question.key) for question in handout.questions], len(handout.left_out)])
