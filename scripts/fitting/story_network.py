"""Fitting the story network, in two phases.

First it learns which operands the true calculation uses, and by which operation it joins each two. Then it also learns
to score the true calculation above the others that its own search finds.
"""

from collections import Counter
from functools import cache
from itertools import islice, product
from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.extend import defvjp, primitive
from autograd.misc.optimizers import adam
from scipy.sparse import csr_array

from fitting.story_examples import StoryExample
from misstep.reading.learned.weights import look_up
from misstep.reading.stories.features import RELATIONS
from misstep.reading.stories.network import OPERATIONS, scores_of
from misstep.reading.stories.operands import CONSTANTS, Operand
from misstep.reading.stories.search import Ending, Found, Tree, pair_weight, tidiness
from misstep.reading.stories.story import Story, amount_of, cancels, leaves_of, size_of

WIDTH, PAIR_WIDTH = 64, 64
LEAST_COUNT = 15
"""A feature must be in this many stories to get an embedding."""
BATCH = 80
STEP_SIZE = 0.004
DROPOUT = 0.45
STEP_SIZE_WITH_SEARCH = 0.0015
RIVALS = 3
"""The true calculation is compared with this many of the likeliest of each size, and with some that reach the key."""
MOST_REACHING = 16
UNUSED_CONSTANTS = 4
"""How many constants that a story does not use are shown with it."""

Weights = dict[str, np.ndarray]


@primitive
def _sparse_product(matrix: csr_array, dense: np.ndarray) -> np.ndarray:
    return matrix @ dense


defvjp(_sparse_product, None, lambda _, matrix, dense: lambda gradient: matrix.T @ gradient)


class Candidate(NamedTuple):
    found: Found
    reaches_the_key: bool
    is_true: bool


class Batch(NamedTuple):
    """Stories padded to one number of operands, and to one number of candidates."""

    bags: csr_array  # [stories × (operands + 1), vocabulary]
    relations: np.ndarray  # [stories, operands, operands, RELATIONS]
    uses: np.ndarray  # [stories, operands]: 1 if the true calculation uses it, -1 if not, and 0 for padding
    repeats: np.ndarray  # [stories, operands, operands]: the same, for using the same words twice
    operations: np.ndarray  # [stories, operands, operands, OPERATIONS]: how much each joins them in the true one
    sides: np.ndarray  # [stories, operands, 2, OPERATIONS]: how often it is that side of that operation
    siblings: np.ndarray  # as `operations`: 1 if the operation is on just those two, and -1 if it joins more
    parts: csr_array  # [stories × candidates, stories × scores]: how much of each score a candidate has
    masks: np.ndarray  # [3, stories, candidates]: 0 for any candidate, one that reaches the key, and a true one


def starting_weights(examples: list[StoryExample]) -> Weights:
    """Small random weights, with biases that prefer tidy results and each number used once."""
    hashes = np.concatenate([np.unique(example.features.hashes) for example in examples])
    hashes, counts = np.unique(hashes, return_counts=True)
    vocabulary = hashes[counts >= LEAST_COUNT]
    random = np.random.default_rng(0)
    shapes = {"own": (WIDTH, WIDTH), "question": (WIDTH, WIDTH), "left": (WIDTH, PAIR_WIDTH)}
    shapes |= {"right": (WIDTH, PAIR_WIDTH), "relations": (RELATIONS, PAIR_WIDTH), "uses": (WIDTH,)}
    shapes |= {"pairs": (PAIR_WIDTH, OPERATIONS + 1)}
    return {
        **{name: random.normal(0, 0.7 / np.sqrt(shape[0]), shape) for name, shape in shapes.items()},
        "vocabulary": vocabulary,
        "embeddings": random.normal(0, 0.01, (len(vocabulary), WIDTH)),
        "use bias": np.array(1.0),
        "siblings": np.zeros((PAIR_WIDTH, OPERATIONS)),
        "sides": np.zeros((WIDTH, 2 * OPERATIONS)),
        "affinities": np.zeros((PAIR_WIDTH, OPERATIONS)),
        "endings": np.zeros((WIDTH, OPERATIONS * len(Ending))),
        "repeat bias": np.array(-2.0),
        "ending bias": np.tile([0.0, -1, -4, -4, -4], OPERATIONS),
        "results": np.tile([1.5, 0, -2.5], (OPERATIONS, 1)),
    }


def find_true_way(example: StoryExample, weights: Weights) -> None:
    """Search a story with just the constants that it needs, and keep the shortest true calculation so far."""
    needed = example.truth.numbers - {operand.amount for operand in example.operands if operand.quantity}
    kept = [n for n, operand in enumerate(example.operands) if operand.quantity or operand.amount in needed]
    ways = [candidate.found for candidate in _candidates(example, kept, weights) if candidate.is_true]
    example.true_way = min([*ways, *filter(None, [example.true_way])], key=size_of, default=None)


