"""The library of quizzes."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "library",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("teacher_id", sa.Text(), nullable=False, index=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("is_shared", sa.Boolean(), nullable=False),
        sa.Column("none_of_the_above", sa.Boolean(), nullable=False),
        sa.Column("changed", sa.DateTime(), nullable=False),
        _deleted_with("library", "teacher_id", "teachers"),
        sa.PrimaryKeyConstraint("id", name="pk_library"),
    )
    op.create_table(
        "library_questions",
        sa.Column("library_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("edits", sa.JSON(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        _deleted_with("library_questions", "library_id", "library"),
        sa.PrimaryKeyConstraint("library_id", "id", name="pk_library_questions"),
        sa.Index("ix_library_questions_library_id_place", "library_id", "place"),
    )
    op.create_table(
        "library_uses",
        sa.Column("quiz_id", sa.Text(), nullable=False),
        sa.Column("library_id", sa.Text(), nullable=False, index=True),
        _deleted_with("library_uses", "quiz_id", "quizzes"),
        _deleted_with("library_uses", "library_id", "library"),
        sa.PrimaryKeyConstraint("quiz_id", name="pk_library_uses"),
    )


def _deleted_with(table: str, column: str, parent: str) -> Any:
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=f"fk_{table}_{parent}", ondelete="CASCADE")
