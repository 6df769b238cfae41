"""Changing a folder as one step, which takes effect whole or not at all, and one command at a time.

New files are written into a staging folder. A journal then lists the renames that move the old files out and the new
ones in. Until the journal is deleted, the change can be undone: at once if a rename fails, or by the next command if
this one is killed. Since all the old files leave before a new one arrives, the folder never holds a mixture.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import BinaryIO, ParamSpec, TypeVar

from filelock import FileLock, Timeout

from misstep.parallel import on_threads
from misstep.records import InputError

Content = bytes | Callable[[BinaryIO], object]
"""A file's bytes, or a function that writes them to a stream."""

P = ParamSpec("P")
R = TypeVar("R")

MAX_WAIT_SECONDS = 600
_LOCK = ".misstep-lock"
_STAGING = ".misstep-writing"
_STAGING_OF_THE_FIRST_RELEASE = ".writing-????????"
_JOURNAL = "journal.json"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other commands out of a folder, having undone any change that was cut short. Calls may be nested.

    A folder that is missing or read-only is not locked, since nothing can change it.
    """
    lock = FileLock(os.path.realpath(folder / _LOCK), MAX_WAIT_SECONDS, mode=0o666, is_singleton=True)
    if lock.is_locked or not _acquire(lock, folder):
        yield
        return
    try:
        with explain_write_errors(folder):
            _roll_back(folder)
        yield
    finally:
        with suppress(OSError):  # Windows refuses, and there the library deletes the file itself.
            (folder / _LOCK).unlink()
        lock.release()


def holding_lock(verb: Callable[P, R]) -> Callable[P, R]:
    """Make a function hold the lock on its first argument, `folder`, so that what it reads stands until it writes."""

    @wraps(verb)
    def with_lock(*args: P.args, **kwargs: P.kwargs) -> R:
        with locked(Path(signature(verb).bind(*args, **kwargs).arguments["folder"])):
            return verb(*args, **kwargs)

    return with_lock


def _acquire(lock: FileLock, folder: Path) -> bool:
    try:
        return folder.is_dir() and bool(lock.acquire())
    except Timeout as error:
        raise InputError(f"{folder}: another Misstep command is using it. Run this again when that ends.") from error
    except OSError:
        return False


@contextmanager
def explain_write_errors(folder: Path) -> Iterator[None]:
    """Turn a failure to write into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written ({error.strerror or error}). Check its permissions and the disk's free "
            "space, or choose another --out."
        ) from error


class Change:
    """A change to a folder that is being prepared. Files are named by their paths within the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._staged: dict[str, str] = {}

    def add(self, files: Mapping[str, Content], inspect: Callable[[Path], R]) -> dict[str, R]:
        """Write new files into the staging folder, several at a time, and `inspect` each as soon as it is written."""
        for name in files:
            self._staged[name] = f"{_STAGING}/new-{len(self._staged)}"

        def write(name: str) -> R:
            return inspect(_write(self._folder / self._staged[name], files[name]))

        return dict(zip(files, on_threads(write, list(files)), strict=True))

    def commit(self, *, kept: Mapping[str, str], deleted: Sequence[str]) -> None:
        """Move the new files in. Each of the `kept` files gets its new name, and others in the way are deleted."""
        folder = self._folder
        leaving = [name for name in (*self._staged, *deleted) if os.path.lexists(folder / name)]
        if blocked := [name for name in leaving if (folder / name).is_dir()]:
            raise InputError(f"{folder / blocked[0]}: this is a folder. Move it, or choose another --out.")
        for parent in {(folder / name).parent for name in self._staged}:
            parent.mkdir(exist_ok=True)
            for leftover in parent.glob(_STAGING_OF_THE_FIRST_RELEASE):
                shutil.rmtree(leftover, ignore_errors=True)
        moves_out = [(name, kept.get(name, f"{_STAGING}/old-{number}")) for number, name in enumerate(leaving)]
        moves_in = [(staged, name) for name, staged in self._staged.items()]
        draft = _write(folder / _STAGING / "draft", json.dumps(moves_out + moves_in).encode())
        journal = draft.replace(draft.with_name(_JOURNAL))
        for source, target in moves_out + moves_in:
            try:
                (folder / source).replace(folder / target)
            except PermissionError as error:
                raise InputError(
                    f"{folder / (source if source in leaving else target)}: it cannot be replaced, so nothing was "
                    "changed. If it is open in Excel or another program, close it and run this again."
                ) from error
        journal.unlink()


@contextmanager
def changing(folder: Path) -> Iterator[Change]:
    """Lock a folder, which is made if need be, and yield a change to it. Nothing happens unless that is committed."""
    with explain_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            # On Windows, a folder from `tempfile` is for its owner alone, and files keep those rights when they move.
            (folder / _STAGING).mkdir()
            try:
                yield Change(folder)
            finally:
                _roll_back(folder)


def check_writable(folder: Path) -> None:
    """Raise `InputError` now if the folder cannot be written, rather than after the work is done."""
    with changing(folder):
        pass


def _write(file: Path, content: Content) -> Path:
    """Bytes are written through to the disk. What a function writes may be large, and can be made again."""
    with file.open("wb") as stream:
        if isinstance(content, bytes):
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        else:
            content(stream)
    return file


def _roll_back(folder: Path) -> None:
    """Undo the renames that a journal lists, and delete the staging folder. It is safe to repeat if it is cut short."""
    staging = folder / _STAGING
    if not staging.is_dir():
        return
    if (journal := staging / _JOURNAL).exists():
        for source, target in reversed(_moves_in(journal)):
            if os.path.lexists(folder / target) and not os.path.lexists(folder / source):
                (folder / target).rename(folder / source)
        journal.unlink()
    shutil.rmtree(staging)


def _moves_in(journal: Path) -> list[tuple[Path, Path]]:
    """A folder may have come from someone else, so its journal is refused if it reaches outside."""
    with suppress(ValueError, TypeError):
        moves = [(Path(source), Path(target)) for source, target in json.loads(journal.read_bytes())]
        if not any(path.anchor or ".." in path.parts for move in moves for path in move):
            return moves
    raise InputError(f"{journal}: it is damaged. Delete {journal.parent}, and run `misstep generate` again.")
