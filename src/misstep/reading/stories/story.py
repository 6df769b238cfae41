"""One story, from its words to the calculations that reach a key, and the signs of whether to believe the best."""

import math
import operator
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from misstep.maths import number
from misstep.reading.learned.calibration import significant_figures
from misstep.reading.learned.weights import Weights, look_up
from misstep.reading.stories.features import Features
from misstep.reading.stories.network import scores_of
from misstep.reading.stories.operands import Operand
from misstep.reading.stories.search import ADD, DIVIDE, MULTIPLY, SUBTRACT, Ending, Found, Search, Target, Tree

MOST_OPERANDS = 8
"""The size of the largest calculation that is looked for."""
MOST_EXTRA_OPERANDS = 3
"""How many more operands than the story has numbers a calculation may have."""
CONSTANTS_TRIED = 2
MOST_COMPARED = 16
"""How many of the best ways to reach the key are looked at."""

_OPERATORS = (operator.add, operator.sub, operator.mul, operator.truediv)


class Calculation(NamedTuple):
    """The shortest way of writing a calculation, and the logarithm of the weight of all its ways together."""

    found: Found
    log_weight: float


class Story:
    def __init__(self, operands: Sequence[Operand], features: Features, weights: Weights, *, signed: bool) -> None:
        rows, is_known = look_up(features.hashes, weights["vocabulary"])
        bags = (features.owners == np.arange(len(operands) + 1)[:, None]) & is_known
        scores = scores_of(bags.astype(np.float32) @ weights["embeddings"][rows], features.relations, weights)
        stated = sum(operand.quantity is not None for operand in operands)
        # These are the indices of the operands that the search may use.
        self.kept = np.concatenate([np.arange(stated), stated + np.argsort(-scores.uses[stated:])[:CONSTANTS_TRIED]])
        self.operands = [operands[index] for index in self.kept]
        self.amounts = [operand.amount for operand in self.operands]
        self._known_share = float(is_known.mean())
        self._sources = operands[stated - 1].source + 1
        self._scores = scores.restricted(self.kept)
        self.search = Search(
            np.array(self.amounts, dtype=float),
            features.same_source[np.ix_(self.kept, self.kept)],
            self._scores,
            min(self._sources + MOST_EXTRA_OPERANDS, MOST_OPERANDS),
            signed=signed,
        )

    def calculations(self, target: Target) -> list[Calculation]:
        """Those that reach the key, best first. Two are the same if they still agree when the story's numbers move."""
        moved = [_moved(operand) for operand in self.operands]
        ways: dict[tuple[str, Ending], list[Found]] = {}
        for way in islice(self.search.reaching(target), MOST_COMPARED):
            if not cancels(way.tree):
                ways.setdefault((f"{amount_of(way.tree, moved):.9g}", way.ending), []).append(way)
        calculations = (
            Calculation(min(same, key=size_of), _log_sum([way.score for way in same])) for same in ways.values()
        )
        return sorted(calculations, key=lambda calculation: -calculation.log_weight)

    def signs(self, calculations: Sequence[Calculation], target: Target) -> list[float]:
        """What the calibrators are told of the best of these calculations."""
        best = calculations[0]
        reaching = _log_sum([calculation.log_weight for calculation in calculations])
        overall = max(self.search.log_total(), reaching)
        runner_up = calculations[1].log_weight if calculations[1:] else -math.inf
        leaves = list(leaves_of(best.found.tree))
        used = [self.operands[leaf] for leaf in leaves]
        sources = {operand.source for operand in used}
        unused = [
            (float(use), operand.quantity.spare)
            for use, operand in zip(self._scores.uses, self.operands, strict=True)
            if operand.quantity and operand.source not in sources
        ]
        return [
            best.log_weight - reaching,
            min(best.log_weight - runner_up, 12),
            max(best.log_weight - overall, -25),
            math.log1p(overall - best.log_weight),
            self.search.best_score() - overall,
            len(used),
            len(used) == 2,
            self._sources,
            len(used) - len(sources),
            sum(operand.quantity is None for operand in used),
            sum(operand.form not in ("plain", "constant") for operand in used),
            sum(not is_spare for _, is_spare in unused),
            max((use for use, _ in unused), default=-3),
            float(self._scores.uses[leaves].min()),
            best.found.ending >= Ending.ROUNDED_UP,
            significant_figures(target.amount),
            math.log10(abs(target.amount)),
            any(operand.amount == target.amount for operand in self.operands if operand.quantity),
            math.log(len(calculations)),
            self._known_share,
            *self._signs_of_the_parts(best.found.tree),
            min(size_of(other.found) for other in calculations) - len(used),
            len(sources) / self._sources,
            sum(max(use, 0) for use, _ in unused),
            self._sources <= 3,
        ]

    def _signs_of_the_parts(self, tree: Tree) -> list[float]:
        """How well the words suit the operations, on average and at worst, and how many results are not whole."""
        operations, sides, untidiness = [], [], 0
        nodes = [tree]
        for node in nodes:
            if not isinstance(node, int):
                operation, left, right = node
                pairs = np.ix_(list(leaves_of(left)), list(leaves_of(right)))
                operations.append(float(self._scores.operations[:, :, operation][pairs].mean()))
                leaves = ((side, part) for side, part in enumerate((left, right)) if isinstance(part, int))
                sides += [self._scores.sides.item(leaf, side, operation) for side, leaf in leaves]
                untidiness += amount_of(node, self.amounts) % 1 > 0
                nodes += [left, right]
        return [fmean(operations), min(operations), operations[0], fmean(sides), min(sides), untidiness]


def amount_of(tree: Tree, amounts: Sequence[float]) -> float:
    if isinstance(tree, int):
        return amounts[tree]
    left, right = amount_of(tree[1], amounts), amount_of(tree[2], amounts)
    return math.nan if tree[0] == DIVIDE and not right else float(_OPERATORS[tree[0]](left, right))


def leaves_of(tree: Tree) -> Iterator[int]:
    if isinstance(tree, int):
        yield tree
    else:
        yield from (*leaves_of(tree[1]), *leaves_of(tree[2]))


def size_of(found: Found) -> int:
    return len(list(leaves_of(found.tree)))


def terms_of(tree: Tree, operation: int) -> list[Tree]:
    """The terms of a sum, or the factors of a product."""
    return [*terms_of(tree[1], operation), tree[2]] if not isinstance(tree, int) and tree[0] == operation else [tree]


def cancels(tree: Tree) -> bool:
    """Whether something is added and then taken away, or multiplied and then divided out."""
    if isinstance(tree, int):
        return False
    operation, left, right = tree
    undone = {SUBTRACT: ADD, DIVIDE: MULTIPLY}.get(operation)
    if undone is not None and not set(terms_of(left, undone)).isdisjoint(terms_of(right, undone)):
        return True
    return cancels(left) or cancels(right)


def _moved(operand: Operand) -> float:
    """An operand's amount, if the story had another number in place of its own."""
    if operand.quantity is None:
        return operand.amount
    whole = {"rest": 1, "with the whole": 1}.get(operand.form, 0)
    return whole + (operand.amount - whole) * _factor(float(number(operand.quantity.term) or 0))


@lru_cache(maxsize=1 << 12)
def _factor(amount: float) -> float:
    return Random(amount).uniform(1.1, 1.9)


def _log_sum(scores: list[float]) -> float:
    return max(scores) + math.log(sum(math.exp(score - max(scores)) for score in scores))
