"""What the user is told about their input: what was read, what was left out, and what needs a look."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from misstep.records.question import Question
from misstep.records.reasoning import Reasoning

_FIRST_WORDS = 50
_GENERATED_ID = re.compile(r"q[0-9a-f]{12}(?:-(\d+))?")
"""An id that Misstep made from a question's content. Columns that read the same have their number added."""


@dataclass(frozen=True, slots=True)
class Notice:
    """Something the user should know about a place in their input, such as `quiz3.csv, row 14`."""

    place: str
    reason: str
    count: int = 1  # how many rows it is about

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Receipt:
    """The account of one imported file. Every row is either read or left out with its reason."""

    file: str
    layout: str
    students: int = 0
    questions: int = 0
    responses: int = 0
    left_out: tuple[Notice, ...] = ()
    notes: tuple[Notice, ...] = ()


def question_name(question: Question, number: int | None = None, *, kind: str = "question") -> str:
    """What a message calls a question: `number` or else the user's own id, if there is one, and its first words."""
    label = number or own_id(question)
    words = quoted_start(question.stem) if question.stem.strip() else f"with the key {quoted_start(question.key)}"
    return f"{kind} {label}, {words}" if label else f"{kind} {words}"


def own_id(question: Question) -> str:
    """The id that a question's file gave it, or its number among columns that read the same. Otherwise it is ""."""
    generated = _GENERATED_ID.match(question.id)
    return (generated[1] or "") if generated else question.id


def quoted_start(text: str) -> str:
    """The first words of a text, on one line and in quotation marks."""
    words = " ".join(text.split())
    return f'"{words}"' if len(words) <= _FIRST_WORDS else f'"{words[:_FIRST_WORDS].rstrip()}…"'


def faults(reasonings: Iterable[Reasoning], kind: str, *, numbered: bool = False) -> list[Notice]:
    """A notice for each question that cannot be used. `kind` is what to call it, such as `past question`.

    If the questions are `numbered`, they are in the user's own order, and one with no id is called by its number.
    """
    notices = []
    for number, reasoning in enumerate(reasonings, 1):
        if reasoning.fault:
            by_number = numbered and _GENERATED_ID.match(reasoning.question.id)
            name = question_name(reasoning.question, number if by_number else None, kind=kind)
            notices.append(Notice(name, reasoning.fault))
    return notices
