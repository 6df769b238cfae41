"""The chance that a student holds each misconception. The rival explanations are lapses, and guessing throughout."""

from typing import NamedTuple

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, sum_by_index
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.rates import Prior, Rates
from misstep.prototypes.responses import Responses

HABIT_RATES = np.array([0.25, 0.45, 0.65, 0.85])
"""A student who holds a misconception takes it at one of these rates, each as likely as the others."""
LAPSE_RATE = 0.03
"""Any other student takes it at this rate, plus a quarter of the class's rate."""
GUESSER_ODDS = 1 / 3
"""The prior odds that a student guesses throughout are this, times the share of single responses that are guesses."""

LEAST_SIGHTINGS = 0.2
"""A student's responses are said to show a misconception once their sightings of it weigh this much."""
LEAST_REPORTED = 0.1
"""A misconception with a lower probability is left out of the student's profile."""


class Diagnoses(NamedTuple):
    """The misconceptions that students may hold, sorted by student. Each array is [diagnoses]."""

    student: Ints
    misconception: Ints
    probability: Floats


def diagnose(evidence: Evidence, responses: Responses, rates: Rates, prior: Prior, rejected: Flags | None) -> Diagnoses:
    """Weigh the times that a student took each misconception against the times that it was on offer and not taken.

    So a right response counts only against the misconceptions that would have changed it.
    """
    forks, sighted = evidence.forks, rates.sightings.totals
    is_suspected = (sighted > LEAST_SIGHTINGS) & ~forks.is_slip
    student, misconception = np.nonzero(is_suspected if rejected is None else is_suspected & ~rejected)

    passed_over = rates.met @ forks.offered - forks.sum_by_misconception(rates.taken)
    times_taken, times_not = sighted[student, misconception, None], passed_over[student, misconception, None]
    class_rate = prior.mean_rates[misconception]
    lapse_rate = (LAPSE_RATE + class_rate / 4)[:, None]
    log_ratios = (  # [diagnoses, habit rates]: the likelihood of a habit against that of lapses
        times_taken * np.log(HABIT_RATES / lapse_rate) + times_not * np.log((1 - HABIT_RATES) / (1 - lapse_rate))
    )
    odds = (LAPSE_RATE + class_rate) * np.exp(np.minimum(log_ratios, 50)).mean(axis=1)
    chance = odds / (1 + odds) * (1 - _chance_of_guessing_throughout(evidence, responses, prior)[student])
    probability = np.minimum(chance, 0.999).round(3)
    is_reported = probability >= LEAST_REPORTED
    return Diagnoses(student[is_reported], misconception[is_reported], probability[is_reported])


def _chance_of_guessing_throughout(evidence: Evidence, responses: Responses, prior: Prior) -> Floats:
    """[students]"""
    student, answer, weight, student_count = responses
    weight, guess_rate = weight * evidence.is_explainable[answer], evidence.guess_rate[answer]
    # How much likelier each response is from a student who mostly reasons than from one who always guesses.
    ratio = guess_rate * (1 + prior.attribution.likelihood[answer] / evidence.guess_likelihood[answer])
    log_ratio = sum_by_index(student, weight * np.log(ratio), student_count)
    total_weight = np.maximum(sum_by_index(student, weight, student_count), 1e-9)
    prior_odds = GUESSER_ODDS * sum_by_index(student, weight * guess_rate, student_count) / total_weight
    chance: Floats = prior_odds / (prior_odds + np.exp(np.clip(log_ratio, -50, 50)))
    return chance
