"""Steps, paths and what they lead to: all that a reasoner hands over."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from misstep.records.question import Question
from misstep.records.verdict import Verdict

CORRECT = "correct"
"""What a `Choice` takes when it takes no misconception."""

TRUSTED = 0.5
"""The confidence in a reading below which its paths support no diagnosis."""
NEAR_MISS = "near miss"
"""What a `Path` is found by when it is only an edit of the key, with no reasoning behind it."""


@dataclass(frozen=True, slots=True)
class Misconception:
    """A way of going wrong. `name` is a sentence for the teacher, and `hint` says how to reteach.

    Misconceptions of one `family` lend each other evidence. A `slip` is an accident or a harmless detour, and is
    never diagnosed. `odds` is how often students in general take it, for each time that they take the right step.
    """

    id: str
    name: str
    concept: str
    family: str = ""
    hint: str = ""
    slip: bool = False
    odds: float = 0.1


@dataclass(frozen=True, slots=True)
class Step:
    """A line of working. `result` is the answer of a student who stops here; `misconception` is an id, if it errs."""

    text: str
    result: str
    misconception: str | None = None


class Choice(NamedTuple):
    """A fork in a path: the misconceptions on offer there, and the one taken, or `CORRECT`.

    `context` is the operation, then any facts about its operands' shape. Evidence counts most in its own context.
    """

    context: tuple[str, ...]
    offered: tuple[str, ...]
    taken: str


class Path(NamedTuple):
    """One way through a question, right or wrong.

    `weight` is its chance for a student about whom nothing is known. `confidence` is the trust in the reading of the
    stem that it starts from. `steps` may be worked out only when they are looked at. `identity` is the marker's, for a
    reasoner that has it already.
    """

    answer: str
    choices: tuple[Choice, ...]
    weight: float
    steps: Sequence[Step] = ()
    confidence: float = 1.0
    found_by: str = "listing"
    identity: Hashable = None
    appeal: float = 1.0  # how much more often than its weight suggests teachers write this path's answer as an option

    @property
    def misconceptions(self) -> tuple[str, ...]:
        """The ids of the misconceptions taken, in order, each once."""
        return tuple(dict.fromkeys(choice.taken for choice in self.choices if choice.taken != CORRECT))


@dataclass(frozen=True, slots=True)
class Reasoning:
    """All that is known of one question before any student is looked at.

    `reader` says how the stem was read, and `reading` is the result in the expression language. A `fault`, such as a
    key that the stem contradicts, means that the question gets no distractors and gives no evidence. `marked` holds
    what the question's marker makes of some printed answers, where that was worked out ahead. `calculation` and `check`
    are as in `Outcome`.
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
    marked: Mapping[str, Hashable] = field(default_factory=dict, compare=False)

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

    Only a wrong response has explanations, and only if something believable reaches it.
    """

    question: Question
    response: str
    verdict: Verdict
    explanations: tuple[Explanation, ...] = ()
    tree: Branch | None = None
    note: str = ""

    @property
    def correct(self) -> bool:
        return self.verdict is Verdict.RIGHT

    def to_json(self) -> dict[str, Any]:
        """What `explain --json` prints, and the HTTP API answers."""
        explanations = [asdict(explanation) for explanation in self.explanations]
        return {"verdict": self.verdict.value, "correct": self.correct, "explanations": explanations, "note": self.note}
