"""What scans have left in doubt, each with its picture."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "doubts",
        sa.Column("quiz_id", sa.Text(), nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("letters", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("picture", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["quiz_id", "student_id"],
            ["scripts.quiz_id", "scripts.student_id"],
            name="fk_doubts_scripts",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("quiz_id", "student_id", "place", name="pk_doubts"),
    )
