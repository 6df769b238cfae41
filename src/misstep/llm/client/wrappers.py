"""Cache, limit, retry and cap. Each is a `Send` made from another."""

import asyncio
import json
import random
from dataclasses import asdict, astuple, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from pydantic import TypeAdapter

from misstep.llm.client.calls import Call, Completion, Send, StoppedError, TransientError
from misstep.records import InputError, ModelSettings, Usage

FIRST_WAIT = 0.5
LONGEST_WAIT = 120.0
FAILURES_IN_A_ROW = 10

_COMPLETION = TypeAdapter(Completion)


@dataclass
class Cached:
    """Keeps each reply in a file named after everything that shaped it, as soon as it arrives."""

    send: Send
    folder: Path
    settings: ModelSettings

    async def __call__(self, call: Call) -> Completion:
        model = self.settings
        identity = [model.name, model.base_url, model.temperature, model.repeat, model.max_tokens, astuple(call)]
        key = sha256(json.dumps(identity).encode()).hexdigest()
        file = self.folder / key[:2] / f"{key}.json"
        try:
            return replace(_COMPLETION.validate_python(json.loads(file.read_bytes())), cached=True)
        except (OSError, ValueError):
            pass  # a missing or damaged entry is asked for again
        completion = await self.send(call)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.parent.mkdir(exist_ok=True)
            draft = file.with_suffix(f".{uuid4().hex}")  # so that no other run reads half a file
            draft.write_text(json.dumps(asdict(completion)), "ascii")
            draft.replace(file)
        except OSError as error:
            raise InputError(
                f"{self.folder}: cannot save the model's replies ({error.strerror}). "
                "Make the folder writable, or pass --no-cache."
            ) from error
        return completion


@dataclass
class Limited:
    """Has only so many calls under way at once. One that is waiting to be retried keeps its place."""

    send: Send
    places: asyncio.Semaphore

    async def __call__(self, call: Call) -> Completion:
        async with self.places:
            return await self.send(call)


@dataclass
class Retried:
    """Sends a call again after a passing fault, and gives up on a provider that fails call after call."""

    send: Send
    retries: int
    failures: int = 0

    async def __call__(self, call: Call) -> Completion:
        if self.failures >= FAILURES_IN_A_ROW:
            raise StoppedError(f"the model failed {FAILURES_IN_A_ROW} calls in a row")
        attempt = 0
        while True:
            try:
                completion = await self.send(call)
            except TransientError as error:
                wait = FIRST_WAIT * 2**attempt * random.uniform(1, 1.5) if error.wait is None else error.wait
                if attempt == self.retries or wait > LONGEST_WAIT:
                    self.failures += 1
                    raise
                attempt += 1
                await asyncio.sleep(wait)
            else:
                self.failures = 0
                return completion


@dataclass
class Metered:
    """Counts every request that is sent, retries included, and sends none beyond the cap."""

    send: Send
    cap: int | None
    usage: Usage = field(default_factory=Usage)

    async def __call__(self, call: Call) -> Completion:
        if self.cap is not None and self.usage.model_calls >= self.cap:
            raise StoppedError(f"the cap of {self.cap:,} calls was reached")
        self.usage = replace(self.usage, model_calls=self.usage.model_calls + 1)
        completion = await self.send(call)
        self.usage = replace(
            self.usage,
            input_tokens=self.usage.input_tokens + completion.input_tokens,
            output_tokens=self.usage.output_tokens + completion.output_tokens,
        )
        return completion
