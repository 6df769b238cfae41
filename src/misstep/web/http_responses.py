"""Pages, downloads and refusals."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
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
from misstep.records import NO_FEEDBACK
from misstep.records.run import Outcome
from misstep.reports.pages import STYLESHEET, environment
from misstep.reports.plain import plain
from misstep.store.database import digest_of
from misstep.store.quizzes import MOST_QUESTIONS
from misstep.web.limits import LARGEST_UPLOAD, LONGEST_REPLY, SHORTEST_PASSWORD
from misstep.web.remedies import in_app, receipt_in_app

HERE = Path(__file__).parent

_TITLES = {
    403: "That is not allowed",
    404: "Nothing here",
    409: "That has changed",
    413: "That is too large",
    429: "Wait a moment",
    500: "Something went wrong",
}


@cache
def _pages() -> Environment:
    pages = environment(HERE / "templates")
    pages.filters.update(
        fillers=fillers,
        plain=plain,
        in_app=in_app,
        receipt_in_app=receipt_in_app,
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
        SHORTEST_PASSWORD=SHORTEST_PASSWORD,
        MOST_QUESTIONS=MOST_QUESTIONS,
    )
    return pages


def _without_routine_checks(outcome: Outcome) -> Outcome:
    """Most pasted questions have no key, so one that was worked out gets only a note, and no warning."""
    routine = worked_out_note(outcome.question.key)
    return replace(outcome, check=tuple(reason for reason in outcome.check if reason != routine))


def load_templates() -> None:
    """Load every page's template now, so that its first visitor does not wait for that."""
    for name in _pages().list_templates(extensions=["html"]):
        _pages().get_template(name)


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_pages().get_template(template).render(values), status)


def wants_a_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/")


def error_response(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """A refusal that names its cause: a page for a browser, and JSON for anything else."""
    if not wants_a_page(request):
        return JSONResponse({"detail": message}, status, headers)
    title = _TITLES.get(status, "That did not work")
    response = page("error.html", status, title=title, message=message, path=request.scope["path"])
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
