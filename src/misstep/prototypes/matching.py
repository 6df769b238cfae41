"""Which paths could lie behind a response, and how likely a guess is to have produced it."""

from collections.abc import Hashable
from typing import NamedTuple

from misstep.maths import respell
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Path, Reasoning, Step
from misstep.records.reasoning import TRUSTED

GUESSING_IN_WRITING = 0.1
GUESSING_AMONG_OPTIONS = 0.3
"""The share of responses that are guesses."""
WRITTEN_GUESSES = 200
"""How many different answers a student who guesses in writing might give."""

SIMPLIFIED = 0.3
"""The fit of a path whose answer is a fraction that the response simplifies."""
COINCIDENT = 0.03
"""The fit of a path whose answer equals the response, but is written in an unrelated way."""

MOST_PATHS = 6
"""How many paths are matched to one response."""
LEAST_SHARE_IF_RIGHT = 0.03
LEAST_SHARE_IF_WRONG = 0.003
"""A path is not matched to a response if its chance is below this share of the best path's chance."""


class Match(NamedTuple):
    """A path to a response. `fit` is the chance that a student on the path would write its answer that way."""

    path: Path
    fit: float

    @property
    def chance(self) -> float:
        return self.path.weight * self.fit


def guess_rate(options: int) -> float:
    """The share of responses that are guesses, given how many options there were. A written response has 0."""
    return GUESSING_AMONG_OPTIONS if options else GUESSING_IN_WRITING


def guess_likelihood(options: int) -> float:
    """The chance that a guess gives one particular response, on the same scale as the weights of paths."""
    rate = guess_rate(options)
    return rate / (1 - rate) / (options or WRITTEN_GUESSES)


class CachedMarker:
    """Marks answers to one question. It reads the question only if the reasoning cannot mark an answer."""

    def __init__(self, reasoning: Reasoning) -> None:
        self._question, self._identities, self._identify = reasoning.question, reasoning.identities, reasoning.identify

    def identity(self, text: str) -> Hashable:
        if text in self._identities:
            return self._identities[text]
        self._identify = self._identify or read_problem(self._question).marker.identity
        return self._identify(text)

    def identity_of(self, path: Path) -> Hashable:
        return self.identity(path.answer) if path.identity is None else path.identity


class Matcher(CachedMarker):
    """Matches responses to one question's paths."""

    def __init__(self, reasoning: Reasoning) -> None:
        super().__init__(reasoning)
        self._paths_to: dict[Hashable, list[Path]] = {}
        for path in reasoning.paths:
            self._paths_to.setdefault(self.identity_of(path), []).append(path)

    def matches(self, response: str, *, written: bool, only_trusted: bool = True) -> list[Match]:
        """The likeliest paths to a response, best first. A response that is not `written` was chosen among options."""
        identity = self.identity(response)
        matches = [
            Match(path, _fit(path.answer, response) if written else 1.0)
            for path in self._paths_to.get(identity, ())
            if path.confidence >= TRUSTED or not only_trusted
        ]
        matches.sort(key=lambda match: -match.chance)
        least_share = LEAST_SHARE_IF_RIGHT if identity == RIGHT else LEAST_SHARE_IF_WRONG
        return [match for match in matches[:MOST_PATHS] if match.chance >= matches[0].chance * least_share]

    def working(self, response: str, misconception: str) -> tuple[Step, ...]:
        """The steps of the likeliest path to a response that takes a misconception, if there is one."""
        matches = (*self.matches(response, written=True), *self.matches(response, written=False))
        return next((tuple(path.steps) for path, _ in matches if misconception in path.misconceptions), ())


def _fit(answer: str, response: str) -> float:
    """Children often simplify a fraction, wholly or in part, but seldom write it with larger numbers."""
    answer, response = (respell(text).replace(" ", "") for text in (answer, response))
    if answer == response or "/" not in answer + response:
        return 1.0
    is_simpler = len(response.removesuffix("/1")) <= len(answer) or "/" not in response
    return SIMPLIFIED if is_simpler else COINCIDENT
