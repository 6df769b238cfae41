"""The application: its routes, and the response to each kind of error."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from misstep.records import InputError
from misstep.store.database import ConflictError, MissingError
from misstep.web.access import ANYONE, SignedOutError, refuse_without_rule
from misstep.web.api import routes as api
from misstep.web.guard import Guard
from misstep.web.http_responses import error_response, static_files, wants_a_page
from misstep.web.limits import MOST_FILES
from misstep.web.pages import (
    add_results,
    answer_grid,
    classes,
    department,
    hand_marks,
    hand_out,
    library,
    library_questions,
    new_quiz,
    own_account,
    picking,
    plans,
    platforms,
    provider_sign_in,
    publishing,
    question_editor,
    results,
    review,
    scans,
    school,
    sharing,
    sign_in,
    student_quiz,
    student_records,
    students,
    teachers,
    topics,
)
from misstep.web.remedies import in_app
from misstep.web.repeated_forms import ReleaseForms, RepeatedFormError
from misstep.web.request_context import redirect
from misstep.web.site import Site

_PAGES = (
    sign_in,
    provider_sign_in,
    own_account,
    teachers,
    platforms,
    student_quiz,
    classes,
    sharing,
    students,
    student_records,
    add_results,
    new_quiz,
    topics,
    review,
    question_editor,
    publishing,
    plans,
    hand_out,
    scans,
    answer_grid,
    hand_marks,
    results,
    picking,  # Its address would otherwise be taken for that of a library quiz.
    library,
    library_questions,
    department,
    school,
)
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.worker.start()
        site.nightly.start()
        yield
        site.summaries.stop()
        site.nightly.stop()
        site.worker.stop()

    # FastAPI's pages of documentation are turned off, since they load scripts from another host.
    app = FastAPI(
        title="Misstep",
        version=version("misstep"),
        summary="Post students' responses, and get each one's misconceptions and personal distractors.",
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(refuse_without_rule)],
    )
    app.state.site = site
    app.add_middleware(ReleaseForms, forms=site.sent_forms)
    app.add_middleware(Guard, site=site)
    app.include_router(api.router)
    for module in _PAGES:
        app.include_router(module.router, include_in_schema=False)
    app.add_api_route("/static/{static_file}", _static, include_in_schema=False, dependencies=[ANYONE])
    for kind in (SignedOutError, RepeatedFormError, InputError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _handle_error)
    return app


async def _static(static_file: str) -> Response:
    if static_file not in static_files():
        raise HTTPException(404)
    cache_forever = {"Cache-Control": "public, max-age=31536000, immutable"}  # The address has the file's hash.
    media_type = _MEDIA_TYPES[static_file.rpartition(".")[2]]
    return Response(static_files()[static_file], media_type=media_type, headers=cache_forever)


async def _handle_error(request: Request, error: Exception) -> Response:
    match error:
        case SignedOutError():
            address = f"{request.url.path}?{request.url.query}".removesuffix("?")
            return redirect("/sign-in?" + urlencode({"then": address} if request.method == "GET" else {}))
        case RepeatedFormError():
            return redirect(error.address)
        case InputError():
            status = {MissingError: 404, ConflictError: 409}.get(type(error), 422)
            return error_response(request, status, in_app(error))
        case RequestValidationError() if wants_a_page(request):
            return error_response(request, 422, "Part of this address is missing or mistyped.")
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()[:10])
            return error_response(request, 422, " ".join(faults).encode(errors="replace").decode())
        case HTTPException():
            message = _in_plain_words(error) if wants_a_page(request) or error.status_code == 404 else error.detail
            return error_response(request, error.status_code, message, error.headers)
    return error_response(request, 500, "Misstep met a fault of its own. The server's log has it.")


def _in_plain_words(error: HTTPException) -> str:
    """The framework's own refusals say only what HTTP calls them, or what its parser met."""
    return {
        400: f"That form could not be read. Go back, choose at most {MOST_FILES} files, and send it again.",
        404: "There is nothing at this address.",
        405: "This address is where a form is sent, so it has no page of its own.",
    }.get(error.status_code, error.detail)
