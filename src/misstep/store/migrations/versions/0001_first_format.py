"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_classes"),
    )
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("expires", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_sessions"),
    )
    op.create_table(
        "edits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_edits_classes", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_edits"),
    )
    op.create_index("ix_edits_class_id", "edits", ["class_id"])
    op.create_table(
        "imports",
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("layout", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("responses", sa.Integer(), nullable=False),
        sa.Column("left_out", sa.Integer(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_imports_classes", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("class_id", "id", name="pk_imports"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("class_id", sa.Text(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("request", sa.JSON(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("done", sa.Integer(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=True),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_jobs_classes", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
    )
    op.create_index("ix_jobs_class_id", "jobs", ["class_id"])
    op.create_table(
        "questions",
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_questions_classes", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("class_id", "digest", name="pk_questions"),
    )
    op.create_table(
        "quizzes",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("questions", sa.JSON(), nullable=False),
        sa.Column("none_of_the_above", sa.Boolean(), nullable=False),
        sa.Column("corrections", sa.JSON(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("published", sa.DateTime(), nullable=True),
        sa.Column("closed", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_quizzes_classes", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_quizzes"),
    )
    op.create_index("ix_quizzes_class_id", "quizzes", ["class_id"])
    op.create_table(
        "students",
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("teaching_group", sa.Text(), nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_students_classes", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("class_id", "id", name="pk_students"),
    )
    op.create_table(
        "handouts",
        sa.Column("quiz_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("layout", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["quiz_id"], ["quizzes.id"], name="fk_handouts_quizzes", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("quiz_id", "number", name="pk_handouts"),
    )
    op.create_table(
        "rejections",
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("misconception", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id", "student_id"],
            ["students.class_id", "students.id"],
            name="fk_rejections_students",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("class_id", "student_id", "misconception", name="pk_rejections"),
    )
    op.create_table(
        "responses",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("import_id", sa.Text(), nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("response", sa.Text(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=True),
        sa.Column("options", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id", "import_id"],
            ["imports.class_id", "imports.id"],
            name="fk_responses_imports",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["class_id", "question"],
            ["questions.class_id", "questions.digest"],
            name="fk_responses_questions",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["class_id", "student_id"],
            ["students.class_id", "students.id"],
            name="fk_responses_students",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_responses"),
    )
    op.create_index("ix_responses_class_id_import_id", "responses", ["class_id", "import_id"])
    op.create_index("ix_responses_class_id_question", "responses", ["class_id", "question"])
    op.create_index("ix_responses_class_id_student_id", "responses", ["class_id", "student_id"])
    op.create_table(
        "scripts",
        sa.Column("quiz_id", sa.Text(), nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("class_id", sa.Text(), nullable=False),
        sa.Column("link", sa.Text(), nullable=False),
        sa.Column("handout", sa.Integer(), nullable=False),
        sa.Column("sheet", sa.Text(), nullable=False),
        sa.Column("online", sa.Boolean(), nullable=False),
        sa.Column("handed_in", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["class_id", "student_id"],
            ["students.class_id", "students.id"],
            name="fk_scripts_students",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id", "handout"],
            ["handouts.quiz_id", "handouts.number"],
            name="fk_scripts_handouts",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("quiz_id", "student_id", name="pk_scripts"),
        sa.UniqueConstraint("link", name="uq_scripts_link"),
    )
    op.create_index("ix_scripts_class_id_student_id", "scripts", ["class_id", "student_id"])
    op.create_table(
        "answers",
        sa.Column("quiz_id", sa.Text(), nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("place", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("chosen", sa.Text(), nullable=False),
        sa.Column("written", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["quiz_id", "student_id"],
            ["scripts.quiz_id", "scripts.student_id"],
            name="fk_answers_scripts",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("quiz_id", "student_id", "place", name="pk_answers"),
    )
