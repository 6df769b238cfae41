"""The forks that a run's paths pass, numbered so that rates are columns of an array.

A *menu* is a fork's context with the misconceptions on offer there. A *cell* is one misconception in one context.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints
from misstep.records import CORRECT, Choice, Misconception, PrototypeSettings

OTHER_OPERATION = 0.3
OTHER_SHAPE = 0.5
SAME_FAMILY = 0.05
"""How much evidence counts in another context, or for a kindred misconception. The factors multiply."""

TOGETHER = 2.0
"""How much likelier a misconception is on a path that has taken another of its family."""

Sortable = TypeVar("Sortable", bound=str | tuple[Any, ...])
Route: TypeAlias = tuple[Choice, ...]
"""The choices of a path. Variants of a question share their routes."""


@dataclass(frozen=True)
class Forks:
    """Tables over the forks have a column for each cell, then each menu's right step, then each menu's wrong ones."""

    misconceptions: tuple[Misconception, ...]
    rule: Ints  # of each cell, a place in `misconceptions`
    slips: Flags  # of each misconception
    prior: Floats  # menus by cells: the built-in rates
    kinship: Floats  # cells by cells: how much evidence of one counts for the other
    _menus: Mapping[tuple[tuple[str, ...], tuple[str, ...]], int]
    _cells: Mapping[tuple[str, tuple[str, ...]], int]

    @classmethod
    def of(cls, routes: Iterable[Route], known: Mapping[str, Misconception], parts: PrototypeSettings) -> "Forks":
        menus = _numbered({(context, offered) for route in routes for context, offered, _ in route})
        cells = _numbered({(id_, context) for context, offered in menus for id_ in offered})
        ids = _numbered({id_ for id_, _ in cells})
        odds = np.zeros((len(menus), len(cells)))
        for (context, offered), menu in menus.items():
            odds[menu, [cells[id_, context] for id_ in offered]] = [known[id_].odds for id_ in offered]
        rule = np.array([ids[id_] for id_, _ in cells], np.intp)
        kindred = SAME_FAMILY * parts.families * _alike([known[id_].family or id_ for id_, _ in cells])
        kinship = (
            np.where(rule[:, None] == rule, 1.0, kindred)
            * np.where(_alike([context[:1] for _, context in cells]), 1.0, OTHER_OPERATION * parts.back_off)
            * np.where(_alike([context[1:] for _, context in cells]), 1.0, OTHER_SHAPE * parts.back_off)
        )
        slips = np.array([known[id_].slip for id_ in ids], np.bool_)
        prior = odds / (1 + odds.sum(axis=1, keepdims=True))
        return cls(tuple(known[id_] for id_ in ids), rule, slips, prior, kinship, menus, cells)

    @property
    def cells(self) -> int:
        return len(self._cells)

    @property
    def columns(self) -> int:
        return len(self._cells) + 2 * len(self._menus)

    def columns_of(self, route: Route) -> list[int]:
        """The columns that a route counts in."""
        columns = []
        for context, offered, taken in route:
            right = self.cells + self._menus[context, offered]
            columns += [right] if taken == CORRECT else [self._cells[taken, context], right + len(self._menus)]
        return columns

    def rules_of(self, route: Route) -> list[int]:
        """The misconceptions that a route takes."""
        return [int(self.rule[self._cells[taken, context]]) for context, _, taken in route if taken != CORRECT]

    def together(self, route: Route) -> float:
        """The factor by which a route is likelier than its choices, taken one by one, would make it."""
        families = [family for rule in self.rules_of(route) if (family := self.misconceptions[rule].family)]
        return float(TOGETHER ** (len(families) - len(set(families))))

    @cached_property
    def offered(self) -> Floats:
        """Menus by misconceptions: 1 where it is on offer."""
        return self.by_rule((self.prior > 0).astype(np.float64))

    def parts(self, table: Floats) -> list[Floats]:
        """A table's three blocks of columns."""
        return np.split(table, [self.cells, self.cells + len(self._menus)], axis=1)

    def taken_and_met(self, counts: Floats) -> tuple[Floats, Floats]:
        """From a table of counts, how often each cell was taken and how often each menu was met."""
        taken, right, wrong = self.parts(counts)
        return taken, right + wrong

    def by_rule(self, by_cell: Floats) -> Floats:
        """Each misconception's total over its cells."""
        firsts = np.searchsorted(self.rule, np.arange(len(self.misconceptions)))
        return np.add.reduceat(by_cell, firsts, axis=1) if self.cells else by_cell


def _numbered(items: set[Sortable]) -> dict[Sortable, int]:
    return {item: place for place, item in enumerate(sorted(items))}


def _alike(labels: Sequence[Hashable]) -> Flags:
    numbers: dict[Hashable, int] = {}
    codes = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)
    alike: Flags = codes[:, None] == codes
    return alike
