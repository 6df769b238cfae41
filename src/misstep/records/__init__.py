"""The words that every layer shares. `history` and `run` hold data frames, so they are imported by their own names."""

from misstep.records.decisions import UNDECIDED, Decisions
from misstep.records.errors import InputError
from misstep.records.progress import Progress, silent
from misstep.records.question import NO_FEEDBACK, Feedback, Picture, Question
from misstep.records.reasoning import (
    CORRECT,
    Branch,
    Choice,
    Distractor,
    Explained,
    Explanation,
    Misconception,
    Path,
    Reasoning,
    Source,
    Step,
)
from misstep.records.receipt import Notice, Receipt
from misstep.records.settings import ModelSettings, PrototypeSettings, SearchSettings, Settings, Usage
from misstep.records.verdict import Verdict

__all__ = [
    "CORRECT",
    "NO_FEEDBACK",
    "UNDECIDED",
    "Branch",
    "Choice",
    "Decisions",
    "Distractor",
    "Explained",
    "Explanation",
    "Feedback",
    "InputError",
    "Misconception",
    "ModelSettings",
    "Notice",
    "Path",
    "Picture",
    "Progress",
    "PrototypeSettings",
    "Question",
    "Reasoning",
    "Receipt",
    "SearchSettings",
    "Settings",
    "Source",
    "Step",
    "Usage",
    "Verdict",
    "silent",
]
