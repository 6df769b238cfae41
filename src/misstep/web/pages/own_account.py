"""A teacher's own account: their name, their password and their sessions."""

from fastapi import APIRouter, Response

from misstep.records import InputError
from misstep.store import sessions, teachers
from misstep.store.classes import checked_name
from misstep.web import passwords
from misstep.web.data_folder import SECRET_FILE
from misstep.web.guard import too_often
from misstep.web.request_context import Teacher, redirect
from misstep.web.signing_in import signed_in, signed_out

router = APIRouter(prefix="/account")


@router.get("")
def account(context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        return context.page("own_account.html", sessions=sessions.count(tx, context.teacher.id), file=SECRET_FILE)


@router.post("/name")
def rename(context: Teacher) -> Response:
    try:
        with context.site.database.writing() as tx:
            teachers.update(tx, context.teacher.id, name=checked_name(context.form["name"]))
    except InputError as error:
        return account(context.with_error("name", error))
    return redirect("/account?said=changed")


@router.post("/password")
def change_password(context: Teacher) -> Response:
    """A session is not proof enough, since a classroom's computer is often left signed in."""
    site, teacher, current = context.site, context.teacher, context.form.exact("current")
    if wait := site.sign_ins.wait(teacher.id):
        return too_often(context.request, wait)
    if not ((teacher.is_first_administrator and site.keys.is_secret(current)) or passwords.is_right(current, teacher)):
        return account(context.with_error("current", "That is not right. Type it again."))
    try:
        password_hash = passwords.new_hash(context.form.exact("password"), teacher)
    except InputError as error:
        return account(context.with_error("password", error))
    with site.database.writing() as tx:
        if teachers.find(tx, teacher.id, lock=True).password_hash != teacher.password_hash:
            raise InputError("Your password has just been changed or reset. Sign in again.")
        teachers.update(tx, teacher.id, password_hash=password_hash)
        sessions.end_all(tx, teacher.id)
        return signed_in(tx, site, teacher.id, "/account?said=password")


@router.post("/sign-out")
def sign_out_everywhere(context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        sessions.end_all(tx, context.teacher.id)
    return signed_out(context.site)
