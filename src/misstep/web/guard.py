"""The checks on every request before its body is read, and the security headers on every response."""

from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from misstep.web.access import bearer_token
from misstep.web.data_folder import TOKEN_FILE
from misstep.web.http_responses import error_response
from misstep.web.limits import LARGEST_FROM_ANYONE, LARGEST_JSON, LARGEST_SCAN, LARGEST_UPLOAD, MB
from misstep.web.site import LOOPBACK, Site

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # a student's address is their password
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


class Guard:
    """Checks the host, the rate, the API's token, where a form came from, and the size."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._headers = _HEADERS | ({"Strict-Transport-Security": "max-age=31536000"} if site.is_secure else {})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self._headers.items():
                    headers.setdefault(name, value)
            await send(message)

        largest = _largest_body(scope["path"])
        # The middleware enforces the limit on a body that has no Content-Length.
        answer = await self._refusal(Request(scope), largest) or RequestBodyLimitMiddleware(self._app, largest)
        return await answer(scope, receive, send_with_headers)

    async def _refusal(self, request: Request, largest: int) -> Response | None:
        site, headers = self._site, request.headers
        _, section, rest = [*request.scope["path"].split("/", 2), "", ""][:3]
        if _name_in(f"//{headers.get('host', '')}") not in (*LOOPBACK, site.host):
            return error_response(
                request, 400, "Misstep does not answer to this host name. Start it with --url to set one."
            )
        wait = site.by_address.wait(address_of(request))
        if wait := wait or (section.lower() == "q" and site.by_link.wait(rest.partition("/")[0][:64].lower())):
            return too_often(request, wait)
        if section == "api":
            request.state.token = await run_in_threadpool(bearer_token, request, site)
            if request.state.token is None:
                advice = (
                    "Send the header `Authorization: Bearer TOKEN`, with a token from the app's page For platforms "
                    f"or the server's {TOKEN_FILE} file. A token that has been revoked no longer works."
                )
                return error_response(request, 401, advice, {"WWW-Authenticate": "Bearer"})
        elif request.method not in ("GET", "HEAD") and not self._is_same_origin(request):
            return error_response(request, 403, "This form was sent from another site, so nothing was changed.")
        if int(headers.get("content-length", 0)) > largest:
            return error_response(
                request, 413, f"That is more than the limit of {largest / MB:g} MB. Send it in parts."
            )
        return None

    def _is_same_origin(self, request: Request) -> bool:
        """Whether a request comes from this site. A client that names no origin is not a browser, so has no cookie."""
        if fetched_from := request.headers.get("sec-fetch-site"):
            return fetched_from in ("same-origin", "none")
        return request.headers.get("origin") in (None, self._site.url, f"http://{request.headers['host']}")


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def too_often(request: Request, wait: int) -> Response:
    return error_response(
        request, 429, f"Too many requests. Wait {wait} s, then try again.", {"Retry-After": str(wait)}
    )


def _largest_body(path: str) -> int:
    if path.startswith("/quizzes/") and path.endswith("/scans"):
        return LARGEST_SCAN
    if path.startswith(("/classes/", "/quizzes/", "/library/")):
        return LARGEST_UPLOAD
    return LARGEST_JSON if path.startswith("/api/") else LARGEST_FROM_ANYONE


def _name_in(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
