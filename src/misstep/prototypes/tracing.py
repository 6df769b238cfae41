"""Knowledge tracing: a hidden Markov model of one student and one misconception, run for many such pairs at once.

In each lesson the student is in a *state*: the first is not holding the misconception, and the others are holding it
at each of `HABIT_RATES`. Apart from that, they are either reasoning or guessing. The chain steps only at a lesson that
tests the misconception, so time alone changes nothing.
"""

from typing import NamedTuple

import numpy as np

from misstep.prototypes.arrays import Floats, Ints
from misstep.prototypes.trials import HABIT_RATES

DROP_CHANCE = 0.15
"""The chance that a student has dropped a misconception since the last lesson that tested it."""
PICK_UP_CHANCE = 0.02
PICK_UP_PER_PRIOR = 0.4
"""The chance that they have picked it up is the first, plus the second times the prior chance of holding it."""
NEW_RATE_CHANCE = 0.1
"""The chance that a student who still holds it has their rate drawn afresh."""
NEW_EFFORT_CHANCE = 0.1
"""The chance that whether they are guessing is drawn afresh."""


class Tests(NamedTuple):
    """Lessons that tested a misconception. Those of one student and misconception are consecutive, and in order."""

    log_ratios: Floats  # [states, tests]: the log likelihood of the lesson's responses, if the student was reasoning
    guess_log_ratio: Floats  # [tests]: the same if they were guessing
    guess_prior: Floats  # [tests]
    hold_prior: Floats  # [tests]


class Trace(NamedTuple):
    """Both arrays are [tests]."""

    probability: Floats  # that the student held the misconception, on the evidence up to the end of this lesson
    unchanged: Floats  # the chance, on all the evidence, that they have neither picked it up nor dropped it since


def trace(tests: Tests, test_counts: Ints, *, can_change: bool) -> Trace:
    """Filter forwards through each pair's tests, then smooth backwards. `test_counts` is [pairs]."""
    # The nth step takes the nth test of every pair that has one. Pairs with most tests come first, so the pairs of
    # each step are the first of those in the step before.
    firsts = (np.cumsum(test_counts) - test_counts)[np.argsort(-test_counts, kind="stable")]
    pair_counts = len(test_counts) - np.cumsum(np.bincount(test_counts))[:-1]
    steps = [firsts[:pair_count] + number for number, pair_count in enumerate(pair_counts)]
    drop = DROP_CHANCE * can_change
    pick_up = (PICK_UP_CHANCE + PICK_UP_PER_PRIOR * tests.hold_prior) * can_change
    likelihoods = _likelihoods(tests)
    efforts = np.stack([1 - tests.guess_prior, tests.guess_prior])[:, None]

    held = np.empty(len(pick_up))
    belief = None  # [reasoning or guessing, states, pairs]
    for now in steps:
        effort = efforts.take(now, axis=2)
        if belief is None:
            expected = effort * _states(tests.hold_prior[now])
        else:
            expected = _after_a_break(belief[:, :, : len(now)], effort, pick_up[now], drop, can_change=can_change)
        belief = expected * likelihoods.take(now, axis=2)
        belief /= belief.sum(axis=(0, 1))
        held[now] = belief[:, 1:].sum(axis=(0, 1))
    held = np.clip(held, 1e-12, 1 - 1e-12)

    # The chances of having been in one condition from a test to the last: without the misconception, and with it.
    before = np.roll(held, 1)
    kept = np.stack([(1 - before) * (1 - pick_up), before * (1 - drop)])
    kept_share = kept / (kept + np.stack([before * drop, (1 - before) * pick_up]))
    stayed = np.stack([1 - held, held])
    for now in reversed(steps[1:]):
        stayed[:, now - 1] = stayed.take(now, axis=1) * kept_share.take(now, axis=1)
    return Trace(probability=held, unchanged=stayed.sum(axis=0))


def _likelihoods(tests: Tests) -> Floats:
    """[reasoning or guessing, states, tests], scaled so that each test's largest is 1. None is quite 0."""
    largest = np.maximum(tests.log_ratios.max(axis=0), tests.guess_log_ratio)
    likelihoods = np.empty((2, *tests.log_ratios.shape))
    likelihoods[0] = np.exp(np.maximum(tests.log_ratios - largest, -200))
    likelihoods[1] = np.exp(np.maximum(tests.guess_log_ratio - largest, -200))
    return likelihoods


def _states(held: Floats) -> Floats:
    """[states, pairs], with the chance of holding spread evenly over the rates."""
    return np.stack([1 - held, *[held / len(HABIT_RATES)] * len(HABIT_RATES)])


def _after_a_break(belief: Floats, effort: Floats, pick_up: Floats, drop: float, *, can_change: bool) -> Floats:
    """What is expected of the next lesson, from the belief at the end of the last."""
    new_effort, new_rate = NEW_EFFORT_CHANCE * can_change, NEW_RATE_CHANCE * can_change
    belief = (1 - new_effort) * belief + new_effort * effort * belief.sum(axis=0)
    without, rates = belief[:, :1], belief[:, 1:]
    held = rates.sum(axis=1, keepdims=True)
    drawn_afresh = (without * pick_up + held * (1 - drop) * new_rate) / len(HABIT_RATES)
    still_held = rates * ((1 - drop) * (1 - new_rate)) + drawn_afresh
    return np.concatenate([without * (1 - pick_up) + held * drop, still_held], axis=1)
