"""Each class's counts of misconceptions, worked out in the background, so that a page about many need not wait."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime

from cachetools import LRUCache
from sqlalchemy.exc import OperationalError

from misstep.records import Settings
from misstep.reports.across_classes import ClassCounts, class_counts
from misstep.store.classes import SchoolClass
from misstep.store.database import Database, MissingError
from misstep.web.snapshot import ClassSnapshot

_MOST_KEPT = 5000
_NO_REVISION = ""
"""A summary that has this is always out of date."""
_log = logging.getLogger("misstep")

_Key = tuple[str, datetime]
"""A class's id and when it was made. The id of a deleted class may come to be another teacher's."""


@dataclass(frozen=True, slots=True)
class ClassSummary:
    """A class as it stood at one revision. It has no `counts` if working them out failed."""

    revision: str
    counts: ClassCounts | None


class ClassSummaries:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._lock = threading.Lock()
        self._latest = LRUCache[_Key, ClassSummary](_MOST_KEPT)
        self._waiting: dict[_Key, Future[ClassSummary]] = {}
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="summaries")

    def latest(self, school_classes: Sequence[SchoolClass], *, patience: float = 0) -> dict[str, ClassSummary]:
        """The latest summary of each class that has one, by id. Those that are out of date are worked out again.

        That work is waited for, but for no more than `patience` seconds.
        """
        by_key = {(school_class.id, school_class.created): school_class for school_class in school_classes}
        with self._lock:
            for key, school_class in by_key.items():
                is_current = key in self._latest and self._latest[key].revision == school_class.revision
                if not is_current and key not in self._waiting:
                    self._waiting[key] = self._thread.submit(self.work_out, school_class)
            under_way = [self._waiting[key] for key in by_key if key in self._waiting]
        wait(under_way, patience)
        with self._lock:
            return {school_class.id: self._latest[key] for key, school_class in by_key.items() if key in self._latest}

    def stop(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def work_out(self, school_class: SchoolClass) -> ClassSummary:
        """Bring one class's summary up to date, in the caller's thread."""
        key, summary = (school_class.id, school_class.created), ClassSummary(school_class.revision, None)
        try:
            snapshot = ClassSnapshot.of(self._database, self._settings, school_class.id)
            if snapshot.school_class.created == school_class.created:
                summary = ClassSummary(snapshot.school_class.revision, class_counts(snapshot.run()))
        except MissingError:
            pass  # The class has been deleted meanwhile.
        except OperationalError:
            _log.exception("The class %s could not be read, and will be tried again.", school_class.id)
            summary = ClassSummary(_NO_REVISION, None)
        except Exception:  # One class's fault must not keep the others from the page.
            _log.exception("The misconceptions of the class %s could not be counted.", school_class.id)
        with self._lock:
            self._latest[key] = summary
            self._waiting.pop(key, None)
        return summary
