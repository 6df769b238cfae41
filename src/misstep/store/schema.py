"""The tables. A change here needs a revision in migrations/, and a test checks that the two agree."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
)

from misstep.store.columns import SafeText, class_id, deleted_with, key, required, teacher_id

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


classes = Table(
    "classes",
    metadata,
    key("id"),
    required("name"),
    required("simulated", Boolean),
    required("revision"),  # Random. It changes whenever the evidence or the decisions about it change.
    required("created", DateTime),
    Column("year", SafeText),  # The name of the school year with which it ended. Null while it is still going.
    Column("ended", DateTime),
)
students = Table(
    "students",
    metadata,
    class_id(),
    key("id"),
    required("name"),
    required("teaching_group"),
    required("aliases", JSON),
)

imports = Table(
    "imports",
    metadata,
    class_id(),
    key("id"),
    required("name"),
    required("layout"),
    required("digest"),  # Tells a retry from a different batch that has the same id.
    required("responses", Integer),
    required("left_out", Integer),
    required("created", DateTime),
    required("stands", server_default="both"),  # Whose answer counts where it disagrees with an earlier import.
)
appearances = Table(
    "appearances",
    metadata,
    key("class_id"),
    Column("number", Integer, primary_key=True, autoincrement=False),
    required("student_id"),
    Column("import_id", SafeText),  # Null for what the teacher typed.
    required("source"),
    required("given_id"),
    required("name"),
    required("aliases", JSON),
    required("teaching_group"),
    deleted_with("students", class_id="class_id", student_id="id"),
    deleted_with("imports", class_id="class_id", import_id="id"),
    Index(None, "class_id", "student_id"),
    Index(None, "class_id", "import_id"),
)
questions = Table("questions", metadata, class_id(), key("digest"), required("content", JSON))
responses = Table(
    "responses",
    metadata,
    Column("id", Integer, primary_key=True),
    required("class_id"),
    required("import_id"),
    required("student_id"),
    required("question"),
    required("response"),
    Column("time", DateTime),
    required("options", Integer),
    required("batch", Integer, server_default="0"),  # The place of its sheet in the import, where that matters.
    required("appearance", Integer, server_default="0"),  # The number of the appearance that named its student.
    deleted_with("imports", class_id="class_id", import_id="id"),
    deleted_with("students", class_id="class_id", student_id="id"),
    deleted_with("questions", class_id="class_id", question="digest"),
    Index(None, "class_id", "import_id"),
    Index(None, "class_id", "student_id"),
    Index(None, "class_id", "question"),
)

rejections = Table(
    "rejections",
    metadata,
    key("class_id"),
    key("student_id"),
    key("misconception"),
    required("name"),
    deleted_with("students", class_id="class_id", student_id="id"),
)
edits = Table(
    "edits",
    metadata,
    Column("id", Integer, primary_key=True),
    class_id(primary_key=False),
    required("question"),
    required("before"),  # Blank for an option that the teacher added.
    required("after"),  # Blank for an option that they vetoed.
)
plans = Table(
    "plans",
    metadata,
    class_id(),
    key("shape"),
    required("plan"),  # Blank once the teacher has removed it, which also overrules a plan that a question carries.
)

quizzes = Table(
    "quizzes",
    metadata,
    key("id"),
    class_id(primary_key=False),
    required("title"),
    required("questions", JSON),
    required("none_of_the_above", Boolean),
    required("corrections", JSON),  # Keys by question id. Null voids the question.
    required("revision"),
    required("created", DateTime),
    Column("published", DateTime),
    Column("closed", DateTime),
)
handouts = Table(
    "handouts",
    metadata,
    key("quiz_id"),
    Column("number", Integer, primary_key=True, autoincrement=False),
    required("digest"),
    required("layout", LargeBinary),
    deleted_with("quizzes", quiz_id="id"),
)
scripts = Table(
    "scripts",
    metadata,
    key("quiz_id"),
    key("student_id"),
    required("class_id"),
    required("link", unique=True),
    required("handout", Integer),
    required("sheet"),
    required("online", Boolean),  # The student has answered through their link.
    Column("handed_in", DateTime),  # Closing the quiz does not set this, so that it can be undone.
    Column("cleared", BigInteger),  # When it was last cleared, in milliseconds since 1970.
    deleted_with("handouts", quiz_id="quiz_id", handout="number"),
    deleted_with("students", class_id="class_id", student_id="id"),
    Index(None, "class_id", "student_id"),
)
answers = Table(
    "answers",
    metadata,
    key("quiz_id"),
    key("student_id"),
    Column("place", Integer, primary_key=True, autoincrement=False),
    required("chosen"),  # An option's text.
    required("written"),
    Column("given", BigInteger),  # When it was given online, in milliseconds since 1970.
    deleted_with("scripts", quiz_id="quiz_id", student_id="student_id"),
)
doubts = Table(
    "doubts",
    metadata,
    key("quiz_id"),
    key("student_id"),
    Column("place", Integer, primary_key=True, autoincrement=False),
    required("reason"),
    required("letters"),
    required("source"),
    Column("picture", LargeBinary),  # Null for a page that has not been scanned, and in a restored class.
    deleted_with("scripts", quiz_id="quiz_id", student_id="student_id"),
)
hand_marks = Table(
    "hand_marks",
    metadata,
    Column("id", Integer, primary_key=True),
    class_id(primary_key=False),
    Column("quiz_id", SafeText),  # Null for an imported response.
    Column("student_id", SafeText),  # Null if the mark is for everyone who gives an equal answer.
    required("question_id"),
    required("response"),
    required("verdict"),
    required("key"),  # The question's key when the mark was set.
    deleted_with("quizzes", quiz_id="id"),
    deleted_with("students", class_id="class_id", student_id="id"),
)

library = Table(
    "library",
    metadata,
    key("id"),
    teacher_id(index=True),
    required("title"),
    required("is_shared", Boolean),
    required("none_of_the_above", Boolean),
    required("changed", DateTime),
)
library_questions = Table(
    "library_questions",
    metadata,
    key("library_id"),
    key("id"),
    required("place", Integer),
    required("words"),  # What a search looks in. It comes before the content, so that SQLite reads no picture for it.
    required("edits", JSON),
    required("content", JSON),
    deleted_with("library", library_id="id"),
    Index(None, "library_id", "place"),
)
library_uses = Table(
    "library_uses",
    metadata,
    key("quiz_id"),
    required("library_id", index=True),
    deleted_with("quizzes", quiz_id="id"),
    deleted_with("library", library_id="id"),
)
retention = Table("retention", metadata, key("id"), required("months", Integer), required("chosen", DateTime))

jobs = Table(
    "jobs",
    metadata,
    key("id"),
    Column("class_id", SafeText, ForeignKey("classes.id", ondelete="CASCADE"), index=True),
    required("digest"),
    required("request", JSON),
    required("state"),
    required("stage"),
    required("done", Integer),
    required("total", Integer),
    required("message"),
    Column("result", JSON),
    required("created", DateTime),
    teacher_id(nullable=True),  # Set only for a job that has no class.
)

teachers = Table(
    "teachers",
    metadata,
    key("id"),
    required("name"),
    Column("email", SafeText, unique=True),  # Only the first administrator can be without one.
    required("is_administrator", Boolean),
    Column("password_hash", SafeText),
    Column("issuer", SafeText),
    Column("subject", SafeText),
    Column("last_signed_in", DateTime),
    required("created", DateTime),
)
class_teachers = Table(
    "class_teachers",
    metadata,
    class_id(),
    teacher_id(primary_key=True, index=True),
    required("is_owner", Boolean),
)
sessions = Table("sessions", metadata, key("digest"), required("expires", DateTime), teacher_id())
account_links = Table(
    "account_links",
    metadata,
    key("digest"),
    teacher_id(),
    required("purpose"),
    required("expires", DateTime),
)
api_tokens = Table(
    "api_tokens",
    metadata,
    key("id"),
    teacher_id(),
    required("name"),
    required("scope"),
    Column("class_id", SafeText, ForeignKey("classes.id", ondelete="CASCADE")),  # Null for all the teacher's classes.
    required("digest", unique=True),
    required("created", DateTime),
    Column("revoked", DateTime),
)
