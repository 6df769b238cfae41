"""The one way to ask a model."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from concurrent import futures
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from anyio.from_thread import start_blocking_portal
from platformdirs import user_cache_path

from misstep.llm.client.calls import Completion, Exchange, LostError, ModelCall, Send, StoppedError, TooLongError
from misstep.llm.client.replies import R, Role, within_limits
from misstep.llm.client.saved_replies import SavedReplies
from misstep.llm.client.wrappers import Cached, Limited, Metered, Retried
from misstep.records import ModelSettings, Notice, Progress, Usage, silent

T = TypeVar("T")
K = TypeVar("K")


class Client:
    """A model with its cache and limits, for one run. Equal calls are sent once, even with no cache."""

    def __init__(self, send: Send, settings: ModelSettings, progress: Progress = silent) -> None:
        self.settings = settings
        self.progress = progress
        self.stopped = ""
        """Why the client stopped asking before the work was done. It is empty if it did not stop."""
        self._meter = Metered(send, settings.max_calls)
        send = Limited(Retried(self._meter, settings.retries), asyncio.Semaphore(settings.concurrency))
        self._saved = SavedReplies(user_cache_path("misstep") / "replies", settings) if settings.cache else None
        self._send = Cached(send, self._saved) if self._saved else send
        self._calls: dict[ModelCall, asyncio.Future[Completion]] = {}
        self._lost: Counter[tuple[str, str]] = Counter()

    async def ask(self, role: Role[R], facts: Mapping[str, object], *, place: str) -> R | None:
        """The model's reply to `facts`. If the call is lost, this returns None and `notices` lists it under `place`.

        `place` is not sent.
        """
        with self._noting_losses(role.name, place):
            return role.read(await self._sent_once(role.call(facts)))
        return None

    async def ask_for_text(self, call: ModelCall, *, place: str, may_split: bool = False) -> str | None:
        """The reply to a call that has no schema, or None if the call is lost. A line that was cut off is left out.

        If the caller `may_split` a call that is too long, `TooLongError` is raised and nothing counts as lost.
        """
        with self._noting_losses(call.role, place, may_split=may_split):
            completion = await self._sent_once(within_limits(call))
            if completion.refused:
                raise LostError("the model refused")
            return completion.text.rpartition("\n")[0] if completion.truncated else completion.text
        return None

    def note_loss(self, role: str, place: str, reason: str) -> None:
        """List a call among the `notices`, as one that came to nothing."""
        self._lost[place, f"the model's {role} call was lost: {reason}"] += 1

    def saved(self, key: Sequence[str]) -> str | None:
        """A text that `save` has kept for this model, in any run."""
        completion = self._saved.get(key) if self._saved else None
        return completion.text if completion else None

    def save(self, key: Sequence[str], text: str) -> None:
        """Keep part of a reply under a key of its own, so that it can be found without repeating the whole call."""
        if self._saved:
            self._saved.put(key, Completion(text=text))

    def _sent_once(self, call: ModelCall) -> Awaitable[Completion]:
        if call not in self._calls:
            self._calls[call] = asyncio.ensure_future(self._send(call))
        return self._calls[call]

    @contextmanager
    def _noting_losses(self, role: str, place: str, *, may_split: bool = False) -> Iterator[None]:
        try:
            yield
        except StoppedError as error:
            self.stopped = str(error)
        except LostError as error:
            if may_split and isinstance(error, TooLongError):
                raise
            self.note_loss(role, place, str(error))

    async def each(self, stage: str, work: Callable[[K], Awaitable[T]], items: Iterable[K]) -> dict[K, T]:
        """Do `work` once for each distinct item, concurrently, reporting progress. Results keep the items' order."""
        results: dict[K, T] = {}
        distinct = list(dict.fromkeys(items))
        waiting = iter(distinct)

        async def worker() -> None:
            for item in waiting:
                results[item] = await work(item)
                self.progress(stage, len(results), len(distinct))

        if distinct:
            self.progress(stage, 0, len(distinct))
        # Only a few items are under way at once, so a run that is cut short has finished most of those it started.
        workers = [asyncio.create_task(worker()) for _ in range(self.settings.concurrency)]
        try:
            await asyncio.gather(*workers)
        finally:
            for task in workers:
                task.cancel()
        return {item: results[item] for item in distinct}

    @property
    def usage(self) -> Usage:
        """What was sent. Replies from the cache cost nothing."""
        return self._meter.usage

    @property
    def exchanges(self) -> list[Exchange]:
        """Each distinct call that has been answered, from the cache or not."""
        return [
            Exchange(call, reply.result())
            for call, reply in self._calls.items()
            if reply.done() and not reply.cancelled() and not reply.exception()
        ]

    @property
    def notices(self) -> tuple[Notice, ...]:
        """Every lost call, and whether the run stopped short."""
        lost = [Notice(place, reason, count) for (place, reason), count in sorted(self._lost.items())]
        if self.stopped:
            resume = " Run it again to carry on from the saved replies." if self.settings.cache else ""
            lost.insert(0, Notice(self.settings.name, f"the run is partial, because {self.stopped}.{resume}"))
        return tuple(lost)


@asynccontextmanager
async def connect(settings: ModelSettings, progress: Progress = silent) -> AsyncIterator[Client]:
    """A client for the model that the settings name, closed on leaving."""
    from misstep.llm.client.providers import open_provider  # It takes over a second to import.

    async with open_provider(settings) as provider:
        yield Client(provider, settings, progress)


def wait(work: Callable[[Client], Awaitable[T]], settings: ModelSettings, progress: Progress = silent) -> T:
    """Do `work` with a client and wait for it. It has its own thread, so the caller may be inside an event loop."""
    with start_blocking_portal() as portal:
        result = portal.start_task_soon(_connected, work, settings, progress)
        # Once Polars is loaded, Ctrl-C cannot interrupt a wait that has no time limit, so this polls.
        while futures.wait([result], timeout=0.1).not_done:
            pass
        return result.result()


async def _connected(work: Callable[[Client], Awaitable[T]], settings: ModelSettings, progress: Progress) -> T:
    async with connect(settings, progress) as client:
        return await work(client)
