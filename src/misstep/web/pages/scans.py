"""The Scan page: papers come in as a PDF or as photos, and the teacher settles what could not be read."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from misstep.quizzes.scanned_pages import PictureResult, ScannedPage, Skipped
from misstep.records import InputError, Picture
from misstep.reports.wording import count, sentence
from misstep.scanning import Pile
from misstep.store import quizzes, scans
from misstep.store.account_links import Purpose
from misstep.store.quizzes import StoredQuiz
from misstep.web.http_responses import qr_code
from misstep.web.limits import LARGEST_SCAN
from misstep.web.request_context import RequestContext, Teacher, redirect
from misstep.web.signing_in import new_link
from misstep.web.site import Site

router = APIRouter(prefix="/quizzes/{quiz_id}/scans")

MOST_SHOWN = 100
_LINES = "application/x-ndjson"


@dataclass(frozen=True, slots=True)
class PageReport:
    """What the teacher is told of one page, as soon as it has been read."""

    kind: Literal["read", "blank", "skipped"]
    source: str
    text: str


@router.get("")
def scan_page(quiz_id: str, context: Teacher) -> Response:
    return _page(quiz_id, context)


@router.post("")
def add_scans(quiz_id: str, context: Teacher) -> Response:
    """Each page is saved as it is read. To show progress, scan.js asks for a line of JSON for each picture."""
    quiz, wants_lines = context.quiz(quiz_id), _LINES in context.request.headers.get("accept", "")
    try:
        if not (files := [file for field in ("scans", "photo") for file in context.form.files.get(field, ())]):
            raise InputError("Choose a scan or a photo.")
        pile = Pile(files)
    except InputError as error:
        if wants_lines:
            raise
        return _page(quiz_id, context.with_error("scans", error))
    pictures = _read(context.site, quiz, pile)
    if not wants_lines:
        return _page(quiz_id, context, reports=[report for reports in pictures for report in reports])
    lines = (
        json.dumps({"done": done, "total": len(pile), "pages": [*map(asdict, reports)]}) + "\n"
        for done, reports in enumerate(pictures, 1)
    )
    return StreamingResponse(lines, media_type=_LINES, headers={"X-Accel-Buffering": "no"})  # nginx would hold them.


@router.post("/settle")
def settle(quiz_id: str, context: Teacher) -> Response:
    quiz, form = context.quiz(quiz_id), context.form
    with context.site.database.writing() as tx:
        scans.settle(tx, quiz_id, form.exact("student"), form["sheet"], form.number("place"), form["letter"])
    context.site.database.scrub()
    context.site.worker.queue_for_model(quiz.class_id)
    if "text/html" in context.request.headers.get("accept", ""):
        return redirect(f"/quizzes/{quiz_id}/scans#doubts")
    return Response(status_code=204)


@router.post("/phone")
def invite_phone(quiz_id: str, context: Teacher) -> Response:
    """Show a QR code that signs one phone in, and brings it to this page."""
    with context.site.database.writing() as tx:
        link = new_link(tx, context.site, context.teacher.id, Purpose.SIGN_IN, then=f"/quizzes/{quiz_id}/scans")
    return _page(quiz_id, context, invitation=qr_code(link))


def _read(site: Site, quiz: StoredQuiz, pile: Pile) -> Iterator[list[PageReport]]:
    """For each picture, the reports of its pages, once they are saved."""
    with site.database.reading() as tx:
        handouts = [handout for handout in quizzes.handouts_of(tx, quiz.id).values() if handout.sheets]
    seen: set[tuple[str, int]] = set()
    for results in pile.read(handouts):
        yield [_saved(site, quiz, result, seen) for result in results]
    site.database.scrub()
    site.worker.queue_for_model(quiz.class_id)


def _saved(site: Site, quiz: StoredQuiz, result: PictureResult, seen: set[tuple[str, int]]) -> PageReport:
    """Save a page, and add its student and number to those `seen` in this batch."""
    if not isinstance(result, ScannedPage):
        return _skipped(result)
    page = result.page
    try:
        with site.database.writing() as tx:
            script = scans.add_page(tx, quiz.id, result, is_repeat=(page.seat.student, page.number) in seen)
    except InputError as error:
        return PageReport("skipped", result.source, str(error))
    seen.add((page.seat.student, page.number))
    if script.is_empty:
        return _skipped(Skipped.unmarked(result))
    doubts = len(script.doubts.keys() & result.answers.keys())
    to_check = f", with {count(doubts, 'mark')} to check" if doubts else ""
    return PageReport("read", result.source, f"Read {page.name}{to_check}.")


def _skipped(picture: Skipped) -> PageReport:
    return PageReport("blank" if picture.is_blank else "skipped", picture.source, sentence(picture.reason))


def _page(
    quiz_id: str, context: RequestContext, *, reports: Sequence[PageReport] = (), invitation: str = ""
) -> Response:
    quiz = context.quiz(quiz_id)
    school_class = context.school_class(quiz.class_id)
    if not quiz.published:
        return redirect(f"/quizzes/{quiz_id}")
    with context.site.database.reading() as tx:
        status = scans.status(tx, quiz_id)
        is_printed = any("pdf" in handout.formats for handout in quizzes.handouts_of(tx, quiz_id).values())
    return context.page(
        "scan.html",
        school_class=school_class,
        quiz=quiz,
        status=status,
        shown=status.doubts[:MOST_SHOWN],
        is_printed=is_printed,
        reports=reports,
        invitation=invitation,
        largest=LARGEST_SCAN,
        jpeg=partial(Picture, "image/jpeg"),
    )
