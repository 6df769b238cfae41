"""Prototypes: each student's rate for each option, with the class as prior, and general rates as the class's."""

from dataclasses import dataclass

import numpy as np

from misstep.records import PrototypeSettings
from misstep.students.arrays import Flags, Floats
from misstep.students.evidence import Evidence, Responses, Shares
from misstep.students.forks import Forks

STUDENT_PRIOR = 1.0
CLASS_PRIOR = 10.0
"""How many answers' worth of belief each level takes from the one above."""

UNMOVED = 1e15

RULED_OUT = 1e-4
"""The rate of a misconception that the teacher has rejected."""
LEAST_RIGHT = 0.03
ROUNDS = 2


@dataclass(frozen=True)
class Prototypes:
    """A row for each student, and a column for each option. `support` is the evidence of their own behind a rate."""

    rates: Floats
    support: Floats
    shares: Shares


def build_prototypes(
    evidence: Evidence, responses: Responses, prior: Floats, strength: float, rejected: Flags | None = None
) -> Prototypes:
    """Estimate rates and split ambiguous responses in turn, so that a student's habits settle doubtful answers.

    `rejected` marks the options that a teacher has ruled out for each student.
    """
    forks, rates = evidence.forks, prior
    for _ in range(ROUNDS):
        shares = evidence.split(responses, rates)
        taken = evidence.counts(responses, shares)
        support = (taken if rejected is None else taken * ~rejected) @ forks.kinship
        expected = (forks.menu_totals(taken) * prior) @ forks.kinship
        rates = prior * (strength * prior + support) / (strength * prior + expected)
        if rejected is not None:
            support, rates = support * ~rejected, np.where(rejected, np.minimum(rates, RULED_OUT), rates)
        rates = _balanced(forks, rates)
    return Prototypes(rates, support, shares)


def class_prototype(evidence: Evidence, parts: PrototypeSettings) -> Prototypes:
    """The class's rates, as a single row."""
    strength = CLASS_PRIOR if parts.class_prior else UNMOVED
    return build_prototypes(evidence, evidence.of_the_class(), evidence.forks.prior[None], strength)


def _balanced(forks: Forks, rates: Floats) -> Floats:
    """Give each menu's right step whatever its misconceptions leave."""
    right = forks.rule < 0
    wrong = forks.menu_totals(np.where(right, 0, rates))
    left = np.maximum(1 - wrong, LEAST_RIGHT)
    balanced: Floats = np.where(right, left, rates) / (wrong + left)
    return balanced
