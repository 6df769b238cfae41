"""The chance that a student holds each misconception, against its rivals: a lapse, a slip, or guessing throughout."""

from typing import NamedTuple

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, sums
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.rates import Prior, Prototypes
from misstep.prototypes.responses import Responses

# A student who holds a misconception takes it at one of these rates. Anyone else takes it now and then, by lapse.
_HABITS = np.array([0.25, 0.45, 0.65, 0.85])
LAPSE = 0.03
GUESSERS = 1 / 3
"""The odds that a student guesses throughout, as a part of the share of single answers that are guesses."""

LEAST_SHOWN = 0.2
"""The sightings from which a student's responses are said to show a misconception."""
LEAST_REPORTED = 0.1


class Held(NamedTuple):
    """An entry for each student and misconception worth reporting, in order of student."""

    student: Ints
    rule: Ints
    probability: Floats


def diagnose(
    evidence: Evidence, responses: Responses, prototypes: Prototypes, prior: Prior, rejected: Flags | None
) -> Held:
    """A right answer counts against only those misconceptions that would have changed it."""
    forks, shown = evidence.forks, prototypes.showing.total
    suspected = (shown > LEAST_SHOWN) & ~forks.slips
    who, which = np.nonzero(suspected if rejected is None else suspected & ~rejected)

    common = prior.common[which]
    yes, no = shown[who, which], (prototypes.met @ forks.offered - forks.by_rule(prototypes.taken))[who, which]
    lapse = (LAPSE + common / 4)[:, None]
    logs = yes[:, None] * np.log(_HABITS / lapse) + no[:, None] * np.log((1 - _HABITS) / (1 - lapse))
    odds = (LAPSE + common) * np.exp(np.minimum(logs, 50)).mean(axis=1)
    chance = odds / (1 + odds) * (1 - _guesses_throughout(evidence, responses, prior.shares.reasoned)[who])
    probability = np.minimum(chance, 0.999).round(3)
    reported = probability >= LEAST_REPORTED
    return Held(who[reported], which[reported], probability[reported])


def _guesses_throughout(evidence: Evidence, responses: Responses, reasoned: Floats) -> Floats:
    student, answer, weight, students = responses
    weight, guessing = weight * evidence.readable[answer], evidence.guessing[answer]
    for_reasoning = sums(student, weight * np.log(guessing * (1 + reasoned[answer] / evidence.guess[answer])), students)
    odds = GUESSERS * sums(student, weight * guessing, students) / np.maximum(sums(student, weight, students), 1e-9)
    chance: Floats = odds / (odds + np.exp(np.clip(for_reasoning, -50, 50)))
    return chance
