"""Marks that a teacher sets by hand: for everyone who gave an answer, or for one student."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from misstep.reading import read_problem
from misstep.records import Question, Verdict


@dataclass(frozen=True, slots=True)
class HandMark:
    """The teacher's verdict on a response, which is right or wrong.

    With a `student`, it holds for that student, as long as this is still their response. Without one, it holds for
    everyone who gives an equal answer, now or later. `key` was the question's key when the mark was set.
    """

    question_id: str
    response: str
    verdict: Verdict
    key: str
    student: str | None = None


def answer_identity(question: Question, response: str) -> Hashable:
    """A value that is shared by the responses that a teacher marks together.

    The marker gives all right answers one identity. Here they are told apart by their spelling, so that a teacher can
    refuse 22/24 without refusing 11/12.
    """
    marker = read_problem(question).marker
    if marker.verdict(response) is Verdict.RIGHT:
        return Verdict.RIGHT, "".join(response.split())
    return marker.identity(response)


class HandMarkIndex:
    """Finds the hand marks that hold for the responses to one question."""

    def __init__(self, question: Question, hand_marks: Iterable[HandMark]) -> None:
        self._question = question
        self._by_student: dict[tuple[str, str], HandMark] = {}
        self._by_answer: dict[Hashable, HandMark] = {}
        for hand_mark in hand_marks:
            if _is_outdated(hand_mark, question):
                continue
            if hand_mark.student is None:
                self._by_answer[answer_identity(question, hand_mark.response)] = hand_mark
            else:
                self._by_student[hand_mark.student, hand_mark.response] = hand_mark

    def for_student(self, student: str, response: str) -> HandMark | None:
        """The mark that was set for this student alone."""
        return self._by_student.get((student, response))

    def for_everyone(self, response: str) -> HandMark | None:
        """The mark that was set for everyone who gives this answer."""
        if not response or not self._by_answer:
            return None
        return self._by_answer.get(answer_identity(self._question, response))


def _is_outdated(hand_mark: HandMark, question: Question) -> bool:
    """Whether an answer was marked wrong under an earlier key, and correcting that key has made it right."""
    if hand_mark.verdict is not Verdict.WRONG or hand_mark.key in ("", question.key):
        return False
    before, now = (
        read_problem(keyed).marker.verdict(hand_mark.response)
        for keyed in (replace(question, key=hand_mark.key), question)
    )
    return before is not Verdict.RIGHT and now is Verdict.RIGHT
