"""A form that is sent twice, as by a double click, is acted on once. Both requests lead to the same page."""

import asyncio
import threading
from concurrent.futures import Future

from cachetools import TTLCache
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REMEMBERED_SECONDS = 10
"""This is long enough for an impatient click. After it, the same form from an old tab is meant as a new request."""
_CLAIM = "misstep.form_claim"


class RepeatedFormError(Exception):
    """The form has just been acted on, and led to `address`."""

    def __init__(self, address: str) -> None:
        self.address = address


class SentForms:
    """The forms that are being acted on, and where those that have just been accepted led. Each is known by a hash."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._under_way: dict[str, Future[None]] = {}
        self._addresses = TTLCache[str, str](maxsize=1000, ttl=REMEMBERED_SECONDS)

    async def claim(self, request: Request, digest: str) -> None:
        """Wait for any other request with this form. Raises `RepeatedFormError` if one was accepted."""
        while True:
            with self._lock:
                if address := self._addresses.get(digest):
                    raise RepeatedFormError(address)
                if (other := self._under_way.get(digest)) is None:
                    self._under_way[digest] = Future()
                    request.scope[_CLAIM].append(digest)
                    return
            await asyncio.shield(asyncio.wrap_future(other))

    def release(self, digest: str, address: str | None) -> None:
        """End a claim. A form that was refused has no `address`, and can be sent again."""
        with self._lock:
            if address:
                self._addresses[digest] = address
            self._under_way.pop(digest).set_result(None)


class ReleaseForms:
    """Ends a request's claim as its response starts, or if it fails. An accepted form ends in a redirect."""

    def __init__(self, app: ASGIApp, forms: SentForms) -> None:
        self._app, self._forms = app, forms

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        claims: list[str] = []

        async def send_and_release(message: Message) -> None:
            if claims and message["type"] == "http.response.start":
                self._forms.release(claims.pop(), Headers(raw=message["headers"]).get("location"))
            await send(message)

        try:
            await self._app({**scope, _CLAIM: claims}, receive, send_and_release)
        finally:
            if claims:
                self._forms.release(claims.pop(), None)
