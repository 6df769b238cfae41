"""Which of the teacher's own feedback a student is shown."""

from misstep.reading import read_problem
from misstep.records import Question


def teachers_feedback(question: Question, answer: str, *, is_right: bool) -> list[str]:
    """The feedback for an answer, in any spelling, without the general feedback that everyone gets."""
    feedback = question.feedback
    if is_right:
        return [text for written, text in feedback.by_answer if written == question.key]
    identity = read_problem(question).marker.identity
    own = [text for written, text in feedback.by_answer if answer and identity(written) == identity(answer)]
    return list(dict.fromkeys(filter(None, [*own, feedback.if_wrong])))
