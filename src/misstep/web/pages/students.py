"""A class's students, and each one's own page. An id may hold any character, so it goes in the query."""

from collections import Counter
from urllib.parse import urlencode

import polars as pl
from fastapi import APIRouter, Response

from misstep.formats.roster import RosterStudent
from misstep.records import InputError
from misstep.records.held import held
from misstep.reports.class_report import findings_of
from misstep.store import classes, decisions, quizzes, scripts
from misstep.store.erasing import erase_student
from misstep.web.request_context import Teacher, Visit, go
from misstep.web.uploads import recognised

router = APIRouter(prefix="/classes/{class_id}")


@router.get("/students")
def roll(class_id: str, visit: Teacher) -> Response:
    case = visit.case(class_id)
    run, given = case.run(), case.history.responses["student"].value_counts()
    found = (
        held(run)
        .group_by("student", maintain_order=True)
        .agg(pl.col("diagnosed").sum(), suspected=pl.col("diagnosed").not_().sum(), likeliest=pl.col("id").first())
    )
    rows = (
        run.students.with_row_index()
        .join(given, left_on="index", right_on="student", how="left")
        .join(found.collect(), on="student", how="left")
        .sort(pl.col("name").str.to_lowercase(), "student")
    )
    return visit.page("students.html", group=case.group, rows=rows.to_dicts(), misconceptions=run.misconceptions)


@router.post("/students")
def add(class_id: str, visit: Teacher) -> Response:
    names = [" ".join(line.split()) for line in visit.form["names"].splitlines() if line.strip()]
    try:
        if not names:
            raise InputError("Type a name on each line.")
        if twice := next((name for name, times in Counter(names).items() if times > 1), None):
            raise InputError(f"{twice} is there twice. Add an initial to tell them apart, or upload a list with ids.")
        with visit.site.database.writing() as tx:
            known = classes.students_of(tx, class_id)
            classes.enrol(tx, class_id, recognised([RosterStudent(name, name) for name in names], known))
    except InputError as error:
        return roll(class_id, visit.refusing("names", error))
    return go(f"/classes/{class_id}/students")


@router.get("/student")
def profile(class_id: str, visit: Teacher, id: str) -> Response:
    case = visit.case(class_id)
    with visit.site.database.reading() as tx:
        student = classes.student(tx, class_id, id)
        taken = [
            (quiz, result)
            for quiz in quizzes.listed(tx, class_id)
            for _, results in scripts.marked(tx, quiz)
            for result in results
            if result.seat.student == id
        ]
    return visit.page(
        "student.html",
        group=case.group,
        student=student,
        findings=findings_of(case.run(), {id: student.name})[id],
        rejected={misconception: name for (whose, misconception), name in case.rejected.items() if whose == id},
        taken=taken,
    )


@router.post("/reject")
def reject(class_id: str, visit: Teacher) -> Response:
    """Reject a diagnosis, from a student's page or from a quiz's review."""
    form = visit.form
    if (misconception := visit.case(class_id).run().misconceptions.get(form["misconception"])) is None:
        raise InputError("That misconception has not been found in this class. Reload the page.")
    with visit.site.database.writing() as tx:
        decisions.reject(tx, class_id, form["student"], misconception.id, name=misconception.name)
        quiz = quizzes.find(tx, form["quiz"]) if form["quiz"] else None
    return go(f"/quizzes/{quiz.id}?said=rejected#q{form.number('number')}") if quiz else _back(class_id, visit)


@router.post("/restore")
def restore(class_id: str, visit: Teacher) -> Response:
    with visit.site.database.writing() as tx:
        decisions.restore(tx, class_id, visit.form["student"], visit.form["misconception"])
    return _back(class_id, visit)


@router.post("/erase")
def erase(class_id: str, visit: Teacher) -> Response:
    if not visit.form["sure"]:
        return profile(class_id, visit.refusing("sure", "Tick the box to delete this student."), visit.form["student"])
    visit.site.tray.clear(class_id)
    erase_student(visit.site.database, class_id, visit.form["student"])
    return go(f"/classes/{class_id}/students?said=erased")


def _back(class_id: str, visit: Visit) -> Response:
    return go(f"/classes/{class_id}/student?{urlencode({'id': visit.form['student']})}")
