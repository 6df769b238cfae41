"""A student's record: their name, the files and quizzes that are theirs, and merging or splitting them."""

from collections.abc import Callable
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from misstep.records import InputError
from misstep.store import appearances, classes, imports, quizzes, reassignment, student_changes
from misstep.store.database import ConflictError, MissingError
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/classes/{class_id}/student")


@router.get("/record")
def record(class_id: str, context: Teacher, id: str) -> Response:
    with context.site.database.reading() as tx:
        school_class, student = classes.find(tx, class_id), classes.student(tx, class_id, id)
        index = appearances.index_of(tx, class_id, without=id)
        likely = {other for name in (student.name, *student.aliases) for other in index.named_like(name)}
        classmates = [other for other in classes.students_of(tx, class_id) if other.id != id]
        given = reassignment.quizzes_given_to(tx, class_id, id)
        return context.page(
            "student_record.html",
            school_class=school_class,
            student=student,
            appearances=appearances.by_student(tx, class_id, [id])[id],
            imports={imported.id: imported for imported in imports.listed(tx, class_id)},
            quizzes=[quiz for quiz in quizzes.listed(tx, class_id) if quiz.id in given],
            classmates=sorted(classmates, key=lambda other: (other.id not in likely, other.name.casefold())),
            likely=likely,
        )


@router.post("/rename")
def rename(class_id: str, context: Teacher, id: str) -> Response:
    name = context.form["name"]
    return _change(class_id, context, id, "name", "renamed", lambda tx: student_changes.rename(tx, class_id, id, name))


@router.post("/spellings")
def change_spellings(class_id: str, context: Teacher, id: str) -> Response:
    def change(tx: Connection) -> str:
        if context.form["forget"]:
            return student_changes.forget_spelling(tx, class_id, id, context.form.number("forget"))
        return student_changes.add_spelling(tx, class_id, id, context.form["spelling"])

    return _change(class_id, context, id, "spelling", "", change)


@router.post("/split")
def split(class_id: str, context: Teacher, id: str) -> Response:
    form = context.form
    numbers = [form.number(field) for field in form.texts if field.startswith("appearance-")]
    quiz_ids = [form[field] for field in form.texts if field.startswith("quiz-")]

    def change(tx: Connection) -> str:
        return student_changes.split(tx, class_id, id, numbers=numbers, quiz_ids=quiz_ids, name=form["new_name"])

    return _change(class_id, context, id, "new_name", "split", change)


@router.get("/merge")
def before_merging(class_id: str, context: Teacher, id: str, other: str) -> Response:
    """Shows what the two students have, and any sign that they are two children."""
    with context.site.database.reading() as tx:
        school_class = classes.find(tx, class_id)
        pair = [classes.student(tx, class_id, student) for student in (id, other)]
        stored = appearances.by_student(tx, class_id, [id, other])
        first, second = ({row.import_id for row in stored[student]} for student in (id, other))
        return context.page(
            "merge.html",
            school_class=school_class,
            pair=pair,
            in_both=[imported for imported in imports.listed(tx, class_id) if imported.id in first & second],
            shared=student_changes.shared_quizzes(tx, class_id, id, other),
        )


@router.post("/merge")
def merge(class_id: str, context: Teacher, id: str, other: str) -> Response:
    """The form calls the two students `first` and `second`."""
    form, students = context.form, {"first": id, "second": other}
    kept, merged = (other, id) if form["keep"] == "second" else (id, other)
    standing = {
        field.removeprefix("stands-"): students.get(form[field], "")
        for field in form.texts
        if field.startswith("stands-")
    }
    try:
        with context.site.database.writing() as tx:
            student = student_changes.merge(tx, class_id, kept, merged, standing=standing)
    except InputError as error:
        return before_merging(class_id, context.with_error("keep", error), id, other)
    return _to_record(class_id, student, "merged")


def _change(
    class_id: str, context: RequestContext, student: str, field: str, said: str, change: Callable[[Connection], str]
) -> Response:
    """Make a change, and show the record of the student that it returns. A refusal is shown beside `field`."""
    try:
        with context.site.database.writing() as tx:
            student = change(tx)
    except (MissingError, ConflictError):
        raise
    except InputError as error:
        return record(class_id, context.with_error(field, error), student)
    return _to_record(class_id, student, said)


def _to_record(class_id: str, student: str, said: str) -> Response:
    return redirect(f"/classes/{class_id}/student/record?{urlencode({'id': student, 'said': said})}")
