"""Students' answers as a teacher marks them by hand: equal answers to a question are settled together."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import NamedTuple

from misstep.quizzes.hand_marks import HandMark, answer_identity
from misstep.quizzes.marks import Mark, MarkedScript
from misstep.records import Question, Verdict


class StudentAnswer(NamedTuple):
    """One student's marked response. `number` is its question's in a quiz, and None for an imported response."""

    student: str
    name: str
    question_id: str
    number: int | None
    mark: Mark


@dataclass(frozen=True, slots=True, kw_only=True)
class AnswerGroup:
    """The answers that one hand mark settles: equal answers to a question or, with `student`, that student's alone.

    `responses` are the spellings, commonest first. `names` has the students' names by id. `hand_mark` is the group's
    own, and `automatic` is the verdict that stands without it.
    """

    question_id: str
    number: int | None
    question: Question
    responses: tuple[str, ...]
    names: dict[str, str]
    automatic: Verdict
    hand_mark: HandMark | None
    student: str | None = None

    @property
    def verdict(self) -> Verdict:
        return self.hand_mark.verdict if self.hand_mark else self.automatic

    @property
    def spellings(self) -> list[str]:
        """The responses to show, which leaves out any that differ from a commoner one only in their spaces."""
        distinct: dict[str, str] = {}
        for response in self.responses:
            distinct.setdefault("".join(response.split()), response)
        return list(distinct.values())

    @property
    def earlier_key(self) -> str:
        """The key under which the hand mark was set, if it has been corrected since."""
        return self.hand_mark.key if self.hand_mark and self.hand_mark.key != self.question.key else ""

    @property
    def codes(self) -> list[str]:
        """Names for the group that are safe in a form or a command.

        There is one for each spelling, so a code still holds when latecomers change which spelling is commonest.
        """
        named = ((self.question_id, self.student, response) for response in self.responses)
        return [blake2b(ascii(name).encode(), digest_size=4).hexdigest() for name in named]


def answers_in(results: Iterable[MarkedScript]) -> list[StudentAnswer]:
    """Every answer on some marked scripts."""
    return [
        StudentAnswer(result.seat.student, result.seat.name, mark.question.id, number, mark)
        for result in results
        for number, mark in enumerate(result.marks, 1)
    ]


def group_answers(answers: Iterable[StudentAnswer]) -> list[AnswerGroup]:
    """The groups, by question, with the unsure ones first and then the largest.

    A student whose own mark has been set by hand is a group of one. Other blank or void answers are in no group.
    """
    equal: dict[Hashable, list[StudentAnswer]] = defaultdict(list)
    groups = []
    for answer in answers:
        mark = answer.mark
        if mark.for_student:
            groups.append(group_of_one(answer))
        elif mark.response and mark.verdict is not Verdict.VOID:
            equal[answer.question_id, answer_identity(mark.question, mark.response)].append(answer)
    groups += map(_group_of_equals, equal.values())
    return sorted(groups, key=_order)


def group_of_one(answer: StudentAnswer) -> AnswerGroup:
    """One student's answer, to be marked apart from any equal ones."""
    mark = answer.mark
    return replace(
        _group_of_equals([answer]),
        automatic=replace(mark, for_student=None).verdict,
        hand_mark=mark.for_student,
        student=answer.student,
    )


def for_review(groups: Iterable[AnswerGroup]) -> list[AnswerGroup]:
    """The groups that are unsure, then those that have been marked by hand."""
    listed = [group for group in groups if group.verdict is Verdict.UNSURE or group.hand_mark]
    return sorted(listed, key=lambda group: group.verdict is not Verdict.UNSURE)


def count_unsure(groups: Iterable[AnswerGroup]) -> int:
    """How many students' answers are waiting for the teacher."""
    return sum(len(group.names) for group in groups if group.verdict is Verdict.UNSURE)


def with_hand_mark(hand_marks: Iterable[HandMark], group: AnswerGroup, verdict: Verdict | None) -> tuple[HandMark, ...]:
    """The hand marks after a group is marked right or wrong. None returns the group to automatic marking."""
    kept = tuple(hand_mark for hand_mark in hand_marks if not _is_for(group, hand_mark))
    if verdict is None:
        return kept
    return (*kept, HandMark(group.question_id, group.responses[0], verdict, group.question.key, group.student))


def still_given(hand_marks: Iterable[HandMark], answers: Iterable[StudentAnswer]) -> tuple[HandMark, ...]:
    """The hand marks whose answer is among `answers`, each spelt as one of those is.

    This leaves nothing of what was typed by a student who has been deleted.
    """
    given: dict[str, list[StudentAnswer]] = defaultdict(list)
    for answer in answers:
        given[answer.question_id].append(answer)
    kept = []
    for hand_mark in hand_marks:
        spellings = (answer.mark.response for answer in given[hand_mark.question_id] if _covers(hand_mark, answer))
        if (response := next(spellings, None)) is not None:
            kept.append(replace(hand_mark, response=response))
    return tuple(kept)


def _covers(hand_mark: HandMark, answer: StudentAnswer) -> bool:
    response = answer.mark.response
    if hand_mark.student is not None:
        return (hand_mark.student, hand_mark.response) == (answer.student, response)
    return bool(response) and are_equal(answer.mark.question, hand_mark.response, response)


def _is_for(group: AnswerGroup, hand_mark: HandMark) -> bool:
    if (hand_mark.question_id, hand_mark.student) != (group.question_id, group.student):
        return False
    if group.student is not None:
        return hand_mark.response in group.responses
    return are_equal(group.question, hand_mark.response, group.responses[0])


def are_equal(question: Question, first: str, second: str) -> bool:
    """Whether two responses would be in one group."""
    return answer_identity(question, first) == answer_identity(question, second)


def commonest_wrong(marks: Iterable[Mark]) -> list[tuple[str, int]]:
    """One question's wrong answers, commonest first. Equal ones are counted together, in their commonest spelling."""
    equal: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for mark in marks:
        if mark.verdict is Verdict.WRONG:
            equal[answer_identity(mark.question, mark.response)][mark.response] += 1
    counts = ((spellings.most_common(1)[0][0], spellings.total()) for spellings in equal.values())
    return sorted(counts, key=lambda pair: -pair[1])


def _group_of_equals(answers: Sequence[StudentAnswer]) -> AnswerGroup:
    # One text can be a wrong option on one sheet and an unsure written answer on another.
    first = next((answer for answer in answers if answer.mark.automatic is Verdict.UNSURE), answers[0])
    spellings = Counter(answer.mark.response for answer in answers)
    return AnswerGroup(
        question_id=first.question_id,
        number=first.number,
        question=first.mark.question,
        responses=tuple(response for response, _ in spellings.most_common()),
        names={answer.student: answer.name for answer in answers},
        automatic=first.mark.automatic,
        hand_mark=first.mark.for_everyone,
    )


def _order(group: AnswerGroup) -> tuple[object, ...]:
    question = group.number or 0, group.question.stem, group.question_id
    return *question, group.verdict is not Verdict.UNSURE, -len(group.names), group.responses, group.student or ""
