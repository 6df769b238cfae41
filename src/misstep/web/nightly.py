"""The thread that does a server's nightly work: a backup, and then deleting the jobs and answers that have expired."""

import logging
import threading
from datetime import datetime, time, timedelta

from misstep.records import InputError
from misstep.store import jobs, retention
from misstep.store.database import Database
from misstep.web.backups import BackupFolder

HOUR = 2
_LOOK_EVERY = 600
_log = logging.getLogger("misstep")


def last_due(now: datetime) -> datetime:
    """The latest time at which the work fell due."""
    return datetime.combine((now - timedelta(hours=HOUR)).date(), time(HOUR))


def next_cutoff(months: int, now: datetime) -> datetime:
    """The coming night deletes the answers that were given before this moment."""
    return retention.cutoff(months, last_due(now).date() + timedelta(days=1))


class Nightly:
    """Work is due at `HOUR` o'clock. A server that was off then, or whose work failed, does it as soon as it can."""

    def __init__(self, database: Database, backups: BackupFolder | None) -> None:
        self.backups = backups
        self.backup_failure = ""
        """Why the latest attempt at a backup failed, if it did."""
        self._database = database
        self._deleted_for: datetime | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="nightly", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Work that is cut short leaves nothing half done, and is due again at the next start."""
        self._stopping.set()
        self._thread.join(timeout=1)

    def do_what_is_due(self, now: datetime) -> None:
        due = last_due(now)
        if self.backups and not any(due <= written <= now for written in self.backups.listed().values()):
            self.back_up(now)
        with self._database.writing() as tx:
            jobs.delete_old(tx, now)
            kept = retention.current(tx)
        # A period that was chosen today waits for the night, so that a mistake can be put right.
        if kept and kept.chosen < due and self._deleted_for != due:
            retention.delete_expired(self._database, retention.cutoff(kept.months, due.date()))
            self._deleted_for = due

    def back_up(self, now: datetime) -> None:
        """Write a backup, if the server has a folder for them. A failure is logged, and kept in `backup_failure`."""
        try:
            if self.backups:
                self.backups.write(self._database, now)
            self.backup_failure = ""
        except InputError as error:
            self.backup_failure = str(error)
            _log.error("%s", error)

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self.do_what_is_due(datetime.now())
            except Exception:  # The database may be unreachable for a moment, and the work must go on afterwards.
                _log.exception("The nightly work failed.")
            self._stopping.wait(_LOOK_EVERY)
