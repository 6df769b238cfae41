"""Running an ordinary function on many values that share a skeleton, with a column in place of each number."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from misstep.maths.caching import NeedsPlainNumbers
from misstep.prototypes.arrays import Ints, starts_of_runs
from misstep.variants.columns import Column, Diverged
from misstep.variants.skeletons import number_count, put_together, taken_apart

FEWEST_IN_LOCKSTEP = 16
"""Fewer rows than this are quicker to work out one at a time."""
LARGEST = 2**62
"""A table holds only numbers that are smaller than this."""


class Table(NamedTuple):
    """Values that share a skeleton. `rows` [values] says what each belongs to, and `numbers` is [values, numbers]."""

    skeleton: Any
    rows: Ints
    numbers: Ints

    def take(self, places: NDArray[Any]) -> "Table":
        return Table(self.skeleton, self.rows[places], self.numbers[places])

    def parts(self, *skeletons: Hashable) -> list["Table"]:
        """A table for each of the parts that every value starts with, from the skeletons of those parts."""
        bounds = pairwise(accumulate(map(number_count, skeletons), initial=0))
        return [
            Table(skeleton, self.rows, self.numbers[:, start:end])
            for skeleton, (start, end) in zip(skeletons, bounds, strict=True)
        ]

    def values(self) -> list[Any]:
        """Each value on its own, with plain numbers."""
        return [put_together(self.skeleton, numbers) for numbers in self.numbers.tolist()]

    def as_one_value(self) -> Any:
        """All the values as one, with a column for each number that differs among them."""
        columns = np.ascontiguousarray(self.numbers.T)
        differs = (columns != columns[:, :1]).any(axis=1).tolist()
        numbers = zip(columns, differs, self.numbers[0].tolist(), strict=True)
        return put_together(self.skeleton, [Column(column) if varies else first for column, varies, first in numbers])


def map_in_lockstep(function: Callable[[Any], Any], table: Table) -> list[Table]:
    """The result of a pure function for each of a table's values, with a table for each skeleton among the results.

    A row is left out if its result has a number that is too large for a table.
    """
    results: list[Table] = []
    alone: list[tuple[int, Any]] = []
    waiting = [table]
    while waiting:
        group = waiting.pop()
        try:
            if len(group.rows) >= FEWEST_IN_LOCKSTEP:
                results += _table_of(function(group.as_one_value()), group.rows)
                continue
        except Diverged as divergence:
            waiting += map(group.take, places_of_equals(divergence.outcomes))
            continue
        except (NeedsPlainNumbers, Exception):
            pass  # If that was a real error, it is raised again on plain numbers.
        alone += zip(group.rows.tolist(), map(function, group.values()), strict=True)
    return merged([*results, *tables_of(alone)])


def tables_of(values: Iterable[tuple[int, Any]]) -> list[Table]:
    """Tables of plain values, each of which comes after its row. One with a number that is too large is left out."""
    lines: dict[Hashable, list[list[int]]] = defaultdict(list)
    for row, value in values:
        skeleton, numbers = taken_apart(value)
        if max(map(abs, numbers), default=0) < LARGEST:
            lines[skeleton].append([row, *numbers])
    matrices = {skeleton: np.array(own, np.int64) for skeleton, own in lines.items()}
    return [Table(skeleton, matrix[:, 0], matrix[:, 1:]) for skeleton, matrix in matrices.items()]


def merged(tables: Iterable[Table]) -> list[Table]:
    """The same values, with one table for each skeleton."""
    alike: dict[Hashable, list[Table]] = defaultdict(list)
    for table in tables:
        alike[table.skeleton].append(table)
    return [
        Table(skeleton, np.concatenate([part.rows for part in parts]), np.concatenate([part.numbers for part in parts]))
        for skeleton, parts in alike.items()
    ]


def places_of_equals(labels: NDArray[Any]) -> Sequence[Ints]:
    """For each distinct label, from the least, the places that have it."""
    if labels.dtype == np.bool_:
        return [places for places in (np.flatnonzero(~labels), np.flatnonzero(labels)) if len(places)]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(starts_of_runs(labels[order])))[1:]


def distinct_lines(matrix: Ints) -> tuple[Ints, Ints]:
    """The place of one of each of a matrix's distinct lines, and for every line, which of those it equals."""
    codes, code_count = np.zeros(len(matrix), np.int64), 1
    for column in matrix.T if len(matrix) else ():
        low = int(column.min())
        span, column = int(column.max()) - low + 1, column - low
        if code_count * span >= LARGEST:  # Numbering both from 0 makes room, since neither has more values than lines.
            codes, column = (np.unique(values, return_inverse=True)[1] for values in (codes, column))
            code_count, span = int(codes.max()) + 1, int(column.max()) + 1
        codes, code_count = codes * span + column, code_count * span
    distinct_codes, inverse = np.unique(codes, return_inverse=True)
    places = np.empty(len(distinct_codes), np.int64)
    places[inverse] = np.arange(len(matrix))
    return places, inverse


def _table_of(result: Any, rows: Ints) -> list[Table]:
    """The table for a result that has columns, or no table if one of its numbers is too large."""
    skeleton, numbers = taken_apart(result)
    hash(skeleton)  # A column that is left in the skeleton has no place in a table.
    matrix = np.empty((len(rows), len(numbers)), np.int64)
    for place, number in enumerate(numbers):
        if not -LARGEST < number < LARGEST:
            return []
        matrix[:, place] = number.top if isinstance(number, Column) else number
    return [Table(skeleton, rows, matrix)]
