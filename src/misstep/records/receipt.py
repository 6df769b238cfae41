"""What the user is told about their input: what was read, what was left out, and what needs a look."""

from collections.abc import Iterable
from dataclasses import dataclass

from misstep.records.reasoning import Reasoning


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


def faults(reasonings: Iterable[Reasoning], kind: str) -> list[Notice]:
    """A notice for each question that cannot be used. `kind` is what to call it, such as `past question`."""
    return [
        Notice(f'{kind} {reasoning.question.id}, "{reasoning.question.stem[:60]}"', reasoning.fault)
        for reasoning in reasonings
        if reasoning.fault
    ]
