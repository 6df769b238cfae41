"""The forks that a run's paths pass through, numbered so that rates can be held in arrays.

A *menu* is a kind of fork: its context, and the misconceptions on offer there. A *cell* is one misconception in one
context. Counts and lifts have three blocks of *columns*: one for each cell, one for the right step of each menu, and
one for all the wrong steps of each menu together.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints
from misstep.prototypes.kindred import kin_of
from misstep.records import CORRECT, Choice, Misconception, PrototypeSettings

OTHER_OPERATION = 0.3
OTHER_SHAPE = 0.5
SAME_FAMILY = 0.05
"""How much a sighting counts in another context, or for another misconception of its family. The factors multiply."""

FAMILY_BONUS = 2.0
"""How much likelier a misconception is on a path that has already taken another of its family."""

Sortable = TypeVar("Sortable", bound=str | tuple[Any, ...])
Choices: TypeAlias = tuple[Choice, ...]
"""The choices along one path. Variants of a question that differ only in their numbers mostly have the same ones."""


@dataclass(frozen=True, kw_only=True)
class Forks:
    """The menus and cells of a run."""

    misconceptions: tuple[Misconception, ...]
    misconception_of_cell: Ints  # [cells], sorted
    is_kindred: Flags  # [misconceptions, misconceptions]: each is kindred to itself
    is_slip: Flags  # [misconceptions]
    built_in_rates: Floats  # [menus, cells]
    transfer: Floats  # [cells, cells]: how much a sighting of one cell counts for another
    _menus: Mapping[tuple[tuple[str, ...], tuple[str, ...]], int]
    _cells: Mapping[tuple[str, tuple[str, ...]], int]

    @classmethod
    def of(cls, paths: Iterable[Choices], by_id: Mapping[str, Misconception], settings: PrototypeSettings) -> "Forks":
        """The forks on these paths. `by_id` must have every misconception that they offer."""
        menus = _numbered({(choice.context, choice.offered) for choices in paths for choice in choices})
        cells = _numbered({(id_, context) for context, offered in menus for id_ in offered})
        ids = _numbered({id_ for id_, _ in cells})
        odds = np.zeros((len(menus), len(cells)))
        for (context, offered), menu in menus.items():
            odds[menu, [cells[id_, context] for id_ in offered]] = [by_id[id_].odds for id_ in offered]

        same_misconception = _pairwise_equal([id_ for id_, _ in cells])
        same_family = _pairwise_equal([by_id[id_].family or id_ for id_, _ in cells])
        same_operation = _pairwise_equal([context[:1] for _, context in cells])
        same_shape = _pairwise_equal([context[1:] for _, context in cells])
        is_kindred = _pairwise_equal([kin_of(id_) if settings.families else id_ for id_ in ids])
        misconception_of_cell = np.array([ids[id_] for id_, _ in cells], np.intp)
        same_kin = is_kindred[misconception_of_cell][:, misconception_of_cell]
        transfer = (
            np.where(same_kin, 1.0, SAME_FAMILY * settings.families * same_family)
            * np.where(same_operation, 1.0, OTHER_OPERATION * settings.back_off)
            * np.where(same_shape & (same_misconception | ~same_kin), 1.0, OTHER_SHAPE * settings.back_off)
        )
        np.fill_diagonal(transfer, 0)
        return cls(
            misconceptions=tuple(by_id[id_] for id_ in ids),
            misconception_of_cell=misconception_of_cell,
            is_kindred=is_kindred,
            is_slip=np.array([by_id[id_].slip for id_ in ids], np.bool_),
            built_in_rates=odds / (1 + odds.sum(axis=1, keepdims=True)),
            transfer=transfer,
            _menus=menus,
            _cells=cells,
        )

    @property
    def column_count(self) -> int:
        return len(self._cells) + 2 * len(self._menus)

    @cached_property
    def offered(self) -> Floats:
        """[menus, misconceptions]: 1 where the menu offers the misconception, and otherwise 0."""
        return self.sum_by_misconception((self.built_in_rates > 0).astype(np.float64))

    def columns_of(self, choices: Choices) -> list[int]:
        """The columns in which a path is counted. A wrong step counts in its cell and in its menu's wrong steps."""
        columns = []
        for context, offered, taken in choices:
            right_step = len(self._cells) + self._menus[context, offered]
            wrong_steps = right_step + len(self._menus)
            columns += [right_step] if taken == CORRECT else [self._cells[taken, context], wrong_steps]
        return columns

    def misconceptions_of(self, choices: Choices) -> list[int]:
        """The indices of the misconceptions that a path takes."""
        cells = (self._cells[taken, context] for context, _, taken in choices if taken != CORRECT)
        return [int(self.misconception_of_cell[cell]) for cell in cells]

    def offers_of(self, choices: Choices) -> list[int]:
        """The indices of the misconceptions that a path is offered, once for each fork that offers them."""
        cells = [self._cells[id_, context] for context, offered, _ in choices for id_ in offered]
        indices: list[int] = self.misconception_of_cell[cells].tolist()
        return indices

    def family_bonus(self, choices: Choices) -> float:
        """The factor by which a path is likelier than it would be if its choices were independent."""
        taken = (self.misconceptions[index] for index in self.misconceptions_of(choices))
        families = [misconception.family for misconception in taken if misconception.family]
        return float(FAMILY_BONUS ** (len(families) - len(set(families))))

    def blocks(self, table: Floats) -> list[Floats]:
        """Split [rows, columns] into cells [rows, cells], right steps [rows, menus] and wrong steps [rows, menus]."""
        return np.split(table, [len(self._cells), len(self._cells) + len(self._menus)], axis=1)

    def taken_and_met(self, counts: Floats) -> tuple[Floats, Floats]:
        """From counts [rows, columns], how often cells were taken [rows, cells] and menus were met [rows, menus]."""
        taken, right_steps, wrong_steps = self.blocks(counts)
        return taken, right_steps + wrong_steps

    def sum_by_misconception(self, by_cell: Floats) -> Floats:
        """Add up [rows, cells] into [rows, misconceptions]."""
        first_cells = np.searchsorted(self.misconception_of_cell, np.arange(len(self.misconceptions)))
        return np.add.reduceat(by_cell, first_cells, axis=1) if self._cells else by_cell


def _numbered(items: set[Sortable]) -> dict[Sortable, int]:
    return {item: index for index, item in enumerate(sorted(items))}


def _pairwise_equal(labels: Sequence[Hashable]) -> Flags:
    """[labels, labels]: whether the two labels are equal."""
    code_of: dict[Hashable, int] = {}
    codes = np.array([code_of.setdefault(label, len(code_of)) for label in labels], np.intp)
    equal: Flags = codes[:, None] == codes
    return equal
