"""Links that open an account. Each expires and works once, and only a keyed digest of its code is kept."""

from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, select

from misstep.store import schema as s


class Purpose(StrEnum):
    SIGN_IN = "sign-in"
    INVITATION = "invitation"
    RESET = "reset"


LIFETIMES = {
    Purpose.SIGN_IN: timedelta(hours=1),
    Purpose.INVITATION: timedelta(days=7),
    Purpose.RESET: timedelta(days=1),
}
SETS_PASSWORD = (Purpose.INVITATION, Purpose.RESET)


def add(tx: Connection, digest: str, teacher_id: str, purpose: Purpose) -> None:
    now = datetime.now()
    tx.execute(s.account_links.delete().where(s.account_links.c.expires < now))
    row = {"digest": digest, "teacher_id": teacher_id, "purpose": purpose, "expires": now + LIFETIMES[purpose]}
    tx.execute(s.account_links.insert().values(row))


def teacher_of(tx: Connection, digest: str, *purposes: Purpose) -> str | None:
    """The id of the teacher whom a link is for, if it still works. This does not use it up."""
    link = select(s.account_links.c.teacher_id).filter_by(digest=digest).where(_works_for(purposes))
    teacher_id: str | None = tx.scalar(link)
    return teacher_id


def use(tx: Connection, digest: str, *purposes: Purpose) -> str | None:
    """As `teacher_of`, but this uses the link up. Of two requests at once, only one gets the teacher."""
    used = s.account_links.delete().filter_by(digest=digest).where(_works_for(purposes))
    teacher_id: str | None = tx.scalar(used.returning(s.account_links.c.teacher_id))
    return teacher_id


def awaited(tx: Connection) -> dict[str, datetime]:
    """When each open invitation or reset expires, by the teacher's id."""
    links = select(s.account_links.c.teacher_id, s.account_links.c.expires).where(_works_for(SETS_PASSWORD))
    return dict(tx.execute(links).all())


def cancel(tx: Connection, teacher_id: str) -> None:
    tx.execute(s.account_links.delete().filter_by(teacher_id=teacher_id))


def cancel_all_that_set_a_password(tx: Connection) -> None:
    """An administrator who leaves the role may have kept any invitation or reset that they made."""
    tx.execute(s.account_links.delete().where(s.account_links.c.purpose.in_(SETS_PASSWORD)))


def _works_for(purposes: tuple[Purpose, ...]) -> ColumnElement[bool]:
    return s.account_links.c.purpose.in_(purposes) & (s.account_links.c.expires > datetime.now())
