"""Adding results from files. Nothing is added to the class until the teacher has seen the receipt."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from misstep.formats.read_options import ReadOptions, day_from
from misstep.formats.results.combining import combined
from misstep.records import InputError
from misstep.records.history import History
from misstep.store import batches, classes, imports, retention
from misstep.store.history import history_of_quizzes
from misstep.web.import_preview import ANSWER_FIELDS, ImportPreview, import_id
from misstep.web.limits import LARGEST_UPLOAD, MOST_FILES
from misstep.web.nightly import next_cutoff
from misstep.web.remedies import on_receipt, receipt_in_app
from misstep.web.request_context import Form, RequestContext, Teacher, redirect
from misstep.web.upload_reading import read_upload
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
        leaving = imports.students_leaving_with(tx, class_id)
    return context.page("files.html", school_class=school_class, imports=listed, undated=undated, leaving=leaving)


@router.post("/files")
def drop_in(class_id: str, context: Teacher) -> Response:
    if not (dropped := context.form.files.get("files")):
        return files(class_id, context.with_error("files", "Choose at least one file."))
    context.site.uploads.put(upload := PendingUpload(context.school_class(class_id).id).with_files(dropped))
    return redirect(f"/classes/{class_id}/files/{upload.id}")


@router.get("/files/{upload_id}")
def receipt(class_id: str, upload_id: str, context: Teacher) -> Response:
    upload = context.site.uploads.get(class_id, upload_id)
    try:
        found, error = _found_in(upload, context), ""
    except InputError as fault:
        found, error = {}, on_receipt(fault)
    return context.page(
        "receipt.html",
        school_class=context.school_class(class_id),
        upload=upload,
        error=error,
        table=upload.table(),
        columns=COLUMNS,
        kinds=KINDS,
        **found,
    )


@router.post("/files/{upload_id}")
def decide(class_id: str, upload_id: str, context: Teacher) -> Response:
    """Discard the files, read them again as the form says, or add them. Only what the receipt showed is added."""
    uploads, added = context.site.uploads, redirect(f"/classes/{class_id}?said=added")
    with context.site.database.reading() as tx:
        if context.form["do"] == "add" and _is_added(tx, class_id, upload_id):
            return added
    shown = uploads.get(class_id, upload_id)
    if context.form["do"] == "discard":
        uploads.clear(class_id, upload_id)
        return redirect(f"/classes/{class_id}/files")
    try:
        uploads.put(upload := _with_form_choices(shown, context))
        if (upload.files, upload.options) != (shown.files, shown.options) or context.form["do"] != "add":
            return redirect(f"/classes/{class_id}/files/{upload_id}")
        read_files, _ = read_upload(upload)
        with context.site.database.writing() as tx:
            classes.lock(tx, class_id)
            if not _is_added(tx, class_id, upload_id):
                _add(tx, ImportPreview(tx, upload, read_files), context.form)
    except InputError as error:
        return receipt(class_id, upload_id, context.with_error("do", on_receipt(error)))
    uploads.clear(class_id, upload_id)
    context.site.worker.queue_for_model(class_id)
    return added if upload.of_kind("results") else redirect(f"/classes/{class_id}/students?said=added")


@router.post("/remove-import")
def remove(class_id: str, context: Teacher) -> Response:
    with context.site.database.writing() as tx:
        imports.remove(tx, class_id, context.form["import"])
    return redirect(f"/classes/{class_id}/files?said=removed")


def _found_in(upload: PendingUpload, context: RequestContext) -> dict[str, object]:
    """What the receipt says of files that can be read."""
    read_files, bank_receipts = read_upload(upload)
    with context.site.database.reading() as tx:
        preview = ImportPreview(tx, upload, read_files)
        from_quizzes = history_of_quizzes(tx, upload.class_id)
        kept = retention.current(tx)
    before, after = (combined([history, from_quizzes]).responses.height for history in preview.histories())
    histories = [new.history for new in preview.imports]
    receipts = [*(receipt for history in histories for receipt in history.receipts), *bank_receipts]
    largest = max(histories, key=lambda history: history.responses.height)
    rows = largest.responses.gather_every(max(1, largest.responses.height // ROWS_SHOWN)).head(ROWS_SHOWN)
    return {
        "preview": preview,
        "receipts": [receipt_in_app(receipt, on_receipt) for receipt in receipts],
        "read": sum(history.responses.height for history in histories),
        "new": max(0, after - before),
        "kept": kept,
        "expired": _count_expired(histories, kept.months) if kept else 0,
        "sample": [
            (largest.students["name"][who], largest.questions[asked], given) for who, asked, given, *_ in rows.rows()
        ],
    }


def _count_expired(histories: list[History], months: int) -> int:
    """How many of these responses are too old for the school to keep."""
    before = next_cutoff(months, datetime.now())
    return sum(int((history.responses["time"] < before).sum()) for history in histories)


def _is_added(tx: Connection, class_id: str, upload_id: str) -> bool:
    return imports.digest_of_import(tx, class_id, import_id(upload_id, 1)) is not None


def _add(tx: Connection, preview: ImportPreview, form: Form) -> None:
    """An answer may raise a new question, as may a change to the class. The teacher then sees the receipt again."""
    for question in preview.questions:
        if not question.chosen or (form["asked"] and form[question.field] != question.chosen):
            raise InputError("Nothing has been added yet. Answer the questions below, then add the files.")
    preview.add(tx)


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
    answers = {field: form[field] for field in form.texts if field.startswith(ANSWER_FIELDS)}
    upload = replace(upload, files=files, options=options, answers=answers).with_files(form.files.get("files", []))
    if len(upload.files) > MOST_FILES or sum(len(file.data) for file, _ in upload.files) > LARGEST_UPLOAD:
        raise InputError(f"Add at most {MOST_FILES} files, or {LARGEST_UPLOAD >> 20} MB, at a time.")
    return upload
