"""A class's history, put together from its imports and its quizzes just as files would be."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import Connection, select

from misstep.formats.import_log import ImportLog
from misstep.formats.question_json import question_from_json
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.merge import merge
from misstep.formats.results.sheet_results import SheetResults
from misstep.records import Question
from misstep.records.history import RESPONSES, STUDENTS, History
from misstep.store import classes, quizzes, scripts
from misstep.store import schema as s
from misstep.store.cache import LARGE
from misstep.store.classes import SchoolClass


def history_of(tx: Connection, school_class: SchoolClass) -> History:
    """Who answered what. A response that came twice, in overlapping exports or batches, counts once."""
    return LARGE.get(("history", school_class.revision), lambda: _gathered(tx, school_class.id))


def combined(histories: Sequence[History]) -> History:
    """Several histories as one, in the order that reading their files together would give."""
    everyone = pl.concat(history.students for history in histories)
    students = everyone.unique("student", keep="first").sort("student")
    logs = [_as_log(history) for history in histories if history.responses.height]
    return History(students, *merge(logs, students["student"])[:2]) if logs else History(students)


def _gathered(tx: Connection, class_id: str) -> History:
    students = classes.students_of(tx, class_id)
    row_of = {student.id: row for row, student in enumerate(students)}
    places: dict[Question, int] = {}
    place_of = {
        digest: places.setdefault(question_from_json(content), len(places))
        for _, digest, content in tx.execute(select(s.questions).filter_by(class_id=class_id).order_by("digest"))
    }
    imported = select(*s.responses.c["student_id", "question", "response", "time", "options"])
    rows = [
        (row_of[student], place_of[digest], *rest)
        for student, digest, *rest in tx.execute(imported.filter_by(class_id=class_id))
    ]
    rows += [
        (
            row_of[result.seat.student],
            places.setdefault(mark.question, len(places)),
            mark.response,
            result.script.time,
            len(mark.options) if mark.letter else 0,
        )
        for quiz in quizzes.listed(tx, class_id)
        for _, results in scripts.marked(tx, quiz)
        for result in results
        for mark in result.marks
        if mark.is_evidence
    ]
    listed = pl.DataFrame([(each.id, each.name, each.group) for each in students], STUDENTS, orient="row")
    return combined([History(listed, tuple(places), pl.DataFrame(rows, RESPONSES, orient="row"))])


def _as_log(history: History) -> SheetResults:
    texts = history.responses["response"].unique().sort()
    rows = history.responses.with_row_index("row").select(
        "row",
        "time",
        "options",
        person="student",
        item="question",
        text=texts.search_sorted(history.responses["response"]),
    )
    items = [RawQuestion.of(question, "") for question in history.questions]
    return SheetResults("", ImportLog(""), history.students.select(id="student"), items, texts, rows)
