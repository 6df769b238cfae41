"""A linear model with many labels, in which a feature has weights only for the labels that it was seen with."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from misstep.reading.learned.weights import Array, Weights, look_up


class Hits(NamedTuple):
    """The weights that some features have. Each is [hits], and `feature` says which feature a weight belongs to."""

    feature: Array
    label: Array
    weight: Array


class SparseLinear:
    """The weights are stored row by row, with a row for each feature in the vocabulary."""

    def __init__(self, weights: Weights, name: str) -> None:
        self.labels: Sequence[str] = weights[f"{name} labels"].tobytes().decode().split("\n")
        self.column_of = {label: column for column, label in enumerate(self.labels)}
        self._vocabulary, self._lengths = weights[f"{name} vocabulary"], weights[f"{name} lengths"]
        self._columns, self._weights = weights[f"{name} columns"], weights[f"{name} weights"]
        self._ends = np.cumsum(self._lengths, dtype=np.int64)

    def hits(self, hashes: Array) -> Hits:
        rows, is_known = look_up(hashes, self._vocabulary)
        lengths = self._lengths[rows].astype(np.int64) * is_known
        feature = np.repeat(np.arange(len(hashes)), lengths)
        places = np.arange(len(feature)) + (self._ends[rows] - np.cumsum(lengths))[feature]
        return Hits(feature, self._columns[places], self._weights[places])


def strengths(label_counts: Array, labels: int) -> Array:
    """How much each of a stem's features counts: more if it was seen with few labels. Their squares add up to 1."""
    rarity = np.log((labels + 1) / (label_counts + 1)) + 1
    return np.asarray(rarity / np.sqrt(np.sum(rarity**2)))
