"""Teachers' accounts."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, select

from misstep.records import InputError
from misstep.store import schema as s
from misstep.store.classes import checked_name
from misstep.store.database import MissingError, new_id

FIRST_ADMINISTRATOR = "admin"
"""The id of the account that every database has. The server's secret signs it in, so it cannot be removed."""
LONGEST_EMAIL = 254


class EmailError(InputError):
    """An email address cannot be given to an account."""


@dataclass(frozen=True, slots=True)
class Account:
    """A teacher. `issuer` and `subject` are who they were to the school's provider when they first used it."""

    id: str
    name: str
    email: str | None
    is_administrator: bool
    password_hash: str | None = field(repr=False)
    issuer: str | None
    subject: str | None
    last_signed_in: datetime | None
    created: datetime

    @property
    def is_first_administrator(self) -> bool:
        return self.id == FIRST_ADMINISTRATOR

    @property
    def can_sign_in(self) -> bool:
        """False from an invitation or a reset until the teacher has taken it up."""
        return bool(self.is_first_administrator or self.password_hash or self.subject)

    @property
    def label(self) -> str:
        """The name, with the address that tells namesakes apart."""
        return f"{self.name} ({self.email})" if self.email else self.name


def create(tx: Connection, name: str, email: str, *, is_administrator: bool = False) -> Account:
    """A new account, which has no way to sign in yet."""
    row = {"id": new_id(), "name": checked_name(name), "email": checked_email(tx, email), "created": datetime.now()}
    tx.execute(s.teachers.insert().values(**row, is_administrator=is_administrator))
    return find(tx, str(row["id"]))


def checked_email(tx: Connection, email: str, *, of: str | None = None) -> str:
    """An address as it is stored. It is refused if it is malformed, or if any account has it but the one `of`."""
    email = normalised_email(email)
    if len(email) > LONGEST_EMAIL or not email.isprintable() or not re.fullmatch(r"[^@\s,;<>]+@[^@\s,;<>]+", email):
        raise EmailError("Type one email address, such as name@school.example.")
    if (other := by_email(tx, email)) and other.id != of:
        raise EmailError(f"{other.name} already has this address. Type another.")
    return email


def normalised_email(email: str) -> str:
    """Only ASCII letters lose their case, since Unicode would make some different addresses equal."""
    return re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), email.strip())


def find(tx: Connection, id_: str, *, lock: bool = False) -> Account:
    """With `lock`, other writers that refer to the teacher wait until this transaction ends."""
    query = select(s.teachers).filter_by(id=id_)
    if (row := tx.execute(query.with_for_update() if lock else query).first()) is None:
        raise MissingError("There is no such teacher. They may have been removed.")
    return Account(*row)


def by_email(tx: Connection, email: str) -> Account | None:
    row = tx.execute(select(s.teachers).filter_by(email=normalised_email(email))).first()
    return Account(*row) if row else None


def listed(tx: Connection) -> list[Account]:
    """Every teacher, by name."""
    return sorted(
        (Account(*row) for row in tx.execute(select(s.teachers))), key=lambda account: account.label.casefold()
    )


def update(tx: Connection, id_: str, **values: object) -> None:
    tx.execute(s.teachers.update().filter_by(id=id_).values(**values))
