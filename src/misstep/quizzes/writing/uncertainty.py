"""How much a quiz would leave unknown about which misconception a student holds.

There is one hypothesis for each misconception, and one more that the student holds none. The *overlap* of two
hypotheses is the Bhattacharyya coefficient of the responses that they predict. A quiz's overlap is the product of its
questions' overlaps. The overlaps give a bound on the entropy that remains after the quiz (Kolchinsky and Tracey's
bound for a mixture), so there is no need to sum over all the ways of answering it.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from misstep.engine.registry import Rule
from misstep.problems import RIGHT
from misstep.quizzes.writing.analysis import AnalysedQuestion

NOISE = 0.1
"""This share of responses is assumed to be slips or guesses, which say nothing about the student."""
MIN_SLIP_ODDS = 0.01
"""A slip can land on any response, with at least these odds."""
NO_MISCONCEPTION = 0.3
"""This share of students is assumed to hold none of the misconceptions."""

Array: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]


class Uncertainty:
    """What the questions asked so far would leave unknown. `weights` say how much each misconception matters."""

    def __init__(self, weights: Mapping[Rule, float]) -> None:
        self._rows = {rule: row for row, rule in enumerate(weights, 1)}  # Row 0 is for holding no misconception.
        total = sum(weights.values())
        shares = [(1 - NO_MISCONCEPTION) * weight / total for weight in weights.values()]
        self._prior = np.array([NO_MISCONCEPTION, *shares])  # [hypotheses]
        self._odds = np.array([0, *(rule.misconception.odds for rule in weights)])  # [hypotheses]
        self._overlap = np.ones((len(self._prior), len(self._prior)))  # [hypotheses, hypotheses]
        self._root_likelihoods: dict[AnalysedQuestion, Array] = {}

    @property
    def bits(self) -> float:
        """The uncertainty that remains, in bits."""
        return self._bits(self._overlap)

    def bits_after(self, question: AnalysedQuestion) -> float:
        """The uncertainty that would remain if this question were asked too."""
        return self._bits(self._overlap * self._overlap_on(question))

    def ask(self, question: AnalysedQuestion) -> None:
        """Adds a question to the quiz."""
        self._overlap *= self._overlap_on(question)

    def _bits(self, overlap: Array) -> float:
        return float(self._prior @ np.log2(overlap @ self._prior / self._prior))

    def _overlap_on(self, question: AnalysedQuestion) -> Array:
        if question not in self._root_likelihoods:
            self._root_likelihoods[question] = np.sqrt(self._likelihoods(question))
        roots = self._root_likelihoods[question]
        return roots @ roots.T

    def _likelihoods(self, question: AnalysedQuestion) -> Array:
        """The chance of each response under each hypothesis: [hypotheses, responses]. Response 0 is the key."""
        answers_by_row = {self._rows[rule]: answers for rule, answers in question.answers.items() if rule in self._rows}
        responses = dict.fromkeys([RIGHT, *(answer for answers in answers_by_row.values() for answer in answers)])
        columns = {response: column for column, response in enumerate(responses)}
        intended = np.zeros((len(self._prior), len(columns)))
        intended[:, 0] = 1
        for row, answers in answers_by_row.items():
            intended[row] = 0
            intended[row, [columns[answer] for answer in answers]] = 1 / len(answers)
        # A slip tends to land on a common misconception's answer, so it takes two questions to be sure of one.
        is_wrong = np.arange(len(columns)) > 0
        slips = self._odds @ intended * is_wrong + MIN_SLIP_ODDS  # [responses]
        likelihoods: Array = (1 - NOISE) * intended + NOISE * slips / slips.sum()
        return likelihoods


def default_weight(rule: Rule) -> float:
    """A misconception's weight when nothing is known about the class.

    It is the square root of the odds, so that a rare misconception is still worth a question.
    """
    return float(rule.misconception.odds**0.5)
