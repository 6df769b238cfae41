"""Dropping in results: nothing joins the class until the teacher has seen the receipt."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response

from misstep.formats.read_options import ReadOptions
from misstep.records import InputError
from misstep.records.history import History
from misstep.store import classes, imports
from misstep.store.history import combined, history_of
from misstep.web.limits import LARGEST_UPLOAD, MOST_FILES
from misstep.web.request_context import Teacher, Visit, go
from misstep.web.uploads import KINDS, Drop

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
def files(class_id: str, visit: Teacher) -> Response:
    with visit.site.database.reading() as tx:
        return visit.page("files.html", group=classes.find(tx, class_id), imports=imports.listed(tx, class_id))


@router.post("/files")
def drop_in(class_id: str, visit: Teacher) -> Response:
    if not (dropped := visit.form.files.get("files")):
        return files(class_id, visit.refusing("files", "Choose at least one file."))
    visit.site.tray.put(drop := Drop(visit.group(class_id).id).with_files(dropped))
    return go(f"/classes/{class_id}/files/{drop.id}")


@router.get("/files/{drop_id}")
def receipt(class_id: str, drop_id: str, visit: Teacher) -> Response:
    drop, history, error = visit.site.tray.get(class_id, drop_id), History(), ""
    with visit.site.database.reading() as tx:
        group = classes.find(tx, class_id)
        known, before = classes.students_of(tx, class_id), history_of(tx, group)
    try:
        history, _ = drop.read(known)
    except InputError as fault:
        error = str(fault)
    table, ids = drop.table(), {student.id for student in known}
    rows = history.responses.gather_every(max(1, history.responses.height // ROWS_SHOWN)).head(ROWS_SHOWN)
    return visit.page(
        "receipt.html",
        group=group,
        drop=drop,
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


@router.post("/files/{drop_id}")
def decide(class_id: str, drop_id: str, visit: Teacher) -> Response:
    """Discard the files, read them again as the form says, or add them. What is added is what the receipt showed."""
    tray = visit.site.tray
    drop = tray.get(class_id, drop_id)
    if visit.form["do"] == "discard":
        tray.clear(class_id, drop_id)
        return go(f"/classes/{class_id}/files")
    try:
        if (told := _as_told(drop, visit)) != drop or visit.form["do"] != "add":
            tray.put(told)
            return go(f"/classes/{class_id}/files/{drop_id}")
        with visit.site.database.reading() as tx:
            known = classes.students_of(tx, class_id)
        history, listed = drop.read(known)
        name = ", ".join(file.name for file in drop.of_kind("results"))
        with visit.site.database.writing() as tx:
            classes.enrol(tx, class_id, listed)
            if name:
                imports.add(tx, class_id, history, id_=drop.id, digest=drop.id, name=name)
    except InputError as error:
        return receipt(class_id, drop_id, visit.refusing("files", error))
    tray.clear(class_id, drop_id)
    visit.site.worker.follow(class_id)
    return go(f"/classes/{class_id}{'' if name else '/students'}?said=added")


@router.post("/remove-import")
def remove(class_id: str, visit: Teacher) -> Response:
    with visit.site.database.writing() as tx:
        imports.remove(tx, class_id, visit.form["import"])
    return go(f"/classes/{class_id}/files")


def _as_told(drop: Drop, visit: Visit) -> Drop:
    form = visit.form
    kept = [(file, form[f"kind-{n}"] or kind) for n, (file, kind) in enumerate(drop.files)]
    choices: dict[str, Any] = {name: form[name] or None for name in ("date_order", "decimal")}
    options = ReadOptions(columns={role: form[role] for role in COLUMNS if form[role]}, **choices)
    files = tuple((file, kind) for file, kind in kept if kind in KINDS and kind != "none")
    drop = replace(drop, files=files, options=options).with_files(form.files.get("files", []))
    if len(drop.files) > MOST_FILES or sum(len(file.data) for file, _ in drop.files) > LARGEST_UPLOAD:
        raise InputError(f"Add at most {MOST_FILES} files, or {LARGEST_UPLOAD >> 20} MB, at a time.")
    return drop
