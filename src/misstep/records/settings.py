"""The settings of a run, and the record of how much it used a model."""

import math
import re
from dataclasses import astuple, dataclass
from typing import Literal

from misstep.records.errors import InputError


def within(name: str, value: float, low: float, high: float) -> None:
    """Raises `InputError` if a setting is outside its range."""
    if not low <= value <= high:
        raise InputError(f"{name} is {value}. Choose a value from {low} to {high:,}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchSettings:
    """The settings of the tree search, with the paper's defaults.

    The paper calls `iterations` L, `depth` D, `breadth` B, `alpha` α and `exploration` c.
    """

    iterations: int = 10
    depth: int = 5
    breadth: int = 3
    alpha: float = 0.2
    exploration: float = math.sqrt(2)
    terminals: bool = True

    def __post_init__(self) -> None:
        within("iterations", self.iterations, 1, 10_000)
        within("depth", self.depth, 1, 50)
        within("breadth", self.breadth, 2, 20)
        within("alpha", self.alpha, 0, 100)


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelSettings:
    """Which model to ask, and how. `name` is `provider:name`, or a plain name on the server at `base_url`.

    `timeout` is in seconds, for one request. `max_tokens` replaces each role's own limit on the length of a reply.
    Runs that differ in `repeat` share no cached reply, so they are independent samples. If `temperature` is None, 0
    is used, except that a reasoning model is sent no temperature.
    """

    name: str
    base_url: str | None = None
    cache: bool = True
    temperature: float | None = None
    repeat: int = 0
    concurrency: int = 4
    timeout: float = 120.0
    retries: int = 3
    max_calls: int | None = None
    max_tokens: int | None = None

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("The model's name is empty. Give one as provider:name, or leave the model out.")
        if self.base_url is not None:
            _check_address(self.base_url)
        within("temperature", self.temperature or 0, 0, 2)
        within("concurrency", self.concurrency, 1, 256)
        within("timeout", self.timeout, 0.1, 3_600)
        within("retries", self.retries, 0, 10)
        if self.max_calls is not None:
            within("max calls", self.max_calls, 0, 1_000_000_000)
        if self.max_tokens is not None:
            within("max tokens", self.max_tokens, 1, 1_000_000)


def _check_address(url: str) -> None:
    # The address is saved with every run, so it must not hold a password or a key.
    # The message omits it in case it does.
    if not re.fullmatch(r"https?://([A-Za-z\d._-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[^\s?#]*)?", url):
        raise InputError(
            "The base URL is not a plain web address. Write it like http://localhost:8080/v1, "
            "and put any key in MISSTEP_API_KEY."
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class PrototypeSettings:
    """The parts of a prototype. Each can be switched off, to measure what it adds."""

    personal: bool = True  # If off, every student's options are ranked by the class's rates.
    class_prior: bool = True  # If off, a student's rates start from the built-in odds.
    back_off: bool = True  # If off, evidence counts only in its own context.
    families: bool = True  # If off, evidence for a misconception does not count for kindred ones, or for its family.
    guessing: bool = True  # If off, a response that a path reaches is never put down to a guess.
    classmates: bool = True  # If off, earlier answers to the same question are not used.
    habits: bool = True  # If off, a student's ability and favourite letters do not affect how letters are ranked.
    fading: bool = True  # If off, students never change, so old evidence counts as much as new.
    forms: bool = True  # If off, how a student's answers tend to look does not affect the ranking.
    patterns: bool = True  # If off, no procedure is looked for outside the catalogue.


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Everything besides the inputs that decides a run's result. With no `model`, nothing leaves the machine."""

    method: Literal["auto", "paper"] = "auto"
    distractors: int = 3
    seed: int = 0
    search: SearchSettings = SearchSettings()
    prototype: PrototypeSettings = PrototypeSettings()
    model: ModelSettings | None = None
    concepts: bool = True  # If off, `paper` with a model retrieves past questions by their stems, not by concept.
    summaries: bool = True  # If off, `paper` with a model predicts from the paths themselves, not their summaries.
    widening: bool = True  # If off, `paper` with a model grows one tree for an answer, even if that misses it.

    def __post_init__(self) -> None:
        if self.method not in ("auto", "paper"):
            raise InputError(f"There is no method {self.method!r}. Choose auto or paper.")
        within("distractors", self.distractors, 1, 100)


@dataclass(frozen=True, slots=True)
class Usage:
    """How many requests were sent to a model, and how many tokens they used."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))
