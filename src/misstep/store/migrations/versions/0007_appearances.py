"""How each import named its students, and whose answers stand where two imports disagree."""

from collections import defaultdict
from itertools import count

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    appearances = op.create_table(
        "appearances",
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("import_id", sa.Text(), nullable=True),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("given_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("teaching_group", sa.Text(), nullable=False),
        *(
            sa.ForeignKeyConstraint(
                ["class_id", column],
                [f"{table}.class_id", f"{table}.id"],
                f"fk_appearances_{table}",
                ondelete="CASCADE",
            )
            for table, column in (("students", "student_id"), ("imports", "import_id"))
        ),
        sa.PrimaryKeyConstraint("class_id", "number", name="pk_appearances"),
    )
    for column in ("student_id", "import_id"):
        op.create_index(f"ix_appearances_class_id_{column}", "appearances", ["class_id", column])
    op.add_column("imports", sa.Column("stands", sa.Text(), nullable=False, server_default="both"))
    op.add_column("responses", sa.Column("appearance", sa.Integer(), nullable=False, server_default="0"))
    op.bulk_insert(appearances, _appearances())
    op.execute(
        "UPDATE responses SET appearance = (SELECT number FROM appearances a WHERE a.class_id = responses.class_id "
        "AND a.student_id = responses.student_id AND a.import_id = responses.import_id)"
    )


def _appearances() -> list[dict[str, object]]:
    """A student appears in each import that has their responses. One from a class list also appears outside any."""
    connection, imports_of, numbers = op.get_bind(), defaultdict(list), count(1)
    answered = sa.text(
        "SELECT DISTINCT r.class_id, r.student_id, i.id, i.name, i.created FROM responses r "
        "JOIN imports i ON i.class_id = r.class_id AND i.id = r.import_id ORDER BY i.created"
    )
    for class_id, student_id, import_id, name, _ in connection.execute(answered):
        imports_of[class_id, student_id].append((import_id, "API" if name.startswith("API batch ") else "upgrade"))
    columns = [sa.column(name, sa.Text()) for name in ("class_id", "id", "name", "teaching_group")]
    rows = []
    for student in connection.execute(sa.select(sa.table("students", *columns, sa.column("aliases", sa.JSON())))):
        places = imports_of[student.class_id, student.id]
        for import_id, source in [(None, "typed"), *places] if student.aliases or not places else places:
            rows.append(
                {
                    "class_id": student.class_id,
                    "number": next(numbers),
                    "student_id": student.id,
                    "import_id": import_id,
                    "source": source,
                    "given_id": student.id,
                    "name": student.name,
                    "aliases": [] if import_id else student.aliases,
                    "teaching_group": student.teaching_group,
                }
            )
    return rows
