"""The one thread that asks the model.

A job saves each reply as it arrives, and pages read those replies. So a job that a restart cut short is simply run
again, and pays only for what is missing.
"""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Any

from misstep.api.explain import explain
from misstep.formats.question_json import question_from_json, question_to_json
from misstep.records import InputError, Progress, Question, Settings
from misstep.store import classes, jobs
from misstep.store.database import ConflictError, Database
from misstep.store.jobs import Job
from misstep.web.snapshot import ClassSnapshot

_REPORT_EVERY = 0.5
_PAUSE_AFTER_A_FAULT = 5
_log = logging.getLogger("misstep")


class _StoppingError(Exception):
    """The server is shutting down."""


class Worker:
    """Works through the stored jobs, oldest first."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="jobs", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """A call that is under way is not waited for: its job is taken up again at the next start."""
        self._stopping.set()
        self._wake.set()
        self._thread.join(timeout=1)

    def prepare(self, class_id: str, questions: Sequence[Question] = ()) -> Job:
        """Queue the work on a class's history and some new questions."""
        return self._add(class_id, {"questions": [*map(question_to_json, questions)]})

    def explain(self, question: Question, response: str, teacher_id: str) -> Job:
        return self._add(None, {"questions": [question_to_json(question)], "response": response}, teacher_id)

    def queue_for_model(self, class_id: str, questions: Sequence[Question] = ()) -> None:
        """After a change that is already saved, queue whatever a model could add. With no model, do nothing."""
        try:
            if self._settings.model:
                self.prepare(class_id, questions)
        except ConflictError as error:
            _log.warning("%s", error)

    def _add(self, class_id: str | None, request: dict[str, Any], teacher_id: str | None = None) -> Job:
        with self._database.writing() as tx:
            job = jobs.add(tx, class_id, request, teacher_id=teacher_id)
        self._wake.set()
        return job

    def _work(self) -> None:
        while not self._stopping.is_set():
            self._wake.clear()
            try:
                with self._database.reading() as tx:
                    job = jobs.oldest_unfinished(tx)
                if job:
                    self._do(job)
                else:
                    self._wake.wait()
            except _StoppingError:
                return
            except Exception:  # The database may be unreachable for a moment, and jobs must go on afterwards.
                _log.exception("The jobs cannot be read or saved.")
                self._stopping.wait(_PAUSE_AFTER_A_FAULT)

    def _do(self, job: Job) -> None:
        self._report(job, state="running")
        try:
            ending = self._result(job)
        except InputError as error:
            ending = {"state": "failed", "message": str(error)}
        except Exception as error:
            if self._stopping.is_set():
                raise _StoppingError from error
            _log.exception("Job %s failed.", job.id)
            ending = {"state": "failed", "message": "Misstep met a fault of its own. The server's log has it."}
        with self._database.writing() as tx:
            if job.class_id and classes.exists(tx, job.class_id):
                classes.new_revision(tx, job.class_id)  # There are new replies to read.
            jobs.update(tx, job.id, **ending)

    def _result(self, job: Job) -> dict[str, object]:
        questions = [*map(question_from_json, job.request["questions"])]
        if job.class_id is None:
            settings = self._settings
            explained = explain(
                questions[0], response=job.request["response"], model=settings.model, seed=settings.seed
            )
            return {"state": "done", "result": explained.to_json()}
        snapshot = ClassSnapshot.of(self._database, self._settings, job.class_id, questions)
        run = snapshot.run_with_model(self._progress(job))
        if snapshot.run_without_calls().partial:
            # A cap was reached or a call was lost, and the first notice says which.
            return {"state": "failed", "message": "".join(map(str, run.notices[:1]))}
        return {"state": "done"}

    def _progress(self, job: Job) -> Progress:
        last = ("", 0.0)

        def report(stage: str, done: int, total: int) -> None:
            nonlocal last
            if self._stopping.is_set():
                raise _StoppingError
            if stage != last[0] or done == total or time.monotonic() - last[1] > _REPORT_EVERY:
                last = stage, time.monotonic()
                self._report(job, stage=stage, done=done, total=total)

        return report

    def _report(self, job: Job, **values: object) -> None:
        with self._database.writing() as tx:
            jobs.update(tx, job.id, **values)
