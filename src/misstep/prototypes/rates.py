"""Prototypes: each student's rate for each way at each fork, with the class as prior, and built-in odds as its."""

from dataclasses import dataclass

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, sums
from misstep.prototypes.evidence import Evidence, Shares, Showing
from misstep.prototypes.responses import Responses

STUDENT_PRIOR = 0.5
CLASS_PRIOR = 3.0
"""The belief that each level takes from the one above, in sightings, for each unit of the square root of a rate.

In plain proportion to the rate, one sighting of a rare misconception would make it a habit.
"""
SLIPS_PRIOR = 5.0
"""How many times more belief a slip takes from above: slips say little of the student."""
UNMOVED = 1e15

FORESEEN = 0.8
FORESEEN_PRIOR = 3.0
"""The share of written wrong answers that some path foresees, and how many answers' worth of belief that has."""

RULED_OUT = 1e-3
"""The factor on a misconception that the teacher has rejected."""
LEAST_RIGHT = 0.03


@dataclass(frozen=True)
class Prior:
    """What is believed of a student before their responses are seen."""

    rates: Floats  # menus by cells
    lifts: Floats  # a table over the forks, with one row
    foreseen: float
    belief: Floats  # of each cell, in sightings
    expected: Floats  # menus by cells: the sightings that meeting a menu should bring, kindred ones included
    shares: Shares
    common: Floats  # of each misconception, its rate over the forks that the prototype above met

    @classmethod
    def of(cls, evidence: Evidence, strength: float, above: "Prototypes | None" = None) -> "Prior":
        """The built-in odds, or the single prototype `above`."""
        forks = evidence.forks
        lifts = np.zeros((1, forks.columns)) if above is None else above.lifts
        cell, _, menu = forks.parts(np.exp(lifts))
        rates = forks.prior * cell * menu.T
        odds = np.array([each.odds for each in forks.misconceptions])[forks.rule]
        typical = np.minimum(cell[0] * odds / (1 + odds), 1)
        belief = strength * np.sqrt(typical) * np.where(forks.slips[forks.rule], SLIPS_PRIOR, 1)
        met = np.ones(len(rates)) if above is None else above.met[0]
        common = met @ forks.by_rule(rates) / np.maximum(met @ forks.offered, 1e-9)
        foreseen = FORESEEN if above is None else float(above.foreseen[0])
        return cls(rates, lifts, foreseen, belief, rates @ forks.kinship, evidence.split(lifts[0]), common)


@dataclass(frozen=True)
class Prototypes:
    """A row for each student. `lifts` is a table over the forks: the logarithms of rates over the built-in ones."""

    lifts: Floats
    foreseen: Floats
    taken: Floats  # by cell
    met: Floats  # by menu
    showing: Showing


def build_prototypes(
    evidence: Evidence, responses: Responses, prior: Prior, rejected: Flags | None = None
) -> Prototypes:
    """Lift each rate by how much more often than expected the student showed it, or showed its kin.

    Responses are split by the prior, never by the student's own rates, which would let a guesser's luck feed on itself.
    `rejected` marks the misconceptions that a teacher has ruled out for each student.
    """
    forks = evidence.forks
    taken, met = forks.taken_and_met(evidence.counts(responses, prior.shares))
    barred = None if rejected is None else rejected[:, forks.rule]
    seen = (taken if barred is None else taken * ~barred) @ forks.kinship
    lift = (prior.belief + seen) / (prior.belief + met @ prior.expected)
    lifts = prior.lifts + _balanced(lift if barred is None else np.where(barred, RULED_OUT, lift), prior.rates)
    foreseen = _foreseen(evidence, responses, prior)
    return Prototypes(lifts, foreseen, taken, met, evidence.showing(responses, prior.shares))


def _balanced(lift: Floats, rates: Floats) -> Floats:
    """Lift the misconceptions, and give each menu's right step whatever they leave."""
    wrong = lift @ rates.T
    left = np.maximum(1 - wrong, LEAST_RIGHT)
    scale = 1 / (wrong + left)
    return np.log(np.hstack([lift, left * scale / (1 - rates.sum(axis=1)), scale]))


def _foreseen(evidence: Evidence, responses: Responses, prior: Prior) -> Floats:
    student, answer = responses.student, responses.answer
    weight = responses.weight * (evidence.wrong[answer] & evidence.readable[answer] & evidence.written[answer])
    reached = sums(student, weight * (prior.shares.reasoned[answer] > 0), responses.students)
    given = sums(student, weight, responses.students)
    return (reached + FORESEEN_PRIOR * prior.foreseen) / (given + FORESEEN_PRIOR)
