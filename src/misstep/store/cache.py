"""What has been derived, in memory. Keys name a revision or a digest, so nothing here is ever out of date."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    made: list[Any] = field(default_factory=list)


class Cache:
    """The `size` values that were used last. Threads that want the same value wait for one of them to make it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
        with entry.lock:
            if not entry.made:
                entry.made.append(make())
        value: T = entry.made[0]
        return value

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


LARGE = Cache(48)
"""For what grows with a class's history, or is a file."""
SMALL = Cache(512)
REASONINGS = Cache(2000)
"""For each question's paths, which outlast any revision."""


def forget() -> None:
    """Throw away all that has been derived."""
    for cache in (LARGE, SMALL, REASONINGS):
        cache.clear()
