"""Saving files without destroying anyone's work.

Misstep records a checksum of each file that it writes. A file that is in the way and does not match its checksum was
written or edited by someone else, so it is kept under a numbered name, and a warning is logged.
"""

import hashlib
import json
import logging
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs

from misstep.formats.staging import Change, Content, changing
from misstep.parallel import on_threads

CHECKSUMS = "misstep-files.json"
"""A run's folder holds its own checksums, so that it can move to another computer."""

_log = logging.getLogger(__name__)


def write_files(folder: Path, files: Mapping[str, Content]) -> None:
    """Write all of the files into any folder, or none of them. Their checksums go into the user's cache."""
    path_digest = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()
    record = platformdirs.user_cache_path("misstep") / "checksums" / f"{path_digest}.json"
    with changing(folder) as change:
        earlier = read_checksums(record)
        written = change.add(files, _checksum)
        _commit(change, folder, written, earlier)
        with suppress(OSError):  # Without the record, these files will be kept rather than replaced.
            record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            record.write_bytes(_as_json(earlier | written))


def write_run_files(
    folder: Path,
    files: Mapping[str, Content],
    *,
    state: Collection[str] = (),
    own: Collection[str] = (),
    deleted: Sequence[str] = (),
) -> None:
    """Write all of the files into a run's folder and delete the `deleted` ones, or change nothing.

    `state` names files that Misstep has just read in order to update them. They need no checksum. `own` names those
    that are known to be Misstep's although they have none yet. Both kinds are replaced whatever they hold.
    """
    with changing(folder) as change:
        earlier = read_checksums(folder / CHECKSUMS)
        written = change.add(files, _checksum)
        checksums = {name: checksum for name, checksum in (earlier | written).items() if name not in (*state, *deleted)}
        change.add({CHECKSUMS: _as_json(checksums)}, _checksum)
        _commit(change, folder, written, earlier, own={*state, *own}, deleted=deleted)


def _commit(
    change: Change,
    folder: Path,
    written: Mapping[str, str],
    earlier: Mapping[str, str],
    *,
    own: Collection[str] = (),
    deleted: Sequence[str] = (),
) -> None:
    def is_ours(name: str) -> bool:
        return _matches(folder / name, earlier.get(name), written.get(name))

    in_the_way = [name for name in (*written, *deleted) if name not in own and (folder / name).is_file()]
    kept: dict[str, str] = {}
    for name, may_go in zip(in_the_way, on_threads(is_ours, in_the_way), strict=True):
        if not may_go:
            kept[name] = _numbered_name(folder, name, taken={*written, *kept.values()})
    change.commit(kept=kept, deleted=deleted)
    for name, new_name in kept.items():
        reason = "had been edited" if name in earlier else "was already there"
        _log.warning("%s %s, so it was kept as %s.", folder / name, reason, folder / new_name)


def _matches(file: Path, *checksums: str | None) -> bool:
    try:
        return _checksum(file) in checksums
    except PermissionError:  # Another program may have it open. Moving it will then fail, with advice.
        return False


def _numbered_name(folder: Path, name: str, *, taken: Collection[str]) -> str:
    """The first of `quiz-1.csv`, `quiz-2.csv` and so on that is free."""
    path = Path(name)
    candidates = (path.with_stem(f"{path.stem}-{number}").as_posix() for number in count(1))
    return next(free for free in candidates if free not in taken and not os.path.lexists(folder / free))


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_checksums(record: Path) -> dict[str, str]:
    """The checksum of each file that a record names. A missing or damaged record names none."""
    try:
        return dict(json.loads(record.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _as_json(checksums: Mapping[str, str]) -> bytes:
    return json.dumps(checksums, indent=2, sort_keys=True).encode() + b"\n"
