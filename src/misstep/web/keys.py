"""The teacher's secret, the platforms' token, and what is made from them."""

import hmac
import os
import secrets
import time
from pathlib import Path

from misstep.records import InputError

SECRET_FILE = "teacher-secret"
TOKEN_FILE = "api-token"
SHORTEST = 16
INVITATION_SECONDS = 3600


class Keys:
    """Both are made on first start, in files that only their owner can read. Deleting a file replaces its key."""

    def __init__(self, folder: Path) -> None:
        self._secret = _read_or_create(folder / SECRET_FILE)
        self.token = _read_or_create(folder / TOKEN_FILE)
        self._invitations: dict[str, float] = {}

    def is_secret(self, given: str) -> bool:
        return equal_in_constant_time(given.strip(), self._secret)

    def sign(self, purpose: str, text: str = "") -> str:
        """A signature that only this server can make. A new secret invalidates them all, which ends every session."""
        return hmac.new(self._secret.encode(), f"{purpose} {text}".encode(), "sha256").hexdigest()

    def invite(self) -> str:
        """A code that signs the teacher in once. It can go in an address, where the secret must not."""
        code = secrets.token_urlsafe(24)
        self._invitations[self.sign("invitation", code)] = time.monotonic() + INVITATION_SECONDS
        return code

    def accepts(self, code: str) -> bool:
        """Whether an invitation is still good. Asking uses it up."""
        return self._invitations.pop(self.sign("invitation", code), 0) > time.monotonic()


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
