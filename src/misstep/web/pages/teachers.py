"""The administrators' pages: inviting teachers, resetting their accounts and removing them."""

from collections import Counter

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from misstep.records import InputError
from misstep.store import account_links, api_tokens, classes, sessions, sharing, teachers
from misstep.store.account_links import Purpose
from misstep.store.classes import checked_name
from misstep.store.sharing import TeacherRole
from misstep.store.teachers import EmailError
from misstep.web.request_context import Administrator, RequestContext, redirect
from misstep.web.signing_in import new_link

router = APIRouter(prefix="/teachers")


@router.get("")
def listed(context: Administrator) -> Response:
    with context.site.database.reading() as tx:
        return context.page(
            "teachers.html",
            teachers=teachers.listed(tx),
            awaited=account_links.awaited(tx),
            owned=Counter(owner.id for owner in sharing.owners(tx).values()),
        )


@router.post("")
def invite(context: Administrator) -> Response:
    form = context.form
    try:
        with context.site.database.writing() as tx:
            teacher = teachers.create(tx, form["name"], form["email"], is_administrator=bool(form["administrator"]))
            return _show_new_link(tx, context, teacher.id, Purpose.INVITATION)
    except InputError as error:
        return listed(context.with_error(_field_of(error), error))


@router.get("/{teacher_id}")
def account(teacher_id: str, context: Administrator) -> Response:
    with context.site.database.reading() as tx:
        return context.page(
            "teacher_account.html",
            teacher=teachers.find(tx, teacher_id),
            others={other.id: other.label for other in teachers.listed(tx) if other.id != teacher_id},
            expires=account_links.awaited(tx).get(teacher_id),
            owned={school_class.id: school_class.label for school_class in sharing.owned_by(tx, teacher_id)},
            sessions=sessions.count(tx, teacher_id),
            tokens=len(api_tokens.listed(tx, teacher_id)),
        )


@router.post("/{teacher_id}/details")
def change_details(teacher_id: str, context: Administrator) -> Response:
    """Administrators cannot take the role from themselves, so the first always has it."""
    form = context.form
    try:
        with context.site.database.writing() as tx:
            teacher = teachers.find(tx, teacher_id, lock=True)
            is_administrator = teacher.id == context.teacher.id or bool(form["administrator"])
            teachers.update(tx, teacher_id, name=checked_name(form["name"]), is_administrator=is_administrator)
            if teacher.is_administrator and not is_administrator:
                account_links.cancel_all_that_set_a_password(tx)
            if teachers.normalised_email(form["email"]) != (teacher.email or ""):
                email = teachers.checked_email(tx, form["email"], of=teacher_id)
                teachers.update(tx, teacher_id, email=email, issuer=None, subject=None)
                # The old address may have been somebody else's, who was sent a link or has signed in with it.
                account_links.cancel(tx, teacher_id)
                if teacher_id != context.teacher.id:
                    sessions.end_all(tx, teacher_id)
    except InputError as error:
        return account(teacher_id, context.with_error(_field_of(error), error))
    return redirect(f"/teachers/{teacher_id}?said=changed")


@router.post("/{teacher_id}/reset")
def reset(teacher_id: str, context: Administrator) -> Response:
    """End the teacher's password and sessions, and forget which of the provider's accounts is theirs."""
    _refuse_own(teacher_id, context)
    with context.site.database.writing() as tx:
        teacher = teachers.find(tx, teacher_id, lock=True)
        teachers.update(tx, teacher_id, password_hash=None, issuer=None, subject=None)
        sessions.end_all(tx, teacher_id)
        return _show_new_link(tx, context, teacher_id, Purpose.RESET if teacher.last_signed_in else Purpose.INVITATION)


@router.post("/{teacher_id}/sign-out")
def sign_out_everywhere(teacher_id: str, context: Administrator) -> Response:
    with context.site.database.writing() as tx:
        sessions.end_all(tx, teacher_id)
    return redirect(f"/teachers/{teacher_id}?said=signed-out")


@router.post("/{teacher_id}/revoke")
def revoke_tokens(teacher_id: str, context: Administrator) -> Response:
    with context.site.database.writing() as tx:
        for token in api_tokens.listed(tx, teacher_id):
            api_tokens.revoke(tx, teacher_id, token.id)
    return redirect(f"/teachers/{teacher_id}?said=revoked")


@router.post("/{teacher_id}/hand-over")
def hand_over(teacher_id: str, context: Administrator) -> Response:
    """For a teacher who is away. The class stays shared with them, so they can see who has it."""
    class_id = context.form["class"]
    with context.site.database.writing() as tx:
        classes.lock(tx, class_id)
        if sharing.role_of(tx, class_id, teacher_id) is not TeacherRole.OWNER:
            raise classes.no_class()
        sharing.hand_over(tx, class_id, context.form["teacher"], stay=True)
    return redirect(f"/teachers/{teacher_id}?said=handed-over")


@router.post("/{teacher_id}/remove")
def remove(teacher_id: str, context: Administrator) -> Response:
    _refuse_own(teacher_id, context)
    try:
        with context.site.database.writing() as tx:
            teacher = teachers.find(tx, teacher_id)
            if teachers.normalised_email(context.form["confirm"]) != teacher.email:
                raise InputError(f"Type their address, {teacher.email}, to remove them.")
            if teacher.is_administrator:
                account_links.cancel_all_that_set_a_password(tx)
            sharing.remove_teacher(tx, teacher_id, successor=context.form["successor"])
    except InputError as error:
        return account(teacher_id, context.with_error("confirm", error))
    return redirect("/teachers?said=teacher-removed")


def _show_new_link(tx: Connection, context: RequestContext, teacher_id: str, purpose: Purpose) -> Response:
    return context.show_once(f"/teachers/{teacher_id}", new_link(tx, context.site, teacher_id, purpose))


def _refuse_own(teacher_id: str, context: RequestContext) -> None:
    if teacher_id == context.teacher.id:
        raise InputError("You cannot do this to your own account. Ask another administrator.")


def _field_of(error: InputError) -> str:
    return "email" if isinstance(error, EmailError) else "name"
