"""JSON that names the version of its format, so that an older Misstep can refuse what it would misread."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from misstep.records import InputError


def dumped(fields: Mapping[str, object], version: int) -> bytes:
    return json.dumps(msgspec.to_builtins({"format_version": version, **fields})).encode() + b"\n"


@contextmanager
def parsed(data: bytes, name: str, newest_version: int) -> Iterator[dict[str, Any]]:
    """The data's JSON. If it cannot be parsed, or the block finds it damaged, the error says so to the user."""
    try:
        stored = json.loads(data)
        is_newer = stored["format_version"] > newest_version
        if not is_newer:
            yield stored
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{name}: it is damaged ({error!r}). Restore it from a copy, or move it away.") from error
    if is_newer:
        raise InputError(f"{name}: it was written by a newer Misstep. Upgrade Misstep to read it.")


def read_stored(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{file}: cannot be opened ({error.strerror}). Check its permissions.") from error
