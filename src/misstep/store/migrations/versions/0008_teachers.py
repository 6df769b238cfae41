"""Teachers' accounts. All that the one teacher had becomes the first administrator's."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    teachers = op.create_table(
        "teachers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=True),
        sa.Column("is_administrator", sa.Boolean(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("issuer", sa.Text(), nullable=True),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("last_signed_in", sa.DateTime(), nullable=True),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_teachers"),
        sa.UniqueConstraint("email", name="uq_teachers_email"),
    )
    first = {"id": "admin", "name": "Administrator", "is_administrator": True, "created": datetime.now()}
    op.bulk_insert(teachers, [first])

    op.create_table(
        "class_teachers",
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("teacher_id", sa.Text(), nullable=False, index=True),
        sa.Column("is_owner", sa.Boolean(), nullable=False),
        _deleted_with("class_teachers", "class_id", "classes"),
        _deleted_with("class_teachers", "teacher_id", "teachers"),
        sa.PrimaryKeyConstraint("class_id", "teacher_id", name="pk_class_teachers"),
    )
    op.execute("INSERT INTO class_teachers (class_id, teacher_id, is_owner) SELECT id, 'admin', true FROM classes")

    op.create_table(
        "account_links",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("teacher_id", sa.Text(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("expires", sa.DateTime(), nullable=False),
        _deleted_with("account_links", "teacher_id", "teachers"),
        sa.PrimaryKeyConstraint("digest", name="pk_account_links"),
    )
    op.create_table(
        "api_tokens",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("teacher_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("class_id", sa.Text(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("revoked", sa.DateTime(), nullable=True),
        _deleted_with("api_tokens", "teacher_id", "teachers"),
        _deleted_with("api_tokens", "class_id", "classes"),
        sa.PrimaryKeyConstraint("id", name="pk_api_tokens"),
        sa.UniqueConstraint("digest", name="uq_api_tokens_digest"),
    )

    # SQLite copies and drops a table to alter it. No other table refers to these two, so nothing is deleted with them.
    for table in ("sessions", "jobs"):
        with op.batch_alter_table(table) as altered:
            altered.add_column(sa.Column("teacher_id", sa.Text(), nullable=True))
            altered.create_foreign_key(f"fk_{table}_teachers", "teachers", ["teacher_id"], ["id"], ondelete="CASCADE")
    op.execute("UPDATE jobs SET teacher_id = 'admin' WHERE class_id IS NULL")
    op.execute("UPDATE sessions SET teacher_id = 'admin'")
    with op.batch_alter_table("sessions") as altered:
        altered.alter_column("teacher_id", nullable=False)


def _deleted_with(table: str, column: str, parent: str) -> Any:
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=f"fk_{table}_{parent}", ondelete="CASCADE")
