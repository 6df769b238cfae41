"""A class's history, merged from its imports and its quizzes in the same way as files are."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from sqlalchemy import Connection

from misstep.formats.results.combining import combined
from misstep.quizzes.evidence import quiz_history
from misstep.records.history import BATCH, RESPONSES, History
from misstep.store import classes, hand_marks, quizzes, scripts
from misstep.store.batches import Batch, batches_of
from misstep.store.cache import latest
from misstep.store.classes import SchoolClass
from misstep.store.imported_answers import ImportedAnswers
from misstep.store.imported_responses import ImportedResponses


def history_of(tx: Connection, school_class: SchoolClass) -> History:
    """Who answered what. A response that came twice, in overlapping exports or batches, counts once."""

    def gather() -> History:
        imported = imported_answers_of(tx, school_class).history()
        return _in_order(imported, history_of_quizzes(tx, school_class.id), batches_of(tx, school_class.id))

    return latest(school_class.id, "history", school_class.revision, gather)


def imported_answers_of(tx: Connection, school_class: SchoolClass) -> ImportedAnswers:
    """The responses that came in files or through the API."""
    return latest(
        school_class.id,
        "imported",
        school_class.revision,
        lambda: ImportedAnswers(
            ImportedResponses.of(tx, school_class.id).history(), hand_marks.read(tx, school_class.id, None)
        ),
    )


def history_of_quizzes(tx: Connection, class_id: str) -> History:
    """The answers that have been handed in on the class's own quizzes."""
    results = (result for quiz in quizzes.listed(tx, class_id) for result in scripts.results_of(tx, quiz))
    return quiz_history(results, classes.student_table(tx, class_id))


def _in_order(imported: History, from_quizzes: History, batches: Sequence[Batch]) -> History:
    """Both as one history. Undated responses come after the quizzes that were handed in before their import."""
    if BATCH not in imported.responses.columns:  # Any undated responses that it has are from one batch.
        imported = imported.in_batch(next((batch.number for batch in batches if batch.undated), 0))
    added = pl.Series([batch.created for batch in batches], dtype=RESPONSES["time"]).dt.truncate("1s")
    latest_batch = added.search_sorted(from_quizzes.responses["time"], side="right").alias(BATCH)
    return combined([imported, replace(from_quizzes, responses=from_quizzes.responses.with_columns(latest_batch))])
