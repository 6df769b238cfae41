"""The first administrator's secret and API token, and the signatures that are made from the secret."""

import hmac
import os
import secrets
from pathlib import Path

from misstep.records import InputError
from misstep.web.data_folder import SECRET_FILE, TOKEN_FILE

SHORTEST = 16


class Keys:
    """Both are made on first start, in files that only their owner can read. Deleting a file replaces its key."""

    def __init__(self, folder: Path) -> None:
        self._secret = _read_or_create(folder / SECRET_FILE)
        self.token = _read_or_create(folder / TOKEN_FILE)

    def is_secret(self, given: str) -> bool:
        return equal_in_constant_time(given.strip(), self._secret)

    def sign(self, purpose: str, text: str = "") -> str:
        """A signature that only this server can make. A new secret ends every session and account link."""
        return hmac.new(self._secret.encode(), f"{purpose} {text}".encode(), "sha256").hexdigest()

    def session_digest(self, cookie: str) -> str:
        """What the database keeps of a session's cookie."""
        return self.sign("session", cookie)

    def link_digest(self, code: str) -> str:
        """What the database keeps of an account link's code."""
        return self.sign("link", code)


def equal_in_constant_time(given: str, wanted: str) -> bool:
    """Whether two secrets are equal. The time taken does not reveal where they differ."""
    return hmac.compare_digest(given.encode(), wanted.encode())


def _read_or_create(file: Path) -> str:
    if not file.exists():
        with open(file, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(secrets.token_urlsafe(24) + "\n")
    key = file.read_text(encoding="utf-8", errors="replace").strip()
    if len(key) < SHORTEST:
        raise InputError(f"{file}: it holds fewer than {SHORTEST} characters. Delete it, and Misstep makes a new one.")
    return key
