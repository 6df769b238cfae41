"""A beam search over the calculations that a story's operands allow, from the smallest up, in array arithmetic.

Each calculation is built in one way only. A sum is all that is added, less all that is taken away. A product is all
that is multiplied, over all that divides.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from misstep.reading.learned.weights import Array
from misstep.reading.stories.network import OPERATIONS, Scores

ADD, SUBTRACT, MULTIPLY, DIVIDE, LEAF = range(5)
BEAM = 64
"""How many calculations of each size are built on."""
MOST_REACHING = 12
"""How many calculations of each size that reach the key are kept."""

_BARRED = -1e9
# For each operation, a score for the last operation of its left side, and of its right side.
_ON_THE_LEFT = _BARRED * np.array([[0, 1, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 1, 0]], np.float32)
_ON_THE_RIGHT = _BARRED * np.array([[1, 1, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 1, 1, 0], [0, 0, 0, 1, 0]], np.float32)

Tree: TypeAlias = "int | tuple[int, Tree, Tree]"
"""The index of an operand, or an operation with its two sides."""


class Ending(IntEnum):
    """What is done to a calculation's result to give the answer."""

    EXACT = 0
    AS_A_PERCENTAGE = 1
    ROUNDED_UP = 2
    ROUNDED_DOWN = 3
    ROUNDED = 4


class Target(NamedTuple):
    """The key, and how near a result must come to count as rounded to it."""

    amount: float
    tolerance: float
    is_whole: bool
    may_be_a_percentage: bool


class Found(NamedTuple):
    score: float
    tree: Tree
    ending: Ending = Ending.EXACT


class Search:
    """Searches once, for any number of keys. Calculations are numbered in the order in which they join the beam."""

    def __init__(self, amounts: Array, same_source: Array, scores: Scores, largest: int, *, signed: bool) -> None:
        count = len(amounts)
        self._scores, self._signed = scores, signed
        self._pairs = np.moveaxis(scores.pairs, -1, 0)
        self._repeats = scores.repeats * same_source
        # Each of these has a row for every calculation in the beam. A leaf is its own two sides.
        self._amount, self._score, self._operation = amounts, scores.uses, np.full(count, LEAF)
        self._left = self._right = np.arange(count)
        self._uses = np.eye(count, dtype=np.float32)
        self._tried: list[tuple[Array, ...]] = []
        self._ends = [0, count]
        for size in range(2, largest + 1):
            self._grow(size)

    def likeliest(self, most: int) -> list[Found]:
        """The best few calculations of each size, whatever they come to."""
        totals, first = self._totals(), self._ends[1]
        indices = (index for start, stop in pairwise(self._ends[1:]) for index in range(start, stop)[:most])
        return [Found(float(totals[index - first]), self._tree(index)) for index in indices]

    def best_score(self) -> float:
        return float(self._totals().max())

    def log_total(self) -> float:
        """The logarithm of the summed weight of every calculation in the beam."""
        return float(np.logaddexp.reduce(self._totals()))

    def reaching(self, target: Target) -> Iterator[Found]:
        """The calculations that give the key, best first."""
        found: list[tuple[Any, ...]] = []
        for amount, score, left, right in self._tried:  # Each is [operations, pairs] or [pairs].
            near = np.abs(amount - target.amount) < max(target.tolerance, target.is_whole)
            if target.may_be_a_percentage:
                near |= np.abs(amount - target.amount / 100) <= target.tolerance / 100
            operation, pair = np.divmod(np.flatnonzero(near & (score > _BARRED / 2)), max(len(left), 1))
            result = amount[operation, pair]
            ending = _endings(result, operation, target)
            total = score[operation, pair] + self._scores.results[operation, tidiness(result)]
            total = np.where(ending < 0, _BARRED, total + self._scores.endings[operation, ending])
            best = np.argsort(-total)[: min(MOST_REACHING, np.count_nonzero(ending >= 0))]
            columns = total[best], operation[best], left[pair[best]], right[pair[best]], ending[best]
            found += zip(*(column.tolist() for column in columns), strict=True)
        for total, operation, left, right, ending in sorted(found, reverse=True):
            yield Found(total, (operation, self._tree(left), self._tree(right)), Ending(ending))

    def _totals(self) -> Array:
        start = self._ends[1]
        return np.asarray(self._score[start:] + self._scores.endings[self._operation[start:], Ending.EXACT])

    def _tree(self, index: int) -> Tree:
        if self._operation[index] == LEAF:
            return int(index)
        return int(self._operation[index]), self._tree(self._left[index]), self._tree(self._right[index])

    def _grow(self, size: int) -> None:
        """Join every two calculations whose sizes add up to this one, and put the best in the beam."""
        blocks = [self._joined(left_size, size - left_size) for left_size in range(1, size)]
        amount, score, left, right = (np.concatenate(arrays, axis=-1) for arrays in zip(*blocks, strict=True))
        self._tried.append((amount, score, left, right))
        shortlist = np.argpartition(-score.ravel(), min(4 * BEAM, score.size - 1))[: 4 * BEAM] if score.size else left
        operation, pair = np.divmod(shortlist, max(len(left), 1))
        total = score[operation, pair] + self._scores.results[operation, tidiness(amount[operation, pair])]
        best = np.argsort(-total)[: min(BEAM, np.count_nonzero(total > _BARRED / 2))]
        operation, pair = operation[best], pair[best]
        self._amount = np.concatenate([self._amount, amount[operation, pair]])
        self._score = np.concatenate([self._score, total[best]])
        self._operation = np.concatenate([self._operation, operation])
        self._uses = np.concatenate([self._uses, self._uses[left[pair]] + self._uses[right[pair]]])
        self._left, self._right = np.concatenate([self._left, left[pair]]), np.concatenate([self._right, right[pair]])
        self._ends.append(len(self._amount))

    def _joined(self, left_size: int, right_size: int) -> tuple[Array, ...]:
        lefts, rights = (slice(self._ends[size - 1], self._ends[size]) for size in (left_size, right_size))
        left, right = np.arange(lefts.start, lefts.stop), np.arange(rights.start, rights.stop)
        a, b = self._amount[lefts, None], self._amount[rights]
        amount = np.empty((OPERATIONS, len(left), len(right)))
        for operation, calculate in enumerate((np.add, np.subtract, np.multiply, np.divide)):
            calculate(a, b, out=amount[operation])
        by_pair = self._pairs * np.float32(pair_weight(left_size, right_size)) + self._repeats
        score = self._uses[lefts] @ by_pair @ self._uses[rights].T
        score += (self._score[lefts] + _ON_THE_LEFT[:, self._operation[lefts]])[:, :, None]
        score += (self._score[rights] + _ON_THE_RIGHT[:, self._operation[rights]])[:, None, :]
        if left_size == 1:
            score += self._scores.sides[:, 0].T[:, :, None]
        if right_size == 1:
            score += self._scores.sides[:, 1].T[:, None, :]
        if left_size == right_size == 1:
            score += np.moveaxis(self._scores.siblings, -1, 0)
        for operation in (ADD, MULTIPLY):  # Their terms come in the order of their numbers.
            last_term = np.where(self._operation[lefts] == operation, self._right[lefts], left)
            score[operation][last_term[:, None] > right] = _BARRED
        if self._signed:
            score[np.abs(amount) < 1e-9] = _BARRED
        else:
            score[SUBTRACT][amount[SUBTRACT] < 1e-9] = _BARRED
        pairs = _every_pair(range(lefts.start, lefts.stop), range(rights.start, rights.stop))
        return amount.reshape(OPERATIONS, len(pairs[0])), score.reshape(OPERATIONS, len(pairs[0])), *pairs


