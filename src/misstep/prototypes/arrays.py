"""What NumPy lacks: rows of unequal length, and sums by index."""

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
    """Rows of integers, laid end to end in `values`. `lengths` and `starts` have an entry for each row."""

    values: Ints
    lengths: Ints
    starts: Ints

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Ragged":
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        return cls(np.fromiter(chain.from_iterable(rows), np.intp), lengths, np.cumsum(lengths) - lengths)

    @classmethod
    def consecutive(cls, lengths: Ints) -> "Ragged":
        """The integers from 0 up, cut into rows of the given lengths."""
        return cls(np.arange(lengths.sum()), lengths, np.cumsum(lengths) - lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def row_of_value(self) -> Ints:
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def lasts(self) -> Ints:
        """The index in `values` of each row's last. No row may be empty."""
        return self.starts + self.lengths - 1

    def running_totals(self, amounts: Ints | Flags) -> Ints:
        """From an amount for each value, its sum with the amounts before it in its row."""
        counts = amounts.astype(np.intp)
        totals: Ints = np.cumsum(counts)
        return totals - (totals - counts)[self.starts[self.row_of_value]]

    def distinct_among(self, is_kept: Flags) -> "Ragged":
        """The same rows, each with its distinct values whose flag in `is_kept` is set."""
        size = max(len(is_kept), 1)
        packed = (self.row_of_value * size + self.values)[is_kept[self.values]]
        # Asking for counts makes NumPy sort in place of hashing, which is several times quicker here.
        row, values = np.divmod(np.unique(packed, return_counts=True)[0], size)
        lengths = np.bincount(row, minlength=len(self))
        return Ragged(values, lengths, np.cumsum(lengths) - lengths)

    def expanded(self, table: "Ragged") -> "Ragged":
        """The same rows, with each value replaced by the whole of that row of `table`."""
        index, values = table.gather(self.values)
        lengths = np.bincount(self.row_of_value[index], minlength=len(self))
        return Ragged(values, lengths, np.cumsum(lengths) - lengths)

    def gather(self, rows: Ints) -> tuple[Ints, Ints]:
        """All the values of the given rows. Returns each value's index in `rows`, and the values."""
        lengths = self.lengths[rows]
        index = np.repeat(np.arange(len(rows)), lengths)
        places = (self.starts[rows] - np.cumsum(lengths) + lengths).take(index)
        places += np.arange(len(index))
        return index, self.values.take(places)


def starts_of_runs(*keys: NDArray[np.generic]) -> Flags:
    """Whether each item is the first, or differs in some key from the one before it."""
    is_start = np.zeros(len(keys[0]), np.bool_)
    is_start[:1] = True
    for key in keys:
        is_start[1:] |= key[1:] != key[:-1]
    return is_start


def order_by(*keys: Ints) -> Ints:
    """The stable order of some items by several keys. Packed into one small type, they sort far faster."""
    if not len(keys[0]):
        return keys[0]
    offsets = [key - key.min() for key in keys]
    packed = np.ravel_multi_index(offsets, [offset.max() + 1 for offset in offsets])
    return np.argsort(packed.astype(np.min_scalar_type(packed.max()), copy=False), kind="stable")


def sum_by_index(indices: Ints, amounts: Floats, size: int) -> Floats:
    """A vector of `size`, with each amount added at its index."""
    return np.bincount(indices, amounts, size).astype(np.float64, copy=False)


def sum_columns_by_index(indices: Ints, columns: Floats, size: int) -> Floats:
    """A matrix of `size` columns, with each of `columns` added at its index."""
    return np.stack([sum_by_index(indices, row, size) for row in columns])


def sum_into_matrix(rows: Ints, columns: Ints, amounts: Floats, shape: tuple[int, int]) -> Floats:
    """A matrix of `shape`, with each amount added at its row and column."""
    return sum_by_index(rows * shape[1] + columns, amounts, shape[0] * shape[1]).reshape(shape)


def group_into_lists(rows: pl.DataFrame, groups: Ints, group_count: int) -> pl.Series:
    """For each group, the list of its rows, which may be empty. `groups` has each row's group, and must be sorted."""
    grouped = pl.DataFrame({"group": pl.Series(groups).set_sorted(), "row": rows.to_struct()})
    lists = grouped.group_by("group", maintain_order=True).agg("row")
    if lists.height == group_count:
        return lists["row"]
    list_of_group = np.full(group_count, lists.height)
    list_of_group[lists["group"].to_numpy()] = np.arange(lists.height)
    return pl.concat([lists["row"], pl.Series([[]], dtype=lists["row"].dtype)], rechunk=True).gather(list_of_group)
