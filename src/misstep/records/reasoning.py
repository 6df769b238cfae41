"""The records of reasoning: misconceptions, steps, paths, and the distractors and explanations made from them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from misstep.records.question import Question
from misstep.records.verdict import Verdict

CORRECT = "correct"
"""The value of `Choice.taken` when the right step was taken."""

TRUSTED = 0.5
"""A reading needs this much confidence before its paths can support a diagnosis."""
UNCONFIRMED = "Misstep could not confirm how it is worked out. Check the key, and that every option is wrong."
"""The reason to check a question that is not understood."""
NEAR_MISS = "near miss"
"""The value of `Path.found_by` for an edit of the key, which has no reasoning behind it."""
PATTERN_PREFIX = "pattern_"
"""How the id of an unnamed pattern starts. A pattern is found in a student's answers, and is not in the catalogue."""


@dataclass(frozen=True, slots=True)
class Misconception:
    """A way of going wrong. `name` is a sentence for the teacher, and `hint` says how to reteach.

    Evidence of one misconception counts a little for the others of its `family`. A `slip` is an accident or a harmless
    detour, and is never diagnosed. `odds` is how often students in general take it, relative to the right step.
    """

    id: str
    name: str
    concept: str
    family: str = ""
    hint: str = ""
    slip: bool = False
    odds: float = 0.1

    @property
    def is_a_pattern(self) -> bool:
        return self.id.startswith(PATTERN_PREFIX)


@dataclass(frozen=True, slots=True)
class Step:
    """A line of working. `result` is the answer of a student who stops here. A wrong step has a misconception's id."""

    text: str
    result: str
    misconception: str | None = None


class Choice(NamedTuple):
    """A fork in a path: the ids of the misconceptions on offer there, and of the one taken, or `CORRECT`.

    `context` is the operation, followed by facts about its operands. Evidence counts most in its own context.
    """

    context: tuple[str, ...]
    offered: tuple[str, ...]
    taken: str


class Path(NamedTuple):
    """One way through a question, right or wrong."""

    answer: str
    choices: tuple[Choice, ...]
    weight: float  # its chance for a student about whom nothing is known
    steps: Sequence[Step] = ()  # which may be written out only when they are first used
    confidence: float = 1.0  # the trust in the reading of the stem that it starts from
    found_by: str = "listing"
    identity: Hashable = None  # the marker's identity for `answer`, if that is known already
    teacher_prior: float = 1.0  # how often teachers write its answer as an option, relative to its weight

    @property
    def appeal(self) -> float:
        """How likely a teacher is to offer its answer for this reason. A question's paths are sorted by this."""
        return self.weight * self.teacher_prior

    @property
    def misconceptions(self) -> tuple[str, ...]:
        """The ids of the misconceptions taken, in order, each once."""
        return tuple(dict.fromkeys(choice.taken for choice in self.choices if choice.taken != CORRECT))


@dataclass(frozen=True, slots=True)
class Reasoning:
    """All that is known about one question before any student is considered.

    `reader`, `reading`, `note`, `calculation` and `check` are as in `Outcome`. A question with a `fault`, such as a key
    that its stem contradicts, gets no distractors and gives no evidence. `identities` caches the marker's identities
    for some answers, and `identify` gives that of any other, so that another process need not read the question again.
    """

    question: Question
    paths: tuple[Path, ...] = ()
    misconceptions: Mapping[str, Misconception] = field(default_factory=dict)
    reader: str = "unread"
    reading: str = ""
    fault: str = ""
    note: str = ""
    calculation: str | None = None
    check: tuple[str, ...] = ()
    identities: Mapping[str, Hashable] = field(default_factory=dict, compare=False)
    identify: Callable[[str], Hashable] | None = field(default=None, compare=False)

    @property
    def is_read_by_a_plan(self) -> bool:
        return self.reader in ("plan", "library")

    @property
    def trusted(self) -> bool:
        """Whether the question was read well enough to support a diagnosis."""
        return any(path.confidence >= TRUSTED for path in self.paths)


class Source(StrEnum):
    """Where a distractor came from."""

    STUDENT = "student"  # the student's own evidence
    CLASS = "class"
    PRIOR = "prior"  # what students in general do
    TEACHER = "teacher"
    MODEL = "model"
    NEAR_MISS = "near_miss"


@dataclass(frozen=True, slots=True)
class Distractor:
    """A wrong option. `probability` is the chance of giving it, for a student who answers wrongly."""

    text: str
    probability: float | None
    misconception: str | None
    source: Source
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True)
class Explanation:
    """One believable way to a wrong answer."""

    probability: float | None
    misconceptions: tuple[Misconception, ...]
    steps: tuple[Step, ...]
    found_by: str


@dataclass(frozen=True, slots=True)
class Branch:
    """A node of a reasoning tree, for drawing. The root has no step.

    `visits` and `reward` are the search's V and Q, and are None in a tree that was listed rather than searched.
    """

    step: Step | None
    children: tuple["Branch", ...] = ()
    answer: str | None = None  # where a path ends at this node
    winning: bool = False
    visits: int | None = None
    reward: float | None = None


@dataclass(frozen=True, slots=True)
class Explained:
    """A response with its verdict, which is right, wrong or unsure, and its explanations, best first.

    Only a wrong response has explanations, and only if something believable reaches it. If the question is not
    `understood`, the note says so and there is no tree or explanation, except from a model under the paper's method.
    """

    question: Question
    response: str
    verdict: Verdict
    explanations: tuple[Explanation, ...] = ()
    tree: Branch | None = None
    note: str = ""
    understood: bool = True

    @property
    def correct(self) -> bool:
        return self.verdict is Verdict.RIGHT

    def to_json(self) -> dict[str, Any]:
        """What `explain --json` prints, and the HTTP API answers."""
        return {
            "verdict": self.verdict.value,
            "correct": self.correct,
            "understood": self.understood,
            "explanations": [asdict(explanation) for explanation in self.explanations],
            "note": self.note,
        }
