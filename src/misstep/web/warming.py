"""Works classes out before anybody asks: after a start, and once a change has settled.

Reconstructing the reasoning behind a term's answers takes about a second, and a page should not wait for that.
"""

import logging
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial

from misstep.store import answer_review, cache, classes, quizzes
from misstep.store.classes import SchoolClass
from misstep.store.database import MissingError
from misstep.web.http_responses import load_templates
from misstep.web.site import Site
from misstep.web.snapshot import ClassSnapshot

MOST_CLASSES = cache.MOST_CLASSES - 50
"""This leaves room in memory for other classes that are opened."""
MOST_STUDENTS = 150
"""A larger class is a platform's, whose pages are seldom opened."""
_LOOK_EVERY = 10
_REVIEWED_WITHIN = timedelta(days=7)
_log = logging.getLogger("misstep")


class Warmer:
    def __init__(self, site: Site) -> None:
        self.stopping = threading.Event()
        self._site = site
        self._last_seen: set[str] | None = None

    def look(self) -> None:
        """Work out each class and its newest draft, unless the class has changed since the last look and may again."""
        with self._site.database.reading() as tx:
            going = classes.still_going(tx, most_students=MOST_STUDENTS)[:MOST_CLASSES]
            drafts = quizzes.newest_drafts(tx, since=datetime.now() - _REVIEWED_WITHIN)
        last_seen, self._last_seen = self._last_seen, {school_class.revision for school_class in going}
        settled = [school_class for school_class in going if last_seen is None or school_class.revision in last_seen]
        for school_class in settled:
            self._once(school_class.id, "warm", school_class.revision, partial(self._work_out, school_class))
        for school_class in settled:
            if draft := drafts.get(school_class.id):
                quiz_id, revision = draft
                self._once(
                    school_class.id, "warm draft", (school_class.revision, revision), partial(self._review, quiz_id)
                )

    def run(self) -> None:
        load_templates()
        while not self.stopping.is_set():
            try:
                self.look()
            except Exception:  # The database may be unreachable for a moment, and the work must go on afterwards.
                _log.exception("The classes cannot be listed.")
            self.stopping.wait(_LOOK_EVERY)

    def _once(self, class_id: str, name: str, revision: Hashable, work: Callable[[], None]) -> None:
        """Work is done again only for a new revision, or if the caches have been emptied. So a fault is logged once."""

        def attempt() -> None:
            try:
                with suppress(MissingError):
                    work()
            except Exception:
                _log.exception("The class %s could not be worked out.", class_id)

        if not self.stopping.is_set():
            cache.latest(class_id, name, revision, attempt)

    def _work_out(self, school_class: SchoolClass) -> None:
        site = self._site
        if site.summaries.work_out(school_class).counts:
            snapshot = ClassSnapshot.of(site.database, site.settings, school_class.id)
            snapshot.reteach()
            snapshot.plan_message()  # Every draft's review asks about the same past questions.
            with site.database.reading() as tx:
                answer_review.count_unsure_imported(tx, classes.find(tx, school_class.id))

    def _review(self, quiz_id: str) -> None:
        with self._site.database.reading() as tx:
            draft = quizzes.find(tx, quiz_id)
        ClassSnapshot.of(self._site.database, self._site.settings, draft.class_id, draft.questions).run()


@contextmanager
def warming(site: Site) -> Iterator[None]:
    warmer = Warmer(site)
    thread = threading.Thread(target=warmer.run, name="warming", daemon=True)
    thread.start()
    try:
        yield
    finally:
        warmer.stopping.set()
        thread.join(timeout=5)
