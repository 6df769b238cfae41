"""Picking the questions that tell most about which misconception a student holds.

The rival accounts of a student are that they hold one of the misconceptions, or none. Two accounts *overlap* on a quiz
as far as they predict the same responses: the Bhattacharyya coefficient, which multiplies from question to question.
The overlaps bound the doubt that a quiz leaves (Kolchinsky and Tracey's bound on the entropy of a mixture), with no sum
over the ways of answering it. Each pick is the question that lowers that bound most.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from misstep.engine.registry import Rule
from misstep.problems import RIGHT
from misstep.quizzes.writing.analysis import Probe

NOISE = 0.1
"""How often a response is taken to be a slip or a guess, which says nothing of the student."""
LEAST_ODDS = 0.01
NONE_HELD = 0.3
"""The share of students who are taken to hold none of the misconceptions."""

Array: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]


class Doubt:
    """What a quiz so far would leave unknown, given how much each misconception matters."""

    def __init__(self, weights: Mapping[Rule, float]) -> None:
        self._rows = {rule: row for row, rule in enumerate(weights, 1)}
        total = sum(weights.values())
        self._prior = np.array([NONE_HELD, *((1 - NONE_HELD) * each / total for each in weights.values())])
        self._odds = np.array([0, *(rule.misconception.odds for rule in weights)])
        self._overlap = np.ones((len(self._prior), len(self._prior)))
        self._roots: dict[Probe, Array] = {}

    def after(self, probe: Probe) -> float:
        """The doubt, in bits, that would be left if this question were asked too."""
        return self._bits(self._overlap * self._overlap_on(probe))

    def ask(self, probe: Probe) -> None:
        self._overlap *= self._overlap_on(probe)

    @property
    def bits(self) -> float:
        return self._bits(self._overlap)

    def _bits(self, overlap: Array) -> float:
        return float(self._prior @ np.log2(overlap @ self._prior / self._prior))

    def _overlap_on(self, probe: Probe) -> Array:
        if probe not in self._roots:
            self._roots[probe] = np.sqrt(self._chances(probe))
        return self._roots[probe] @ self._roots[probe].T

    def _chances(self, probe: Probe) -> Array:
        """The chance of each response, under each account."""
        answers = {self._rows[rule]: given for rule, given in probe.answers.items() if rule in self._rows}
        responses = dict.fromkeys([RIGHT, *(each for given in answers.values() for each in given)])
        columns = {response: column for column, response in enumerate(responses)}
        meant = np.zeros((len(self._prior), len(columns)))
        meant[:, 0] = 1
        for row, given in answers.items():
            meant[row] = 0
            meant[row, [columns[each] for each in given]] = 1 / len(given)
        # A slip tends to land where the common misconceptions do, so their answers need asking twice to be sure.
        slips = self._odds @ meant * (np.arange(len(columns)) > 0) + LEAST_ODDS
        chances: Array = (1 - NOISE) * meant + NOISE * slips / slips.sum()
        return chances


def commonness(rule: Rule) -> float:
    """A misconception's weight where nothing is known of the class. The root keeps rare ones worth a question."""
    return float(rule.misconception.odds**0.5)
