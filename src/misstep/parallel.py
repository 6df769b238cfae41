"""Ways to map work over items: in this process, on threads, on processes or on a Dask cluster. All keep the order."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar, cast

from misstep.records import InputError, Progress
from misstep.records.errors import missing_extra

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8
"""Each thread holds a batch of students in memory."""
QUEUED_FOR_A_PROCESS = 3
COLLECTION_THRESHOLD = 1_000_000
"""The garbage collector runs when there are this many more objects than after it last ran."""
CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 60


class Workers(Protocol):
    """Like `map`. Outside this process, the work and the items must pickle, and an item may be done more than once."""

    def __call__(self, work: Callable[[Item], Result], items: Sequence[Item], /) -> Iterator[Result]: ...


def in_process(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    return map(work, items)


def on_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """For array arithmetic and for files, which release the GIL."""
    if len(items) < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        yield from pool.map(work, items)


@contextmanager
def on_processes() -> Iterator[Workers]:
    """This process and one more for each other core, for pure Python work. They never import the caller's script."""
    if not (others := _spare_cores()):
        yield in_process
        return
    with _pool_of(others) as pool:
        yield partial(_map_beside, pool, others)


@contextmanager
def in_background(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start `work` in another process, and give a function that waits for its result.

    With no core to spare, that function does the work itself.
    """
    if not _spare_cores():
        yield work
        return
    with _pool_of(1) as pool:
        yield pool.submit(_work_and_freeze, work).result


def _spare_cores() -> int:
    from multiprocessing import current_process

    from loky import cpu_count

    # A worker of the caller's own pool may not start processes.
    return 0 if current_process().daemon else int(cpu_count()) - 1


@contextmanager
def _pool_of(processes: int) -> Iterator[Executor]:
    from loky import ProcessPoolExecutor

    # Loky would take a process that grows by 300 MB to be leaking, and restart it with a warning.
    environment = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
    pool = ProcessPoolExecutor(processes, env=environment)
    try:
        yield pool
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown(wait=False)


def _map_beside(
    pool: Executor, processes: int, work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """The pool gets the first item. Whenever it has enough to do, this process does the next one itself."""
    futures: deque[Future[Result]] = deque()
    for index, item in enumerate(items):
        # The queue shortens towards the end, so that this process is not left waiting for it.
        most_queued = processes * min(QUEUED_FOR_A_PROCESS, len(items) - index)
        if sum(not future.done() for future in futures) < most_queued:
            futures.append(pool.submit(_work_and_freeze, partial(work, item)))
        else:
            futures.append(Future())
            futures[-1].set_result(work(item))
        while futures and futures[0].done():
            yield futures.popleft().result()
    while futures:
        yield futures.popleft().result()


def _work_and_freeze(work: Callable[[], Result]) -> Result:
    """Loky collects garbage in its processes every second. Freezing what they have cached keeps that quick."""
    with collecting_rarely():
        result = work()
        gc.freeze()
    return result


@contextmanager
def on_cluster(address: str) -> Iterator[Workers]:
    """The workers of the Dask scheduler at `address`. If a worker is lost, the others redo its work."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("A cluster", "cluster") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers ({error}). Check the address and its port.") from error

    def map_on_cluster(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        # `work` may be large, so it is sent once. It goes as a task, because scattered data is lost with its worker.
        shared = client.submit(_Opaque(work).value, pure=False)
        futures = [client.submit(_Opaque(item).pass_to, shared, pure=False) for item in items][::-1]
        while futures:
            yield cast("Result", futures.pop().result())

    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError:
            raise InputError(f"{address}: this scheduler has no workers. Start one with `dask worker`.") from None
        try:
            yield map_on_cluster
        except KilledWorker as error:
            raise InputError(f"{address}: one task keeps killing workers. Use smaller files or more memory.") from error


class _Opaque:
    """Hides a value from Dask, which would take the tuples in it for tasks and the strings for tasks' names."""

    def __init__(self, value: object) -> None:
        self._value = value

    def value(self) -> object:
        return self._value

    def pass_to(self, work: Callable[[object], object]) -> object:
        return work(self._value)


def in_batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def map_batch(work: Callable[[Item], Result], batch: Sequence[Item]) -> list[Result]:
    """Do `work` on each item of a batch, so that a worker can be sent many items at once."""
    return [work(item) for item in batch]


def with_progress(results: Iterator[Result], stage: str, total: int, progress: Progress) -> Iterator[Result]:
    """The same results, with progress reported as they come."""
    progress(stage, 0, total)
    for done, result in enumerate(results, 1):
        progress(stage, done, total)
        yield result


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Raise the garbage collector's threshold for a while.

    Reasoning keeps many tuples and makes few cycles, so at Python's default the collector takes a fifth of the time.
    """
    threshold = gc.get_threshold()[0]
    gc.set_threshold(COLLECTION_THRESHOLD)
    try:
        yield
    finally:
        if threshold != COLLECTION_THRESHOLD:  # Otherwise an outer block or another thread will put it back.
            gc.set_threshold(threshold)
