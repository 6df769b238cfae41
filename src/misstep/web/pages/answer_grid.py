"""Answers from paper or a platform: typed into a grid whose cells start as correct, or uploaded in a file."""

from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from misstep.formats.exports import FORMATS
from misstep.formats.exports.answers import read_answers
from misstep.formats.roster import Roster
from misstep.quizzes.corrections import missing_keys
from misstep.quizzes.handout import Handout
from misstep.records import InputError, Notice, Receipt
from misstep.scanning import is_scan
from misstep.store import classes, doubts, quizzes, scripts
from misstep.store.scripts import Sitting
from misstep.web.grid_rows import SentRow, StudentRow
from misstep.web.limits import LONGEST_ANSWER
from misstep.web.paging import Paging
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/quizzes/{quiz_id}")

ROWS = 50
_ONLINE = "answered through their link, and those answers were kept."
_OTHER_SHEET = "has been marked on another sheet since this page was loaded, and those answers were kept."
_GONE = "has been renamed, merged or deleted since this page was loaded. If they are listed below, type it again."
_NOT_TICKED = "has changes, but is not ticked. Tick the row and save again, or save as it is to leave it out."


@router.get("/enter")
def grid(quiz_id: str, context: Teacher, layout: int = 0) -> Response:
    return _page(quiz_id, context, layout)


@router.post("/enter")
def save_grid(quiz_id: str, context: Teacher, layout: int, page: int = 1) -> Response:
    """A row counts only if it is ticked, so that an absent student is never marked all correct."""
    quiz, form = context.quiz(quiz_id), context.form
    with context.site.database.writing() as tx:
        quizzes.locked_published(tx, quiz_id)
        handout = quizzes.handouts_of(tx, quiz_id).get(layout)
        rows = [SentRow.of(form, number, handout) for number in range(ROWS) if form.exact(f"student-{number}")]
        refused = _save(tx, quiz_id, layout, [row for row in rows if not row.is_untouched])
    context.site.database.scrub()  # A typed letter deletes the picture of its doubt.
    context.site.worker.queue_for_model(quiz.class_id)
    # Without JavaScript, typing in a row does not tick it.
    unticked = [row for row in rows if form["no-script"] and row.changed and not (row.is_ticked or row.was_ticked)]
    if refused or unticked:
        refused |= {row.student: _NOT_TICKED for row in unticked}
        return _page(quiz_id, context, layout, refused=refused, unticked=unticked)
    if form["then"] == "next":
        return redirect(f"/quizzes/{quiz_id}/enter?{urlencode({'layout': layout, 'page': page + 1, 'said': 'saved'})}")
    return redirect(f"/quizzes/{quiz_id}/results?said=saved")


@router.post("/answers")
def upload(quiz_id: str, context: Teacher, layout: int = 0) -> Response:
    """Add a file's answers to those that are stored. Letters with no sheet code are read against `layout`."""
    quiz = context.quiz(quiz_id)
    with context.site.database.reading() as tx:
        stored = quizzes.handouts_of(tx, quiz_id)
        roster, sittings = Roster(classes.students_of(tx, quiz.class_id)), scripts.sittings_of(tx, quiz_id)
    handouts = {handout.code: handout for handout in stored.values() if handout.seats}
    try:
        if not (files := context.form.files.get("file")) or not handouts:
            raise InputError("Choose a file of answers." if handouts else "This quiz has no students. Add them first.")
        if is_scan(files[0]):
            raise InputError("That is a PDF or a picture. Drop it on the Scan page.")
        likely = [stored[layout]] if layout in stored else _likeliest(stored, sittings)
        answer_file = read_answers(files[0], list(handouts.values()), roster=roster, handed_out=likely)
        with context.site.database.writing() as tx:
            refused = [
                student
                for code, uploaded in answer_file.scripts.items()
                for student in scripts.enter(
                    tx, quiz_id, handouts[code].number, (script for script in uploaded if any(script.responses))
                )
            ]
    except InputError as error:
        return grid(quiz_id, context.with_error("file", error), layout)
    context.site.database.scrub()
    context.site.worker.queue_for_model(quiz.class_id)
    return _page(quiz_id, context, layout, receipt=answer_file.receipt, refused=dict.fromkeys(refused, _ONLINE))


