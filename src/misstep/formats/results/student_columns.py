"""Reads the columns that say which student a row is about."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, SUMMARY_LABEL

_NOT_A_STUDENT = rf"(?i)^(?:{SUMMARY_LABEL}|)[[:punct:]]*$"  # This matches a row of totals, or a ruled line.


class Identity(NamedTuple):
    """What one row says about its student. Any part may be "".

    A student who is known only by name has no `id`. An `alias` is an email address, or a second id that a roster may
    use. `group` is the student's class.
    """

    id: str
    name: str
    alias: str
    group: str

    @property
    def is_named(self) -> bool:
        """Whether the row says anything about who the student is."""
        return bool(self.id or self.name or self.alias)

    @property
    def has_id(self) -> bool:
        """Whether the row gives more than a name, so that namesakes can be told apart."""
        return bool(self.alias) or self.id not in ("", self.name)


def read_student_columns(cells: pl.DataFrame) -> pl.DataFrame:
    """Each row's `id`, `name`, `alias` and `class`, as in an `Identity`. The columns of `cells` are named by role."""
    missing = [role for role in (*STUDENT_ROLES, "alias", "class") if role not in cells.columns]
    cells = cells.with_columns(pl.lit("").alias(role) for role in missing)
    given = {role: pl.when(pl.col(role) != "").then(role) for role in STUDENT_ROLES}
    full_name = pl.concat_str("first_name", "last_name", separator=" ").str.strip_chars()
    students = cells.select(
        pl.coalesce(given["student_id"], "student").alias("id"),
        pl.coalesce(given["name"], pl.when(full_name != "").then(full_name), "student").alias("name"),
        pl.when(pl.col("email").str.contains("@", literal=True)).then("email").otherwise("alias").alias("alias"),
        "class",
    )
    return blanked(students, pl.all_horizontal(pl.col("id", "name", "alias").str.contains(_NOT_A_STUDENT)))


def students_in_rows(rows: Sequence[GridRow], columns: Mapping[str, int]) -> pl.DataFrame:
    """The same frame as `read_student_columns` gives, from a table's rows and the index of each role's column."""
    cells = {role: [row.cells[column] for row in rows] for role, column in columns.items()}
    return read_student_columns(pl.DataFrame(cells, dict.fromkeys(cells, pl.String)))


def identities(students: pl.DataFrame) -> list[Identity]:
    """The rows of such a frame."""
    return list(map(Identity._make, students.rows()))


def blanked(students: pl.DataFrame, is_not_a_student: pl.Expr | pl.Series) -> pl.DataFrame:
    """The frame with "" in every cell of the rows that are not about a student."""
    return students.select(
        pl.when(is_not_a_student).then(pl.lit("")).otherwise(name).alias(name) for name in students.columns
    )
