"""Fitting the two linear models that guess a stem's kind and the role of each of its quantities."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import coo_array, csr_array

from fitting.kind_examples import Wording
from misstep.reading.kinds.features import features_of, of_a_quantity
from misstep.reading.kinds.kind import kind_named
from misstep.reading.kinds.matching import labels_of
from misstep.reading.kinds.plain_wordings import phrase_hashes
from misstep.reading.learned.linear import strengths
from misstep.reading.learned.weights import hashed

KIND_PENALTY, ROLE_PENALTY = 0.004, 1.5
"""The precision of each weight's Gaussian prior."""
LEAST_FOR_NO_KIND = 3
"""A label that stands for no one kind has many examples, and keeps only the features that this many of them have."""
WEIGHT_OF_NO_KIND = 0.15
SMALLEST_ROLE_WEIGHT = 0.04
ITERATIONS = 40


def fit_kinds(wordings: list[Wording]) -> dict[str, np.ndarray]:
    """Multinomial logistic regression over the labels."""
    labels = sorted({wording.label for wording in wordings})
    column_of = {label: column for column, label in enumerate(labels)}
    truths = np.array([column_of[wording.label] for wording in wordings])
    is_a_kind = np.array([kind_named(label) is not None for label in labels])
    hashes = [hashed(features_of(wording.clues).every) for wording in wordings]
    stems = np.repeat(np.arange(len(wordings)), [len(row) for row in hashes])
    vocabulary, features = np.unique(np.concatenate(hashes), return_inverse=True)
    seen = coo_array((np.ones(len(stems)), (features, truths[stems])), shape=(len(vocabulary), len(labels))).tocsr()
    seen.data *= is_a_kind[seen.indices] | (seen.data >= LEAST_FOR_NO_KIND)
    seen.eliminate_zeros()
    label_counts, ends = np.diff(seen.indptr)[features], np.cumsum([len(row) for row in hashes])
    values = np.concatenate([strengths(counts, len(labels)) for counts in np.split(label_counts, ends[:-1])])
    inputs = csr_array((values, (stems, features)), shape=(len(wordings), len(vocabulary)), dtype=np.float32)
    # Each weight adds to one label's score, in every stem that has its feature: [stems × labels, weights].
    spread = inputs.T.tocsr()[np.repeat(np.arange(len(vocabulary)), np.diff(seen.indptr))]
    cells = spread.indices.astype(np.int64) * len(labels) + np.repeat(seen.indices, np.diff(spread.indptr))
    design = csr_array((spread.data, cells, spread.indptr), shape=(seen.nnz, len(wordings) * len(labels))).T
    importance = np.where(is_a_kind[truths], 1, WEIGHT_OF_NO_KIND).astype(np.float32)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = (design @ weights.astype(np.float32)).reshape(len(wordings), len(labels))
        scores -= scores.max(axis=1, keepdims=True)
        chances = np.exp(scores)
        totals = chances.sum(axis=1)
        loss = importance @ (np.log(totals) - scores[np.arange(len(truths)), truths])
        chances *= (importance / totals)[:, None]
        chances[np.arange(len(truths)), truths] -= importance
        return float(loss), design.T @ chances.ravel()

    seen.data = _minimised(loss_and_gradient, seen.nnz, KIND_PENALTY)
    return _stored("kinds", labels, vocabulary, seen)


def fit_roles(wordings: list[Wording]) -> dict[str, np.ndarray]:
    """A softmax over a stem's quantities for each role. Any quantity that helps to reach the key there is right."""
    column_of, cells, choices, is_right = {}, [], [], []
    for wording in (wording for wording in wordings if wording.matches):
        kind, pool = wording.matches[0].kind, wording.matches[0].pool
        hashes = [hashed(of_a_quantity(wording.clues, quantity, pool)).astype(np.int64) for quantity in pool]
        for place, role in enumerate(kind.roles):
            right = [match.used[place] for match in wording.matches if match.pool is pool]
            columns = np.array([column_of.setdefault(label, len(column_of)) for label in labels_of(kind, role)])
            able = [n for n, quantity in enumerate(pool) if kind.accepts(place, quantity)]
            if len(able) > 1:
                choices += [choices[-1] + 1 if choices else 0] * len(able)
                is_right += [pool[n] in right for n in able]
                cells += [(hashes[n][:, None] << 16 | columns).ravel() for n in able]
    pairs, parameters = np.unique(np.concatenate(cells), return_inverse=True)
    rows = np.repeat(np.arange(len(cells)), [len(row) for row in cells])
    design = csr_array((np.ones(len(rows)), (rows, parameters)))
    choices, is_right = np.array(choices), np.array(is_right)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(design @ weights)
        every, right = np.bincount(choices, odds), np.bincount(choices, odds * is_right)
        return np.log(every / right).sum(), design.T @ (odds / every[choices] - odds * is_right / right[choices])

    weights = _minimised(loss_and_gradient, len(pairs), ROLE_PENALTY)
    kept = np.abs(weights) >= SMALLEST_ROLE_WEIGHT
    vocabulary, features = np.unique(pairs[kept] >> 16, return_inverse=True)
    return _stored("roles", list(column_of), vocabulary, csr_array((weights[kept], (features, pairs[kept] & 0xFFFF))))


def plain_phrases(wordings: list[Wording]) -> dict[str, np.ndarray]:
    hashes = [
        phrase_hashes(match, wording.clues) for wording in wordings if wording.is_plain for match in wording.matches
    ]
    return {"plain phrases": np.unique(np.concatenate([np.zeros(1, np.uint32), *hashes]))}


def _minimised(loss_and_gradient: Callable, size: int, penalty: float) -> np.ndarray:
    def with_the_prior(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = loss_and_gradient(weights)
        return loss + penalty * (weights @ weights) / 2, gradient + penalty * weights

    return minimize(with_the_prior, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x


def _stored(name: str, labels: list[str], vocabulary: np.ndarray, weights: csr_array) -> dict[str, np.ndarray]:
    """The arrays of a `SparseLinear`. Its weights are rounded to a 32nd, so that they compress well."""
    lengths = np.diff(weights.indptr)
    return {
        f"{name} labels": np.frombuffer("\n".join(labels).encode(), np.uint8),
        f"{name} vocabulary": vocabulary[lengths > 0].astype(np.uint32),
        f"{name} lengths": lengths[lengths > 0].astype(np.uint16),
        f"{name} columns": weights.indices.astype(np.uint16),
        f"{name} weights": (np.round(weights.data * 32) / 32).astype(np.float32),
    }
