"""Where work runs: here, on this machine's cores, or on a Dask cluster. Results always come back in order."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar, cast

from misstep.records import InputError, Progress
from misstep.records.errors import missing_extra

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8
"""Each holds a lot of students in memory."""
CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 60


class Workers(Protocol):
    """Does `work` on each item. Elsewhere than here, both must pickle, and an item may be worked more than once."""

    def __call__(self, work: Callable[[Item], Result], items: Sequence[Item], /) -> Iterator[Result]: ...


def here(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    return map(work, items)


def on_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """For array arithmetic, which lets go of the interpreter."""
    if len(items) < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        yield from pool.map(work, items)


@contextmanager
def on_processes() -> Iterator[Workers]:
    """A process for each core, for work in Python itself. They never import the caller's script."""
    from multiprocessing import current_process

    from loky import ProcessPoolExecutor, cpu_count

    if cpu_count() < 2 or current_process().daemon:  # the worker of someone else's pool may start none
        yield here
        return
    pool = ProcessPoolExecutor(cpu_count(), env={"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
    try:
        yield lambda work, items: pool.map(partial(_leaving_nothing_to_collect, work), items)
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _leaving_nothing_to_collect(work: Callable[[Item], Result], item: Item) -> Result:
    """A pool's process ends with the run, so what it has cached need never be searched for cycles."""
    with without_collecting():
        result = work(item)
        gc.freeze()
    return result


@contextmanager
def on_cluster(address: str) -> Iterator[Workers]:
    """The workers of the Dask scheduler at `address`. It gives the work of one that is lost to the others."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("A cluster", "cluster") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers ({error}). Check the address and its port.") from error

    def spread(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        # As a task, and not as scattered data, what the items share is sent once and outlives any worker.
        shared = client.submit(_Sealed(work).opened, pure=False)
        futures = [client.submit(_Sealed(item).given_to, shared, pure=False) for item in items][::-1]
        while futures:
            yield cast("Result", futures.pop().result())

    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError:
            raise InputError(f"{address}: this scheduler has no workers. Start one with `dask worker`.") from None
        try:
            yield spread
        except KilledWorker as error:
            raise InputError(f"{address}: one task keeps killing workers. Use smaller files or more memory.") from error


class _Sealed:
    """Keeps Dask from looking inside a value, where it would take tuples for tasks and strings for their names."""

    def __init__(self, value: object) -> None:
        self._value = value

    def opened(self) -> object:
        return self._value

    def given_to(self, work: Callable[[object], object]) -> object:
        return work(self._value)


def reporting(results: Iterator[Result], stage: str, total: int, progress: Progress) -> Iterator[Result]:
    """The same results, with progress reported as they come."""
    progress(stage, 0, total)
    for done, result in enumerate(results, 1):
        progress(stage, done, total)
        yield result


@contextmanager
def without_collecting() -> Iterator[None]:
    """Pause the cycle collector. Reasoning makes millions of tuples and hardly a cycle, and looking costs a third."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
