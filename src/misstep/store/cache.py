"""Values derived from the database, kept in memory. Each key names a revision or a digest, so no value goes stale.

A value that comes from a class's students or answers is kept under that class's id. No other class is given it, and
`forget` drops it when any of them are deleted.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache

T = TypeVar("T")


class _Entry:
    """One value. Threads that want it wait for one of them to make it."""

    __slots__ = ("_lock", "_value")

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def get(self, make: Callable[[], T]) -> T:
        with self._lock:
            if not hasattr(self, "_value"):
                self._value: Any = make()
            return cast("T", self._value)


class Cache:
    """The `size` values that were used last."""

    def __init__(self, size: int) -> None:
        self._entries = LRUCache[tuple[str | None, Hashable], _Entry](size)
        self._lock = threading.Lock()

    def get(self, class_id: str | None, key: Hashable, make: Callable[[], T]) -> T:
        """A class's value under `key`, or with no class, one for everyone. If there is none, `make` is called."""
        with self._lock:
            entry = self._entries.setdefault((class_id, key), _Entry())
        return entry.get(make)

    def latest(self, class_id: str, name: Hashable, revision: Hashable, make: Callable[[], T]) -> T:
        """As `get`, but the value replaces that of any other revision."""
        return self.get(class_id, name, lambda: Cache(1)).get(class_id, revision, make)

    def forget(self, class_id: str) -> None:
        """Drop a class's values, including any that are still being made, perhaps from erased data."""
        with self._lock:
            for key in [key for key in self._entries if key[0] == class_id]:
                del self._entries[key]


MOST_CLASSES = 200
_MOST_VALUES_OF_A_CLASS = 5000
"""A class has a dozen, and one more for the marks of each of its quizzes."""
_CLASSES = Cache(MOST_CLASSES)
LARGE = Cache(48)
"""For files and draft layouts."""
SMALL = Cache(512)
RUNS = Cache(300)
"""For a class's results on some new questions. Each holds its prototypes, which are a few megabytes for 30 students."""
LAYOUTS = Cache(512)
REASONINGS = Cache(2000)
"""For each question's paths, which do not depend on any class's revision."""
MATCHES = Cache(50_000)
"""For the paths that match a question's answers. These are far smaller, so there is room for a school's."""
CACHES = (_CLASSES, LARGE, SMALL, RUNS, LAYOUTS, REASONINGS, MATCHES)


def latest(class_id: str, name: Hashable, revision: Hashable, make: Callable[[], T]) -> T:
    """A value of one class. It replaces that of any other revision, so a busy class pushes out no other."""
    own_cache = _CLASSES.get(class_id, "values", lambda: Cache(_MOST_VALUES_OF_A_CLASS))
    return own_cache.latest(class_id, name, revision, make)


def forget(class_id: str) -> None:
    """Drop all that is kept of a class."""
    for cache in CACHES:
        cache.forget(class_id)
