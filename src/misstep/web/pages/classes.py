"""The list of classes, and a class's own pages: what to reteach, its progress and its settings."""

from dataclasses import dataclass

import polars as pl
from fastapi import APIRouter, Response

from misstep.api.demo import DEMO
from misstep.formats.history import read_history
from misstep.formats.questions import read_questions
from misstep.records import InputError, Misconception
from misstep.records.held import SUSPECTED, held
from misstep.records.run import DIAGNOSED
from misstep.reports.class_report import MAP_ROWS, STUDENT_PAGES
from misstep.reports.summary import Reteach, heat_maps
from misstep.store import classes, imports, quizzes
from misstep.store.class_archive import bring_back, take_away
from misstep.store.erasing import erase_class
from misstep.web.rendering import download
from misstep.web.request_context import Teacher, go

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Trend:
    """For each week, the numbers of students in whom a misconception was diagnosed and suspected."""

    misconception: Misconception
    counts: list[tuple[int, int]]


@router.get("/")
def home(visit: Teacher) -> Response:
    with visit.site.database.reading() as tx:
        return visit.page("home.html", groups=classes.listed(tx))


@router.post("/classes")
def create(visit: Teacher) -> Response:
    try:
        with visit.site.database.writing() as tx:
            group = classes.create(tx, visit.form["name"])
    except InputError as error:
        return home(visit.refusing("name", error))
    return go(f"/classes/{group.id}")


@router.post("/classes/bring-back")
def upload(visit: Teacher) -> Response:
    try:
        if not (files := visit.form.files.get("file")):
            raise InputError("Choose the class’s zip file.")
        with visit.site.database.writing() as tx:
            group = bring_back(tx, files[0])
    except InputError as error:
        return home(visit.refusing("file", error))
    visit.site.worker.follow(group.id)
    return go(f"/classes/{group.id}")


@router.post("/demo")
def demo(visit: Teacher) -> Response:
    answers = DEMO / "simulated_responses.csv"
    history, (questions, _) = read_history([answers]), read_questions(DEMO / "questions.csv")
    with visit.site.database.writing() as tx:
        group = classes.create(tx, "Demo class", id_="demo", simulated=True)
        if group.simulated and imports.add(tx, group.id, history, id_="demo", digest="demo", name=answers.name):
            quizzes.create(tx, group.id, "Next week’s quiz", questions)
    return go(f"/classes/{group.id}")


@router.get("/platforms")
def platforms(visit: Teacher) -> Response:
    return visit.page("platforms.html")


@router.get("/classes/{class_id}")
def overview(class_id: str, visit: Teacher) -> Response:
    case = visit.case(class_id)
    run, reteach = case.run(), case.reteach()
    shown = [item.misconception for item in reteach[:MAP_ROWS]]
    with visit.site.database.reading() as tx:
        latest = quizzes.listed(tx, class_id)[:1]
    return visit.page(
        "overview.html",
        group=case.group,
        run=run,
        reteach=reteach,
        maps=heat_maps(run, shown) if shown and run.students.height <= STUDENT_PAGES else [],
        diagnosed=held(run).filter("diagnosed").select(pl.col("student").n_unique()).collect().item(),
        thresholds=(DIAGNOSED, SUSPECTED),
        latest=latest,
    )


@router.get("/classes/{class_id}/progress")
def progress(class_id: str, visit: Teacher) -> Response:
    case = visit.case(class_id)
    weeks = case.weeks()
    return visit.page("progress.html", group=case.group, weeks=list(weeks), trends=_trends(list(weeks.values())))


@router.get("/classes/{class_id}/job")
def job(class_id: str, visit: Teacher) -> Response:
    """The banner of the model's progress, which pages fetch again while it works."""
    return visit.page("job.html", job=visit.job(class_id))


@router.post("/classes/{class_id}/job")
def ask_the_model(class_id: str, visit: Teacher) -> Response:
    with visit.site.database.reading() as tx:
        quiz = next((each for each in quizzes.listed(tx, class_id) if each.id == visit.form["quiz"]), None)
    visit.site.worker.follow(class_id, quiz.questions if quiz else ())
    return go(f"/quizzes/{quiz.id}" if quiz else f"/classes/{visit.group(class_id).id}")


@router.get("/classes/{class_id}/settings")
def settings(class_id: str, visit: Teacher) -> Response:
    return visit.page("settings.html", group=visit.group(class_id))


@router.post("/classes/{class_id}/rename")
def rename(class_id: str, visit: Teacher) -> Response:
    try:
        with visit.site.database.writing() as tx:
            classes.rename(tx, class_id, visit.form["name"])
    except InputError as error:
        return settings(class_id, visit.refusing("name", error))
    return go(f"/classes/{class_id}/settings")


@router.get("/classes/{class_id}/export")
def export(class_id: str, visit: Teacher) -> Response:
    with visit.site.database.reading() as tx:
        group = classes.find(tx, class_id)
        return download(f"{group.name}.zip", take_away(tx, group))


@router.post("/classes/{class_id}/delete")
def delete(class_id: str, visit: Teacher) -> Response:
    name = visit.group(class_id).name
    if visit.form["confirm"].casefold() != name.casefold():
        return settings(class_id, visit.refusing("confirm", f"Type the class’s name, {name}, to delete it."))
    visit.site.tray.clear(class_id)
    erase_class(visit.site.database, class_id)
    return go("/")


def _trends(lists: list[list[Reteach]]) -> list[Trend]:
    """Those that are most widely held now come first."""
    weeks = [{item.misconception: (item.diagnosed, item.suspected) for item in items} for items in lists]
    seen = dict.fromkeys(misconception for week in reversed(weeks) for misconception in week)
    return [Trend(misconception, [week.get(misconception, (0, 0)) for week in weeks]) for misconception in seen]
