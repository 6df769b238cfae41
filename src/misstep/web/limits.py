"""Limits on how large a request may be, and how often one may come."""

import math
import threading
import time

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

MB = 2**20
LARGEST_UPLOAD = 20 * MB
LARGEST_SCAN = 200 * MB
LARGEST_JSON = 10 * MB
LARGEST_FROM_ANYONE = MB // 4
MOST_FILES = 20
MOST_FIELDS = 10_000
SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 200
MOST_QUESTIONS_ADDED = 50_000
"""To a library quiz at one time. It may hold any number."""
LONGEST_ANSWER = 200
LONGEST_REPLY = 100_000
"""The characters in a chatbot's pasted reply."""


class RateLimit:
    """Allows each caller so many `requests` in a window of `seconds`. A window opens with the caller's next request."""

    def __init__(self, *, requests: int, seconds: int) -> None:
        self._limit = RateLimitItemPerSecond(requests, seconds)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._lock = threading.Lock()  # Two threads at once can both try to start the storage's clean-up timer.

    def wait(self, caller: str) -> int:
        """Count a request. Return 0 if it is allowed, and otherwise the seconds that the caller must wait."""
        with self._lock:
            if self._limiter.hit(self._limit, caller):
                return 0
            window_end = self._limiter.get_window_stats(self._limit, caller).reset_time
        return max(1, math.ceil(window_end - time.time()))
