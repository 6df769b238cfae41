"""Work for the model. Jobs are stored, so that they survive a restart."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Connection, func, select

from misstep.store import classes
from misstep.store import schema as s
from misstep.store.database import ConflictError, MissingError, digest_of, new_id

State = Literal["waiting", "running", "done", "failed"]
MOST_WAITING = 200
KEPT_FOR = timedelta(days=7)
_UNFINISHED = s.jobs.c.state.in_(("waiting", "running"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """Neither `request` nor `result` ever names a student."""

    id: str
    class_id: str | None
    digest: str
    request: dict[str, Any]
    state: State = "waiting"
    stage: str = ""
    done: int = 0
    total: int = 0
    message: str = ""
    result: dict[str, Any] | None = None
    created: datetime
    teacher_id: str | None


def add(tx: Connection, class_id: str | None, request: dict[str, Any], *, teacher_id: str | None = None) -> Job:
    """Queue a job for a class, or else for a teacher, unless the same one is waiting."""
    if class_id is not None:
        classes.lock(tx, class_id)
    digest, now = digest_of([class_id, teacher_id, request]), datetime.now()
    if row := tx.execute(select(s.jobs).filter_by(digest=digest, state="waiting")).first():
        return Job(**row._asdict())
    if tx.execute(select(func.count()).where(_UNFINISHED)).scalar_one() >= MOST_WAITING:
        raise ConflictError(f"{MOST_WAITING} jobs are waiting for the model. Try again when some have finished.")
    delete_old(tx, now)
    job = Job(id=new_id(), class_id=class_id, teacher_id=teacher_id, digest=digest, request=request, created=now)
    tx.execute(s.jobs.insert().values(asdict(job)))
    return job


def delete_old(tx: Connection, now: datetime) -> None:
    tx.execute(s.jobs.delete().where(~_UNFINISHED, s.jobs.c.created < now - KEPT_FOR))


def find(tx: Connection, id_: str) -> Job:
    if (row := tx.execute(select(s.jobs).filter_by(id=id_)).first()) is None:
        raise no_job()
    return Job(**row._asdict())


def no_job() -> MissingError:
    return MissingError(f"There is no such job. Finished jobs are kept for {KEPT_FOR.days} days.")


def oldest_unfinished(tx: Connection, **only: str) -> Job | None:
    """The next job to work on. It may be marked as running already, if a restart cut it short."""
    row = tx.execute(select(s.jobs).filter_by(**only).where(_UNFINISHED).order_by("created").limit(1)).first()
    return Job(**row._asdict()) if row else None


def current(tx: Connection, class_id: str) -> Job | None:
    """A class's job that is under way, or else its last."""
    row = tx.execute(select(s.jobs).filter_by(class_id=class_id).order_by(s.jobs.c.created.desc()).limit(1)).first()
    return oldest_unfinished(tx, class_id=class_id) or (Job(**row._asdict()) if row else None)


def update(tx: Connection, id_: str, **values: object) -> None:
    tx.execute(s.jobs.update().filter_by(id=id_).values(**values))
