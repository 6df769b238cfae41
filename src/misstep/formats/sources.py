"""Opens the sources that input can come from: a path, uploaded bytes, a data frame or records."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, Protocol, TypeAlias, cast

import polars as pl

from misstep.formats.read_options import ReadOptions
from misstep.records import InputError, Question

UTF_8 = "utf-8"
# The detector misreads half of short files if it may choose among all encodings, so it is limited to these.
_ENCODINGS = ("ascii", UTF_8, "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp1250", "cp1251", "mac-roman", "gb18030")
MAX_BYTES = 2**30
"""No larger file is held in memory whole. Large CSV, JSON Lines and Parquet files are streamed instead."""
MAX_PARSED = 2**27
"""No larger JSON array or plain-text bank is read, since parsing one takes many times its size in memory."""


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that is held in memory. Its name gives its type, and is used in messages."""

    name: str
    data: bytes


class PandasFrame(Protocol):
    """The type of a pandas data frame, described here so that pandas need not be imported."""

    def reset_index(self) -> Any: ...


File: TypeAlias = Path | Upload
InputSource: TypeAlias = (
    str | os.PathLike[str] | Upload | pl.DataFrame | pl.LazyFrame | PandasFrame | Iterable[Mapping[str, Any] | Question]
)


def is_file(source: InputSource) -> bool:
    """Whether a source is a path or an upload, rather than a frame or records."""
    return isinstance(source, str | os.PathLike | Upload)


def as_file(source: InputSource) -> File | None:
    """The file that a source names, or None for a frame or records."""
    if isinstance(source, Upload):
        return source
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source)
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a file in it.")
        if not path.is_file() and path.exists():  # It is a pipe, which can be read only once.
            return Upload(path.name, path.read_bytes())
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}). Check the path.") from error
    return path


def partitions(sources: Iterable[InputSource]) -> list[InputSource]:
    """The sources, with each folder replaced by the Parquet files under it."""
    expanded: list[InputSource] = []
    for source in sources:
        is_folder = isinstance(source, str | os.PathLike) and Path(source).is_dir()
        files = sorted(Path(cast("str", source)).rglob("*.parquet")) if is_folder else []
        expanded += [file for file in files if not file.is_dir()] or [source]
    return expanded


def suffix_of(file: File) -> str:
    """The file's extension, in lower case."""
    return PurePath(file.name).suffix.lower()


def size_of(file: File) -> int:
    """The file's length in bytes."""
    return len(file.data) if isinstance(file, Upload) else file.stat().st_size


def head_of(file: File, size: int) -> bytes:
    """The first bytes of a file."""
    if isinstance(file, Upload):
        return file.data[:size]
    with file.open("rb") as stream:
        return stream.read(size)


def bytes_of(file: File) -> bytes:
    """The whole of a file."""
    if size_of(file) > MAX_BYTES:
        raise InputError(f"{file.name}: larger than {MAX_BYTES >> 20:,} MB. Split it, or save it as UTF-8 CSV.")
    return head_of(file, size_of(file))


def encoding_of(data: bytes, options: ReadOptions) -> str:
    """The encoding that the user named, or else the likeliest one."""
    if options.encoding or _is_valid_utf_8(data):  # The detector would agree, but it is slow to start.
        return options.encoding or UTF_8
    from chardet import detect

    return detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or UTF_8


def is_utf_8(encoding: str) -> bool:
    """Whether an encoding's name is one for UTF-8, or for its subset ASCII."""
    return encoding.lower().replace("_", "-").startswith(("ascii", "utf-8", "utf8"))


def _is_valid_utf_8(data: bytes) -> bool:
    try:
        return "\0" not in data.decode()
    except UnicodeDecodeError:
        return False


def text_of(file: File, options: ReadOptions) -> str:
    """A file's text, with every line ending as a single line feed."""
    return decode(file, options)[0]


def decode(file: File, options: ReadOptions) -> tuple[str, str]:
    """The same text as `text_of` gives, and the encoding that it was in."""
    data = bytes_of(file)
    try:
        text = data.decode(encoding := encoding_of(data, options))
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{file.name}: not readable as text ({error}). Save it as UTF-8 CSV or as XLSX, or name its --encoding."
        ) from error
    if "\0" in text:
        raise InputError(
            f"{file.name}: not a workbook, and not text, since it holds NUL bytes. Save it as UTF-8 CSV or as XLSX."
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding
