"""Loading fitted arrays, and finding a feature's row in them."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent

Array: TypeAlias = NDArray[Any]
Weights: TypeAlias = Mapping[str, Array]


@cache
def load_weights(name: str) -> Weights:
    """The arrays of one model. They are stored at half precision."""
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return {key: array.astype(np.float32) if array.dtype == np.float16 else array for key, array in arrays.items()}


def hashed(features: Iterable[str]) -> Array:
    """A number for each feature. A model stores these, sorted, in place of the features' text."""
    return np.array([crc32(feature.encode(errors="replace")) for feature in features], dtype=np.uint32)


def look_up(hashes: Array, vocabulary: Array) -> tuple[Array, Array]:
    """Each hash's row in a sorted vocabulary, and whether it is really there."""
    rows = np.minimum(np.searchsorted(vocabulary, hashes), len(vocabulary) - 1)
    return rows, vocabulary[rows] == hashes
