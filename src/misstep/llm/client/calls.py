"""What goes to a model and what comes back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from hashlib import sha256

from misstep.records import Picture


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelCall:
    """One request. `schema` is JSON text, or is empty where the reply is plain text."""

    role: str
    instructions: str
    prompt: str
    schema: str = ""
    max_tokens: int
    pictures: tuple[Picture, ...] = ()

    @property
    def cache_key(self) -> tuple[object, ...]:
        """A change to this, even to its empty field, makes users pay for their saved replies again."""
        pictures = (sha256(picture.data).hexdigest() for picture in self.pictures)
        return self.role, self.instructions, self.prompt, self.schema, self.max_tokens, "", *pictures


def room_for(usual_tokens: int) -> int:
    """The `max_tokens` of a call whose reply is usually this long."""
    return 100 + 3 * usual_tokens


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


class ResendError(LostError):
    """The request did not suit this model. If the call is sent again, it goes in a form that may.

    `spent` is the unusable reply, if the model gave one.
    """

    def __init__(self, reason: str, spent: Completion | None = None) -> None:
        super().__init__(reason)
        self.spent = spent


class TooLongError(LostError):
    """The prompt does not fit the model. A shorter one may."""


class StoppedError(LostError):
    """No more calls will be sent in this run."""
