"""What goes to a model and what comes back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelCall:
    """One request. `schema` is JSON text. `scope` is never sent: it only keeps equal calls apart in the cache.

    These fields, in this order, make up the cache key. A change to them makes users pay for their saved replies again.
    """

    role: str
    instructions: str
    prompt: str
    schema: str
    max_tokens: int
    scope: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Completion:
    """A model's reply, well formed or not. `model` is the version that the provider says answered."""

    text: str
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    truncated: bool = False
    refused: bool = False
    cached: bool = False


@dataclass(frozen=True, slots=True)
class Exchange:
    """A call and its reply, for the record."""

    call: ModelCall
    completion: Completion


Send = Callable[[ModelCall], Awaitable[Completion]]
"""A model. It raises `LostError` if one call fails, and `InputError` if no call can succeed."""


class LostError(Exception):
    """One call failed, and the run goes on without it. The message is the reason."""


class TransientError(LostError):
    """The call may succeed if it is sent again, after `retry_after` seconds if the provider names a time."""

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class SchemaRejectedError(LostError):
    """The server takes no JSON schema. If the call is sent again, it goes without one."""


class StoppedError(LostError):
    """No more calls will be sent in this run."""