def _save(tx: Connection, quiz_id: str, layout: int, rows: Iterable[SentRow]) -> dict[str, str]:
    """Save what has changed. Returns the reason for each student whose row is not saved."""
    sittings, entries, refused = scripts.sittings_of(tx, quiz_id), [], {}
    for row in rows:
        if not (row.is_ticked or row.was_ticked):
            continue
        if (sitting := sittings.get(row.student)) is None:
            refused[row.student] = _GONE
        elif sitting.online:
            refused[row.student] = _ONLINE
        elif sitting.handed_in and (sitting.handout, sitting.sheet) != (layout, row.sheet.code):
            refused[row.student] = _OTHER_SHEET
        elif row.is_ticked:
            entries.append(row.entry(is_stored=sitting.handed_in is not None))
        else:
            scripts.clear(tx, quiz_id, row.student)
    if entries:
        refused |= dict.fromkeys(scripts.enter_responses(tx, quiz_id, layout, entries), _ONLINE)
    return refused


def _entered_on(sittings: Mapping[str, Sitting]) -> set[int]:
    """The numbers of the layouts that have answers from the grid or a file."""
    return {sitting.handout for sitting in sittings.values() if sitting.handed_in and not sitting.online}


def _has_letters(handout: Handout) -> bool:
    return any(FORMATS[name].lettered for name in handout.formats)


def _likeliest(handouts: Mapping[int, Handout], sittings: Mapping[str, Sitting]) -> list[Handout]:
    """The layouts that students' letters may be from. If there are several, the teacher has to say which."""
    seated = quizzes.linked_first(handout for handout in handouts.values() if handout.seats) or list(handouts.values())
    lettered = list(filter(_has_letters, seated)) or seated[:1]
    return [handout for handout in lettered if handout.number in _entered_on(sittings)] or lettered


def _page(
    quiz_id: str,
    context: RequestContext,
    layout: int,
    *,
    receipt: Receipt | None = None,
    refused: Mapping[str, str] | None = None,
    unticked: Sequence[SentRow] = (),
) -> Response:
    quiz = context.quiz(quiz_id)
    school_class = context.school_class(quiz.class_id)
    if not quiz.published:
        return redirect(f"/quizzes/{quiz_id}")
    with context.site.database.reading() as tx:
        quiz, handouts = quizzes.find(tx, quiz_id), quizzes.handouts_of(tx, quiz_id)
        sittings, answers = scripts.sittings_of(tx, quiz_id), scripts.answers_of(tx, quiz_id)
        unread = doubts.read(tx, quiz_id)
        names = {student.id: student.name for student in classes.students_of(tx, quiz.class_id)}
    likely = [handouts[layout]] if layout in handouts else _likeliest(handouts, sittings)
    handout, in_use = quiz.as_it_stands(likely[0]), _entered_on(sittings) | {likely[0].number}
    # Online students are left out after paging, so that nobody moves to another page when one of them answers.
    pages = Paging.of(context, f"/quizzes/{quiz_id}/enter", len(handout.seats), size=ROWS, layout=str(handout.number))
    rows = [
        StudentRow.of(seat, handout, sittings[seat.student], answers[seat.student], unread[seat.student])
        for seat in handout.seats[pages.rows]
    ]
    return context.page(
        "enter.html",
        school_class=school_class,
        quiz=quiz,
        handout=handout,
        handouts=[stored for stored in handouts.values() if _has_letters(stored) or stored.number in in_use],
        must_choose=len(likely) > 1,
        rows=[row for row in rows if row],
        typed={row.student: row.cells for row in unticked},
        elsewhere=rows.count(None),
        pages=pages,
        receipt=receipt,
        refused=[Notice(names.get(student, student), reason) for student, reason in (refused or {}).items()],
        missing_keys=list(missing_keys(handout).values()),
        longest=LONGEST_ANSWER,
    )
