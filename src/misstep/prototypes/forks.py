"""The forks that a run's paths pass through, numbered so that rates can be held in arrays.

A *menu* is a kind of fork: its context, and the misconceptions on offer there. A *cell* is one misconception in one
context. Counts and lifts have three blocks of *columns*: one for each cell, one for the right step of each menu, and
one for all the wrong steps of each menu together.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, sum_into_matrix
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
    is_slip: Flags  # [misconceptions]
    built_in_rates: Floats  # [menus, cells]
    transfer: Floats  # [cells, cells]: how much a sighting of one cell counts for another
    new_columns: Ints  # the columns of the new questions' menus and of all their cells, sorted
    _kin: Ints  # [misconceptions]: a number that kindred ones share
    _family: Ints  # [misconceptions]: a number for its family, or 0 if it has none
    _choices: Mapping[Choice, int]  # each one's row in the three fields below
    _columns_of_choice: Ragged
    _misconceptions_of_choice: Ragged
    _offers_of_choice: Ragged

    @classmethod
    def of(
        cls,
        past: Iterable[Choices],
        new: Iterable[Choices],
        by_id: Mapping[str, Misconception],
        settings: PrototypeSettings,
    ) -> "Forks":
        """The forks on the paths of past and new questions. `by_id` must have every misconception that they offer."""
        new_choices = dict.fromkeys(chain.from_iterable(new))
        choices = {choice: row for row, choice in enumerate(dict.fromkeys(chain(*past, new_choices)))}
        menus = _numbered({(context, offered) for context, offered, _ in choices})
        cells = _numbered({(id_, context) for context, offered in menus for id_ in offered})
        ids = _numbered({id_ for id_, _ in cells})
        misconceptions = tuple(by_id[id_] for id_ in ids)
        misconception_of_cell = np.array([ids[id_] for id_, _ in cells], np.intp)
        cells_of_menu = Ragged.of([[cells[id_, context] for id_ in offered] for context, offered in menus])
        odds = np.zeros((len(menus), len(cells)))
        odds[cells_of_menu.row_of_value, cells_of_menu.values] = 1
        odds *= np.array([misconception.odds for misconception in misconceptions])[misconception_of_cell]

        menu_of_choice = [menus[context, offered] for context, offered, _ in choices]
        columns = [
            [len(cells) + menu] if taken == CORRECT else [cells[taken, context], len(cells) + len(menus) + menu]
            for (context, _, taken), menu in zip(choices, menu_of_choice, strict=True)
        ]
        offers_of_menu = replace(cells_of_menu, values=misconception_of_cell[cells_of_menu.values])
        new_menus = np.unique(np.array([menus[context, offered] for context, offered, _ in new_choices], np.intp))
        new_cells = np.unique(cells_of_menu.gather(new_menus)[1])

        kin = _codes([kin_of(id_) if settings.families else id_ for id_ in ids])
        family = _codes(["", *(misconception.family for misconception in misconceptions)])[1:]
        same_misconception, same_kin, same_family = (
            _pairwise_equal(codes[misconception_of_cell]) for codes in (np.arange(len(ids)), kin, family)
        )
        same_family &= family[misconception_of_cell] > 0
        same_operation = _pairwise_equal(_codes([context[:1] for _, context in cells]))
        same_shape = _pairwise_equal(_codes([context[1:] for _, context in cells]))
        transfer = (
            np.where(same_kin, 1.0, SAME_FAMILY * settings.families * same_family)
            * np.where(same_operation, 1.0, OTHER_OPERATION * settings.back_off)
            * np.where(same_shape & (same_misconception | ~same_kin), 1.0, OTHER_SHAPE * settings.back_off)
        )
        np.fill_diagonal(transfer, 0)
        return cls(
            misconceptions=misconceptions,
            misconception_of_cell=misconception_of_cell,
            is_slip=np.array([misconception.slip for misconception in misconceptions], np.bool_),
            built_in_rates=odds / (1 + odds.sum(axis=1, keepdims=True)),
            transfer=transfer,
            new_columns=np.concatenate([new_cells, len(cells) + new_menus, len(cells) + len(menus) + new_menus]),
            _kin=kin,
            _family=family,
            _choices=choices,
            _columns_of_choice=Ragged.of(columns),
            _misconceptions_of_choice=Ragged.of([[] if taken == CORRECT else [ids[taken]] for _, _, taken in choices]),
            _offers_of_choice=Ragged.of([[menu] for menu in menu_of_choice]).expanded(offers_of_menu),
        )

    @property
    def column_count(self) -> int:
        menu_count, cell_count = self.built_in_rates.shape
        return int(cell_count + 2 * menu_count)

    @cached_property
    def offered(self) -> Floats:
        """[menus, misconceptions]: 1 where the menu offers the misconception, and otherwise 0."""
        return self.sum_by_misconception((self.built_in_rates > 0).astype(np.float64))

    def numbered(self, paths: Sequence[Choices]) -> Ragged:
        """A row for each path, with the numbers of its choices. The next three methods take such rows."""
        return Ragged.of([[*map(self._choices.__getitem__, choices)] for choices in paths])

    def columns_of(self, paths: Ragged) -> Ragged:
        """The columns in which each path is counted. A wrong step counts in its cell and in its menu's wrong steps."""
        return paths.expanded(self._columns_of_choice)

    def misconceptions_of(self, paths: Ragged) -> Ragged:
        """The misconceptions that each path takes."""
        return paths.expanded(self._misconceptions_of_choice)

    def offers_of(self, paths: Ragged) -> Ragged:
        """The misconceptions that each path is offered, once for each fork that offers them."""
        return paths.expanded(self._offers_of_choice)

    def family_bonuses(self, taken: Ragged) -> Floats:
        """[paths]: how much likelier each is than if its choices were independent, from the misconceptions it takes."""
        row, family = taken.row_of_value, self._family[taken.values]
        counts = sum_into_matrix(row, family, np.ones(len(row)), (len(taken), self._family.max(initial=0) + 1))
        bonuses: Floats = FAMILY_BONUS ** np.maximum(counts[:, 1:] - 1, 0).sum(axis=1)
        return bonuses

    def with_kindred(self, is_chosen: Flags) -> Flags:
        """From [rows, misconceptions], the same with each misconception chosen wherever a kindred one is."""
        rows, misconceptions = np.nonzero(is_chosen)
        is_kin_chosen = np.zeros_like(is_chosen)
        is_kin_chosen[rows, self._kin[misconceptions]] = True
        return is_kin_chosen.take(self._kin, axis=1)

    def blocks(self, table: Floats) -> list[Floats]:
        """Split [rows, columns] into cells [rows, cells], right steps [rows, menus] and wrong steps [rows, menus]."""
        menu_count, cell_count = self.built_in_rates.shape
        return np.split(table, [cell_count, cell_count + menu_count], axis=1)

    def cells_and_menus(self, columns: Ints) -> tuple[Ints, Ints]:
        """The cells among some columns, and the menus whose right steps are among them."""
        menu_count, cell_count = self.built_in_rates.shape
        cells, right_steps, _ = np.split(columns, np.searchsorted(columns, [cell_count, cell_count + menu_count]))
        return cells, right_steps - cell_count

    def taken_and_met(self, counts: Floats) -> tuple[Floats, Floats]:
        """From counts [rows, columns], how often cells were taken [rows, cells] and menus were met [rows, menus]."""
        taken, right_steps, wrong_steps = self.blocks(counts)
        return taken, right_steps + wrong_steps

    def sum_by_misconception(self, by_cell: Floats) -> Floats:
        """Add up [rows, cells] into [rows, misconceptions]."""
        first_cells = np.searchsorted(self.misconception_of_cell, np.arange(len(self.misconceptions)))
        return np.add.reduceat(by_cell, first_cells, axis=1) if self.misconceptions else by_cell


def _numbered(items: set[Sortable]) -> dict[Sortable, int]:
    return {item: index for index, item in enumerate(sorted(items))}


def _codes(labels: Sequence[Hashable]) -> Ints:
    """A number for each label, counting from 0. Equal labels share one."""
    code_of: dict[Hashable, int] = {}
    return np.array([code_of.setdefault(label, len(code_of)) for label in labels], np.intp)


def _pairwise_equal(codes: Ints) -> Flags:
    """[codes, codes]: whether the two are equal."""
    equal: Flags = codes[:, None] == codes
    return equal
