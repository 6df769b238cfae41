"""Limits on how large a request may be, and how often one may come."""

import math
import threading
import time
from collections import OrderedDict

MB = 2**20
LARGEST_UPLOAD = 20 * MB
LARGEST_JSON = 10 * MB
LARGEST_FROM_ANYONE = MB // 4
MOST_FILES = 20
MOST_FIELDS = 10_000
LONGEST_ANSWER = 200
REMEMBERED = 20_000


class Rate:
    """Allows each caller a `burst` at once, and `per_second` from then on."""

    def __init__(self, *, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._callers: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def wait(self, caller: str) -> int:
        """Count a request, and give 0. If the caller has used up their share, give the seconds that they must wait."""
        with self._lock:
            now = time.monotonic()
            left, then = self._callers.pop(caller, (self._burst, now))
            left = min(self._burst, left + (now - then) * self._per_second)
            self._callers[caller] = (left - (left >= 1), now)
            if len(self._callers) > REMEMBERED:
                self._callers.popitem(last=False)
        return 0 if left >= 1 else math.ceil((1 - left) / self._per_second)
