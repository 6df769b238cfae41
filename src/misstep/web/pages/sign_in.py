"""Signing in and out."""

from fastapi import APIRouter, Request, Response

from misstep.store import account_links, sessions
from misstep.store.account_links import Purpose
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web.access import ANYONE
from misstep.web.guard import address_of, too_often
from misstep.web.http_responses import page
from misstep.web.keys import SECRET_FILE
from misstep.web.request_context import Posted, Teacher, redirect
from misstep.web.signing_in import link_digest, signed_in, signed_out
from misstep.web.site import CurrentSite

router = APIRouter()


@router.get("/sign-in", dependencies=[ANYONE])
def sign_in_page(request: Request, site: CurrentSite, code: str = "", then: str = "/") -> Response:
    if code:
        with site.database.writing() as tx:
            if teacher_id := account_links.use(tx, link_digest(site, code), Purpose.SIGN_IN):
                return signed_in(tx, site, teacher_id, then)
    if code and site.cookie in request.cookies:
        return redirect("/")
    return _form(then, "That link has been used, or is too old. Sign in with the secret." if code else "")


@router.post("/sign-in", dependencies=[ANYONE])
def sign_in(request: Request, site: CurrentSite, form: Posted) -> Response:
    if wait := site.sign_ins.wait(address_of(request)):
        return too_often(request, wait)
    if not site.keys.is_secret(form["secret"]):
        return _form(form["then"], "That is not the secret. Copy it again, whole.", 401)
    with site.database.writing() as tx:
        return signed_in(tx, site, FIRST_ADMINISTRATOR, form["then"])


@router.post("/sign-out")
def sign_out(context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        sessions.end(tx, context.site.keys.sign("session", context.session))
    return signed_out(context.site)


def _form(then: str, error: str, status: int = 200) -> Response:
    return page("sign_in.html", status, then=then, error=error, file=SECRET_FILE)
