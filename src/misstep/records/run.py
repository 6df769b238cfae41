"""The result of `generate`: what the output folder holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from misstep.records.decisions import Edit
from misstep.records.history import STUDENTS
from misstep.records.question import Question
from misstep.records.reasoning import Distractor, Misconception, Step
from misstep.records.receipt import Notice, Receipt
from misstep.records.settings import Settings, Usage

DIAGNOSED = 0.8
"""From this probability, a student is said to hold a misconception. Below it, the misconception is only suspected."""

DISTRACTOR = pl.Struct({"text": pl.String, "probability": pl.Float64, "misconception": pl.String, "source": pl.String})
PERSONAL = pl.Schema({"student": pl.String(), "question_id": pl.String(), "distractors": pl.List(DISTRACTOR)})

EVIDENCE = pl.Struct({"question_id": pl.String, "question": pl.String, "answer": pl.String, "response": pl.String})
DIAGNOSIS = pl.Struct(
    {
        "id": pl.String,
        "name": pl.String,
        "concept": pl.String,
        "probability": pl.Float64,
        "evidence": pl.List(EVIDENCE),  # the student's responses that show it best
    }
)
PROFILES = pl.Schema({"student": pl.String(), "misconceptions": pl.List(DIAGNOSIS)})

Working = Callable[[str, str, str, str], tuple[Step, ...]]
"""The steps behind a response, given the question's id, its stem, the response and the misconception's id."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a run made of one new question."""

    question: Question
    reader: str  # how the stem was read
    reading: str  # what it was read as, in the expression language
    group: tuple[Distractor, ...]  # the class's distractors, best first
    offered: tuple[Distractor, ...]  # every distractor of the class, a student or the teacher, with its working
    note: str = ""  # why there are too few distractors, or what key was worked out
    understood: bool = False  # Misstep vouches for its reading, and does not doubt the key
    calculation: str | None = None  # the reading in plain arithmetic, if it is arithmetic
    check: tuple[str, ...] = ()  # a sentence for each reason to look at the question before printing it
    spare: tuple[Distractor, ...] = ()  # the class's next best that no one has, to take the place of any struck out
    edits: tuple[Edit, ...] = ()  # the changes that the teacher has made to its options

    @property
    def note_beside_check(self) -> str:
        """The note without any sentence that `check` has too, for showing the two together."""
        note = self.note
        for reason in self.check:
            note = note.replace(reason, "")
        return " ".join(note.split())


@dataclass(frozen=True, kw_only=True)
class Run:
    """Distractors and prototypes. Lists in `personal` and `profiles` come best first.

    `misconceptions` has every id that the run mentions. `notices` lists the questions that the teacher should look at.
    A `partial` run stopped at its cap on model calls. A run that is read back from its folder has no `working`.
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
    plans: str = ""  # the plans of the new and the past questions, as a text that `generate` reads back
    simulated: bool = False  # the students are made up, and pages say so
