"""Wrappers that add a cache, a concurrency limit, retries and a cap on calls. Each is a `Send` round another."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace

import tenacity

from misstep.llm.client.calls import Completion, ModelCall, ResendError, Send, StoppedError, TransientError
from misstep.llm.client.saved_replies import SavedReplies
from misstep.records import Usage

FIRST_WAIT = 0.5
LONGEST_WAIT = 120.0
FAILURES_IN_A_ROW = 10


@dataclass
class Cached:
    """Saves each reply as soon as it arrives."""

    send: Send
    saved: SavedReplies

    async def __call__(self, call: ModelCall) -> Completion:
        if (completion := self.saved.get(call.cache_key)) is None:
            completion = await self.send(call)
            self.saved.put(call.cache_key, completion)
        return completion


@dataclass
class Limited:
    """Limits the calls that are under way at once. A call that is waiting to be retried still counts."""

    send: Send
    semaphore: asyncio.Semaphore

    async def __call__(self, call: ModelCall) -> Completion:
        async with self.semaphore:
            return await self.send(call)


@dataclass
class Retried:
    """Sends a call again after a transient error, and gives up on a provider that fails call after call."""

    send: Send
    retries: int
    failures: int = 0

    async def __call__(self, call: ModelCall) -> Completion:
        if self.failures >= FAILURES_IN_A_ROW:
            raise StoppedError(f"the model failed {FAILURES_IN_A_ROW} calls in a row")
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(_is_worth_retrying),
            wait=_seconds_before_retry,
            stop=tenacity.stop_after_attempt(1 + self.retries),
            reraise=True,
        )
        try:
            completion: Completion = await retrying(self._try_once, call)
        except TransientError:
            self.failures += 1
            raise
        self.failures = 0
        return completion

    async def _try_once(self, call: ModelCall) -> Completion:
        """A call that is sent again in another form uses up no retry. There are only a few such forms."""
        while True:
            with suppress(ResendError):
                return await self.send(call)


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, TransientError) and (error.retry_after or 0) <= LONGEST_WAIT


def _seconds_before_retry(state: tenacity.RetryCallState) -> float:
    """The wait that the provider asked for, or else one that doubles with each failure."""
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, TransientError) and error.retry_after is not None:
        return error.retry_after
    backoff = tenacity.wait_exponential(FIRST_WAIT, max=LONGEST_WAIT)
    jitter = tenacity.wait_random(max=FIRST_WAIT / 2)
    return backoff(state) + jitter(state)


@dataclass
class Metered:
    """Counts every request that is sent, retries included, and sends none beyond the cap."""

    send: Send
    cap: int | None
    usage: Usage = field(default_factory=Usage)

    async def __call__(self, call: ModelCall) -> Completion:
        if self.cap is not None and self.usage.model_calls >= self.cap:
            raise StoppedError(f"the cap of {self.cap:,} calls was reached")
        self.usage = replace(self.usage, model_calls=self.usage.model_calls + 1)
        try:
            completion = await self.send(call)
        except ResendError as error:
            self._count_tokens(error.spent or Completion(text=""))
            raise
        self._count_tokens(completion)
        return completion

    def _count_tokens(self, completion: Completion) -> None:
        self.usage = replace(
            self.usage,
            input_tokens=self.usage.input_tokens + completion.input_tokens,
            output_tokens=self.usage.output_tokens + completion.output_tokens,
        )
