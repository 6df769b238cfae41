"""Answers from paper or a platform: typed into a grid whose cells start as correct, or uploaded in a file."""

from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from misstep.formats.exports.answers import read_answers
from misstep.formats.roster import Roster
from misstep.quizzes.handout import Handout, Option, Seat, Sheet, lettered
from misstep.quizzes.marks import Script
from misstep.records import InputError, Notice, Receipt
from misstep.store import classes, quizzes, scripts
from misstep.store.database import ConflictError
from misstep.web.limits import LONGEST_ANSWER
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/quizzes/{quiz_id}")

ROWS = 50
BLANK, WRITTEN = "-", "="


@dataclass(frozen=True, slots=True)
class StudentRow:
    """A student's line. A cell is a letter, `BLANK`, or `WRITTEN` and then their answer."""

    seat: Seat
    sheet: Sheet
    marked: bool
    cells: list[str]


@router.get("/enter")
def grid(quiz_id: str, context: Teacher, layout: int = 0, page: int = 1) -> Response:
    return _page(quiz_id, context, layout, page, None, [])


@router.post("/enter")
def save_grid(quiz_id: str, context: Teacher, layout: int, page: int = 1) -> Response:
    """A row counts only once it is ticked or changed, so that an absent student is never marked all correct."""
    form, (quiz, _) = context.form, context.quiz(quiz_id)
    with context.site.database.writing() as tx:
        handout = quizzes.handouts_of(tx, quizzes.locked(tx, quiz_id, draft=False).id).get(layout)
        entered = []
        for n in (n for n in range(ROWS) if form[f"student-{n}"]):
            if handout is None or (sheet := handout.sheets.get(form[f"sheet-{n}"])) is None:
                raise ConflictError("These sheets have been withdrawn. Reload the page.")
            cells = [form[f"cell-{n}-{place}"] for place in range(len(sheet.options))]
            changed = not form[f"was-{n}"] and cells != sheet.key_letters
            if (counts := form[f"marked-{n}"] or changed) or form[f"was-{n}"]:
                given = tuple(map(_response, cells, sheet.options)) if counts else ("",) * len(cells)
                entered.append(Script(form[f"student-{n}"], sheet.code, given))
        refused = scripts.enter(tx, quiz_id, layout, entered) if handout else []
    context.site.worker.queue_for_model(quiz.class_id)
    if refused:
        return _page(quiz_id, context, layout, page, None, refused)
    if form["then"] == "next":
        return redirect(f"/quizzes/{quiz_id}/enter?{urlencode({'layout': layout, 'page': page + 1, 'said': 'saved'})}")
    return redirect(f"/quizzes/{quiz_id}/results?said=saved")


@router.post("/answers")
def upload(quiz_id: str, context: Teacher) -> Response:
    quiz = context.quiz(quiz_id)[0]
    with context.site.database.reading() as tx:
        handouts = {handout.code: handout for handout in quizzes.handouts_of(tx, quiz_id).values() if handout.seats}
        roster = Roster(classes.students_of(tx, quiz.class_id))
    try:
        if not (files := context.form.files.get("file")) or not handouts:
            raise InputError("Choose a file of answers." if handouts else "This quiz has no students. Add them first.")
        answer_file = read_answers(files[0], list(handouts.values()), roster=roster)
        with context.site.database.writing() as tx:
            refused = [
                student
                for code, uploaded in answer_file.scripts.items()
                for student in scripts.enter(
                    tx, quiz_id, handouts[code].number, (script for script in uploaded if any(script.responses))
                )
            ]
    except InputError as error:
        return grid(quiz_id, context.with_error("file", error))
    context.site.worker.queue_for_model(quiz.class_id)
    return _page(quiz_id, context, 0, 1, answer_file.receipt, refused)


def _page(
    quiz_id: str, context: RequestContext, layout: int, page: int, receipt: Receipt | None, refused: list[str]
) -> Response:
    quiz, school_class = context.quiz(quiz_id)
    if not quiz.published:
        return redirect(f"/quizzes/{quiz_id}")
    with context.site.database.reading() as tx:
        handouts = quizzes.handouts_of(tx, quiz_id)
        sittings, answers = scripts.sittings_of(tx, quiz_id), scripts.answers_of(tx, quiz_id)
    printed = [stored for stored in handouts.values() if "pdf" in stored.formats]
    handout = handouts.get(layout) or max(printed or handouts.values(), key=lambda stored: bool(stored.seats))
    # Online students are left out after paging, so that nobody moves to another page when one of them answers.
    pages = max(1, -(-len(handout.seats) // ROWS))
    page = min(max(page, 1), pages)
    seats = handout.seats[(page - 1) * ROWS : page * ROWS]
    rows = [_row(seat, handout, sittings[seat.student], answers[seat.student]) for seat in seats]
    return context.page(
        "enter.html",
        school_class=school_class,
        quiz=quiz,
        handout=handout,
        handouts=list(handouts.values()),
        rows=[row for row in rows if row],
        elsewhere=rows.count(None),
        page=page,
        pages=pages,
        receipt=receipt,
        refused=[Notice(student, "answered through their link, and those answers were kept.") for student in refused],
        longest=LONGEST_ANSWER,
    )


def _row(
    seat: Seat, handout: Handout, sitting: scripts.Sitting, answers: dict[int, scripts.SavedAnswer]
) -> StudentRow | None:
    """None for a student who has answered online, or on another layout."""
    if sitting.online or (sitting.handed_in and sitting.handout != handout.number):
        return None
    if not sitting.handed_in:
        return StudentRow(seat, handout.sheets[seat.sheet], False, handout.sheets[seat.sheet].key_letters)
    sheet = handout.sheets[sitting.sheet]
    responses = scripts.script_of(sitting, handout, answers).responses
    return StudentRow(seat, sheet, True, list(map(_cell, responses, sheet.options)))


def _cell(response: str, options: tuple[Option, ...]) -> str:
    letters = {option.text: letter for letter, option in lettered(options).items()}
    return letters.get(response, WRITTEN + response if response else BLANK)


def _response(cell: str, options: tuple[Option, ...]) -> str:
    texts = {letter: option.text for letter, option in lettered(options).items()} | {BLANK: ""}
    if cell not in texts and (not cell.startswith(WRITTEN) or len(cell) > LONGEST_ANSWER + 1):
        raise InputError(f"A cell takes one of its sheet's letters, or an answer of up to {LONGEST_ANSWER} characters.")
    return texts.get(cell, cell[1:].strip())
