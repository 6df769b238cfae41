"""Each student's rate for each way at each fork. The class is a student's prior, and built-in odds are the class's.

A *lift* is a rate divided by the built-in rate.
"""

from dataclasses import dataclass

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, sum_by_index
from misstep.prototypes.evidence import Attribution, Evidence
from misstep.prototypes.responses import Responses

STUDENT_PRIOR = 0.3
CLASS_PRIOR = 3.0
"""The strength of each prior. It is worth this many sightings, times the square root of the misconception's rate.

If it grew in plain proportion to the rate, one sighting of a rare misconception would make it a habit.
"""
BACK_OFF_FACTOR = 2.0
"""Beside the sightings in a context itself, what other contexts suggest is worth this many times the prior."""
FIXED_PRIOR = 1e15
"""A strength that no evidence can move."""
SLIP_PRIOR_FACTOR = 5.0
"""A slip's prior is this many times stronger, because slips say little about the student. A pattern's never is."""

EXPLAINED_SHARE = 0.8
"""The share of written wrong responses that some path reaches, before any are seen."""
EXPLAINED_SHARE_PRIOR = 3.0
"""How many responses the prior on that share is worth."""

REJECTED_LIFT = 1e-3
"""The lift of a misconception that the teacher has rejected for a student."""
LEAST_RIGHT_RATE = 0.03
"""However many misconceptions a student holds, the right step keeps about this rate."""


@dataclass(frozen=True, kw_only=True)
class Rates:
    """The rates of some students, and the counts that they were estimated from."""

    log_lifts: Floats  # [students, the prior's columns]
    explained_share: Floats  # [students]: the share of written wrong responses that some path reaches
    met: Floats  # [students, menus]
    sightings: Floats  # [students, misconceptions]


@dataclass(frozen=True, kw_only=True)
class Prior:
    """What is believed about a student before their responses are seen.

    The class has a rate in every column. A student needs one only in those of the new questions. The *estimated* cells
    and menus are those of the prior's columns.
    """

    cells: Ints  # [estimated cells]
    menus: Ints  # [estimated menus]
    log_lifts: Floats  # [1, the prior's columns]
    explained_share: float
    pseudo_counts: Floats  # [estimated cells]: how many sightings the prior is worth
    rates: Floats  # [menus, estimated cells]
    transfer: Floats  # [cells, estimated cells]
    transferred: Floats  # [menus, estimated cells]: the sightings expected to transfer, on meeting a menu once
    mean_rates: Floats  # [misconceptions]: averaged over the menus, by how often the class met each
    attribution: Attribution

    @classmethod
    def of(cls, evidence: Evidence, strength: float, class_rates: Rates | None = None) -> "Prior":
        """The students' prior that the pooled `class_rates` give, or without them the class's, of built-in odds."""
        forks = evidence.forks
        columns = np.arange(forks.column_count) if class_rates is None else forks.new_columns
        cells, menus = forks.cells_and_menus(columns)
        log_lifts = np.zeros((1, forks.column_count)) if class_rates is None else class_rates.log_lifts
        cell_lifts, _, wrong_step_lifts = forks.blocks(np.exp(log_lifts))
        rates = forks.built_in_rates * cell_lifts * wrong_step_lifts.T
        odds = np.array([misconception.odds for misconception in forks.misconceptions])[forks.misconception_of_cell]
        cell_rates = np.minimum(cell_lifts[0] * odds / (1 + odds), 1)
        is_slip = np.array([mistake.slip and not mistake.is_a_pattern for mistake in forks.misconceptions], np.bool_)
        slip_factors = np.where(is_slip[forks.misconception_of_cell], SLIP_PRIOR_FACTOR, 1)
        met = np.ones(len(rates)) if class_rates is None else class_rates.met[0]
        return cls(
            cells=cells,
            menus=menus,
            log_lifts=log_lifts[:, columns],
            explained_share=EXPLAINED_SHARE if class_rates is None else float(class_rates.explained_share[0]),
            pseudo_counts=(strength * np.sqrt(cell_rates) * slip_factors)[cells],
            rates=rates[:, cells],
            transfer=forks.transfer[:, cells],
            transferred=rates @ forks.transfer[:, cells],
            mean_rates=met @ forks.sum_by_misconception(rates) / np.maximum(met @ forks.offered, 1e-9),
            attribution=evidence.attribute(log_lifts[0]),
        )


def estimate_rates(evidence: Evidence, responses: Responses, prior: Prior, rejected: Flags | None = None) -> Rates:
    """Multiply each of the prior's rates by how much more often than expected the student took it.

    Related cells give a first estimate. It is the prior for the cell's own sightings, so enough of those overrule it.
    Responses are attributed to paths by the prior. The student's own rates would let a guesser's luck feed on itself.
    `rejected` [students, misconceptions] has the diagnoses that the teacher has rejected.
    """
    forks = evidence.forks
    taken, met = forks.taken_and_met(evidence.counts(responses, prior.attribution))
    rejected_cells = None if rejected is None else rejected[:, forks.misconception_of_cell]
    seen = taken if rejected_cells is None else taken * ~rejected_cells
    lifts_elsewhere = (prior.pseudo_counts + seen @ prior.transfer) / (prior.pseudo_counts + met @ prior.transferred)
    strength = BACK_OFF_FACTOR * prior.pseudo_counts
    lifts = (strength * lifts_elsewhere + seen.take(prior.cells, axis=1)) / (strength + met @ prior.rates)
    if rejected_cells is not None:
        lifts = np.where(rejected_cells[:, prior.cells], REJECTED_LIFT, lifts)
    return Rates(
        log_lifts=prior.log_lifts + _normalised_log_lifts(lifts, prior.rates[prior.menus]),
        explained_share=_explained_share(evidence, responses, prior),
        met=met,
        sightings=evidence.sightings(responses, prior.attribution),
    )


def _normalised_log_lifts(cell_lifts: Floats, rates: Floats) -> Floats:
    """Extend [students, cells] to [students, columns], so that each menu's rates still add up to 1.

    The right step gets whatever the misconceptions leave. If they leave too little, the whole menu is scaled down.
    """
    wrong_rate = cell_lifts @ rates.T
    right_rate = np.maximum(1 - wrong_rate, LEAST_RIGHT_RATE)
    scale = 1 / (wrong_rate + right_rate)
    return np.log(np.hstack([cell_lifts, right_rate * scale / (1 - rates.sum(axis=1)), scale]))


def _explained_share(evidence: Evidence, responses: Responses, prior: Prior) -> Floats:
    student, answer, weight, student_count = responses
    weight = weight * (evidence.is_wrong[answer] & evidence.is_explainable[answer] & evidence.is_written[answer])
    explained = sum_by_index(student, weight * (prior.attribution.likelihood[answer] > 0), student_count)
    total = sum_by_index(student, weight, student_count)
    return (explained + EXPLAINED_SHARE_PRIOR * prior.explained_share) / (total + EXPLAINED_SHARE_PRIOR)
