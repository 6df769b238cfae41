"""The result of `generate`: what the output folder holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from misstep.records.decisions import Edit
from misstep.records.history import STUDENTS, History
from misstep.records.question import Question
from misstep.records.reasoning import Distractor, Misconception, Step
from misstep.records.receipt import Notice, Receipt
from misstep.records.settings import Settings, Usage
from misstep.records.unexplained import Unexplained

DIAGNOSED = 0.8
"""From this probability, a student is said to hold a misconception. Below it, the misconception is only suspected."""

DISTRACTOR = pl.Struct({"text": pl.String, "probability": pl.Float64, "misconception": pl.String, "source": pl.String})
PERSONAL = pl.Schema({"student": pl.String(), "question_id": pl.String(), "distractors": pl.List(DISTRACTOR)})

EVIDENCE = pl.Struct(
    {"question_id": pl.String, "question": pl.String, "answer": pl.String, "response": pl.String, "date": pl.Date}
)
LESSON = pl.Struct(
    {
        "date": pl.Date,  # null if its responses have none
        "shown": pl.Int64,  # how many of its responses showed the misconception,
        "right": pl.Int64,  # were right where the misconception would have made them wrong,
        "other": pl.Int64,  # or were wrong in another way
        "probability": pl.Float64,  # that the student held it at the end of the lesson
        "status": pl.String,
    }
)
DIAGNOSIS = pl.Struct(
    {
        "id": pl.String,
        "name": pl.String,
        "concept": pl.String,
        "probability": pl.Float64,  # that the student holds it now
        "evidence": pl.List(EVIDENCE),  # the student's responses that show it best, latest first
        "status": pl.String,
        "last_tested": pl.Date,
        "lessons": pl.List(LESSON),  # those that tested it, in order
    }
)
PROFILES = pl.Schema({"student": pl.String(), "misconceptions": pl.List(DIAGNOSIS)})

MISTAKE = pl.Struct({**EVIDENCE.to_schema(), "misconception": pl.String})  # the likeliest to lie behind it, if any does
MISTAKES = pl.Schema(
    {
        "student": pl.String(),
        "answered": pl.Int64(),
        "wrong": pl.Int64(),
        "undiagnosed": pl.Int64(),  # the wrong responses that show nothing that was ever diagnosed in the student
        "struggling": pl.Boolean(),  # those are half of their recent responses, or more
        "latest": pl.List(MISTAKE),  # the latest few of those
    }
)

Working = Callable[[str, str, str, str], tuple[Step, ...]]
"""The steps behind a response, given the question's id, its stem, the response and the misconception's id."""
Showings = Callable[[Question, str], Mapping[str, str]]
"""For a past question and a response to it, the `Showing` of each misconception that it tests, by that one's id."""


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
    A `partial` run stopped at its cap on model calls. A run that is read back from its folder has no `working`
    and no `showings`. `history` is None after a run on a cluster, and in a folder that does not keep it.
    """

    settings: Settings
    outcomes: tuple[Outcome, ...]
    students: pl.DataFrame = field(default_factory=STUDENTS.to_frame)
    personal: pl.DataFrame = field(default_factory=PERSONAL.to_frame)
    profiles: pl.DataFrame = field(default_factory=PROFILES.to_frame)
    mistakes: pl.DataFrame = field(default_factory=MISTAKES.to_frame)
    misconceptions: Mapping[str, Misconception] = field(default_factory=dict)
    working: Working = lambda *_: ()
    showings: Showings = lambda *_: {}
    unexplained: Unexplained = field(default_factory=Unexplained)
    history: History | None = None
    responses_read: int = 0
    receipts: tuple[Receipt, ...] = ()
    notices: tuple[Notice, ...] = ()
    usage: Usage = field(default_factory=Usage)
    partial: bool = False
    plans: str = ""  # the plans of the new and the past questions, as a text that `generate` reads back
    simulated: bool = False  # the students are made up, and pages say so
