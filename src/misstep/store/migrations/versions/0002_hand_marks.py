"""Marks set by hand, and a verdict in each stored result of `explain`."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "hand_marks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("quiz_id", sa.Text(), nullable=True),
        sa.Column("student_id", sa.Text(), nullable=True),
        sa.Column("question_id", sa.Text(), nullable=False),
        sa.Column("response", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_hand_marks_classes", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["quiz_id"], ["quizzes.id"], name="fk_hand_marks_quizzes", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["class_id", "student_id"],
            ["students.class_id", "students.id"],
            name="fk_hand_marks_students",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_hand_marks"),
    )
    op.create_index("ix_hand_marks_class_id", "hand_marks", ["class_id"])

    jobs = sa.table("jobs", sa.column("id", sa.Text()), sa.column("result", sa.JSON()))
    for id_, result in op.get_bind().execute(sa.select(jobs)).all():
        if result:
            verdict = "right" if result["correct"] else "wrong"
            op.execute(jobs.update().where(jobs.c.id == id_).values(result=result | {"verdict": verdict}))
