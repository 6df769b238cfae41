"""The list of classes, and a class's own pages: what to reteach, its progress and its settings."""

import polars as pl
from fastapi import APIRouter, Response

from misstep.api.demo import DEMO
from misstep.formats.history import read_history
from misstep.formats.questions import read_questions
from misstep.records import InputError
from misstep.records.diagnoses import diagnosis_table
from misstep.reports.class_report import MAP_ROWS, STUDENT_PAGES
from misstep.reports.progress import BEFORE, SINCE
from misstep.reports.summary import cleared_list, heat_maps
from misstep.reports.unexplained import left_over
from misstep.store import answer_review, classes, imports, quizzes, retention, school_years, sharing, teachers
from misstep.store.class_archive import restore_archive, write_archive
from misstep.store.erasure import erase_class
from misstep.web.http_responses import download
from misstep.web.request_context import Owner, Teacher, redirect

router = APIRouter()


@router.get("/")
def home(context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        return context.page("home.html", school_classes=context.caller.classes(tx), owners=sharing.owners(tx))


@router.post("/classes")
def create(context: Teacher) -> Response:
    try:
        with context.site.database.writing() as tx:
            school_class = classes.create(tx, context.form["name"], owner=context.teacher.id)
    except InputError as error:
        return home(context.with_error("name", error))
    return redirect(f"/classes/{school_class.id}")


@router.post("/classes/bring-back")
def upload(context: Teacher) -> Response:
    try:
        if not (files := context.form.files.get("file")):
            raise InputError("Choose the class’s zip file.")
        with context.site.database.writing() as tx:
            school_class = restore_archive(tx, files[0], owner=context.teacher.id)
    except InputError as error:
        return home(context.with_error("file", error))
    context.site.worker.queue_for_model(school_class.id)
    return redirect(f"/classes/{school_class.id}")


@router.post("/demo")
def demo(context: Teacher) -> Response:
    """Open the teacher's own demo class, making it if they have none."""
    answers = DEMO / "simulated_responses.csv"
    history, (questions, _) = read_history([answers]), read_questions(DEMO / "questions.csv")
    with context.site.database.writing() as tx:
        school_class = next((own for own in sharing.owned_by(tx, context.teacher.id) if own.simulated), None)
        if school_class is None:
            id_ = None if classes.exists(tx, "demo") else "demo"
            school_class = classes.create(tx, "Demo class", owner=context.teacher.id, id_=id_, simulated=True)
        if imports.add(tx, school_class.id, history, id_=imports.DEMO, digest="demo", name=answers.name):
            quizzes.create(tx, school_class.id, "Next week’s quiz", questions)
    return redirect(f"/classes/{school_class.id}")


@router.get("/classes/{class_id}")
def overview(class_id: str, context: Teacher) -> Response:
    snapshot = context.snapshot(class_id)
    run, reteach = snapshot.run(), snapshot.reteach()
    shown = [item.misconception for item in reteach[:MAP_ROWS]]
    with context.site.database.reading() as tx:
        latest, school_class = quizzes.listed(tx, class_id)[:1], classes.find(tx, class_id)
        unsure_imported = answer_review.count_unsure_imported(tx, school_class)
        unsure_quizzes = answer_review.quizzes_with_unsure(tx, school_class)
    return context.page(
        "overview.html",
        school_class=snapshot.school_class,
        run=run,
        reteach=reteach,
        maps=heat_maps(run, shown) if shown and run.students.height <= STUDENT_PAGES else [],
        diagnosed=diagnosis_table(run).filter("diagnosed").select(pl.col("student").n_unique()).collect().item(),
        cleared=cleared_list(run),
        left_over=left_over(run),
        latest=latest,
        unsure_imported=unsure_imported,
        unsure_quizzes=unsure_quizzes,
    )


@router.get("/classes/{class_id}/progress")
def progress(class_id: str, context: Teacher) -> Response:
    snapshot = context.snapshot(class_id)
    mondays, trends = snapshot.progress()
    return context.page(
        "progress.html",
        school_class=snapshot.school_class,
        mondays=mondays,
        undated=(BEFORE, SINCE),
        trends=trends,
        most=max([1, *(week.diagnosed + week.suspected for trend in trends for week in trend.weeks)]),
    )


@router.get("/classes/{class_id}/job")
def job(class_id: str, context: Teacher) -> Response:
    """The banner of the model's progress, which pages fetch again while it works."""
    return context.page("job.html", job=context.job(class_id))


@router.post("/classes/{class_id}/job")
def ask_the_model(class_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        quiz = next((listed for listed in quizzes.listed(tx, class_id) if listed.id == context.form["quiz"]), None)
    context.site.worker.queue_for_model(class_id, quiz.questions if quiz else ())
    return redirect(f"/quizzes/{quiz.id}" if quiz else f"/classes/{context.school_class(class_id).id}")


@router.get("/classes/{class_id}/settings")
def settings(class_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        school_class, owner = classes.find(tx, class_id), sharing.owners(tx)[class_id]
        colleagues = sharing.colleagues_of(tx, class_id)
        others = [teacher for teacher in teachers.listed(tx) if teacher != owner]
        kept = retention.current(tx)
    return context.page(
        "settings.html",
        school_class=school_class,
        owner=owner,
        is_owner=owner.id == context.teacher.id,
        colleagues=colleagues,
        kept=kept,
        others={teacher.id: teacher.label for teacher in others},
        unshared={teacher.id: teacher.label for teacher in others if teacher not in colleagues},
    )


@router.post("/classes/{class_id}/rename")
def rename(class_id: str, context: Teacher) -> Response:
    try:
        with context.site.database.writing() as tx:
            classes.rename(tx, class_id, context.form["name"])
    except InputError as error:
        return settings(class_id, context.with_error("name", error))
    return redirect(f"/classes/{class_id}/settings")


@router.post("/classes/{class_id}/carry-on")
def carry_on(class_id: str, context: Teacher) -> Response:
    """Bring a class out of the school year with which it ended."""
    with context.site.database.writing() as tx:
        school_years.carry_on(tx, class_id)
    return redirect(f"/classes/{class_id}")


@router.get("/classes/{class_id}/export")
def export(class_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        school_class = classes.find(tx, class_id)
        return download(f"{school_class.name}.zip", write_archive(tx, school_class))


@router.post("/classes/{class_id}/delete")
def delete(class_id: str, context: Owner) -> Response:
    name = context.school_class(class_id).name
    if context.form["confirm"].casefold() != name.casefold():
        return settings(class_id, context.with_error("confirm", f"Type the class’s name, {name}, to delete it."))
    context.site.uploads.clear(class_id)
    erase_class(context.site.database, class_id)
    return redirect("/?said=class-deleted")
