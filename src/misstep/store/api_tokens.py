"""Tokens for the HTTP API. Each acts for the teacher who made it, and only its hash is kept."""

import secrets
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Row, select

from misstep.records import InputError
from misstep.store import schema as s
from misstep.store.classes import checked_name
from misstep.store.database import MissingError, new_id
from misstep.store.teachers import FIRST_ADMINISTRATOR

FROM_FILE = "file"
"""The id of the token in the server's data folder."""
MOST_TOKENS = 50


class TokenScope(StrEnum):
    """What a token may do. Each scope includes those before it."""

    READ = "read"
    WRITE = "write"
    FULL = "full"

    def includes(self, other: "TokenScope") -> bool:
        return list(TokenScope).index(self) >= list(TokenScope).index(other)


@dataclass(frozen=True, slots=True)
class ApiToken:
    """With a `class_id`, the token opens that class alone."""

    id: str
    teacher_id: str
    name: str
    scope: TokenScope
    class_id: str | None
    created: datetime


def create(tx: Connection, teacher_id: str, name: str, scope: TokenScope, *, class_id: str | None = None) -> str:
    """Make a token and return its text, which cannot be had again."""
    if len(listed(tx, teacher_id)) >= MOST_TOKENS:
        raise InputError(f"You have {MOST_TOKENS} tokens, which is the limit. Revoke one first.")
    text = f"misstep_{secrets.token_urlsafe(32)}"
    _insert(tx, ApiToken(new_id(), teacher_id, checked_name(name), scope, class_id, datetime.now()), text)
    return text


def adopt_from_file(tx: Connection, text: str, *, name: str) -> None:
    """Make the data folder's token the first administrator's. Once revoked, it stays so until the file changes."""
    if not tx.execute(select(s.api_tokens.c.id).filter_by(digest=_digest(text))).first():
        tx.execute(s.api_tokens.delete().filter_by(id=FROM_FILE))
        _insert(tx, ApiToken(FROM_FILE, FIRST_ADMINISTRATOR, name, TokenScope.FULL, None, datetime.now()), text)


def by_text(tx: Connection, text: str) -> ApiToken | None:
    row = tx.execute(select(s.api_tokens).filter_by(digest=_digest(text), revoked=None)).first()
    return _token(row) if row else None


def listed(tx: Connection, teacher_id: str) -> list[ApiToken]:
    """A teacher's tokens that have not been revoked, oldest first."""
    rows = tx.execute(select(s.api_tokens).filter_by(teacher_id=teacher_id, revoked=None).order_by("created"))
    return [*map(_token, rows)]


def revoke(tx: Connection, teacher_id: str, id_: str) -> None:
    revoked = s.api_tokens.update().filter_by(teacher_id=teacher_id, id=id_).values(revoked=datetime.now())
    if not tx.execute(revoked).rowcount:
        raise MissingError("There is no such token. Reload the page.")


def _insert(tx: Connection, token: ApiToken, text: str) -> None:
    tx.execute(s.api_tokens.insert().values(**asdict(token), digest=_digest(text)))


def _token(row: Row[*tuple[Any, ...]]) -> ApiToken:
    return ApiToken(row.id, row.teacher_id, row.name, TokenScope(row.scope), row.class_id, row.created)


def _digest(text: str) -> str:
    """A token is long and random, so a quick hash is enough. It has no key, so that tokens outlast the secret."""
    return sha256(text.encode()).hexdigest()
