"""The tables. A change here needs a revision in migrations/, and a test checks that the two agree."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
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


def _required(name: str, kind: Any = SafeText, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _class_id(*, primary_key: bool = True) -> Column[str]:
    link = ForeignKey("classes.id", ondelete="CASCADE")
    return Column("class_id", SafeText, link, primary_key=primary_key, nullable=False, index=not primary_key)


def _teacher_id(*, nullable: bool = False, **options: Any) -> Column[str]:
    link = ForeignKey("teachers.id", ondelete="CASCADE")
    return Column("teacher_id", SafeText, link, nullable=nullable, **options)


def _deleted_with(table: str, **columns: str) -> ForeignKeyConstraint:
    """Rows are deleted with the row of `table` that they refer to."""
    return ForeignKeyConstraint(list(columns), [f"{table}.{name}" for name in columns.values()], ondelete="CASCADE")


classes = Table(
    "classes",
    metadata,
    _key("id"),
    _required("name"),
    _required("simulated", Boolean),
    _required("revision"),  # Random. It changes whenever the evidence or the decisions about it change.
    _required("created", DateTime),
    Column("year", SafeText),  # The name of the school year with which it ended. Null while it is still going.
    Column("ended", DateTime),
)
students = Table(
    "students",
    metadata,
    _class_id(),
    _key("id"),
    _required("name"),
    _required("teaching_group"),
    _required("aliases", JSON),
)

imports = Table(
    "imports",
    metadata,
    _class_id(),
    _key("id"),
    _required("name"),
    _required("layout"),
    _required("digest"),  # Tells a retry from a different batch that has the same id.
    _required("responses", Integer),
    _required("left_out", Integer),
    _required("created", DateTime),
    _required("stands", server_default="both"),  # Whose answer counts where it disagrees with an earlier import.
)
appearances = Table(
    "appearances",
    metadata,
    _key("class_id"),
    Column("number", Integer, primary_key=True, autoincrement=False),
    _required("student_id"),
    Column("import_id", SafeText),  # Null for what the teacher typed.
    _required("source"),
    _required("given_id"),
    _required("name"),
    _required("aliases", JSON),
    _required("teaching_group"),
    _deleted_with("students", class_id="class_id", student_id="id"),
    _deleted_with("imports", class_id="class_id", import_id="id"),
    Index(None, "class_id", "student_id"),
    Index(None, "class_id", "import_id"),
)
questions = Table("questions", metadata, _class_id(), _key("digest"), _required("content", JSON))
responses = Table(
    "responses",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("class_id"),
    _required("import_id"),
    _required("student_id"),
    _required("question"),
    _required("response"),
    Column("time", DateTime),
    _required("options", Integer),
    _required("batch", Integer, server_default="0"),  # The place of its sheet in the import, where that matters.
    _required("appearance", Integer, server_default="0"),  # The number of the appearance that named its student.
    _deleted_with("imports", class_id="class_id", import_id="id"),
    _deleted_with("students", class_id="class_id", student_id="id"),
    _deleted_with("questions", class_id="class_id", question="digest"),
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
    _required("name"),
    _deleted_with("students", class_id="class_id", student_id="id"),
)
edits = Table(
    "edits",
    metadata,
    Column("id", Integer, primary_key=True),
    _class_id(primary_key=False),
    _required("question"),
    _required("before"),  # blank for an option that the teacher added
    _required("after"),  # blank for an option that they vetoed
)
plans = Table(
    "plans",
    metadata,
    _class_id(),
    _key("shape"),
    _required("plan"),  # Blank once the teacher has removed it, which also overrules a plan that a question carries.
)

quizzes = Table(
    "quizzes",
    metadata,
    _key("id"),
    _class_id(primary_key=False),
    _required("title"),
    _required("questions", JSON),
    _required("none_of_the_above", Boolean),
    _required("corrections", JSON),  # keys by question id; null voids the question
    _required("revision"),
    _required("created", DateTime),
    Column("published", DateTime),
    Column("closed", DateTime),
)
handouts = Table(
    "handouts",
    metadata,
    _key("quiz_id"),
    Column("number", Integer, primary_key=True, autoincrement=False),
    _required("digest"),
    _required("layout", LargeBinary),
    _deleted_with("quizzes", quiz_id="id"),
)
scripts = Table(
    "scripts",
    metadata,
    _key("quiz_id"),
    _key("student_id"),
    _required("class_id"),
    _required("link", unique=True),
    _required("handout", Integer),
    _required("sheet"),
    _required("online", Boolean),  # the student has answered through their link
    Column("handed_in", DateTime),  # Closing the quiz does not set this, so that it can be undone.
    Column("cleared", BigInteger),  # When it was last cleared, in milliseconds since 1970.
    _deleted_with("handouts", quiz_id="quiz_id", handout="number"),
    _deleted_with("students", class_id="class_id", student_id="id"),
    Index(None, "class_id", "student_id"),
)
answers = Table(
    "answers",
    metadata,
    _key("quiz_id"),
    _key("student_id"),
    Column("place", Integer, primary_key=True, autoincrement=False),
    _required("chosen"),  # an option's text
    _required("written"),
    Column("given", BigInteger),  # When it was given online, in milliseconds since 1970.
    _deleted_with("scripts", quiz_id="quiz_id", student_id="student_id"),
)
doubts = Table(
    "doubts",
    metadata,
    _key("quiz_id"),
    _key("student_id"),
    Column("place", Integer, primary_key=True, autoincrement=False),
    _required("reason"),
    _required("letters"),
    _required("source"),
    Column("picture", LargeBinary),  # Null for a page that has not been scanned, and in a restored class.
    _deleted_with("scripts", quiz_id="quiz_id", student_id="student_id"),
)
hand_marks = Table(
    "hand_marks",
    metadata,
    Column("id", Integer, primary_key=True),
    _class_id(primary_key=False),
    Column("quiz_id", SafeText),  # Null for an imported response.
    Column("student_id", SafeText),  # Null if the mark is for everyone who gives an equal answer.
    _required("question_id"),
    _required("response"),
    _required("verdict"),
    _required("key"),  # The question's key when the mark was set.
    _deleted_with("quizzes", quiz_id="id"),
    _deleted_with("students", class_id="class_id", student_id="id"),
)

library = Table(
    "library",
    metadata,
    _key("id"),
    _teacher_id(index=True),
    _required("title"),
    _required("is_shared", Boolean),
    _required("none_of_the_above", Boolean),
    _required("changed", DateTime),
)
library_questions = Table(
    "library_questions",
    metadata,
    _key("library_id"),
    _key("id"),
    _required("place", Integer),
    _required("words"),  # What a search looks in. It comes before the content, so that SQLite reads no picture for it.
    _required("edits", JSON),
    _required("content", JSON),
    _deleted_with("library", library_id="id"),
    Index(None, "library_id", "place"),
)
library_uses = Table(
    "library_uses",
    metadata,
    _key("quiz_id"),
    _required("library_id", index=True),
    _deleted_with("quizzes", quiz_id="id"),
    _deleted_with("library", library_id="id"),
)
retention = Table("retention", metadata, _key("id"), _required("months", Integer), _required("chosen", DateTime))

jobs = Table(
    "jobs",
    metadata,
    _key("id"),
    Column("class_id", SafeText, ForeignKey("classes.id", ondelete="CASCADE"), index=True),
    _required("digest"),
    _required("request", JSON),
    _required("state"),
    _required("stage"),
    _required("done", Integer),
    _required("total", Integer),
    _required("message"),
    Column("result", JSON),
    _required("created", DateTime),
    _teacher_id(nullable=True),  # Set only for a job that has no class.
)

teachers = Table(
    "teachers",
    metadata,
    _key("id"),
    _required("name"),
    Column("email", SafeText, unique=True),  # Only the first administrator can be without one.
    _required("is_administrator", Boolean),
    Column("password_hash", SafeText),
    Column("issuer", SafeText),
    Column("subject", SafeText),
    Column("last_signed_in", DateTime),
    _required("created", DateTime),
)
class_teachers = Table(
    "class_teachers",
    metadata,
    _class_id(),
    _teacher_id(primary_key=True, index=True),
    _required("is_owner", Boolean),
)
sessions = Table("sessions", metadata, _key("digest"), _required("expires", DateTime), _teacher_id())
account_links = Table(
    "account_links",
    metadata,
    _key("digest"),
    _teacher_id(),
    _required("purpose"),
    _required("expires", DateTime),
)
api_tokens = Table(
    "api_tokens",
    metadata,
    _key("id"),
    _teacher_id(),
    _required("name"),
    _required("scope"),
    Column("class_id", SafeText, ForeignKey("classes.id", ondelete="CASCADE")),  # Null for all the teacher's classes.
    _required("digest", unique=True),
    _required("created", DateTime),
    Column("revoked", DateTime),
)
