"""What a run is told, and what it cost."""

import math
from dataclasses import dataclass
from typing import Literal

from misstep.records.errors import InputError


def _within(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{name} is {value}. Choose a value from {low} to {high:,}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchSettings:
    """The paper's L, D, B, α and c, with its defaults."""

    iterations: int = 10
    depth: int = 5
    breadth: int = 3
    alpha: float = 0.2
    exploration: float = math.sqrt(2)
    terminals: bool = True

    def __post_init__(self) -> None:
        _within("iterations", self.iterations, 1, 10_000)
        _within("depth", self.depth, 1, 50)
        _within("breadth", self.breadth, 2, 20)
        _within("alpha", self.alpha, 0, 100)


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelSettings:
    """Which model to ask, and how. `name` is `provider:name`, or a plain name on the server at `base_url`."""

    name: str
    base_url: str | None = None
    cache: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Everything besides the inputs that decides a run's result. With no `model`, nothing leaves the machine."""

    method: Literal["auto", "paper"] = "auto"
    distractors: int = 3
    seed: int = 0
    search: SearchSettings = SearchSettings()
    model: ModelSettings | None = None

    def __post_init__(self) -> None:
        if self.method not in ("auto", "paper"):
            raise InputError(f"There is no method {self.method!r}. Choose auto or paper.")
        _within("distractors", self.distractors, 1, 100)


@dataclass(frozen=True, slots=True)
class Usage:
    """Requests sent to a model, and the tokens that they took."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
