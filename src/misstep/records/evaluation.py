"""The results of an evaluation."""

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
    """The predictions whose probabilities fall in one range.

    `records` counts them, `promised` is their mean probability, and `observed` is the percentage that came true.
    """

    records: int
    promised: float
    observed: Estimate


@dataclass(frozen=True, slots=True)
class Calibration:
    """How well a method's probabilities match what happened.

    `error` runs from 0 to 1. It is the mean gap between `promised` and `observed`, over bins that are 0.1 wide.
    """

    error: Estimate
    bins: tuple[Bin, ...]


@dataclass(frozen=True, slots=True)
class Band:
    """The accuracy on the records of students who had between `fewest` and `most` past responses."""

    fewest: int
    most: int
    records: int
    top1: Estimate


@dataclass(frozen=True, kw_only=True)
class Score:
    """One method's results.

    `measures` may hold `top1`, `top3` and `recall`, in per cent, and `plausibility` and `coherence`, from 1 to 5.
    `differences` holds each measure minus that of the method named in `against`. In a sweep, `point` is the setting
    that was varied, with its value. `unanswered` counts the records that got no distractor, which are misses.
    `usage` is what the method would send to a model if nothing were cached.
    """

    title: str
    family: str
    against: str
    point: tuple[str, float] | None
    single: bool  # The method gives only one distractor, so its top 3 is its top 1.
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
        """The score as JSON. Each measure is a plain number, and its interval is under `intervals`."""
        rest = asdict(self)
        del rest["measures"]
        return {
            **{name: estimate.value for name, estimate in self.measures.items()},
            "intervals": {name: [estimate.low, estimate.high] for name, estimate in self.measures.items()},
            **rest.pop("usage"),
            **rest,
        }


@dataclass(frozen=True, slots=True)
class Miss:
    """A question on which a method missed the `truths`, with what it `offered` instead.

    If the miss is `personal`, the truths are students' wrong answers that the method did not rank first. Otherwise
    they are the teacher's distractors that it left out.
    """

    method: str
    personal: bool
    question: Question
    truths: tuple[str, ...]
    offered: tuple[str, ...]
    records: int


@dataclass(frozen=True, slots=True)
class Sample:
    """What was hidden from the methods, and how much of it was scored."""

    kind: str
    how: str
    folds: int
    students: int
    questions: int
    records: int


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Every method's score, and how the scores were measured.

    `split` describes the hidden responses, and `recall` describes the hidden distractors. Either may be None.
    `left_out` gives the reason for each method that did not run. `estimate` is the expected use of models, and `sent`
    is the actual use. An evaluation is `partial` if it stopped calling a model before it was done.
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
        """The content of `results.json`."""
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
            "notices": [asdict(notice) for notice in self.notices],
            "receipts": [asdict(receipt) for receipt in self.receipts],
        }
