"""A published quiz's links, and its files for print, a projector or a quiz platform."""

from typing import Literal

import polars as pl
from fastapi import APIRouter, Response

from misstep.formats.exports import Pack, Style, format_named, pack
from misstep.formats.exports.tables import as_csv
from misstep.quizzes.corrections import missing_keys
from misstep.records import InputError
from misstep.store import classes, quizzes, scans, scripts
from misstep.store.cache import LARGE
from misstep.store.database import MissingError
from misstep.web.http_responses import download, qr_code
from misstep.web.layouts import layout_for, seat_newcomers
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/quizzes/{quiz_id}")

FORMATS = {
    "pdf": "Papers to print, with your key",
    "slides": "Slides for the board",
    "xlsx": "Excel workbook",
    "moodle": "Moodle XML",
    "gift": "Moodle GIFT",
    "qti": "Canvas (QTI)",
    "forms": "Google Forms script",
}
Paper = Literal["a4", "letter"]


@router.get("/hand-out")
def hand_out(quiz_id: str, context: Teacher) -> Response:
    return _with_links("hand_out.html", quiz_id, context, formats=FORMATS)


@router.get("/slips")
def slips(quiz_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        class_id = quizzes.class_of(tx, quiz_id)
        links = sorted(context.site.link(sitting.link) for sitting in scripts.sittings_of(tx, quiz_id).values())
    codes = LARGE.get(class_id, ("slips", *links), lambda: {link: qr_code(link) for link in links})
    return _with_links("slips.html", quiz_id, context, code=lambda link: codes.get(link) or qr_code(link))


@router.get("/links.csv")
def links(quiz_id: str, context: Teacher) -> Response:
    quiz = context.quiz(quiz_id)
    with context.site.database.reading() as tx:
        students, sittings = classes.students_of(tx, quiz.class_id), scripts.sittings_of(tx, quiz_id)
    rows = [
        (student.id, student.name, context.site.link(sittings[student.id].link))
        for student in students
        if student.id in sittings
    ]
    table = pl.DataFrame(rows, dict.fromkeys(("student", "name", "link"), pl.String), orient="row")
    return download(f"{context.file_stem(quiz)} links.csv", as_csv(table), "text/csv")


@router.get("/close")
def ask_before_closing(quiz_id: str, context: Teacher) -> Response:
    """Say who would be handed in as they stand."""
    return _with_links("close.html", quiz_id, context)


@router.post("/links")
def change_links(quiz_id: str, context: Teacher) -> Response:
    """Close or reopen the links, replace, hand back or clear one, seat newcomers, or go back to the draft."""
    quiz, do = context.quiz(quiz_id), context.form["do"]
    if do == "newcomers":
        seat_newcomers(context, quiz)
    with context.site.database.writing() as tx:
        if do in ("close", "reopen"):
            scripts.set_closed(tx, quiz_id, closed=do == "close")
        elif do == "withdraw":
            quizzes.withdraw(tx, quiz_id)
        elif context.form.exact("clear"):
            scripts.clear(tx, quiz_id, context.form.exact("clear"))
        elif context.form.exact("hand-back"):
            scripts.hand_back(tx, quiz_id, context.form.exact("hand-back"))
        elif context.form.exact("renew"):
            scripts.renew_link(tx, quiz_id, context.form.exact("renew"))
    if context.form.exact("clear"):
        context.site.database.scrub()
    if do == "close":
        context.site.worker.queue_for_model(quiz.class_id)
    return redirect(f"/quizzes/{quiz_id}" + {"close": "/results", "withdraw": ""}.get(do, "/hand-out"))


@router.post("/files")
def prepare(quiz_id: str, context: Teacher) -> Response:
    """Store the layout that a format needs, so that no file can be downloaded before its layout is stored."""
    quiz, form = context.quiz(quiz_id), context.form
    try:
        usual_versions = format_named(form["format"]).versions
        versions = form.number("versions") if form["versions"] else usual_versions
        handout = layout_for(context, quiz, versions, form["format"])
    except InputError as error:
        return hand_out(quiz_id, context.with_error("versions", error))
    paper = "letter" if form["paper"] == "letter" else "a4"
    options = f"paper={paper}" + "".join(f"&{name}=true" for name in ("single_sided", "room_for_working") if form[name])
    return redirect(f"/quizzes/{quiz_id}/files/{handout.number}/{form['format']}?{options}")


@router.get("/files/{number}/{format}")
def files(
    quiz_id: str,
    number: int,
    format: str,
    context: Teacher,
    paper: Paper = "a4",
    single_sided: bool = False,
    room_for_working: bool = False,
    file: int | None = None,
) -> Response:
    """The list of a format's files, or with `file`, one of them."""
    quiz = context.quiz(quiz_id)
    school_class = context.school_class(quiz.class_id)
    with context.site.database.reading() as tx:
        handout = quizzes.handouts_of(tx, quiz_id).get(number)
    if handout is None or not handout.sheets or format not in handout.formats:
        raise MissingError("These files have not been prepared. Choose them on the quiz’s Hand out page.")
    handout = quiz.as_it_stands(handout)
    style = Style(title=quiz.title, paper=paper, single_sided=single_sided, room_for_working=room_for_working)
    key = "pack", quiz.revision, number, format, style
    packed: Pack = LARGE.get(quiz.class_id, key, lambda: pack(handout, format, style))
    if file is not None and 0 <= file < len(packed.documents):
        if packed.page_maps:  # They are stored before any paper can be printed.
            with context.site.database.writing() as tx:
                scans.record_printing(tx, quiz_id, number, packed.page_maps)
        document = packed.documents[file]
        return download(context.file_stem(quiz) + document.ending, document.data, document.media_type)
    return context.page(
        "downloads.html",
        school_class=school_class,
        quiz=quiz,
        handout=handout,
        packed=packed,
        name=FORMATS[format],
        notices=[*packed.notices, *missing_keys(handout).values()],
    )


def _with_links(template: str, quiz_id: str, context: RequestContext, **values: object) -> Response:
    quiz = context.quiz(quiz_id)
    school_class = context.school_class(quiz.class_id)
    if not quiz.published:
        return redirect(f"/quizzes/{quiz_id}")
    with context.site.database.reading() as tx:
        students, sittings = classes.students_of(tx, school_class.id), scripts.sittings_of(tx, quiz_id)
        answers = scripts.answers_of(tx, quiz_id)
    students.sort(key=lambda student: student.name.casefold())
    rows = [(student, sittings[student.id], len(answers[student.id])) for student in students if student.id in sittings]
    return context.page(
        template, school_class=school_class, quiz=quiz, rows=rows, newcomers=len(students) - len(rows), **values
    )
