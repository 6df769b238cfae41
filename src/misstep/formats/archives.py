"""Opens zip files in memory, with limits on their size."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import PurePosixPath

from misstep.formats.sources import File, bytes_of, head_of
from misstep.records import InputError

MAX_MEMBERS = 20_000
MAX_UNPACKED = 512 * 2**20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError)


class Archive:
    """The files in a zip. They are never written to disk, and no more bytes are read than a file declares."""

    def __init__(self, file: File) -> None:
        self.name = file.name
        data = bytes_of(file)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise self._damaged(error) from error
        members = self._zip.infolist()
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED:
            raise InputError(
                f"{self.name}: unpacks to more than {MAX_UNPACKED >> 20} MB or {MAX_MEMBERS:,} files. Split it."
            )
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise InputError(f"{self.name}: packed with an unusual method. Unpack it, or make an ordinary zip of it.")
        files = (name for name in self._zip.namelist() if not name.endswith("/"))
        self.names = sorted(name for name in files if not PurePosixPath(name).name.startswith("."))

    @property
    def is_workbook(self) -> bool:
        """Whether this is an XLSX, XLSB or ODS workbook. Each of those formats is a zip."""
        return any(name in self.names for name in ("xl/workbook.xml", "xl/workbook.bin", "content.xml"))

    def read(self, name: str) -> bytes:
        """One member's bytes."""
        try:
            with self._zip.open(name) as member:
                return member.read(self._zip.getinfo(name).file_size)
        except _ZIP_ERRORS as error:
            raise self._damaged(error) from error

    def with_members(self, replacements: Mapping[str, bytes]) -> bytes:
        """A zip of the same files, with some of them replaced."""
        with zipfile.ZipFile(data := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(self._zip.namelist()):
                copy.writestr(name, replacements[name] if name in replacements else self.read(name))
        return data.getvalue()

    def _damaged(self, error: Exception) -> InputError:
        return InputError(f"{self.name}: damaged or locked ({error}). Download or save it again, with no password.")


def as_archive(file: File) -> Archive | None:
    """The file as an archive, or None if it is not a zip."""
    return Archive(file) if head_of(file, 4) == b"PK\x03\x04" else None