@lru_cache(maxsize=256)
def _every_pair(lefts: range, rights: range) -> tuple[Array, Array]:
    """The two sides of each pair. Most stories fill their beams, and so have the same ones."""
    left, right = (np.arange(side.start, side.stop, dtype=np.int16) for side in (lefts, rights))
    return np.repeat(left, len(right)), np.tile(right, len(left))


def pair_weight(left_size: int, right_size: int) -> float:
    """How much each pair of operands counts towards an operation. It is less where there are many pairs."""
    return float((left_size * right_size) ** -0.5)


def tidiness(amounts: Array) -> Array:
    """0 for a whole number, 1 for a number of hundredths, and 2 for any other."""
    is_untidy = [np.abs(scaled - np.rint(scaled)) > 1e-6 for scaled in (amounts, amounts * 100)]
    return np.asarray(is_untidy[0].astype(int) + is_untidy[1])


def _endings(results: Array, operations: Array, target: Target) -> Array:
    """The ending that turns each result into the key, or -1 where none does."""
    error = results - target.amount
    is_a_quotient = (operations == DIVIDE) & target.is_whole & (np.abs(error) < 1 - 1e-6)
    endings = np.where(is_a_quotient, np.where(error < 0, Ending.ROUNDED_UP, Ending.ROUNDED_DOWN), -1)
    endings[np.abs(error) <= target.tolerance] = Ending.ROUNDED
    if target.may_be_a_percentage:
        endings[np.abs(results * 100 - target.amount) <= target.tolerance] = Ending.AS_A_PERCENTAGE
    endings[np.abs(error) <= 1e-9 * abs(target.amount)] = Ending.EXACT
    return endings
