"""A class's history, merged from its imports and its quizzes in the same way as files are."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from sqlalchemy import Connection, select

from misstep.formats.import_log import ImportLog
from misstep.formats.question_json import question_from_json
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.hand_marks import hand_mark_column
from misstep.formats.results.merge import merge
from misstep.formats.results.sheet_results import SheetResults
from misstep.quizzes.marks import Mark
from misstep.records import Question
from misstep.records.history import RESPONSES, STUDENTS, History
from misstep.store import classes, hand_marks, quizzes, scripts
from misstep.store import schema as s
from misstep.store.cache import LARGE
from misstep.store.classes import SchoolClass
from misstep.store.imported_answers import ImportedAnswers


def history_of(tx: Connection, school_class: SchoolClass) -> History:
    """Who answered what. A response that came twice, in overlapping exports or batches, counts once."""

    def gather() -> History:
        imported = imported_answers_of(tx, school_class).history()
        return combined([imported, _quiz_history(tx, school_class.id, imported.students)])

    return LARGE.get(("history", school_class.revision), gather)


def imported_answers_of(tx: Connection, school_class: SchoolClass) -> ImportedAnswers:
    """The responses that came in files or through the API."""
    return LARGE.get(
        ("imported", school_class.revision),
        lambda: ImportedAnswers(_imported_history(tx, school_class.id), hand_marks.read(tx, school_class.id, None)),
    )


def combined(histories: Sequence[History]) -> History:
    """Several histories as one, in the order that reading their files together would give."""
    everyone = pl.concat(history.students for history in histories)
    students = everyone.unique("student", keep="first").sort("student")
    sheets = [_as_sheet(history, str(n)) for n, history in enumerate(histories) if history.responses.height]
    return History(students, *merge(sheets, students["student"])[:2]) if sheets else History(students)


def _imported_history(tx: Connection, class_id: str) -> History:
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
    listed = pl.DataFrame([(student.id, student.name, student.group) for student in students], STUDENTS, orient="row")
    return combined([History(listed, tuple(places), pl.DataFrame(rows, RESPONSES, orient="row"))])


def _quiz_history(tx: Connection, class_id: str, students: pl.DataFrame) -> History:
    row_of = {student: row for row, student in enumerate(students["student"])}
    places: dict[Question, int] = {}
    rows = [
        (
            row_of[result.seat.student],
            places.setdefault(_question_in_history(mark), len(places)),
            mark.response,
            result.script.time,
            len(mark.options) if mark.letter else 0,
        )
        for quiz in quizzes.listed(tx, class_id)
        for result in scripts.results_of(tx, quiz)
        for mark in result.marks
        if mark.is_evidence
    ]
    return History(students, tuple(places), pl.DataFrame(rows, RESPONSES, orient="row"))


def _question_in_history(mark: Mark) -> Question:
    return replace(mark.question, marked_by_hand=(mark.response, mark.verdict)) if mark.hand_mark else mark.question


def _as_sheet(history: History, layout: str) -> SheetResults:
    texts = history.responses["response"].unique().sort()
    rows = history.responses.with_row_index("row").select(
        "row",
        "time",
        "options",
        "student",
        "question",
        hand_mark_column(history.questions, history.responses),
        text=texts.search_sorted(history.responses["response"]),
    )
    questions = [RawQuestion.of(question) for question in history.questions]
    return SheetResults(layout, ImportLog(""), history.students.select(id="student"), questions, texts, rows)
