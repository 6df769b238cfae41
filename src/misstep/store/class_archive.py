"""A whole class as one zip file: tables that the command line reads, and every stored row as JSON, to bring back."""

import json
import re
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
from misstep.store import classes, quizzes
from misstep.store import schema as s
from misstep.store.classes import SchoolClass
from misstep.store.database import new_id
from misstep.store.history import history_of

FORMAT_VERSION = 1
WHOLE = "class.json"
_TABLES = (
    s.students,
    s.imports,
    s.questions,
    s.responses,
    s.rejections,
    s.edits,
    s.quizzes,
    s.handouts,
    s.scripts,
    s.answers,
)


def write_archive(tx: Connection, school_class: SchoolClass) -> bytes:
    """`responses.csv`, `roster.csv` and `class.json`. Links are left out, since each is a student's password."""
    history = history_of(tx, school_class)
    about = {
        "id": school_class.id,
        "name": school_class.name,
        "simulated": school_class.simulated,
        "created": school_class.created,
    }
    whole = {
        "format_version": FORMAT_VERSION,
        **about,
        **{table.name: _rows(tx, table, school_class.id) for table in _TABLES},
    }
    made = BytesIO()
    with ZipFile(made, "w", ZIP_DEFLATED) as archive:
        archive.writestr("responses.csv", as_csv(_flat(history)))
        archive.writestr("roster.csv", as_csv(history.students))
        archive.writestr(WHOLE, json.dumps(whole, ensure_ascii=False, indent=1, default=_plain))
    return made.getvalue()


def restore_archive(tx: Connection, file: Upload) -> SchoolClass:
    """The class that `write_archive` wrote, as a new class with new links. It keeps its id unless that is taken."""
    archive = Archive(file)
    if WHOLE not in archive.names:
        raise InputError(f"{file.name}: there is no {WHOLE} in it. Choose a zip from a class's Settings page.")
    if len(data := archive.read(WHOLE)) > MAX_PARSED:
        raise InputError(f"{file.name}: its class is over {MAX_PARSED >> 20} MB. Copy the server's database instead.")
    try:
        whole = json.loads(data)
        if whole["format_version"] > FORMAT_VERSION:
            raise InputError(f"{file.name}: a newer Misstep wrote it. Upgrade Misstep to read it.")
        is_free = re.fullmatch(classes.ID, whole["id"]) and all(
            each.id != whole["id"] for each, _ in classes.listed(tx)
        )
        school_class = classes.create(
            tx, whole["name"], id_=whole["id"] if is_free else None, simulated=whole["simulated"]
        )
        _fill(tx, school_class.id, whole)
        history_of(
            tx, school_class := classes.find(tx, school_class.id)
        )  # this reads every row, and marks every script
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StatementError, PolarsError) as error:
        raise InputError(f"{file.name}: its {WHOLE} is damaged. Download the class again.") from error
    return school_class


def _fill(tx: Connection, class_id: str, whole: Mapping[str, Any]) -> None:
    listed = (
        RosterStudent(row["id"], row["name"], row["teaching_group"], tuple(row["aliases"])) for row in whole["students"]
    )
    classes.enrol(tx, class_id, listed)
    quiz_ids = {row["id"]: new_id() for row in whole["quizzes"]}

    def stored(column: Column[Any], row: Mapping[str, Any]) -> object:
        match column.name:
            case "class_id":
                return class_id
            case "link":
                return quizzes.new_link()
            case "revision":
                return new_id()
        value = row[column.name]
        if column.name == "quiz_id" or column is s.quizzes.c.id:
            return quiz_ids[value]
        return datetime.fromisoformat(value) if isinstance(column.type, DateTime) and value else value

    for table in _TABLES[1:]:
        if table is s.handouts:
            for row in whole[table.name]:
                quizzes.write_layout(
                    tx, quiz_ids[row["quiz_id"]], load_handout(json.dumps(row["layout"]).encode(), WHOLE)
                )
        elif whole[table.name]:
            columns = [column for column in table.c if column is not table.autoincrement_column]
            tx.execute(
                table.insert(), [{each.name: stored(each, row) for each in columns} for row in whole[table.name]]
            )


def _rows(tx: Connection, table: Table, class_id: str) -> list[dict[str, object]]:
    shown = select(*(column for column in table.c if column.name not in ("class_id", "link", "revision")))
    quizzes = select(s.quizzes.c.id).filter_by(class_id=class_id)
    ours = table.c.class_id == class_id if "class_id" in table.c else table.c.quiz_id.in_(quizzes)
    return [dict(row) for row in tx.execute(shown.where(ours).order_by(*table.primary_key)).mappings()]


def _plain(value: datetime | bytes) -> object:
    return value.isoformat() if isinstance(value, datetime) else json.loads(value)


def _flat(history: History) -> pl.DataFrame:
    """The responses, each with its student's name and class."""
    rows = history.responses.with_columns(pl.col("time").dt.to_string("%F %T"))
    return history.students[rows["student"]].hstack(as_table(history, rows).drop("student"))
