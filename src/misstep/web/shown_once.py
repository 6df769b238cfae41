"""New links and tokens, on their way from the form that made them to the page that shows them."""

import threading

from cachetools import TTLCache

from misstep.store.database import new_id

HELD_SECONDS = 60


class ShownOnce:
    """The database keeps only their hashes. The text is held here for a moment, for the session that asked for it."""

    def __init__(self) -> None:
        self._texts = TTLCache[tuple[str, str], str](maxsize=1000, ttl=HELD_SECONDS)
        self._lock = threading.Lock()

    def hold(self, session: str, text: str) -> str:
        """Returns a key that can go in an address."""
        key = new_id()
        with self._lock:
            self._texts[session, key] = text
        return key

    def get(self, session: str, key: str) -> str | None:
        with self._lock:
            return self._texts.get((session, key))
