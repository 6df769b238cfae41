"""The ids under which questions are stored. A question's own id will not do, since Q1 comes round every week."""

from dataclasses import replace

from misstep.records import Question
from misstep.store.database import digest_of


def content_id(question: Question) -> str:
    """Questions that would look the same to a student, and have the same key, have the same id."""
    return replace(question, id="").id


def id_without_options(question: Question) -> str:
    """Edits are stored under this id, so that they outlast a change to the teacher's own options."""
    return content_id(replace(question, distractors=()))


def imported_id(question: Question) -> str:
    """What hand marks call an imported question."""
    return digest_of([question.id, id_without_options(question)])
