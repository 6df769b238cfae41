"""What NumPy lacks: rows of unequal length, and totals by cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.floating]
Flags: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Ragged:
    """Rows of whole numbers, laid end to end."""

    values: Ints
    lengths: Ints
    starts: Ints

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Ragged":
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        return cls(np.fromiter(chain.from_iterable(rows), np.intp), lengths, np.cumsum(lengths) - lengths)

    @classmethod
    def counting(cls, lengths: Ints) -> "Ragged":
        """Rows of the given lengths, which count on from one another."""
        return cls(np.arange(lengths.sum()), lengths, np.cumsum(lengths) - lengths)

    @property
    def owners(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def unfold(self, rows: Ints) -> tuple[Ints, Ints]:
        """Every value in the given rows, each beside the place in `rows` that it came from."""
        lengths = self.lengths[rows]
        owner = np.repeat(np.arange(len(rows)), lengths)
        return owner, self.values[np.arange(len(owner)) + (self.starts[rows] - np.cumsum(lengths) + lengths)[owner]]


def sums(places: Ints, amounts: Floats, size: int) -> Floats:
    """A vector of the amounts, added up in their places."""
    return np.bincount(places, amounts, size).astype(np.float64, copy=False)


def totals(rows: Ints, columns: Ints, amounts: Floats, shape: tuple[int, int]) -> Floats:
    """A matrix of the amounts, added up in their cells."""
    return sums(rows * shape[1] + columns, amounts, shape[0] * shape[1]).reshape(shape)


def as_lists(rows: pl.DataFrame, owner: Ints, owners: int) -> pl.Series:
    """For each owner, the list of its rows. The rows come in order of owner."""
    owned = pl.DataFrame({"owner": owner, "row": rows.to_struct()}).set_sorted("owner")
    lists = owned.group_by("owner", maintain_order=True).agg("row")
    place = np.full(owners, lists.height)
    place[lists["owner"].to_numpy()] = np.arange(lists.height)
    return pl.concat([lists["row"], pl.Series([[]], dtype=lists["row"].dtype)], rechunk=True).gather(place)