def fit(examples: list[StoryExample], start: Weights, epochs: int, *, with_search: bool = False) -> Weights:
    """The weights after some epochs, averaged over the last of them."""
    vocabulary, random = start["vocabulary"], np.random.default_rng(0)
    solved = [example for example in examples if example.true_way]
    solved.sort(key=lambda example: (len(example.operands) // 3, random.random()))
    groups = [solved[first : first + BATCH] for first in range(0, len(solved), BATCH)]
    order = np.concatenate([random.permutation(len(groups)) for _ in range(epochs)])

    @cache
    def batch_without_rivals(index: int) -> Batch:
        return _batch(groups[index], [[] for _ in groups[index]], vocabulary, random)

    def gradient(weights: Weights, step: int) -> Weights:
        if with_search:
            current = {name: array.astype(np.float32) for name, array in weights.items()} | {"vocabulary": vocabulary}
            group = groups[order[step]]
            rivals = [_candidates(example, list(range(len(example.operands))), current) for example in group]
            batch = _batch(group, rivals, vocabulary, random)
        else:
            batch = batch_without_rivals(order[step])
        bags = batch.bags.copy()
        bags.data *= (random.random(bags.nnz) > DROPOUT) / (1 - DROPOUT)
        return grad(_loss)(weights, batch._replace(bags=bags))

    totals = Counter()

    def add_to_the_average(weights: Weights, step: int, _: Weights) -> None:
        if step >= len(order) - len(groups):
            totals.update({name: array / len(groups) for name, array in weights.items()})

    free = {name: np.asarray(array, float) for name, array in start.items() if name != "vocabulary"}
    step_size = STEP_SIZE_WITH_SEARCH if with_search else STEP_SIZE
    adam(gradient, free, callback=add_to_the_average, num_iters=len(order), step_size=step_size, eps=1e-4)
    return {name: np.asarray(array, np.float32) for name, array in totals.items()} | {"vocabulary": vocabulary}


def _candidates(example: StoryExample, kept: list[int], weights: Weights) -> list[Candidate]:
    story = Story(*example.restricted(kept), weights, signed=example.signed)
    indices = [kept[index] for index in story.kept]
    reaching = {
        _renumbered(found, indices): not cancels(found.tree) and example.is_true(found, story.operands)
        for found in islice(story.search.reaching(example.target), 4 * MOST_REACHING)
    }
    others = (_renumbered(found, indices) for found in story.search.likeliest(RIVALS))
    kept_reaching = (found for rank, found in enumerate(reaching) if rank < MOST_REACHING or reaching[found])
    return [
        *(Candidate(found, True, reaching[found]) for found in kept_reaching),
        *(Candidate(found, False, False) for found in others if found not in reaching),
    ]


def _loss(weights: Weights, batch: Batch) -> float:
    stories = len(batch.relations)
    embedded = anp.reshape(_sparse_product(batch.bags, weights["embeddings"]), (stories, -1, WIDTH))
    scores = scores_of(embedded, batch.relations, weights, anp)
    of_the_parts = (
        anp.sum(np.abs(batch.uses) * anp.logaddexp(0, -batch.uses * scores.uses))
        + anp.sum(np.abs(batch.repeats) * anp.logaddexp(0, -batch.repeats * scores.repeats))
        - anp.sum(batch.operations * scores.operations)
        - anp.sum(batch.sides * scores.sides)
        + anp.sum(np.abs(batch.siblings) * anp.logaddexp(0, -batch.siblings * scores.siblings)) / 2
    )
    # This is how unlikely the true calculation is among all the candidates, and among those that reach the key.
    arrays = [*scores[:5], scores.results * np.ones((stories, 1, 1)), scores.endings]
    flat = anp.concatenate([anp.reshape(array, (stories, -1)) for array in arrays], axis=1)
    totals = anp.reshape(_sparse_product(batch.parts, anp.ravel(flat)), (stories, -1)) + batch.masks
    highest = anp.max(totals, axis=-1, keepdims=True)
    every, reaching, true = anp.log(anp.sum(anp.exp(totals - highest), axis=-1)) + highest[..., 0]
    return (of_the_parts + anp.sum(every + reaching - 2 * true)) / stories


def _batch(
    examples: list[StoryExample], rivals: list[list[Candidate]], vocabulary: np.ndarray, random: np.random.Generator
) -> Batch:
    candidates = [_with_the_true_way(example, found) for example, found in zip(examples, rivals, strict=True)]
    shown = [_operands_shown(example, found, random) for example, found in zip(examples, candidates, strict=True)]
    stories, width, most = len(examples), max(map(len, shown)), max(map(len, candidates))
    by_pair = width, width, OPERATIONS
    shapes = [
        (width,),
        by_pair,
        by_pair,
        (width, 2, OPERATIONS),
        (width, width),
        (OPERATIONS, 3),
        (OPERATIONS, len(Ending)),
    ]
    ends = np.cumsum([np.prod(shape) for shape in shapes]).tolist()
    blocks = zip(np.split(np.arange(ends[-1]), ends[:-1]), shapes, strict=True)
    columns = [block.reshape(shape).tolist() for block, shape in blocks]
    relations, masks = np.zeros((stories, width, width, RELATIONS)), np.full((3, stories, most), -1e9)
    uses, operations, siblings, sides, repeats = (np.zeros((stories, *shape)) for shape in shapes[:5])
    words, cells = [], []
    for story, (example, kept) in enumerate(zip(examples, shown, strict=True)):
        (operands, features), count = example.restricted(kept), len(kept)
        rows, is_known = look_up(features.hashes, vocabulary)
        owners = np.where(features.owners == count, width, features.owners) + story * (width + 1)
        words.append(np.stack([owners, rows])[:, is_known])
        relations[story, :count, :count] = features.relations
        new_index = {index: position for position, index in enumerate(kept)}
        for number, (found, *facts) in enumerate(candidates[story]):
            masks[[True, *facts], story, number] = 0
            parts = _parts(_renumbered(found, new_index), operands, columns)
            cells += [(story * most + number, story * ends[-1] + column, amount) for column, amount in parts]
            if number == 0:
                true_parts = np.split(np.bincount(*zip(*parts, strict=True), ends[-1]), ends)
                true_parts = (block.reshape(shape) for block, shape in zip(true_parts, shapes[:5], strict=False))
                times_used, operations[story], are_siblings, sides[story], is_repeated = true_parts
        siblings[story] = np.where(are_siblings, 1, -np.sign(operations[story]))
        uses[story, :count] = np.where(times_used[:count], 1, -1)
        may_repeat = features.same_source & (times_used[:count, None] > 0)
        repeats[story, :count, :count] = may_repeat * np.where(is_repeated + is_repeated.T, 1, -1)[:count, :count]
    words, (rows, flat_columns, amounts) = np.hstack(words), np.array(cells).T
    bags = csr_array((np.ones(words.shape[1]), tuple(words)), shape=(stories * (width + 1), len(vocabulary)))
    parts = csr_array(
        (amounts, (rows.astype(int), flat_columns.astype(int))), shape=(stories * most, stories * ends[-1])
    )
    return Batch(bags, relations, uses, repeats, operations, sides, siblings, parts, masks)


def _with_the_true_way(example: StoryExample, candidates: list[Candidate]) -> list[Candidate]:
    """The true way comes first. A long way round is not one to learn, even if it comes to the same thing."""
    longest = size_of(example.true_way) + 1
    others = (
        candidate._replace(is_true=candidate.is_true and size_of(candidate.found) <= longest)
        for candidate in candidates
        if candidate.found != example.true_way
    )
    return [Candidate(example.true_way, True, True), *others]


def _operands_shown(example: StoryExample, candidates: list[Candidate], random: np.random.Generator) -> list[int]:
    stated = len(example.operands) - len(CONSTANTS)
    constants = stated + random.choice(len(CONSTANTS), UNUSED_CONSTANTS, replace=False)
    used = (leaf for candidate in candidates for leaf in leaves_of(candidate.found.tree))
    return sorted({*range(stated), *constants.tolist(), *used})


def _parts(found: Found, operands: list[Operand], columns: list) -> list[tuple[int, float]]:
    """The scores that a calculation is the sum of, each as its column and its multiple."""
    uses, pairs, siblings, sides, repeats, results, endings = columns
    parts = [(endings[found.tree[0]][found.ending], 1.0)]

    def visit(tree: Tree) -> tuple[list[int], float]:
        if isinstance(tree, int):
            parts.append((uses[tree], 1.0))
            return [tree], operands[tree].amount
        operation, (lefts, first), (rights, second) = tree[0], visit(tree[1]), visit(tree[2])
        amount, weight = amount_of((operation, 0, 1), (first, second)), pair_weight(len(lefts), len(rights))
        parts.append((results[operation][_tidiness(amount)], 1.0))
        parts.extend((sides[side][n][operation], 1.0) for n, side in enumerate(tree[1:]) if isinstance(side, int))
        if len(lefts) == len(rights) == 1:
            parts.append((siblings[tree[1]][tree[2]][operation], 1.0))
        for left, right in product(lefts, rights):
            parts.append((pairs[left][right][operation], weight))
            if operands[left].source == operands[right].source:
                parts.append((repeats[left][right], 1.0))
        return lefts + rights, amount

    visit(found.tree)
    return parts


@cache
def _tidiness(amount: float) -> int:
    return int(tidiness(np.array(amount)))


def _renumbered(found: Found, indices: list[int] | dict[int, int]) -> Found:
    """A calculation with other indices for its operands, and with no score."""

    def renumbered(tree: Tree) -> Tree:
        return indices[tree] if isinstance(tree, int) else (tree[0], renumbered(tree[1]), renumbered(tree[2]))

    return Found(0.0, renumbered(found.tree), found.ending)
