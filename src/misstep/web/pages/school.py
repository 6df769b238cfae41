"""The administrator's page for the whole school: backups, how long answers are kept, and school years.

It gives numbers only, since an administrator may not open a colleague's class.
"""

from datetime import date, datetime

from fastapi import APIRouter, Response

from misstep.records import InputError
from misstep.store import retention, school_years
from misstep.web.nightly import HOUR, next_cutoff
from misstep.web.request_context import Administrator, RequestContext, redirect

router = APIRouter(prefix="/school")


@router.get("")
def school(context: Administrator) -> Response:
    return _page(context)


@router.post("/backup")
def back_up(context: Administrator) -> Response:
    context.site.nightly.back_up(datetime.now())
    return redirect("/school#backups")


@router.post("/retention")
def choose_retention(context: Administrator) -> Response:
    """A period that would delete answers tonight is first shown with their number, to be confirmed."""
    form, now = context.form, datetime.now()
    try:
        months = form.number("months") if form["months"] else None
        if months is not None:
            before = next_cutoff(months, now)
            with context.site.database.reading() as tx:
                expired = retention.count_expired(tx, before)
            if expired and form["confirmed"] != str(months):
                return _page(context, to_confirm={"months": months, "answers": expired, "before": before})
    except InputError as error:
        return _page(context.with_error("months", error))
    with context.site.database.writing() as tx:
        retention.choose(tx, months, now)
    return redirect("/school#retention")


@router.post("/years")
def end_year(context: Administrator) -> Response:
    try:
        made_by = date.fromisoformat(context.form["made-by"])
    except ValueError:
        return _page(context.with_error("made-by", "Type a date with the year first, such as 2027-07-23."))
    if not context.form["sure"]:
        return _page(context.with_error("sure", "Tick the box to end the year."))
    try:
        with context.site.database.writing() as tx:
            school_years.end(tx, context.form["name"], made_by=made_by, now=datetime.now())
    except InputError as error:
        return _page(context.with_error("name", error))
    return redirect("/school#years")


@router.post("/years/undo")
def undo_year(context: Administrator) -> Response:
    with context.site.database.writing() as tx:
        school_years.undo(tx, context.form["year"])
    return redirect("/school?said=year-undone")


@router.post("/years/delete")
def delete_year(context: Administrator) -> Response:
    year, field = context.form["year"], f"confirm-{context.form.number('number')}"
    if _without_dashes(context.form[field]) != _without_dashes(year):
        return _page(context.with_error(field, f"Type the year’s name, {year}, to delete its classes."))
    for class_id in school_years.erase(context.site.database, year):
        context.site.uploads.clear(class_id)
    return redirect("/school?said=year-deleted")


def _without_dashes(name: str) -> str:
    """A keyboard has only the hyphen."""
    return name.casefold().replace("–", "-")


def _page(context: RequestContext, *, to_confirm: dict[str, object] | None = None) -> Response:
    nightly, today = context.site.nightly, date.today()
    with context.site.database.reading() as tx:
        return context.page(
            "school.html",
            nightly=nightly,
            hour=f"{HOUR:02}:00",
            written=list(nightly.backups.listed().values()) if nightly.backups else [],
            kept=retention.current(tx),
            to_confirm=to_confirm,
            current=school_years.count_current(tx),
            years=school_years.listed(tx),
            usual_name=school_years.usual_name(today),
            today=today,
        )
