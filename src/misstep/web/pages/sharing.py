"""Sharing a class with colleagues, and handing it over. The forms are on the class's Settings page."""

from fastapi import APIRouter, Response

from misstep.store import sharing
from misstep.web.request_context import Owner, Teacher, redirect

router = APIRouter(prefix="/classes/{class_id}")


@router.post("/share")
def share(class_id: str, context: Owner) -> Response:
    with context.site.database.writing() as tx:
        sharing.share(tx, class_id, context.form["colleague"])
    return redirect(f"/classes/{class_id}/settings?said=shared")


@router.post("/stop-sharing")
def stop_sharing(class_id: str, context: Owner) -> Response:
    with context.site.database.writing() as tx:
        sharing.stop_sharing(tx, class_id, context.form["colleague"])
    return redirect(f"/classes/{class_id}/settings?said=unshared")


@router.post("/leave")
def leave(class_id: str, context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        sharing.stop_sharing(tx, class_id, context.teacher.id)
    return redirect("/?said=left")


@router.post("/hand-over")
def hand_over(class_id: str, context: Owner) -> Response:
    with context.site.database.writing() as tx:
        sharing.hand_over(tx, class_id, context.form["teacher"], stay=bool(context.form["stay"]))
    return redirect("/?said=handed-over")
