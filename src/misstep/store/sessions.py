"""Who is signed in. Only a keyed digest of each cookie is kept, so a copy of the database signs nobody in."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from misstep.store import account_links, teachers
from misstep.store import schema as s
from misstep.store.teachers import Account

LIFETIME = timedelta(days=14)


def start(tx: Connection, digest: str, teacher_id: str) -> None:
    now = datetime.now()
    tx.execute(s.sessions.delete().where(s.sessions.c.expires < now))
    tx.execute(s.sessions.insert().values(digest=digest, expires=now + LIFETIME, teacher_id=teacher_id))
    teachers.update(tx, teacher_id, last_signed_in=now)


def teacher_of(tx: Connection, digest: str) -> Account | None:
    """Whose session this is, unless it has ended."""
    is_open = s.sessions.c.digest == digest, s.sessions.c.expires > datetime.now()
    row = tx.execute(select(s.teachers).join(s.sessions).where(*is_open)).first()
    return Account(*row) if row else None


def count(tx: Connection, teacher_id: str) -> int:
    is_open = s.sessions.c.teacher_id == teacher_id, s.sessions.c.expires > datetime.now()
    return tx.execute(select(func.count()).where(*is_open)).scalar_one()


def end(tx: Connection, digest: str) -> None:
    tx.execute(s.sessions.delete().filter_by(digest=digest))


def end_all(tx: Connection, teacher_id: str) -> None:
    """Sign a teacher out everywhere, and cancel the links that would sign them in again."""
    tx.execute(s.sessions.delete().filter_by(teacher_id=teacher_id))
    account_links.cancel(tx, teacher_id)
