"""How `mark` names the answers to settle: `3=18`, `3@s07` or `3:9f2c41aa`.

Each starts with a question's number. Then comes an answer, a student, or a group's code. The code stands in for text
that a shell would misread, so nothing that a student typed needs quoting in a command.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from misstep.quizzes.answer_groups import (
    AnswerGroup,
    StudentAnswer,
    answers_in,
    are_equal,
    for_review,
    group_answers,
    group_of_one,
)
from misstep.quizzes.corrections import require_place
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import MarkedScript
from misstep.records import InputError, Verdict

_REFERENCE = re.compile(r"(.+?)([=@:])(.+)", re.DOTALL)
_SAFE_IN_A_SHELL = re.compile(r"[A-Za-z0-9][A-Za-z0-9_./+-]{0,23}|-[0-9./]{1,23}")
_MOST_SUGGESTED = 8


@dataclass(frozen=True, slots=True)
class ReviewList:
    """One quiz's answers that are `unsure` or `hand_marked`, by their references. `command` marks that quiz again."""

    command: str
    unsure: dict[str, AnswerGroup]
    hand_marked: dict[str, AnswerGroup]


def review_list(results: Iterable[MarkedScript], command: str) -> ReviewList:
    groups = for_review(group_answers(answers_in(results)))
    return ReviewList(
        command,
        unsure={reference_to(group): group for group in groups if not group.hand_mark},
        hand_marked={reference_to(group): group for group in groups if group.hand_mark},
    )


def reference_to(group: AnswerGroup) -> str:
    """A name for the group that can be pasted into any shell."""
    sign, text = ("=", group.responses[0]) if group.student is None else ("@", group.student)
    return f"{group.number}{sign}{text}" if _SAFE_IN_A_SHELL.fullmatch(text) else f"{group.number}:{group.codes[0]}"


def find_group(reference: str, handout: Handout, answers: Sequence[StudentAnswer]) -> AnswerGroup:
    """The group that a reference names, among the `answers` to a handout."""
    if (parts := _REFERENCE.fullmatch(reference.strip())) is None:
        raise InputError(
            f"{reference!r} names no answer. Write 3=18 for an answer to question 3, or 3@ID for a student."
        )
    label, sign, text = (part.strip() for part in parts.groups())
    number = require_place(handout, label) + 1
    given = [answer for answer in answers if answer.number == number]
    if sign == "@":
        return group_of_one(_answer_of(text, given, number))
    groups = group_answers(given)
    for group in groups:
        if sign == ":" and text in group.codes:
            return group
        if sign == "=" and group.student is None and are_equal(group.question, text, group.responses[0]):
            return group
    if not groups:
        raise InputError(f"Question {number} is void, or nobody has answered it. Check its number, or give it a --key.")
    known = ", ".join(map(reference_to, groups[:_MOST_SUGGESTED]))
    raise InputError(f"Question {number}: {reference!r} matches none of its answers. They include {known}.")


def _answer_of(student: str, answers: Sequence[StudentAnswer], number: int) -> StudentAnswer:
    """The answer of the student who has this id, or else this name."""
    matches = [answer for answer in answers if answer.student == student] or [
        answer for answer in answers if answer.name.casefold() == student.casefold()
    ]
    if not matches:
        raise InputError(f"No student called {student!r} has been marked on this quiz. Give an id from scores.xlsx.")
    if len(matches) > 1:
        raise InputError(f"Several students are called {student!r}. Give an id from scores.xlsx.")
    if all(answer.mark.verdict is Verdict.VOID for answer in answers):
        raise InputError(f"Question {number} is void, so it has no marks. Give it a --key first.")
    return matches[0]
