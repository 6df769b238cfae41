"""A whole class as one zip file: tables that the command line reads, and every stored row as JSON."""

import json
from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from sqlalchemy import Connection, Table, select

from misstep.formats.exports.tables import as_csv, as_table
from misstep.records.history import History
from misstep.store import schema as s
from misstep.store.classes import Group
from misstep.store.history import history_of

FORMAT_VERSION = 1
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


def take_away(tx: Connection, group: Group) -> bytes:
    """`responses.csv`, `roster.csv` and `class.json`. Links are left out, since each is a student's password."""
    history = history_of(tx, group)
    about = {"id": group.id, "name": group.name, "simulated": group.simulated, "created": group.created}
    whole = {"format_version": FORMAT_VERSION, **about, **{table.name: _rows(tx, table, group.id) for table in _TABLES}}
    made = BytesIO()
    with ZipFile(made, "w", ZIP_DEFLATED) as archive:
        archive.writestr("responses.csv", as_csv(_flat(history)))
        archive.writestr("roster.csv", as_csv(history.students))
        archive.writestr("class.json", json.dumps(whole, ensure_ascii=False, indent=1, default=_plain))
    return made.getvalue()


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
