"""Backups. Each is one zip file that holds a data folder: its keys, and the database as a SQLite file."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from filelock import FileLock
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from misstep.records import InputError
from misstep.store import schema as s
from misstep.store.copying import is_intact, load_copy, write_copy
from misstep.store.database import Database
from misstep.web.data_folder import DATABASE_FILE, SECRET_FILE, TOKEN_FILE

_KEY_FILES = (SECRET_FILE, TOKEN_FILE)
_NAME = "misstep-%Y-%m-%d-%H%M%S.zip"


@dataclass(frozen=True, slots=True)
class Backup:
    file: Path
    written: datetime
    classes: int


@dataclass(frozen=True, slots=True)
class BackupFolder:
    """Where the backups of the folder `data` go. With `days_kept`, only those of so many latest dates stay."""

    path: Path
    data: Path
    days_kept: int | None = None

    def __post_init__(self) -> None:
        if self.days_kept is not None and self.days_kept < 1:
            raise InputError("--keep-backups must be 1 or more. Leave it out to keep every backup.")

    def listed(self) -> dict[Path, datetime]:
        """When each backup was written, oldest first. Any other file in the folder is left alone."""
        written = {}
        for file in sorted(self.path.glob("misstep-*.zip")):
            with suppress(ValueError):
                written[file] = datetime.strptime(file.name, _NAME)
        return written

    def latest(self) -> datetime | None:
        return max(self.listed().values(), default=None)

    def check_writable(self) -> None:
        try:
            with _workspace(self.path):
                pass
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written ({error.strerror}). Choose another --backups.") from error

    def write(self, database: Database, now: datetime) -> Backup:
        """Write a backup and check it. Only then does it get its name, and are any older ones deleted."""
        file = self.path / now.strftime(_NAME)
        try:
            with _workspace(self.path) as workspace:
                copied, zipped = workspace / DATABASE_FILE, workspace / file.name
                copied.touch(mode=0o600)
                write_copy(database, copied)
                classes = _checked_classes(copied, database.name)
                _write_zip(zipped, [copied, *(self.data / name for name in _KEY_FILES if (self.data / name).exists())])
                zipped.replace(file)
                self._delete_old(now)
        except (OSError, sqlite3.Error, DBAPIError) as error:
            raise InputError(f"{self.path}: no backup was written ({_cause(error)}).") from error
        return Backup(file, now, classes)

    def _delete_old(self, now: datetime) -> None:
        # Dates that have a backup are counted, so a server that was off for a month does not lose them all at once.
        past = {file: written.date() for file, written in self.listed().items() if written <= now}
        kept = sorted(set(past.values()), reverse=True)[: self.days_kept]
        for file, day in past.items():
            if day not in kept:
                file.unlink()


def back_up(folder: BackupFolder, database_url: str | None) -> Backup:
    """Back up a server that may be running. Its database is not upgraded, since an older Misstep may be serving it."""
    if database_url is None and not os.access(folder.data / DATABASE_FILE, os.R_OK):
        raise InputError(f"{folder.data}: it has no database that this user can read. Give the server's --data.")
    with closing(Database(database_url or folder.data / DATABASE_FILE, upgrade=False)) as database:
        return folder.write(database, datetime.now())


def restore(file: Path, data: Path, database_url: str | None) -> int:
    """Make a new data folder from a backup, with everyone signed out. Returns the number of classes.

    Nothing is ever overwritten: the folder must hold no keys and no database, and any other database must be empty.
    """
    try:
        if any((data / name).exists() for name in (DATABASE_FILE, f"{DATABASE_FILE}-wal", *_KEY_FILES)):
            raise InputError(f"{data}: Misstep has data there already. Move it aside, or choose another --data.")
        with _workspace(data) as workspace:
            copied = workspace / DATABASE_FILE
            _unpack(file, workspace)
            classes = _checked_classes(copied, str(file))
            with closing(Database(copied, name=str(file))) as copy:
                with copy.writing() as tx:
                    for table in (s.sessions, s.account_links):
                        tx.execute(table.delete())  # Some of them may have been ended or used since.
                if database_url:
                    with closing(Database(database_url, upgrade=False)) as database:
                        load_copy(copy, database)
            for name in _KEY_FILES if database_url else (*_KEY_FILES, DATABASE_FILE):
                if (workspace / name).exists():
                    (workspace / name).replace(data / name)
    except (OSError, DBAPIError) as error:
        raise InputError(f"{file}: nothing was restored ({_cause(error)}).") from error
    return classes


@contextmanager
def _workspace(folder: Path) -> Iterator[Path]:
    """A private folder for unfinished files. It has a fixed name, so what a crash leaves is deleted the next time."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    workspace = folder / ".unfinished"
    with FileLock(folder / ".lock"):
        shutil.rmtree(workspace, ignore_errors=True)
        workspace.mkdir(mode=0o700)
        try:
            yield workspace
        finally:
            shutil.rmtree(workspace, ignore_errors=True)


def _checked_classes(file: Path, name: str) -> int:
    """The number of classes in a copy of the database. A damaged copy is refused."""
    refusal = InputError(f"{name}: its database is damaged. Restore an earlier backup.")
    try:
        with closing(Database(file, upgrade=False)) as copy, copy.reading() as tx:
            if not is_intact(copy):
                raise refusal
            return tx.execute(select(func.count()).select_from(s.classes)).scalar_one()
    except DBAPIError as error:
        raise refusal from error


def _write_zip(file: Path, members: list[Path]) -> None:
    file.touch(mode=0o600)
    with file.open("wb") as stream:
        with ZipFile(stream, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for member in members:
                archive.write(member, member.name)
        stream.flush()
        os.fsync(stream.fileno())


def _unpack(file: Path, folder: Path) -> None:
    try:
        with ZipFile(file) as archive:
            if DATABASE_FILE not in archive.namelist():
                raise InputError(f"{file}: it is not a backup. Choose a file such as misstep-2026-09-01-020000.zip.")
            for name in {DATABASE_FILE, *_KEY_FILES}.intersection(archive.namelist()):
                Path(archive.extract(name, folder)).chmod(0o600)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(f"{file}: it is damaged, or is not a backup. Choose an earlier one.") from error


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
