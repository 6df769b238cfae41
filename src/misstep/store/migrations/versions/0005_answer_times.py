"""When each online answer was given, and when a script was last cleared, so that late arrivals replace nothing."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("answers", sa.Column("given", sa.BigInteger(), nullable=True))
    op.add_column("scripts", sa.Column("cleared", sa.BigInteger(), nullable=True))
