"""A teacher's tokens for the HTTP API."""

from fastapi import APIRouter, Response

from misstep.records import InputError
from misstep.store import api_tokens
from misstep.store.api_tokens import FROM_FILE, TokenScope
from misstep.web.request_context import Teacher, redirect

router = APIRouter(prefix="/platforms")

_SCOPES = {
    TokenScope.READ: "Read: students’ names, misconceptions and distractors",
    TokenScope.WRITE: "Write: also add classes and responses",
    TokenScope.FULL: "Full: also export and delete",
}


@router.get("")
def platforms(context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        return context.page(
            "platforms.html",
            tokens=api_tokens.listed(tx, context.teacher.id),
            class_names={school_class.id: school_class.label for school_class, _ in context.caller.classes(tx)},
            scopes=_SCOPES,
            from_file=FROM_FILE,
        )


@router.post("/tokens")
def create(context: Teacher) -> Response:
    form = context.form
    if form["scope"] not in _SCOPES:
        return platforms(context.with_error("scope", "Choose what the token may do."))
    class_id = context.school_class(form["class"]).id if form["class"] else None
    try:
        with context.site.database.writing() as tx:
            text = api_tokens.create(tx, context.teacher.id, form["name"], TokenScope(form["scope"]), class_id=class_id)
    except InputError as error:
        return platforms(context.with_error("name", error))
    return context.show_once("/platforms", text)


@router.post("/revoke")
def revoke(context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        api_tokens.revoke(tx, context.teacher.id, context.form["token"])
    return redirect("/platforms?said=revoked")
