"""Signing the teacher in and out."""

import re
import secrets

from fastapi import APIRouter, Request, Response

from misstep.store import sessions
from misstep.web.guard import address_of, too_often
from misstep.web.http_responses import page
from misstep.web.keys import SECRET_FILE
from misstep.web.request_context import Posted, Teacher, redirect
from misstep.web.site import CurrentSite, Site

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(request: Request, site: CurrentSite, code: str = "", then: str = "/") -> Response:
    if code and site.keys.accepts(code):
        return _signed_in(site, then)
    if code and site.cookie in request.cookies:
        return redirect("/")
    return _form(then, "That link has been used, or is too old. Sign in with the secret." if code else "")


@router.post("/sign-in")
def sign_in(request: Request, site: CurrentSite, form: Posted) -> Response:
    if wait := site.sign_ins.wait(address_of(request)):
        return too_often(request, wait)
    if not site.keys.is_secret(form["secret"]):
        return _form(form["then"], "That is not the secret. Copy it again, whole.", 401)
    return _signed_in(site, form["then"])


@router.post("/sign-out")
def sign_out(context: Teacher) -> Response:
    site = context.site
    with site.database.writing() as tx:
        sessions.end(tx, site.keys.sign("session", context.session))
    response = redirect("/sign-in")
    response.delete_cookie(site.cookie, secure=site.is_secure, httponly=True)
    return response


def _form(then: str, error: str, status: int = 200) -> Response:
    return page("sign_in.html", status, then=then, error=error, file=SECRET_FILE)


def _signed_in(site: Site, then: str) -> Response:
    session = secrets.token_urlsafe(32)
    with site.database.writing() as tx:
        sessions.start(tx, site.keys.sign("session", session))
    response = redirect(then if re.fullmatch(r"(/[\w.-]+)+(\?[!-~]*)?", then, re.ASCII) else "/")
    lasts = int(sessions.LIFETIME.total_seconds())
    response.set_cookie(site.cookie, session, lasts, secure=site.is_secure, httponly=True, samesite="lax")
    return response
