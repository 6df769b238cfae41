"""The likeliest kinds of a stem, each with the likeliest ways to fill its roles."""

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from misstep.problems import Problem
from misstep.reading.clues import Clues
from misstep.reading.kinds.features import features_of, of_a_quantity
from misstep.reading.kinds.kind import MOST_QUANTITIES, Kind, kind_named
from misstep.reading.learned.linear import SparseLinear, strengths
from misstep.reading.learned.weights import Array, hashed
from misstep.reading.mentions import Quantity
from misstep.reading.readers.reading import UNUSED

STORY = "any other story"
"""The label of a word problem that is plain arithmetic, and of no known kind."""
ANY_ROLE = "any role"

MOST_KINDS = 20
MOST_FILLINGS = 24
"""How many ways to fill one kind's roles are considered."""
IN_ORDER = 1.5
"""What a filling's weight is multiplied by if it is in the stem's order. Where two roles could be swapped without
changing the key, their examples cannot teach which is which."""


class Models(NamedTuple):
    kinds: SparseLinear
    roles: SparseLinear


class Match(NamedTuple):
    """A kind, with a quantity in each role. `fit` is the chance of that filling, if the kind is the right one."""

    kind: Kind
    used: tuple[Quantity, ...]
    kind_chance: float
    fit: float
    pool: Sequence[Quantity]

    @property
    def chance(self) -> float:
        """Its probability before the key is looked at."""
        return self.kind_chance * self.fit

    @property
    def left_out(self) -> list[Quantity]:
        return left_out(self.used, self.pool)


class Familiarity(NamedTuple):
    """How much of a stem was in one kind's examples: of its words, of its phrases, and of all, weighed by rarity.

    `telling_word` is the rarity of the rarest word that was in them, and `strange_word` of the rarest that was not.
    """

    words: float
    phrases: float
    overall: float
    telling_word: float
    strange_word: float


class Matcher:
    """The models' view of one stem. Fitting has one kind `hidden`, to learn how an unknown kind looks."""

    def __init__(self, clues: Clues, problem: Problem, models: Models, *, hidden: str = "") -> None:
        self.clues, self.problem, self._models, self._hidden = clues, problem, models, hidden
        self._features = features_of(clues)
        hashes = hashed(self._features.every)
        self._hits = models.kinds.hits(hashes)
        self._strengths = strengths(np.bincount(self._hits.feature, minlength=len(hashes)), len(models.kinds.labels))
        self._role_scores: dict[tuple[Quantity, int], Array] = {}

    @cached_property
    def _scores(self) -> Array:
        hits = self._hits
        scores = np.bincount(hits.label, hits.weight * self._strengths[hits.feature], len(self._models.kinds.labels))
        if self._hidden in self._models.kinds.column_of:
            scores[self._models.kinds.column_of[self._hidden]] = -np.inf
        return scores

    @cached_property
    def _chances(self) -> Array:
        return np.asarray(np.exp(self._scores - np.logaddexp.reduce(self._scores)))

    def score_of(self, label: str) -> float:
        """How much the stem speaks for a label. Unlike its chance, this is low where no label fits."""
        return float(self._scores[self._models.kinds.column_of[label]])

    def chance_of(self, label: str) -> float:
        return float(self._chances[self._models.kinds.column_of[label]])

    @property
    def highest_chance(self) -> float:
        return float(self._chances.max())

    def familiarity(self, label: str) -> Familiarity:
        is_seen = np.zeros(len(self._strengths))
        is_seen[self._hits.feature[self._hits.label == self._models.kinds.column_of[label]]] = 1
        words, phrases = len(self._features.words), len(self._features.phrases)
        rarity = self._strengths[:words] / self._strengths.min()
        return Familiarity(
            words=float(is_seen[:words].sum() / max(words, 1)),
            phrases=float(is_seen[words : words + phrases].mean()),
            overall=float(is_seen @ self._strengths**2),
            telling_word=float((rarity * is_seen[:words]).max(initial=0)),
            strange_word=float((rarity * (1 - is_seen[:words])).max(initial=0)),
        )

    def likeliest_kinds(self, least_chance: float) -> Iterator[tuple[Kind, float]]:
        for column in np.argsort(-self._chances)[:MOST_KINDS].tolist():
            chance = float(self._chances[column])
            if chance >= least_chance and (kind := kind_named(self._models.kinds.labels[column])):
                yield kind, chance

    def matches(self, kind: Kind, chance: float, most: int = MOST_FILLINGS) -> list[Match]:
        """The ways to fill a kind's roles, likeliest first."""
        pools = kind.pools(self.clues, self.problem)
        fillings = [
            (weight * UNUSED ** len(left_out(used, pool)) * (IN_ORDER if _is_in_order(used) else 1), used, pool)
            for pool in pools
            for weight, used in self.fillings(kind, pool, most)
        ]
        total = sum(weight for weight, _, _ in fillings)
        best = heapq.nlargest(most, fillings, key=lambda filling: filling[0])
        return [Match(kind, used, chance, weight / total, pool) for weight, used, pool in best]

    def fillings(self, kind: Kind, pool: Sequence[Quantity], most: int) -> Iterator[tuple[float, tuple[Quantity, ...]]]:
        """A beam search that fills one role after another."""
        for listed in kind.lists(pool, self.clues):
            free = sorted((given for given in pool if given not in listed), key=lambda given: given.spare)
            beam: list[tuple[float, tuple[Quantity, ...]]] = [(0.0, ())]
            for place, role in enumerate(kind.roles):
                able = [given for given in free if kind.accepts(place, given)][:MOST_QUANTITIES]
                scores = [self.role_score(given, pool, labels_of(kind, role)) for given in able]
                longer = (
                    (so_far + score, (*used, given))
                    for so_far, used in beam
                    for given, score in zip(able, scores, strict=True)
                    if not any(_overlap(given, other) for other in used)
                )
                beam = heapq.nlargest(most, longer, key=lambda filling: filling[0])
            yield from ((math.exp(score), (*used, *listed)) for score, used in beam)

    def role_score(self, quantity: Quantity, pool: Sequence[Quantity], labels: Sequence[str]) -> float:
        roles = self._models.roles
        if (scores := self._role_scores.get((quantity, len(pool)))) is None:
            hits = roles.hits(hashed(of_a_quantity(self.clues, quantity, pool)))
            scores = self._role_scores[quantity, len(pool)] = np.bincount(hits.label, hits.weight, len(roles.labels))
        return sum(scores.item(roles.column_of[label]) for label in labels if label in roles.column_of)


def labels_of(kind: Kind, role: str) -> tuple[str, ...]:
    """A role has weights of its own, shares some with all roles of its name, and shares some with every role."""
    return f"{kind.name} {role}", role, ANY_ROLE


def left_out(used: Sequence[Quantity], pool: Sequence[Quantity]) -> list[Quantity]:
    """The quantities in figures that a filling does not use."""
    taken = {(place, quantity.member) for quantity in used for place in quantity.places}
    return [given for given in pool if not given.spare and (given.places.start, given.member) not in taken]


def _is_in_order(used: Sequence[Quantity]) -> bool:
    places = [(quantity.places.start, quantity.member) for quantity in used]
    return places == sorted(places)


def _overlap(first: Quantity, second: Quantity) -> bool:
    """Whether one word is being used twice, as "third" might be for 3 and for 1/3."""
    share_a_word = first.places.start < second.places.stop and second.places.start < first.places.stop
    return first is second or (first.spare and second.spare and share_a_word)
