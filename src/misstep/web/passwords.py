"""Teachers' passwords, which are kept as Argon2 hashes."""

import secrets
import threading
import unicodedata
from functools import cache

from pwdlib import PasswordHash

from misstep.records import InputError
from misstep.store.teachers import Account
from misstep.web.limits import LONGEST_PASSWORD, SHORTEST_PASSWORD

_LOWEST_SCORE = 3
"""On zxcvbn's scale, this takes over 10⁸ guesses."""
_LONGEST_SCORED = 72
"""zxcvbn refuses a longer password, since it would take too long."""

_HASHER = PasswordHash.recommended()
# A hash takes 64 MB while it is worked out, and zxcvbn keeps the words that it is given in a global.
_ONE_AT_A_TIME = threading.Lock()


def new_hash(password: str, teacher: Account) -> str:
    """The hash of a password that a teacher has chosen. One that their students might guess is refused."""
    from zxcvbn import zxcvbn  # Its word lists are large, and few requests need them.

    password = _normalised(password)
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(
            f"Type from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters, such as three or four words."
        )
    email = teacher.email or ""
    known = ["misstep", email, *email.split("@"), teacher.name, *teacher.name.split()]
    with _ONE_AT_A_TIME:
        if zxcvbn(password[:_LONGEST_SCORED], known)["score"] < _LOWEST_SCORE:
            raise InputError("That password would be easy to guess. Try three or four words that do not go together.")
        return _HASHER.hash(password)


def is_right(password: str, teacher: Account | None) -> bool:
    """This takes as long when there is no such teacher, so that the time does not tell who has an account."""
    with _ONE_AT_A_TIME:
        return _HASHER.verify(_normalised(password), (teacher and teacher.password_hash) or _hash_of_nothing_known())


@cache
def _hash_of_nothing_known() -> str:
    return _HASHER.hash(secrets.token_bytes())


def _normalised(password: str) -> str:
    """Keyboards differ in how they send an accented letter."""
    return unicodedata.normalize("NFKC", password)
