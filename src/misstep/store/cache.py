"""Values derived from the database, kept in memory. Each key names a revision or a digest, so no value goes stale."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

T = TypeVar("T")


class Cache:
    """The `size` values that were used last. Threads that want the same value wait for one of them to make it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.clear()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value under `key`. If there is none, `make` is called for it."""
        return cast("T", self._get(key, make))

    def clear(self) -> None:
        """Start a new cache. A value that is still being made, perhaps from erased data, then goes into the old one."""

        @cached(LRUCache[Hashable, Any](self._size), key=lambda key, make: key, condition=threading.Condition())
        def get(key: Hashable, make: Callable[[], Any]) -> Any:
            return make()

        self._get = get


MOST_CLASSES = 200
_CLASSES = Cache(MOST_CLASSES)
LARGE = Cache(48)
"""For files and draft layouts."""
SMALL = Cache(512)
LAYOUTS = Cache(512)
REASONINGS = Cache(2000)
"""For each question's paths, which do not depend on any class's revision."""
MATCHES = Cache(50_000)
"""For the paths that match a question's answers. These are far smaller, so there is room for a school's."""


def latest(class_id: str, name: Hashable, revision: Hashable, make: Callable[[], T]) -> T:
    """A value of one class. It replaces that of any other revision, so a busy class pushes out no other."""
    values: dict[Hashable, Cache] = _CLASSES.get(class_id, dict)
    return (values.get(name) or values.setdefault(name, Cache(1))).get(revision, make)


def forget() -> None:
    """Empty every cache."""
    for cache in (_CLASSES, LARGE, SMALL, LAYOUTS, REASONINGS, MATCHES):
        cache.clear()
