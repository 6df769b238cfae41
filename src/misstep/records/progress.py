"""The callback through which a long task reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""It is called with the name of a stage, how much of that stage is done, and how much there is in all."""


def silent(stage: str, done: int, total: int) -> None:
    """Reports nothing. This is the default callback."""
