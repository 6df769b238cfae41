"""Misconceptions across a teacher's own classes and those shared with them, as a head of department wants them."""

from collections.abc import Mapping, Sequence

from fastapi import APIRouter, Response

from misstep.reports.across_classes import across_classes
from misstep.store import sharing
from misstep.store.classes import SchoolClass
from misstep.store.teachers import Account
from misstep.web.class_summaries import ClassSummary
from misstep.web.paging import Paging
from misstep.web.request_context import RequestContext, Teacher

router = APIRouter(prefix="/department")

PATIENCE = 0.1
"""The seconds for which the page waits for classes that have changed. The rest follow in the background."""
MISCONCEPTIONS_ON_A_PAGE = 15


@router.get("")
def department(context: Teacher, name: str = "", teacher: str = "", year: str = "") -> Response:
    """The classes can be narrowed by how their `name` begins and by `teacher`. With `year`, they are that year's."""
    taught, owners = _taught(context)
    chosen = _chosen(taught, owners, name, teacher, year)
    summaries = context.site.summaries.latest(chosen, patience=PATIENCE)
    counted = {id_: summary.counts for id_, summary in summaries.items() if summary.counts}
    shared = across_classes(counted)
    query = {"name": name, "teacher": teacher, "year": year}
    pages = Paging.of(context, "/department", len(shared), size=MISCONCEPTIONS_ON_A_PAGE, **query)
    return context.page(
        "department.html",
        chosen={school_class.id: school_class for school_class in chosen},
        counted=counted,
        failed=summaries.keys() - counted.keys(),
        waiting=_count_waiting(chosen, summaries),
        shared=shared[pages.rows],
        pages=pages,
        owners=owners,
        teachers={owners[school_class.id].id: owners[school_class.id].name for school_class in taught},
        years=sorted({school_class.year for school_class in taught if school_class.year}, reverse=True),
    )


@router.get("/progress")
def progress(context: Teacher, name: str = "", teacher: str = "", year: str = "") -> Response:
    """The banner that counts the classes still to be worked out, which the page fetches again until there are none."""
    chosen = _chosen(*_taught(context), name, teacher, year)
    waiting = _count_waiting(chosen, context.site.summaries.latest(chosen))
    return context.page("department_progress.html", chosen=chosen, waiting=waiting)


def _taught(context: RequestContext) -> tuple[list[SchoolClass], dict[str, Account]]:
    """The teacher's classes, and each class's owner. Made-up students are never counted with real ones."""
    with context.site.database.reading() as tx:
        return [listed for listed, _ in context.caller.classes(tx) if not listed.simulated], sharing.owners(tx)


def _chosen(
    taught: Sequence[SchoolClass], owners: Mapping[str, Account], name: str, teacher: str, year: str
) -> list[SchoolClass]:
    return [
        school_class
        for school_class in taught
        if school_class.name.casefold().startswith(name.strip().casefold())
        and teacher in ("", owners[school_class.id].id)
        and (school_class.year or "") == year
    ]


def _count_waiting(chosen: Sequence[SchoolClass], summaries: Mapping[str, ClassSummary]) -> int:
    counted = {id_: summary.revision for id_, summary in summaries.items()}
    return sum(counted.get(school_class.id) != school_class.revision for school_class in chosen)
