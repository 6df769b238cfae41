"""The API's operations."""

from dataclasses import asdict
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Body, Depends, Response
from fastapi.security import HTTPBearer
from starlette.convertors import PathConvertor, register_url_convertor

from misstep.api.explain import explain
from misstep.records import InputError
from misstep.store import appearances, classes, imports, jobs
from misstep.store.class_archive import write_archive
from misstep.store.database import digest_of
from misstep.store.erasure import erase_class, erase_student
from misstep.web.access import FullToken, OwnersToken, ReadToken, WriteToken
from misstep.web.api import schemas
from misstep.web.api.batches import history_of_batch
from misstep.web.http_responses import download
from misstep.web.site import CurrentSite, Site
from misstep.web.snapshot import ClassSnapshot

_PROBLEMS = {
    400: "The body cannot be read.",
    401: "The bearer token is missing, wrong or revoked.",
    403: "The token's scope is too narrow, or only the class's owner can do this.",
    404: "There is no such class, student or job, or it is not open to this token.",
    409: "It does not fit what has happened before.",
    413: "The body is too large.",
    422: "Something in the request cannot be used.",
    429: "Too many requests. `Retry-After` says how long to wait.",
}
router = APIRouter(
    prefix="/api",
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # this puts the token in the schema
    responses={status: {"model": schemas.Problem, "description": text} for status, text in _PROBLEMS.items()},
    generate_unique_id_function=lambda route: route.name,
)


class _AnyText(PathConvertor):
    """Unlike `path`, this also matches a line break."""

    regex = "(?s:.*)"


register_url_convertor("text", _AnyText())
_STUDENT = "/classes/{class_id}/students/{student:text}"


@router.get("/classes")
def list_classes(site: CurrentSite, caller: ReadToken) -> list[schemas.Class]:
    with site.database.reading() as tx:
        return [
            schemas.Class(id=school_class.id, name=school_class.name, students=size)
            for school_class, size in caller.classes(tx)
        ]


@router.post("/classes", status_code=201)
def create_class(new: schemas.NewClass, site: CurrentSite, caller: WriteToken) -> schemas.Class:
    """If one of your classes has this id, it is returned as it is."""
    caller.check_may_create_classes()
    with site.database.writing() as tx:
        school_class = classes.create(tx, new.name, owner=caller.teacher.id, id_=new.id)
        return schemas.Class(
            id=school_class.id, name=school_class.name, students=len(classes.students_of(tx, school_class.id))
        )


@router.delete("/classes/{class_id}", status_code=204)
def delete_class(class_id: str, site: CurrentSite, _: OwnersToken) -> None:
    site.uploads.clear(class_id)
    erase_class(site.database, class_id)


@router.get(
    "/classes/{class_id}/export", response_class=Response, responses={200: {"content": {"application/zip": {}}}}
)
def export_class(class_id: str, site: CurrentSite, _: FullToken) -> Response:
    """All that is stored of a class, as a zip file."""
    with site.database.reading() as tx:
        school_class = classes.find(tx, class_id)
        return download(f"{school_class.name}.zip", write_archive(tx, school_class), "application/zip")


@router.post("/classes/{class_id}/responses")
def post_responses(class_id: str, batch: schemas.Batch, site: CurrentSite, _: WriteToken) -> schemas.Receipt:
    """Add responses, and any students who are new. A batch is stored whole or not at all, and counts once."""
    history = history_of_batch(batch)
    digest = digest_of(batch.model_dump(mode="json"))
    id_, (receipt,) = batch.batch_id or digest, history.receipts
    name = f"API batch {batch.batch_id or 'with no id'}"
    with site.database.writing() as tx:
        added = imports.add(tx, class_id, history, id_=id_, digest=digest, name=name)
    if added:
        site.worker.queue_for_model(class_id)
    return schemas.Receipt.model_validate({**asdict(receipt), "batch_id": id_, "repeated": not added})


@router.get("/classes/{class_id}/students")
def list_students(class_id: str, site: CurrentSite, _: ReadToken) -> list[schemas.Student]:
    with site.database.reading() as tx:
        students = classes.students_of(tx, classes.find(tx, class_id).id)
    return [schemas.Student(student=student.id, name=student.name) for student in students]


@router.get(f"{_STUDENT}/prototype")
def read_prototype(class_id: str, student: str, site: CurrentSite, _: ReadToken) -> schemas.Prototype:
    """A student's misconceptions, likeliest first, each with the responses that show it."""
    run = ClassSnapshot.of(site.database, site.settings, class_id).run()
    for line in run.profiles.filter(pl.col("student") == _stored_id(site, class_id, student)).to_dicts():
        return schemas.Prototype.model_validate(line | {"student": student, "partial": run.partial})
    raise classes.no_student(student)


@router.post(f"{_STUDENT}/distractors")
def get_distractors(
    class_id: str, student: str, asked: schemas.Asked, site: CurrentSite, _: ReadToken
) -> schemas.Distractors:
    """A student's wrong options for a question. One who has no responses yet gets the class's. Nothing is stored."""
    snapshot = ClassSnapshot.of(site.database, site.settings, class_id, [asked.record()])
    run = snapshot.run()
    (outcome,) = run.outcomes
    return schemas.Distractors.model_validate(
        {
            "student": student,
            "question_id": outcome.question.id,
            "answer": outcome.question.key,
            "distractors": [*map(asdict, snapshot.distractors(_stored_id(site, class_id, student), outcome))],
            "note": outcome.note,
            "partial": run.partial,
        }
    )


@router.delete(_STUDENT, status_code=204)
def delete_student(class_id: str, student: str, site: CurrentSite, _: FullToken) -> None:
    """Delete a student and all that is stored about them."""
    site.uploads.clear(class_id)
    erase_student(site.database, class_id, _stored_id(site, class_id, student))


@router.post("/explain")
def explain_response(answered: schemas.Answered, site: CurrentSite, _: ReadToken) -> schemas.Explained:
    """The reasoning behind one response, at once and by the rules alone. A job lets the model help."""
    explained = explain(answered.record(), response=answered.response, seed=site.settings.seed)
    return schemas.Explained.model_validate(explained.to_json())


@router.post("/jobs", status_code=202)
def start_job(
    work: Annotated[schemas.Preparation | schemas.Explaining, Body(discriminator="kind")],
    site: CurrentSite,
    caller: WriteToken,
    response: Response,
) -> schemas.Job:
    """Queue work for the server's model. It survives a restart. With no model, the rules do it alone."""
    if isinstance(work, schemas.Explaining):
        job = site.worker.explain(work.record(), work.response, caller.teacher.id)
    else:
        with site.database.reading() as tx:
            caller.check_class(tx, work.class_id)
        questions = {question.id: question for question in map(schemas.Asked.record, work.questions)}
        if len(questions) < len(work.questions):
            raise InputError("Two of these questions are the same, or share an id. Give each once.")
        job = site.worker.prepare(work.class_id, list(questions.values()))
    response.headers["Location"] = f"/api/jobs/{job.id}"
    return schemas.Job.model_validate(asdict(job))


@router.get("/jobs/{job_id}")
def read_job(job_id: str, site: CurrentSite, _: ReadToken) -> schemas.Job:
    with site.database.reading() as tx:
        return schemas.Job.model_validate(asdict(jobs.find(tx, job_id)))


def _stored_id(site: Site, class_id: str, student: str) -> str:
    """A platform's id goes on working after the teacher has merged that student into another."""
    with site.database.reading() as tx:
        return appearances.students_by_api_id(tx, class_id, [student])[student]
