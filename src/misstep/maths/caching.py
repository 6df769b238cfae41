"""Caches and sets of terms whose numbers may be columns. `misstep.variants.columns` says what those are.

A column cannot be hashed, so it never gets into a cache that plain numbers use. These helpers then do without a hash.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, wraps
from typing import Any, Protocol, TypeVar, cast

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")
Returned = TypeVar("Returned", covariant=True)


class NeedsPlainNumbers(BaseException):
    """A column was used where only one number will do. This is no error, so `except Exception` must let it pass."""


class CachedFunction(Protocol[Returned]):
    """A function of one term, with a cache."""

    def __call__(self, term: Any, /) -> Returned: ...
    def cache_clear(self) -> None: ...


def term_cache(size: int) -> Callable[[Callable[[Key], Result]], CachedFunction[Result]]:
    """As `lru_cache` for a function of one term, except that a term with columns is passed on and not remembered."""

    def decorate(function: Callable[[Key], Result]) -> CachedFunction[Result]:
        cached = lru_cache(maxsize=size)(function)

        @wraps(cached, assigned=("__name__", "__doc__", "cache_clear"))
        def call(term: Key) -> Result:
            try:
                return cached(term)
            except NeedsPlainNumbers:
                return function(term)

        return cast("CachedFunction[Result]", call)

    return decorate


def recalled(memo: dict[Key, Result], key: Key, make: Callable[[Key], Result]) -> Result:
    """`make(key)`, which is kept in `memo` unless the key has columns."""
    try:
        if key not in memo:
            memo[key] = make(key)
        return memo[key]
    except NeedsPlainNumbers:
        return make(key)


def distinct(items: Iterable[Key]) -> list[Key]:
    """The first of each group of equal items, in order."""
    listed = list(items)
    try:
        return list(dict.fromkeys(listed))
    except NeedsPlainNumbers:
        return [item for place, item in enumerate(listed) if item not in listed[:place]]
