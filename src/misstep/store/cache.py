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


LARGE = Cache(48)
"""For files, and for values that grow with a class's history."""
SMALL = Cache(512)
REASONINGS = Cache(4000)
"""For each question's paths and their matches to its answers, which do not depend on any class's revision."""


def forget() -> None:
    """Empty every cache."""
    for cache in (LARGE, SMALL, REASONINGS):
        cache.clear()
