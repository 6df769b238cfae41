"""A class's history, merged from its imports and its quizzes in the same way as files are."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from sqlalchemy import Connection, select

from misstep.formats.question_json import question_from_json
from misstep.formats.results.combining import combined
from misstep.quizzes.evidence import quiz_history
from misstep.records import Question
from misstep.records.history import BATCH, RESPONSES, STUDENTS, History
from misstep.store import classes, hand_marks, quizzes, scripts
from misstep.store import schema as s
from misstep.store.batches import Batch, batches_of
from misstep.store.cache import LARGE
from misstep.store.classes import SchoolClass
from misstep.store.imported_answers import ImportedAnswers


def history_of(tx: Connection, school_class: SchoolClass) -> History:
    """Who answered what. A response that came twice, in overlapping exports or batches, counts once."""

    def gather() -> History:
        imported = imported_answers_of(tx, school_class).history()
        results = (result for quiz in quizzes.listed(tx, school_class.id) for result in scripts.results_of(tx, quiz))
        return _in_order(imported, quiz_history(results, imported.students), batches_of(tx, school_class.id))

    return LARGE.get(("history", school_class.revision), gather)


def imported_answers_of(tx: Connection, school_class: SchoolClass) -> ImportedAnswers:
    """The responses that came in files or through the API."""
    return LARGE.get(
        ("imported", school_class.revision),
        lambda: ImportedAnswers(_imported_history(tx, school_class.id), hand_marks.read(tx, school_class.id, None)),
    )


def _in_order(imported: History, from_quizzes: History, batches: Sequence[Batch]) -> History:
    """Both as one history. Undated responses come after the quizzes that were handed in before their import."""
    if BATCH not in imported.responses.columns:  # Any undated responses that it has are from one batch.
        imported = imported.in_batch(next((batch.number for batch in batches if batch.undated), 0))
    added = pl.Series([batch.created for batch in batches], dtype=RESPONSES["time"]).dt.truncate("1s")
    latest_batch = added.search_sorted(from_quizzes.responses["time"], side="right").alias(BATCH)
    return combined([imported, replace(from_quizzes, responses=from_quizzes.responses.with_columns(latest_batch))])


def _imported_history(tx: Connection, class_id: str) -> History:
    students = classes.students_of(tx, class_id)
    row_of = {student.id: row for row, student in enumerate(students)}
    places: dict[Question, int] = {}
    place_of = {
        digest: places.setdefault(question_from_json(content), len(places))
        for _, digest, content in tx.execute(select(s.questions).filter_by(class_id=class_id).order_by("digest"))
    }
    imported = select(*s.responses.c["student_id", "question", "import_id", "batch", "response", "time", "options"])
    numbers = {(batch.import_id, batch.place): batch.number for batch in batches_of(tx, class_id)}
    rows = [
        (row_of[student], place_of[digest], *rest, numbers[import_id, place])
        for student, digest, import_id, place, *rest in tx.execute(imported.filter_by(class_id=class_id))
    ]
    listed = pl.DataFrame([(student.id, student.name, student.group) for student in students], STUDENTS, orient="row")
    responses = pl.DataFrame(rows, {**RESPONSES, BATCH: pl.UInt32()}, orient="row")
    return combined([History(listed, tuple(places), responses)])
