"""Adding results from files. Nothing is added to the class until the teacher has seen the receipt."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response

from misstep.formats.read_options import ReadOptions, day_from
from misstep.formats.results.combining import combined
from misstep.records import InputError
from misstep.records.history import History
from misstep.store import batches, classes, imports
from misstep.store.history import history_of
from misstep.web.limits import LARGEST_UPLOAD, MOST_FILES
from misstep.web.request_context import RequestContext, Teacher, redirect
from misstep.web.uploads import KINDS, PendingUpload

router = APIRouter(prefix="/classes/{class_id}")

COLUMNS = {
    "student": "Student",
    "question": "Question",
    "response": "Student’s answer",
    "answer": "Right answer",
    "question_id": "Question’s id",
    "time": "Date or time",
}
ROWS_SHOWN = 5


@router.get("/files")
def files(class_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        school_class, listed, undated = classes.find(tx, class_id), imports.listed(tx, class_id), defaultdict(list)
        for batch in batches.batches_of(tx, class_id):
            if batch.undated:
                undated[batch.import_id].append(batch)
    return context.page("files.html", school_class=school_class, imports=listed, undated=undated)


@router.post("/files")
def drop_in(class_id: str, context: Teacher) -> Response:
    if not (dropped := context.form.files.get("files")):
        return files(class_id, context.with_error("files", "Choose at least one file."))
    context.site.uploads.put(upload := PendingUpload(context.school_class(class_id).id).with_files(dropped))
    return redirect(f"/classes/{class_id}/files/{upload.id}")


@router.get("/files/{upload_id}")
def receipt(class_id: str, upload_id: str, context: Teacher) -> Response:
    upload, history, error = context.site.uploads.get(class_id, upload_id), History(), ""
    with context.site.database.reading() as tx:
        school_class = classes.find(tx, class_id)
        known, before = classes.students_of(tx, class_id), history_of(tx, school_class)
    try:
        history, _ = upload.read(known)
    except InputError as fault:
        error = str(fault)
    table, ids = upload.table(), {student.id for student in known}
    rows = history.responses.gather_every(max(1, history.responses.height // ROWS_SHOWN)).head(ROWS_SHOWN)
    return context.page(
        "receipt.html",
        school_class=school_class,
        upload=upload,
        error=error,
        history=history,
        new=combined([before, history]).responses.height - before.responses.height,
        newcomers=[name for id_, name, _ in history.students.iter_rows() if id_ not in ids],
        sample=[
            (history.students["name"][who], history.questions[asked], given) for who, asked, given, *_ in rows.rows()
        ],
        table=table,
        columns=COLUMNS,
        kinds=KINDS,
    )


@router.post("/files/{upload_id}")
def decide(class_id: str, upload_id: str, context: Teacher) -> Response:
    """Discard the files, read them again as the form says, or add them. Only what the receipt showed is added."""
    uploads = context.site.uploads
    upload = uploads.get(class_id, upload_id)
    if context.form["do"] == "discard":
        uploads.clear(class_id, upload_id)
        return redirect(f"/classes/{class_id}/files")
    try:
        if (updated := _with_form_choices(upload, context)) != upload or context.form["do"] != "add":
            uploads.put(updated)
            return redirect(f"/classes/{class_id}/files/{upload_id}")
        with context.site.database.reading() as tx:
            known = classes.students_of(tx, class_id)
        history, listed = upload.read(known)
        name = ", ".join(file.name for file in upload.of_kind("results"))
        with context.site.database.writing() as tx:
            classes.enrol(tx, class_id, listed)
            if name:
                imports.add(tx, class_id, history, id_=upload.id, digest=upload.id, name=name)
    except InputError as error:
        return receipt(class_id, upload_id, context.with_error("files", error))
    uploads.clear(class_id, upload_id)
    context.site.worker.queue_for_model(class_id)
    return redirect(f"/classes/{class_id}{'' if name else '/students'}?said=added")


@router.post("/remove-import")
def remove(class_id: str, context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        imports.remove(tx, class_id, context.form["import"])
    return redirect(f"/classes/{class_id}/files")


@router.post("/date-import")
def give_date(class_id: str, context: Teacher) -> Response:
    field = f"date-{context.form.number('number')}"
    try:
        day = day_from(context.form[field])
    except InputError as error:
        return files(class_id, context.with_error(field, error))
    with context.site.database.writing() as tx:
        batches.give_date(tx, class_id, context.form["import"], context.form.number("place"), day)
    return redirect(f"/classes/{class_id}/files")


def _with_form_choices(upload: PendingUpload, context: RequestContext) -> PendingUpload:
    form = context.form
    kept = [(file, form[f"kind-{n}"] or kind) for n, (file, kind) in enumerate(upload.files)]
    choices: dict[str, Any] = {name: form[name] or None for name in ("date_order", "decimal")}
    options = ReadOptions(columns={role: form[role] for role in COLUMNS if form[role]}, **choices)
    files = tuple((file, kind) for file, kind in kept if kind in KINDS and kind != "none")
    upload = replace(upload, files=files, options=options).with_files(form.files.get("files", []))
    if len(upload.files) > MOST_FILES or sum(len(file.data) for file, _ in upload.files) > LARGEST_UPLOAD:
        raise InputError(f"Add at most {MOST_FILES} files, or {LARGEST_UPLOAD >> 20} MB, at a time.")
    return upload
