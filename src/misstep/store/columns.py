"""The kinds of column that the tables of `schema` are made from."""

from typing import Any

from sqlalchemy import (
    Column,
    Dialect,
    ForeignKey,
    ForeignKeyConstraint,
    Text,
    TypeDecorator,
)


class SafeText(TypeDecorator[str]):
    """Text that both databases take: PostgreSQL has no NUL character."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


def key(name: str) -> Column[str]:
    return Column(name, SafeText, primary_key=True)


def required(name: str, kind: Any = SafeText, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def class_id(*, primary_key: bool = True) -> Column[str]:
    link = ForeignKey("classes.id", ondelete="CASCADE")
    return Column("class_id", SafeText, link, primary_key=primary_key, nullable=False, index=not primary_key)


def teacher_id(*, nullable: bool = False, **options: Any) -> Column[str]:
    link = ForeignKey("teachers.id", ondelete="CASCADE")
    return Column("teacher_id", SafeText, link, nullable=nullable, **options)


def deleted_with(table: str, **columns: str) -> ForeignKeyConstraint:
    """Rows are deleted with the row of `table` that they refer to."""
    return ForeignKeyConstraint(list(columns), [f"{table}.{name}" for name in columns.values()], ondelete="CASCADE")
