"""Who a row is about."""

import polars as pl

from misstep.formats.headers import FOOTER, STUDENT_ROLES

_NOBODY = rf"(?i)^(?:{FOOTER}|)[[:punct:]]*$"  # a footer, or a ruled line


def read_student_columns(cells: pl.DataFrame) -> pl.DataFrame:
    """A log's `id`, `name`, `alias` and `class`, from trimmed columns that are named by role.

    A person known only by name has no `id`. An `alias` is an email address, or a second id that a roster may use.
    """
    cells = cells.with_columns(
        pl.lit("").alias(role) for role in (*STUDENT_ROLES, "alias", "class") if role not in cells.columns
    )
    given = {role: pl.when(pl.col(role) != "").then(role) for role in STUDENT_ROLES}
    full = pl.concat_str("first_name", "last_name", separator=" ").str.strip_chars()
    people = cells.select(
        pl.coalesce(given["student_id"], "student").alias("id"),
        pl.coalesce(given["name"], pl.when(full != "").then(full), "student").alias("name"),
        pl.when(pl.col("email").str.contains("@", literal=True)).then("email").otherwise("alias").alias("alias"),
        "class",
    )
    nobody = pl.all_horizontal(pl.col("id", "name", "alias").str.contains(_NOBODY))
    return people.select(pl.when(nobody).then(pl.lit("")).otherwise(name).alias(name) for name in people.columns)
