"""The result of `generate`: what the output folder holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from misstep.records.history import STUDENTS
from misstep.records.question import Question
from misstep.records.reasoning import Distractor, Misconception, Step
from misstep.records.receipt import Notice, Receipt
from misstep.records.settings import Settings, Usage

DIAGNOSED = 0.8
"""The probability from which a student is said to hold a misconception. Below it, it is only suspected."""

DISTRACTOR = pl.Struct({"text": pl.String, "probability": pl.Float64, "misconception": pl.String, "source": pl.String})
PERSONAL = pl.Schema({"student": pl.String(), "question_id": pl.String(), "distractors": pl.List(DISTRACTOR)})

EVIDENCE = pl.Struct({"question_id": pl.String, "question": pl.String, "answer": pl.String, "response": pl.String})
HELD = pl.Struct(
    {
        "id": pl.String,
        "name": pl.String,
        "concept": pl.String,
        "probability": pl.Float64,
        "evidence": pl.List(EVIDENCE),  # the student's responses that show it best
    }
)
PROFILES = pl.Schema({"student": pl.String(), "misconceptions": pl.List(HELD)})

Working = Callable[[str, str, str, str], tuple[Step, ...]]
"""The steps behind a piece of evidence, given its question id, its stem, the response and the misconception's id."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a run made of one new question.

    `group` is the class's distractors, best first. `offered` is every distractor that the group or any student has,
    each once and with its working. `note` says why there are too few. A question is `understood` if Misstep vouches for
    its reading and does not doubt its key. `calculation` is that reading in plain arithmetic, where it is arithmetic.
    `check` has a sentence for each reason to look at the question before printing it.
    """

    question: Question
    reader: str
    reading: str
    group: tuple[Distractor, ...]
    offered: tuple[Distractor, ...]
    note: str = ""
    understood: bool = False
    calculation: str | None = None
    check: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Run:
    """Distractors and prototypes. Lists in `personal` and `profiles` come best first.

    `misconceptions` has every id that the run mentions. `notices` lists the questions that could not be used. A
    `partial` run stopped at its cap on model calls. A run read back from its folder has no `working`.
    """

    settings: Settings
    outcomes: tuple[Outcome, ...]
    students: pl.DataFrame = field(default_factory=STUDENTS.to_frame)
    personal: pl.DataFrame = field(default_factory=PERSONAL.to_frame)
    profiles: pl.DataFrame = field(default_factory=PROFILES.to_frame)
    misconceptions: Mapping[str, Misconception] = field(default_factory=dict)
    working: Working = lambda *_: ()
    responses_read: int = 0
    receipts: tuple[Receipt, ...] = ()
    notices: tuple[Notice, ...] = ()
    usage: Usage = field(default_factory=Usage)
    partial: bool = False
    simulated: bool = False  # the students are made up, and pages say so
