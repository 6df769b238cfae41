"""The school year with which a class ended, and how long answers are kept. No class has ended, and all are kept."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("classes", sa.Column("year", sa.Text(), nullable=True))
    op.add_column("classes", sa.Column("ended", sa.DateTime(), nullable=True))
    op.create_table(
        "retention",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("months", sa.Integer(), nullable=False),
        sa.Column("chosen", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_retention"),
    )
