"""The likeliest kinds of a stem, each with the likeliest ways to fill its roles."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import itemgetter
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


class KindMatch(NamedTuple):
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


class KindMatcher:
    """The models' view of one stem. Fitting has one kind `hidden`, to learn how an unknown kind looks."""

    def __init__(self, clues: Clues, problem: Problem, models: Models, *, hidden: str = "") -> None:
        self.clues, self.problem, self._models, self._hidden = clues, problem, models, hidden
        self._features = features_of(clues)
        hashes = hashed(self._features.every)
        self._hits = models.kinds.hits(hashes)
        self._strengths = strengths(np.bincount(self._hits.feature, minlength=len(hashes)), len(models.kinds.labels))
        self._role_scores: dict[tuple[Quantity, int], Array] = {}
        self._pools: dict[object, list[Sequence[Quantity]]] = {}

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

    def pools(self, kind: Kind) -> list[Sequence[Quantity]]:
        """The quantities that a kind may use. Most kinds may use the same ones."""
        sort = type(kind), kind.takes_letters
        if sort not in self._pools:
            self._pools[sort] = kind.pools(self.clues, self.problem)
        return self._pools[sort]

    def matches(self, kind: Kind, chance: float) -> list[KindMatch]:
        """The ways to fill a kind's roles, likeliest first."""
        fillings = [
            (weight * UNUSED ** len(left_out(used, pool)) * (IN_ORDER if _is_in_order(used) else 1), used, pool)
            for pool in self.pools(kind)
            for weight, used in self.fillings(kind, pool, MOST_FILLINGS)
        ]
        total = sum(weight for weight, _, _ in fillings)
        best = sorted(fillings, key=itemgetter(0), reverse=True)[:MOST_FILLINGS]
        return [KindMatch(kind, used, chance, weight / total, pool) for weight, used, pool in best]

    def fillings(self, kind: Kind, pool: Sequence[Quantity], most: int) -> Iterator[tuple[float, tuple[Quantity, ...]]]:
        """A beam search that fills one role after another."""
        for listed in kind.lists(pool, self.clues):
            free = sorted((given for given in pool if given not in listed), key=lambda given: given.spare)
            beam: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]  # each with its indices into `free`
            for place, role in enumerate(kind.roles):
                able = [index for index, given in enumerate(free) if kind.accepts(place, given)][:MOST_QUANTITIES]
                scores = self._scores_in_role([free[index] for index in able], pool, labels_of(kind, role))
                options = list(zip(able, scores, (_overlapping(index, free) for index in able), strict=True))
                longer = [
                    (so_far + score, (*used, index))
                    for so_far, used in beam
                    for index, score, overlapping in options
                    if overlapping.isdisjoint(used)
                ]
                beam = sorted(longer, key=itemgetter(0), reverse=True)[:most]
            yield from ((math.exp(score), (*map(free.__getitem__, used), *listed)) for score, used in beam)

    def role_score(self, quantity: Quantity, pool: Sequence[Quantity], labels: Sequence[str]) -> float:
        return self._scores_in_role([quantity], pool, labels)[0]

    def _scores_in_role(self, able: list[Quantity], pool: Sequence[Quantity], labels: Sequence[str]) -> list[float]:
        column_of = self._models.roles.column_of
        columns = [column_of[label] for label in labels if label in column_of]
        return [sum(map(self._scores_by_label(quantity, pool).item, columns)) for quantity in able]

    def _scores_by_label(self, quantity: Quantity, pool: Sequence[Quantity]) -> Array:
        roles = self._models.roles
        if (scores := self._role_scores.get((quantity, len(pool)))) is None:
            hits = roles.hits(hashed(of_a_quantity(self.clues, quantity, pool)))
            scores = self._role_scores[quantity, len(pool)] = np.bincount(hits.label, hits.weight, len(roles.labels))
        return scores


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


def _overlapping(index: int, quantities: Sequence[Quantity]) -> set[int]:
    """The quantities that would use this one's word a second time, as "third" might be used for 3 and for 1/3."""
    own = quantities[index].places
    spares = enumerate(quantities) if quantities[index].spare else ()
    return {index} | {
        other
        for other, given in spares
        if given.spare and own.start < given.places.stop and given.places.start < own.stop
    }
