"""A whole class as one zip file. It holds tables that the command line reads, and every stored row as JSON."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from polars.exceptions import PolarsError
from sqlalchemy import Column, Connection, DateTime, Table, select
from sqlalchemy.exc import StatementError

from misstep.formats.archives import Archive
from misstep.formats.exports.stored import load_handout
from misstep.formats.exports.tables import as_csv, as_table
from misstep.formats.roster import RosterStudent
from misstep.formats.sources import MAX_PARSED, Upload
from misstep.records import InputError
from misstep.records.history import History
from misstep.store import appearances, classes, plans, quizzes, students
from misstep.store import schema as s
from misstep.store.appearances import API, TYPED, UPGRADE
from misstep.store.classes import SchoolClass
from misstep.store.database import new_id
from misstep.store.imported_responses import Stands

FORMAT_VERSION = 6  # Hand marks came with version 2, plans with 3, batches with 4, doubts with 5, appearances with 6.
ROWS_FILE = "class.json"
_TABLES = (
    s.students,
    s.imports,
    s.appearances,
    s.questions,
    s.responses,
    s.rejections,
    s.edits,
    s.plans,
    s.quizzes,
    s.handouts,
    s.scripts,
    s.answers,
    s.doubts,
    s.hand_marks,
)


def write_archive(tx: Connection, school_class: SchoolClass) -> bytes:
    """`responses.csv`, `roster.csv` and `class.json`. Links are left out, since each is a student's password.

    So are the pictures of scans, which are kept only until their doubts are settled.
    """
    history = plans.planned_history(tx, school_class)
    content = {
        "format_version": FORMAT_VERSION,
        "id": school_class.id,
        "name": school_class.name,
        "simulated": school_class.simulated,
        "created": school_class.created,
        **{table.name: _rows_of(tx, table, school_class.id) for table in _TABLES},
    }
    zipped = BytesIO()
    with ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
        archive.writestr("responses.csv", as_csv(_responses_table(history)))
        archive.writestr("roster.csv", as_csv(history.students))
        archive.writestr(ROWS_FILE, json.dumps(content, ensure_ascii=False, indent=1, default=_as_json))
    return zipped.getvalue()


def restore_archive(tx: Connection, file: Upload, *, owner: str) -> SchoolClass:
    """The class that `write_archive` wrote, as a new class with new links. It keeps its id unless that is taken."""
    archive = Archive(file)
    if ROWS_FILE not in archive.names:
        raise InputError(f"{file.name}: there is no {ROWS_FILE} in it. Choose a zip from a class's Settings page.")
    if len(data := archive.read(ROWS_FILE)) > MAX_PARSED:
        raise InputError(f"{file.name}: its class is over {MAX_PARSED >> 20} MB. Copy the server's database instead.")
    try:
        content = json.loads(data)
        if content["format_version"] > FORMAT_VERSION:
            raise InputError(f"{file.name}: a newer Misstep wrote it. Upgrade Misstep to read it.")
        if content["format_version"] == 1:
            content[s.hand_marks.name] = []
        if content["format_version"] <= 2:
            content[s.plans.name] = []
        if content["format_version"] <= 3:
            content[s.responses.name] = [{**row, "batch": 0} for row in content[s.responses.name]]
        if content["format_version"] <= 4:
            content[s.doubts.name] = []
        if content["format_version"] <= 5:
            _add_appearances(content)
        is_free = re.fullmatch(classes.ID, content["id"]) and not classes.exists(tx, content["id"])
        id_ = content["id"] if is_free else None
        class_id = classes.create(tx, content["name"], owner=owner, id_=id_, simulated=content["simulated"]).id
        _insert_rows(tx, class_id, content)
        restored = classes.find(tx, class_id)
        plans.planned_history(tx, restored)  # This reads every row and marks every script, so any damage shows now.
        appearances.index_of(tx, class_id)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StatementError, PolarsError) as error:
        raise InputError(f"{file.name}: its {ROWS_FILE} is damaged. Download the class again.") from error
    return restored


def _add_appearances(content: dict[str, Any]) -> None:
    """A student appears in each import that has their responses. One from a class list also appears outside any."""
    sources = {row["id"]: API if row["name"].startswith("API batch ") else UPGRADE for row in content["imports"]}
    responses_of: dict[str, dict[str | None, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for response in content["responses"]:
        responses_of[response["student_id"]][response["import_id"]].append(response)
    rows = content[s.appearances.name] = []
    for student in content["students"]:
        own = responses_of[student["id"]]
        for import_id, responses in ({None: [], **own} if student["aliases"] or not own else own).items():
            about = {"student_id": student["id"], "given_id": student["id"], "import_id": import_id}
            aliases = [] if import_id else student["aliases"]
            rows.append(
                student | about | {"number": len(rows) + 1, "source": sources.get(import_id, TYPED), "aliases": aliases}
            )
            for response in responses:
                response["appearance"] = len(rows)
    for row in content["imports"]:
        row["stands"] = Stands.BOTH.value


def _insert_rows(tx: Connection, class_id: str, content: Mapping[str, Any]) -> None:
    records = [
        RosterStudent(row["id"], row["name"], row["teaching_group"], tuple(row["aliases"]))
        for row in content["students"]
    ]
    students.insert(tx, class_id, records)
    quiz_ids = {row["id"]: new_id() for row in content["quizzes"]}

    def value_of(column: Column[Any], row: Mapping[str, Any]) -> object:
        match column.name:
            case "class_id":
                return class_id
            case "link":
                return quizzes.new_link()
            case "revision":
                return new_id()
        # An older archive lacks the columns that were added since, which may all be null.
        if (value := row.get(column.name) if column.nullable else row[column.name]) is None:
            return None
        if column.name == "quiz_id" or column is s.quizzes.c.id:
            return quiz_ids[value]
        return datetime.fromisoformat(value) if isinstance(column.type, DateTime) else value

    for table in _TABLES[1:]:
        rows = content[table.name]
        if table is s.handouts:
            for row in rows:
                handout = load_handout(json.dumps(row["layout"]).encode(), ROWS_FILE)
                quizzes.write_layout(tx, quiz_ids[row["quiz_id"]], handout)
        elif rows:
            columns = [column for column in table.c if column is not table.autoincrement_column]
            tx.execute(table.insert(), [{column.name: value_of(column, row) for column in columns} for row in rows])


def _rows_of(tx: Connection, table: Table, class_id: str) -> list[dict[str, object]]:
    archived = select(*(column for column in table.c if column.name not in ("class_id", "link", "revision", "picture")))
    quiz_ids = select(s.quizzes.c.id).filter_by(class_id=class_id)
    in_class = table.c.class_id == class_id if "class_id" in table.c else table.c.quiz_id.in_(quiz_ids)
    return [dict(row) for row in tx.execute(archived.where(in_class).order_by(*table.primary_key)).mappings()]


def _as_json(value: datetime | bytes) -> object:
    """A time as text, or a stored layout as the JSON that it holds."""
    return value.isoformat() if isinstance(value, datetime) else json.loads(value)


def _responses_table(history: History) -> pl.DataFrame:
    """The responses, each with its student's name and class."""
    rows = history.responses.with_columns(pl.col("time").dt.to_string("%F %T"))
    return history.students[rows["student"]].hstack(as_table(history, rows).drop("student"))
