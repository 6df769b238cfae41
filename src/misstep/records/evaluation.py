"""What an evaluation found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from misstep.records import Notice, Question, Receipt, Settings, Usage

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95 % interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Bin:
    """Predictions of about one probability: how many, their mean probability, and the per cent that came true."""

    records: int
    promised: float
    observed: Estimate


@dataclass(frozen=True, slots=True)
class Calibration:
    """`error` is the mean gap between promised and observed, from 0 to 1, over bins a tenth wide."""

    error: Estimate
    bins: tuple[Bin, ...]


@dataclass(frozen=True, slots=True)
class Band:
    """Accuracy on the records whose students had from `fewest` to `most` past responses."""

    fewest: int
    most: int
    records: int
    top1: Estimate


@dataclass(frozen=True, kw_only=True)
class Score:
    """One method's results.

    `measures` may hold `top1`, `top3` and `recall`, in per cent, and `plausibility` and `coherence`, from 1 to 5.
    `differences` are those less the same measures of the method that it is compared `against`. `unanswered` records
    got no distractor, and count as misses. `usage` is with a cold cache.
    """

    title: str
    family: str
    against: str
    point: tuple[str, float] | None
    single: bool  # it gives one distractor, so its top 3 is its top 1
    measures: Mapping[str, Estimate]
    differences: Mapping[str, Estimate]
    calibration: Calibration | None
    by_history: tuple[Band, ...]
    unanswered: float
    usage: Usage
    seconds: float
    failures: tuple[Notice, ...]
    models: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """Each measure is a plain number, with its interval under `intervals`."""
        rest = asdict(self)
        del rest["measures"]
        return {
            **{name: each.value for name, each in self.measures.items()},
            "intervals": {name: [each.low, each.high] for name, each in self.measures.items()},
            **rest.pop("usage"),
            **rest,
        }


@dataclass(frozen=True, slots=True)
class Miss:
    """Wrong answers that a method did not put first, or teachers' distractors that it left out, and what it offered."""

    method: str
    personal: bool
    question: Question
    truths: tuple[str, ...]
    offered: tuple[str, ...]
    records: int


@dataclass(frozen=True, slots=True)
class Sample:
    """What was hidden, and how much of it was scored."""

    kind: str
    how: str
    folds: int
    students: int
    questions: int
    records: int


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """`split` describes the hidden responses, and `recall` the hidden distractors. Either may be None.

    `left_out` gives the reason for each method that did not run. `estimate` is what the models were expected to be
    sent, and `sent` what they were. A `partial` evaluation stopped asking before it was done.
    """

    settings: Settings
    repeats: int = 1
    judge: str | None = None
    split: Sample | None = None
    recall: Sample | None = None
    methods: Mapping[str, Score] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)
    misses: tuple[Miss, ...] = ()
    receipts: tuple[Receipt, ...] = ()
    notices: tuple[Notice, ...] = ()
    estimate: Usage = field(default_factory=Usage)
    sent: Usage = field(default_factory=Usage)
    partial: bool = False
    exchanges: Sequence[Mapping[str, Any]] = field(default=(), repr=False)

    def to_json(self) -> dict[str, Any]:
        """What `results.json` holds."""
        return {
            "format_version": FORMAT_VERSION,
            "split": self.split and asdict(self.split),
            "recall": self.recall and asdict(self.recall),
            "methods": {name: score.to_json() for name, score in self.methods.items()},
            "left_out": dict(self.left_out),
            "settings": asdict(self.settings),
            "repeats": self.repeats,
            "judge": self.judge,
            "estimate": asdict(self.estimate),
            "sent": asdict(self.sent),
            "partial": self.partial,
            "notices": [asdict(each) for each in self.notices],
            "receipts": [asdict(each) for each in self.receipts],
        }
