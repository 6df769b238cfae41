"""Starting and ending sessions, and the links that lead to one."""

import re
import secrets
from urllib.parse import urlencode

from sqlalchemy import Connection
from starlette.responses import Response

from misstep.store import account_links, sessions
from misstep.store.account_links import Purpose
from misstep.web.request_context import redirect
from misstep.web.site import Site


def signed_in(tx: Connection, site: Site, teacher_id: str, then: str = "/") -> Response:
    """Start a session, and send the browser on to `then` if that is a page of this site."""
    session = secrets.token_urlsafe(32)
    sessions.start(tx, site.keys.session_digest(session), teacher_id)
    response = redirect(then if re.fullmatch(r"(/[\w.-]+)+(\?[!-~]*)?", then, re.ASCII) else "/")
    lasts = int(sessions.LIFETIME.total_seconds())
    response.set_cookie(site.cookie, session, lasts, secure=site.is_secure, httponly=True, samesite="lax")
    return response


def signed_out(site: Site) -> Response:
    response = redirect("/sign-in")
    response.delete_cookie(site.cookie, secure=site.is_secure, httponly=True)
    return response


def new_link(tx: Connection, site: Site, teacher_id: str, purpose: Purpose, **query: str) -> str:
    """An address that opens a teacher's account once. It can be passed around, as a password must not be."""
    code = secrets.token_urlsafe(24)
    account_links.add(tx, site.keys.link_digest(code), teacher_id, purpose)
    path = "/sign-in" if purpose is Purpose.SIGN_IN else "/join"
    return f"{site.url}{path}?{urlencode({'code': code, **query})}"
