"""Every choice that any path makes, numbered, so that a student's habits are a row of numbers.

A *menu* is a context with the misconceptions on offer in it. Its *options* are the right step, then each of those.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from misstep.records import CORRECT, Misconception, Path, PrototypeSettings
from misstep.students.arrays import Floats, Ints

OTHER_OPERATION = 0.3
OTHER_SHAPE = 0.3
SAME_FAMILY = 0.1
"""How much evidence counts in another context, or for a kindred misconception. The factors multiply."""


@dataclass(frozen=True)
class Forks:
    """Arrays have an entry for each option. `rule` is a place in `misconceptions`, or -1 for a right step."""

    misconceptions: tuple[Misconception, ...]
    menu: Ints
    rule: Ints
    firsts: Ints  # of each menu, its right step
    prior: Floats
    kinship: Floats  # options by options: how much evidence of one counts for the other
    _places: Mapping[tuple[tuple[str, ...], tuple[str, ...]], int]

    @classmethod
    def of(cls, paths: Iterable[Path], known: Mapping[str, Misconception], parts: PrototypeSettings) -> "Forks":
        menus = sorted({(choice.context, choice.offered) for path in paths for choice in path.choices})
        ids = sorted({id_ for _, offered in menus for id_ in offered})
        numbers = {CORRECT: -1} | {id_: number for number, id_ in enumerate(ids)}
        options = [
            (place, context, id_) for place, (context, offered) in enumerate(menus) for id_ in (CORRECT, *offered)
        ]
        menu = np.array([place for place, _, _ in options], np.intp)
        rule = np.array([numbers[id_] for _, _, id_ in options], np.intp)
        odds = np.array([1.0 if id_ == CORRECT else known[id_].odds for _, _, id_ in options])
        families = ["" if id_ == CORRECT else known[id_].family or id_ for _, _, id_ in options]
        kinship = (
            np.where(rule[:, None] == rule, 1.0, SAME_FAMILY * parts.families * _alike(families))
            * np.where(_alike([context[:1] for _, context, _ in options]), 1.0, OTHER_OPERATION * parts.back_off)
            * np.where(_alike([context[1:] for _, context, _ in options]), 1.0, OTHER_SHAPE * parts.back_off)
            * (rule >= 0)
        )
        firsts = np.flatnonzero(rule < 0)
        prior = odds / np.bincount(menu, odds)[menu]
        places = dict(zip(menus, firsts.tolist(), strict=True))
        return cls(tuple(known[id_] for id_ in ids), menu, rule, firsts, prior, kinship, places)

    def __len__(self) -> int:
        return len(self.rule)

    def options_of(self, path: Path) -> list[int]:
        """The options that a path takes."""
        return [
            self._places[context, offered] + (taken != CORRECT and 1 + offered.index(taken))
            for context, offered, taken in path.choices
        ]

    def menu_totals(self, amounts: Floats) -> Floats:
        """For each option, the total over its menu."""
        return np.add.reduceat(amounts, self.firsts, axis=1)[:, self.menu] if len(self) else amounts


def _alike(labels: list[str] | list[tuple[str, ...]]) -> np.ndarray:
    numbers: dict[object, int] = {}
    codes = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)
    alike: np.ndarray = codes[:, None] == codes
    return alike
