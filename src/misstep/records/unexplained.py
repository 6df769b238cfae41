"""What a run could not account for in a class's past responses."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class SharedAnswer:
    """A wrong answer that `count` of the question's `answered` students gave, and that no known mistake leads to.

    `students` has the ids of the first few of them.
    """

    question_id: str
    question: str
    answer: str
    response: str
    count: int
    answered: int
    students: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class UnreadQuestion:
    """A past question that is not understood. Its responses are marked, but can show no misconception."""

    question_id: str
    question: str
    answer: str
    answered: int
    wrong: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Unexplained:
    """The most widely shared answers, and the unread questions that most students got wrong, of `unread_count`."""

    shared_answers: tuple[SharedAnswer, ...] = ()
    unread_questions: tuple[UnreadQuestion, ...] = ()
    unread_count: int = 0
