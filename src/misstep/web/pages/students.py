"""A class's students, and each one's own page. An id may hold any character, so it goes in the query."""

from urllib.parse import urlencode

import polars as pl
from fastapi import APIRouter, Response

from misstep.records import InputError
from misstep.records.diagnoses import Status, diagnosis_table, status_counts
from misstep.reports.class_report import diagnoses_of
from misstep.reports.unexplained import mistakes_of
from misstep.store import appearances, classes, decisions, quizzes, scripts, students
from misstep.store.erasure import erase_student
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/classes/{class_id}")


@router.get("/students")
def student_list(class_id: str, context: Teacher) -> Response:
    snapshot = context.snapshot(class_id)
    run, given = snapshot.run(), snapshot.history.responses["student"].value_counts()
    status = pl.col("status")
    counts = (
        diagnosis_table(run, cleared=True)
        .group_by("student", maintain_order=True)
        .agg(
            statuses=status_counts(),
            likeliest=pl.col("id").filter(status != Status.CLEARED.value).first(),
        )
    )
    rows = (
        run.students.with_row_index()
        .join(given, left_on="index", right_on="student", how="left")
        .join(counts.collect(), on="student", how="left")
        .join(run.mistakes.select("student", "struggling"), on="student", how="left")
        .sort(pl.col("name").str.to_lowercase(), "student")
    )
    return context.page(
        "students.html", school_class=snapshot.school_class, rows=rows.to_dicts(), misconceptions=run.misconceptions
    )


@router.post("/students")
def add(class_id: str, context: Teacher) -> Response:
    names = [" ".join(line.split()) for line in context.form["names"].splitlines() if line.strip()]
    try:
        if not names:
            raise InputError("Type a name on each line.")
        with context.site.database.writing() as tx:
            classes.lock(tx, class_id)
            index = appearances.index_of(tx, class_id)
            known = [name for name in names if index.named(name)[0]]
            # One such name is a namesake. Several are more likely to be a class list that was pasted again.
            if len(known) > 1 and not context.form["known"]:
                raise InputError(f"{len(known)} of these names are in the class already, such as {known[0]}.")
            students.add_typed(tx, class_id, (n for n in names if context.form["known"] != "skip" or n not in known))
    except InputError as error:
        return student_list(class_id, context.with_error("names", error))
    return redirect(f"/classes/{class_id}/students?said=added")


@router.get("/student")
def profile(class_id: str, context: Teacher, id: str) -> Response:
    snapshot = context.snapshot(class_id)
    with context.site.database.reading() as tx:
        student = classes.student(tx, class_id, id)
        taken = [
            (quiz, result)
            for quiz in quizzes.listed(tx, class_id)
            for result in scripts.results_of(tx, quiz)
            if result.seat.student == id
        ]
    return context.page(
        "student.html",
        school_class=snapshot.school_class,
        student=student,
        findings=diagnoses_of(snapshot.run(), {id: student.name})[id],
        mistakes=mistakes_of(snapshot.run(), {id: student.name}).get(id),
        rejected={misconception: name for (whose, misconception), name in snapshot.rejected.items() if whose == id},
        taken=taken,
    )


@router.post("/reject")
def reject(class_id: str, context: Teacher) -> Response:
    """Reject a diagnosis, from a student's page or from a quiz's review."""
    form = context.form
    if (misconception := context.snapshot(class_id).run().misconceptions.get(form["misconception"])) is None:
        raise InputError("That misconception has not been found in this class. Reload the page.")
    quiz = context.quiz(form["quiz"]) if form["quiz"] else None
    with context.site.database.writing() as tx:
        decisions.reject(tx, class_id, form.exact("student"), misconception.id, name=misconception.name)
    return redirect(f"/quizzes/{quiz.id}?said=rejected#q{form.number('number')}") if quiz else _back(class_id, context)


@router.post("/restore")
def restore(class_id: str, context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        decisions.restore(tx, class_id, context.form.exact("student"), context.form["misconception"])
    return _back(class_id, context)


@router.post("/erase")
def erase(class_id: str, context: Teacher) -> Response:
    if not context.form["sure"]:
        return profile(
            class_id, context.with_error("sure", "Tick the box to delete this student."), context.form.exact("student")
        )
    context.site.uploads.clear(class_id)
    erase_student(context.site.database, class_id, context.form.exact("student"))
    return redirect(f"/classes/{class_id}/students?said=erased")


def _back(class_id: str, context: RequestContext) -> Response:
    return redirect(f"/classes/{class_id}/student?{urlencode({'id': context.form.exact('student')})}")
