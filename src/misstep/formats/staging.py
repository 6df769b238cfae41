"""Writing files so that a failure or an interruption leaves the earlier ones whole."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from misstep.records import InputError


@contextmanager
def staged(folder: Path, *, replacing: Iterable[str] = ()) -> Iterator[Path]:
    """Yield a temporary folder to write into. Its files move into `folder` only once all of them are written.

    The files named in `replacing` are then deleted. Anything else in `folder` is left alone.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as name:
            yield Path(name)
            written = sorted(Path(name).iterdir())
            if blocked := [file.name for file in written if (folder / file.name).is_dir()]:
                raise InputError(f"{folder / blocked[0]}: this is a folder. Move it, or choose another --out.")
            for file in written:
                file.replace(folder / file.name)
            for stale in replacing:
                (folder / stale).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror or error}). Choose another --out.") from error


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of the files, or none of them."""
    with staged(folder) as staging:
        for name, data in files.items():
            (staging / name).write_bytes(data)


def check_writable(folder: Path) -> None:
    """Raise `InputError` now if the folder cannot be written, rather than after the work is done."""
    with staged(folder):
        pass
