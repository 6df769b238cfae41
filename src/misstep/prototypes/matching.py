"""Which paths could lie behind a response, and how likely a guess is to have produced it."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

from misstep.maths import respell
from misstep.problems import RIGHT, Marker
from misstep.reading import read_problem
from misstep.records import Path, Reasoning
from misstep.records.reasoning import TRUSTED

GUESSING = 0.1
"""The share of written answers that follow no path."""
GUESSING_AMONG_OPTIONS = 0.3
WRITTEN_GUESSES = 200
"""How many answers a student who guesses in writing might give."""

SIMPLIFIED = 0.3
COINCIDENT = 0.03
"""How well a path fits a response of the same value that is written more briefly, or in some other way."""

MOST_PATHS = 6


class Match(NamedTuple):
    """A path to a response. `fit` is the chance that its student would write the answer that way."""

    path: Path
    fit: float


def guess_rate(options: int) -> float:
    return GUESSING_AMONG_OPTIONS if options else GUESSING


def guess_likelihood(options: int) -> float:
    """The chance of a response by guessing, for each chance of it by reasoning. Choosing is far easier than writing."""
    rate = guess_rate(options)
    return rate / (1 - rate) / (options or WRITTEN_GUESSES)


class Marks:
    """One question's marking, which does again nothing that its reasoner has done."""

    def __init__(self, reasoning: Reasoning) -> None:
        self._question, self._marked = reasoning.question, reasoning.marked

    @cached_property
    def marker(self) -> Marker:
        return read_problem(self._question).marker

    def identity(self, text: str) -> Hashable:
        return self._marked[text] if text in self._marked else self.marker.identity(text)

    def identity_of(self, path: Path) -> Hashable:
        return self.identity(path.answer) if path.identity is None else path.identity


class Matcher(Marks):
    """Matches responses to one question's paths."""

    def __init__(self, reasoning: Reasoning) -> None:
        super().__init__(reasoning)
        self._by_answer: dict[Hashable, list[Path]] = {}
        for path in reasoning.paths:
            self._by_answer.setdefault(self.identity_of(path), []).append(path)

    def matches(self, response: str, *, written: bool, trusted: bool = True) -> list[Match]:
        """The likeliest paths to a response, best first."""
        identity = self.identity(response)
        paths: Iterable[Path] = self._by_answer.get(identity, ())
        found = [
            Match(path, _fit(path.answer, response) if written else 1.0)
            for path in paths
            if path.confidence >= TRUSTED * trusted
        ]
        found.sort(key=lambda match: -match.path.weight * match.fit)
        least = found[0].path.weight * found[0].fit * (0.03 if identity == RIGHT else 0.003) if found else 0
        return [match for match in found[:MOST_PATHS] if match.path.weight * match.fit >= least]


def _fit(answer: str, response: str) -> float:
    """Children simplify a wrong fraction, wholly or in part, but seldom make it larger."""
    reached, given = (respell(text).replace(" ", "") for text in (answer, response))
    if reached == given or "/" not in reached + given:
        return 1.0
    return SIMPLIFIED if len(given.removesuffix("/1")) <= len(reached) or "/" not in given else COINCIDENT
