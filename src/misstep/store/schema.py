"""The tables. A change here needs a revision in migrations/, which a test holds to this file."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class SafeText(TypeDecorator[str]):
    """Text that both databases take: PostgreSQL has no NUL character."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


def _key(name: str) -> Column[str]:
    return Column(name, SafeText, primary_key=True)


def _needed(name: str, kind: Any = SafeText, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _of_class(*, primary_key: bool = True) -> Column[str]:
    link = ForeignKey("classes.id", ondelete="CASCADE")
    return Column("class_id", SafeText, link, primary_key=primary_key, nullable=False, index=not primary_key)


def _goes_with(table: str, **columns: str) -> ForeignKeyConstraint:
    """Rows are deleted with the row of `table` that they refer to."""
    return ForeignKeyConstraint(list(columns), [f"{table}.{name}" for name in columns.values()], ondelete="CASCADE")


classes = Table(
    "classes",
    metadata,
    _key("id"),
    _needed("name"),
    _needed("simulated", Boolean),
    _needed("revision"),  # random, and new whenever anything that prototypes rest on has changed
    _needed("created", DateTime),
)
students = Table(
    "students", metadata, _of_class(), _key("id"), _needed("name"), _needed("teaching_group"), _needed("aliases", JSON)
)

imports = Table(
    "imports",
    metadata,
    _of_class(),
    _key("id"),
    _needed("name"),
    _needed("layout"),
    _needed("digest"),  # tells a retry from another batch under the same id
    _needed("responses", Integer),
    _needed("left_out", Integer),
    _needed("created", DateTime),
)
questions = Table("questions", metadata, _of_class(), _key("digest"), _needed("content", JSON))
responses = Table(
    "responses",
    metadata,
    Column("id", Integer, primary_key=True),
    _needed("class_id"),
    _needed("import_id"),
    _needed("student_id"),
    _needed("question"),
    _needed("response"),
    Column("time", DateTime),
    _needed("options", Integer),
    _goes_with("imports", class_id="class_id", import_id="id"),
    _goes_with("students", class_id="class_id", student_id="id"),
    _goes_with("questions", class_id="class_id", question="digest"),
    Index(None, "class_id", "import_id"),
    Index(None, "class_id", "student_id"),
    Index(None, "class_id", "question"),
)

rejections = Table(
    "rejections",
    metadata,
    _key("class_id"),
    _key("student_id"),
    _key("misconception"),
    _needed("name"),
    _goes_with("students", class_id="class_id", student_id="id"),
)
edits = Table(
    "edits",
    metadata,
    Column("id", Integer, primary_key=True),
    _of_class(primary_key=False),
    _needed("question"),
    _needed("before"),  # blank for an option that the teacher added
    _needed("after"),  # blank for one that they vetoed
)

quizzes = Table(
    "quizzes",
    metadata,
    _key("id"),
    _of_class(primary_key=False),
    _needed("title"),
    _needed("questions", JSON),
    _needed("none_of_the_above", Boolean),
    _needed("corrections", JSON),  # keys by question id; null voids the question
    _needed("revision"),
    _needed("created", DateTime),
    Column("published", DateTime),
    Column("closed", DateTime),
)
handouts = Table(
    "handouts",
    metadata,
    _key("quiz_id"),
    Column("number", Integer, primary_key=True, autoincrement=False),
    _needed("digest"),
    _needed("layout", LargeBinary),
    _goes_with("quizzes", quiz_id="id"),
)
scripts = Table(
    "scripts",
    metadata,
    _key("quiz_id"),
    _key("student_id"),
    _needed("class_id"),
    _needed("link", unique=True),
    _needed("handout", Integer),
    _needed("sheet"),
    _needed("online", Boolean),  # the student has answered through their link
    Column("handed_in", DateTime),
    _goes_with("handouts", quiz_id="quiz_id", handout="number"),
    _goes_with("students", class_id="class_id", student_id="id"),
    Index(None, "class_id", "student_id"),
)
answers = Table(
    "answers",
    metadata,
    _key("quiz_id"),
    _key("student_id"),
    Column("place", Integer, primary_key=True, autoincrement=False),
    _needed("chosen"),  # an option's text
    _needed("written"),
    _goes_with("scripts", quiz_id="quiz_id", student_id="student_id"),
)
hand_marks = Table(
    "hand_marks",
    metadata,
    Column("id", Integer, primary_key=True),
    _of_class(primary_key=False),
    Column("quiz_id", SafeText),  # Null for an imported response.
    Column("student_id", SafeText),  # Null if the mark is for everyone who gives an equal answer.
    _needed("question_id"),
    _needed("response"),
    _needed("verdict"),
    _needed("key"),  # The question's key when the mark was set.
    _goes_with("quizzes", quiz_id="id"),
    _goes_with("students", class_id="class_id", student_id="id"),
)

jobs = Table(
    "jobs",
    metadata,
    _key("id"),
    Column("class_id", SafeText, ForeignKey("classes.id", ondelete="CASCADE"), index=True),
    _needed("digest"),
    _needed("request", JSON),
    _needed("state"),
    _needed("stage"),
    _needed("done", Integer),
    _needed("total", Integer),
    _needed("message"),
    Column("result", JSON),
    _needed("created", DateTime),
)
sessions = Table("sessions", metadata, _key("digest"), _needed("expires", DateTime))
