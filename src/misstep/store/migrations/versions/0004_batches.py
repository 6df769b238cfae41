"""The order of the sheets in an import, which orders their undated responses."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("responses", sa.Column("batch", sa.Integer(), nullable=False, server_default="0"))
