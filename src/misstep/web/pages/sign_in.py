"""Signing in with a password, a link or the server's secret, and signing out."""

from fastapi import APIRouter, Request, Response

from misstep.records import InputError
from misstep.store import account_links, sessions, teachers
from misstep.store.account_links import SETS_PASSWORD, Purpose
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web import passwords
from misstep.web.access import ANYONE
from misstep.web.data_folder import SECRET_FILE
from misstep.web.guard import address_of, too_often
from misstep.web.http_responses import page
from misstep.web.request_context import Form, FormState, Posted, Teacher, redirect
from misstep.web.signing_in import signed_in, signed_out
from misstep.web.site import CurrentSite, Site

router = APIRouter()


@router.get("/sign-in", dependencies=[ANYONE])
def sign_in_page(request: Request, site: CurrentSite, code: str = "", then: str = "/") -> Response:
    if code:
        with site.database.writing() as tx:
            if teacher_id := account_links.use(tx, site.keys.link_digest(code), Purpose.SIGN_IN):
                return signed_in(tx, site, teacher_id, then)
    if code and site.cookie in request.cookies:
        return redirect("/")
    return sign_in_form(site, then, problem="That link has been used, or is too old. Sign in here." if code else "")


@router.post("/sign-in", dependencies=[ANYONE])
def sign_in(request: Request, site: CurrentSite, form: Posted) -> Response:
    return _with_password(request, site, form) if "email" in form.texts else _with_secret(request, site, form)


@router.post("/sign-out")
def sign_out(context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        sessions.end(tx, context.site.keys.session_digest(context.session))
    return signed_out(context.site)


@router.get("/join", dependencies=[ANYONE])
def join_page(site: CurrentSite, code: str = "") -> Response:
    """Opening an invitation or a reset does not use it up, since mail programs open links to check them."""
    return _join_form(site, code, FormState())


@router.post("/join", dependencies=[ANYONE])
def join(site: CurrentSite, form: Posted) -> Response:
    if (teacher := _holder_of(site, form["code"])) is None:
        return _dead_link(site)
    try:
        password_hash = passwords.new_hash(form.exact("password"), teacher)
    except InputError as error:
        return _join_form(site, form["code"], FormState(form=form).with_error("password", error))
    with site.database.writing() as tx:
        if account_links.use(tx, site.keys.link_digest(form["code"]), *SETS_PASSWORD):
            teachers.update(tx, teacher.id, password_hash=password_hash)
            sessions.end_all(tx, teacher.id)
            return signed_in(tx, site, teacher.id)
    return _dead_link(site)


def sign_in_form(
    site: Site, then: str, status: int = 200, *, problem: str = "", state: FormState | None = None
) -> Response:
    """Until an account has an address, the secret is the only way in, and the page asks for nothing else."""
    with site.database.reading() as tx:
        has_accounts = any(teacher.email for teacher in teachers.listed(tx))
    return page(
        "sign_in.html",
        status,
        context=state or FormState(),
        site=site,
        then=then,
        problem=problem,
        has_accounts=has_accounts,
        file=SECRET_FILE,
    )


def _with_secret(request: Request, site: Site, form: Form) -> Response:
    if wait := site.sign_ins.wait(address_of(request)):
        return too_often(request, wait)
    if not site.keys.is_secret(form["secret"]):
        return _refused(site, form, "secret", "That is not the secret. Copy it again, whole.")
    with site.database.writing() as tx:
        return signed_in(tx, site, FIRST_ADMINISTRATOR, form["then"])


def _with_password(request: Request, site: Site, form: Form) -> Response:
    """An address that has no account is treated in every way as one that has."""
    email = teachers.normalised_email(form["email"])[: teachers.LONGEST_EMAIL]
    if wait := site.passwords_by_address.wait(address_of(request)) or site.passwords_by_account.wait(email):
        return too_often(request, wait)
    with site.database.reading() as tx:
        teacher = teachers.by_email(tx, email)
    if passwords.is_right(form.exact("password"), teacher) and teacher:
        with site.database.writing() as tx:
            # The password may have been reset while it was being checked.
            if teachers.find(tx, teacher.id, lock=True).password_hash == teacher.password_hash:
                return signed_in(tx, site, teacher.id, form["then"])
    return _refused(site, form, "password", "That address and password do not match. Check both, and try again.")


def _refused(site: Site, form: Form, field: str, message: str) -> Response:
    return sign_in_form(site, form["then"], 401, state=FormState(form=form).with_error(field, message))


def _holder_of(site: Site, code: str) -> teachers.Account | None:
    with site.database.reading() as tx:
        teacher_id = account_links.teacher_of(tx, site.keys.link_digest(code), *SETS_PASSWORD)
        return teachers.find(tx, teacher_id) if teacher_id else None


def _join_form(site: Site, code: str, state: FormState) -> Response:
    if (teacher := _holder_of(site, code)) is None:
        return _dead_link(site)
    return page("join.html", 422 if state.errors else 200, context=state, site=site, teacher=teacher, code=code)


def _dead_link(site: Site) -> Response:
    problem = "That link has been used, or is too old. If you have chosen a password, sign in with it. Otherwise, "
    return sign_in_form(site, "/", 404, problem=f"{problem}ask an administrator for a new link.")
