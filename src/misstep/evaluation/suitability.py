"""Which questions can be asked without their options."""

from misstep.formats.raw_question import letter_of
from misstep.quizzes.sheet_options import goes_last, stays_in_place
from misstep.reading.problem import has_many_answers
from misstep.records import Question


def has_only_letters(question: Question) -> bool:
    """Whether a question's options are known only by their letters, as on a bubble sheet."""
    return bool(question.distractors) and all(map(letter_of, (question.key, *question.distractors)))


def needs_its_options(question: Question) -> str:
    """Why a question means nothing without the teacher's options, or nothing if it stands alone."""
    if has_only_letters(question):
        return "its options are only letters."
    if stays_in_place(question) or goes_last(question.key):
        return "its options speak of each other."
    return "its stem picks among its options, or has many right answers." if has_many_answers(question.stem) else ""
