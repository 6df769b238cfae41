"""What the search asks of a reasoner. Each request carries the path so far, which is empty at the root."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar


class HasResult(Protocol):
    """A step. The search reads only its result, so a reasoner may add whatever else it needs."""

    @property
    def result(self) -> str:
        """The answer of a student who stops here."""


S = TypeVar("S", bound=HasResult)


@dataclass(frozen=True, slots=True)
class Propose(Generic[S]):
    """Reply with at most `breadth` next steps: the correct one and wrong ones. No steps end the path."""

    path: tuple[S, ...]
    breadth: int


@dataclass(frozen=True, slots=True)
class Finish(Generic[S]):
    """Reply with the remaining steps, making no further mistake, or with None if the path cannot be finished."""

    path: tuple[S, ...]


@dataclass(frozen=True, slots=True)
class Rate(Generic[S]):
    """Reply with how believable it is, from 0 to 1, that a student takes this path and answers with its result."""

    path: tuple[S, ...]


Request = Propose[S] | Finish[S] | Rate[S]
SearchReply = Sequence[S] | float | None
