"""Pages, downloads and refusals."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from http import HTTPStatus
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import quote

import segno
from jinja2 import Environment
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from misstep.quizzes.checks import fillers
from misstep.quizzes.feedback import teachers_feedback
from misstep.quizzes.handout import LETTERS
from misstep.reading.keys import worked_out_note
from misstep.records import NO_FEEDBACK, Receipt
from misstep.records.run import Outcome
from misstep.reports.pages import STYLESHEET, environment
from misstep.reports.plain import plain
from misstep.store.database import digest_of
from misstep.web.limits import LARGEST_UPLOAD, LONGEST_REPLY

HERE = Path(__file__).parent

# Messages from the file readers name command-line options. Each is replaced by the matching control on the page.
_REMEDIES = {
    r"(name it|name the column) with --column (\w+)=HEADER": "choose it under Columns",
    r"Correct --column \w+=": "Choose it again under Columns",
    r"Pass --date-order dmy or --date-order mdy": "Choose the order of dates",
    r"Pass --decimal comma or --decimal point": "Choose the decimal mark",
    r"pass --decimal comma": "choose the comma as the decimal mark",
    r",? or name its --encoding": "",
    r"([Pp])ass the questions with --bank": r"\1ut a file of the questions beside it",
    r"Pass --bank": "Put a file of the questions beside it",
    r"(?<=\. )--bank": "A file of the questions",
    r"with --bank": "in a file of the questions",
    r"Use --topic": "Choose a topic",
    r"Use --like": "Choose an earlier quiz",
    r"The run found": "This class has shown",
    r"a --roster": "a class list",
    r"quizzes were handed out from this folder": "layouts of this quiz were prepared",
    r", or pass --sheet with the code on any one of the \w+": ", or choose above what the students answered from",
}


@cache
def _pages() -> Environment:
    pages = environment(HERE / "templates")
    pages.filters.update(
        fillers=fillers,
        plain=plain,
        in_app=in_app,
        receipt_in_app=_receipt_in_app,
        without_routine_checks=_without_routine_checks,
    )
    pages.globals.update(
        static=_static_address,
        student_page=_student_page,
        teachers_feedback=teachers_feedback,
        LETTERS=LETTERS,
        NO_FEEDBACK=NO_FEEDBACK,
        LARGEST_UPLOAD=LARGEST_UPLOAD,
        LONGEST_REPLY=LONGEST_REPLY,
    )
    return pages


def _without_routine_checks(outcome: Outcome) -> Outcome:
    """Most pasted questions have no key, so one that was worked out gets only a note, and no warning."""
    routine = worked_out_note(outcome.question.key)
    return replace(outcome, check=tuple(reason for reason in outcome.check if reason != routine))


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_pages().get_template(template).render(values), status)


def error_response(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """A refusal that names its cause: a page for a browser, and JSON for anything else."""
    path = request.scope["path"]
    if path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": message}, status, headers)
    title = {404: "Nothing here", 409: "That has changed", 500: "Something went wrong"}.get(status)
    response = page("error.html", status, title=title or HTTPStatus(status).phrase, message=message, path=path)
    response.headers.update(headers or {})
    return response


def qr_code(link: str) -> str:
    """A link as a picture, for the `src` of an image."""
    # Trying every mask would take most of the time, and the standard allows any of them.
    return segno.make_qr(link, mask=2).png_data_uri(scale=1, border=4)


def download(name: str, data: bytes, media_type: str | None = None) -> Response:
    """A file that the browser saves rather than shows."""
    name = re.sub(r"[^\w .,()-]+", "-", name).strip(" .")
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    return Response(data, media_type=media_type or guess_type(name)[0], headers={"Content-Disposition": disposition})


@cache
def static_files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (STYLESHEET, *(HERE / "static").iterdir())}


@cache
def _static_address(name: str) -> str:
    return f"/static/{name}?v={digest_of(static_files()[name])[:8]}"


def _student_page(class_id: str) -> Callable[[str], str]:
    return lambda student: f"/classes/{class_id}/student?id={quote(student, safe='')}"


def _receipt_in_app(receipt: Receipt) -> Receipt:
    left_out, notes = (
        tuple(replace(notice, reason=in_app(notice.reason)) for notice in notices)
        for notices in (receipt.left_out, receipt.notes)
    )
    return replace(receipt, left_out=left_out, notes=notes)


def in_app(message: object) -> str:
    """A file reader's message, with the page's controls in place of command-line options."""
    text = str(message)
    for option, control in _REMEDIES.items():
        text = re.sub(option, control, text)
    return text
