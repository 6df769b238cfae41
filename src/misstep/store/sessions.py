"""Who is signed in. Only a keyed digest of each cookie is kept, so a copy of the database signs nobody in."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from misstep.store import schema as s

LIFETIME = timedelta(days=14)


def start(tx: Connection, digest: str) -> None:
    now = datetime.now()
    tx.execute(s.sessions.delete().where(s.sessions.c.expires < now))
    tx.execute(s.sessions.insert().values(digest=digest, expires=now + LIFETIME))


def is_open(tx: Connection, digest: str) -> bool:
    expires: datetime | None = tx.scalar(select(s.sessions.c.expires).filter_by(digest=digest))
    return expires is not None and expires > datetime.now()


def end(tx: Connection, digest: str) -> None:
    tx.execute(s.sessions.delete().filter_by(digest=digest))
