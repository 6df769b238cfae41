"""How pages, print and workbooks put numbers and sources into words."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import TYPE_CHECKING

from misstep.records import Source

if TYPE_CHECKING:
    from misstep.quizzes.handout import Handout
    from misstep.records.evaluation import Estimate

HOW_GROUPED = (
    "Each student is in one group: for a diagnosed mistake if they made one here, and otherwise for the one that they "
    "made most often. A single wrong answer may be a guess, so ask before you act on it."
)
NO_KNOWN_CAUSE = "Missed questions with no known cause."
ASK_THEM = "Ask each of them to talk you through one of these questions."
NOT_FOR_COMPARING = (
    "Students had different options, chosen to draw out their own mistakes. "
    "Marks on personal quizzes are for diagnosis, not for comparing students."
)
SOURCES = {
    Source.STUDENT: "the student’s own answers",
    Source.CLASS: "the class’s answers",
    Source.PRIOR: "common mistakes",
    Source.TEACHER: "your options",
    Source.MODEL: "a model",
    Source.NEAR_MISS: "near misses",
}


def count(number: int, noun: str) -> str:
    """`1 student`, `1,200 students`, `2 classes`, `3 quizzes`."""
    ending = "zes" if noun.endswith("quiz") else "es" if noun.endswith("ss") else "s"
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}{ending}"


def question_numbers(numbers: Sequence[int]) -> str:
    """`question 4`, `questions 1 to 9, 12`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = (f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"question{'s' * (len(numbers) > 1)} {', '.join(spans)}"


def per_cent(share: float | None) -> str:
    """A share as a whole percentage, which never rounds up to certainty or down to nothing. None is a dash."""
    if share is None:
        return "–"
    if 0 < share < 0.005:
        return "<1%"
    return f"{min(share, 0.99) if share < 1 else 1:.0%}"


def cautions(handout: "Handout") -> list[str]:
    """What the teacher must know before using a quiz's scores."""
    applies = {NOT_FOR_COMPARING: handout.option_sets > 1, "This class is simulated.": handout.simulated}
    return [caution for caution in applies if applies[caution]]


def how_personal(handout: "Handout") -> str:
    """How many versions a quiz really has, and how much of it rests on each student's own answers."""
    students = f" for {count(len(handout.seats), 'student')}" if handout.seats else ""
    sentences = [f"{count(len(handout.questions), 'question')} in {count(handout.option_sets, 'version')}{students}."]
    if len(handout.sheets) > handout.option_sets:
        sentences.append(f"There are {len(handout.sheets):,} sheets, but those of one version have the same options.")
    if handout.seats and handout.settings.versions is None:
        share = per_cent(handout.personal_share)
        sentences.append(f"{share} of a student's questions, on average, have an option from their own past answers.")
    return " ".join(sentences)


def whole_per_cent(probability: float) -> int:
    """A chance, rounded down so that a suspicion never looks like a diagnosis. It is never 100."""
    return min(int(100 * probability + 1e-9), 99)


def day(when: date) -> str:
    """`3 Mar 2026`."""
    return f"{when.day} {when:%b %Y}"


def sentence(text: str) -> str:
    """Text with a capital first letter, and the rest as it was."""
    return text[:1].upper() + text[1:]


def with_interval(figure: "Estimate | None", *, places: int = 1, signed: bool = False) -> str:
    """`57.1 [49.9, 63.8]`. None is a dash."""
    if figure is None:
        return "–"
    value, low, high = (f"{n:{'+' * signed}z.{places}f}" for n in (figure.value, figure.low, figure.high))
    return f"{value} [{low}, {high}]"


def said_and_calculated(step: str) -> tuple[str, ...]:
    """A step's words and its calculation, where it has both with a colon between. Otherwise it is one part."""
    parts = re.fullmatch(r"(.+?): (\\\(.+\\\))", step)
    return parts.groups() if parts else (step,)
