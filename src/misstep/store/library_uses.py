"""Between the library and classes: giving a quiz to a class, and saving a class's quiz in the library.

Each side gets a copy, so nothing that is done to one changes the other.
"""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from misstep.records import InputError, Question
from misstep.store import classes, decisions, library, library_questions, plans, quizzes, sharing
from misstep.store import schema as s
from misstep.store.classes import LONGEST_NAME
from misstep.store.database import upsert
from misstep.store.library import LibraryQuiz
from misstep.store.library_questions import LibraryQuestion
from misstep.store.quizzes import MOST_QUESTIONS, StoredQuiz
from misstep.store.redaction import Redactor


def give(tx: Connection, library_id: str, class_id: str) -> StoredQuiz:
    """A class's draft of a library quiz."""
    original = library.find(tx, library_id)
    if original.is_bank or not original.size:
        raise InputError(f"A class's quiz has from 1 to {MOST_QUESTIONS} questions, and this has {original.size:,}.")
    draft = new_draft(tx, class_id, original.title, library_questions.of_quiz(tx, library_id))
    quizzes.update(tx, draft.id, none_of_the_above=original.none_of_the_above)
    _link(tx, draft.id, library_id)
    return quizzes.find(tx, draft.id)


def new_draft(tx: Connection, class_id: str, title: str, entries: Sequence[LibraryQuestion]) -> StoredQuiz:
    """The class's own plans and decisions overrule those that the entries bring."""
    draft = quizzes.create(tx, class_id, title, [entry.question for entry in entries])
    _bring_edits(tx, class_id, entries)
    return draft


def add_to_draft(tx: Connection, quiz_id: str, entries: Sequence[LibraryQuestion]) -> StoredQuiz:
    draft = quizzes.locked_draft(tx, quiz_id)
    quizzes.set_questions(tx, quiz_id, [*draft.questions, *(entry.question for entry in entries)])
    _bring_edits(tx, draft.class_id, entries)
    return quizzes.find(tx, quiz_id)


def entries_of(tx: Connection, quiz: StoredQuiz, planned: Sequence[Question] | None = None) -> list[LibraryQuestion]:
    """A class's quiz with its corrected keys, plans and edits, and without its void questions.

    `planned` has its current questions with their plans, if those may have come from a model.
    """
    if planned is None:
        planned = plans.planned_questions(tx, classes.find(tx, quiz.class_id), quiz.current_questions)
    edits = decisions.edits_of(tx, quiz.class_id, planned)
    return [LibraryQuestion(question, edits[question.id]) for question in planned if not quiz.is_void(question.id)]


def save(tx: Connection, quiz: StoredQuiz, entries: Sequence[LibraryQuestion], teacher_id: str) -> str:
    """The id of a new library quiz. Its title has no student's name, since it may be shared and outlive the class."""
    library_id = library.create(tx, teacher_id, _title_of(tx, quiz), none_of_the_above=quiz.none_of_the_above)
    library_questions.add(tx, library_id, entries)
    _link(tx, quiz.id, library_id)
    return library_id


def save_over(tx: Connection, quiz: StoredQuiz, entries: Sequence[LibraryQuestion], library_id: str) -> None:
    library.update(tx, library_id, none_of_the_above=quiz.none_of_the_above)
    library_questions.replace_all(tx, library_id, entries)


def keep_for_owner(tx: Connection, quiz: StoredQuiz) -> None:
    """Before a class's quiz is deleted with its answers, save it for the class's owner, unless they have the same."""
    owner, entries = sharing.owner_of(tx, quiz.class_id), entries_of(tx, quiz)
    own = select(s.library.c.id).filter_by(teacher_id=owner)
    linked = select(s.library_uses.c.library_id).filter_by(quiz_id=quiz.id)
    candidates = tx.scalars(own.where((s.library.c.title == _title_of(tx, quiz)) | s.library.c.id.in_(linked))).all()
    if entries and all(library_questions.of_quiz(tx, library_id) != entries for library_id in candidates):
        save(tx, quiz, entries, owner)


def original_of(tx: Connection, quiz_id: str, teacher_id: str) -> LibraryQuiz | None:
    """The library quiz that a class's quiz came from or was last saved as, if that is open to the teacher."""
    query = select(s.library.c.id).join(s.library_uses).where(s.library_uses.c.quiz_id == quiz_id)
    library_id = tx.scalar(query.where(library.is_open_to(teacher_id)))
    return library.find(tx, library_id) if library_id else None


def uses_of(tx: Connection, library_id: str, teacher_id: str) -> list[StoredQuiz]:
    """The quizzes in a teacher's current classes whose original this is, newest first."""
    taught = select(s.class_teachers.c.class_id).filter_by(teacher_id=teacher_id).join(s.classes).filter_by(year=None)
    query = select(s.quizzes.c.id).join(s.library_uses).filter_by(library_id=library_id)
    ids = tx.scalars(query.where(s.quizzes.c.class_id.in_(taught)).order_by(s.quizzes.c.created.desc())).all()
    return [quizzes.find(tx, id_) for id_ in ids]


def _bring_edits(tx: Connection, class_id: str, entries: Sequence[LibraryQuestion]) -> None:
    for entry in entries:
        if entry.edits:
            decisions.adopt(tx, class_id, entry.question, entry.edits)


def _link(tx: Connection, quiz_id: str, library_id: str) -> None:
    upsert(tx, s.library_uses, [{"quiz_id": quiz_id, "library_id": library_id}], replacing=["library_id"])


def _title_of(tx: Connection, quiz: StoredQuiz) -> str:
    title = quiz.title
    for student in classes.students_of(tx, quiz.class_id):
        title = Redactor(student, ()).title(title)
    return title[:LONGEST_NAME]
