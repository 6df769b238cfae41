"""Knowledge tracing: a hidden Markov model of one student and one misconception, run for many such pairs at once.

In each lesson the student is in a *state*: the first is not holding the misconception, and the others are holding it
at each of `HABIT_RATES`. Apart from that, they are either reasoning or guessing. The chain steps only at a lesson that
tests the misconception, so time alone changes nothing.
"""

from typing import NamedTuple

import numpy as np

from misstep.prototypes.arrays import Floats, Ints, Ragged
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

    log_ratios: Floats  # [tests, states]: the log likelihood of the lesson's responses, if the student was reasoning
    guess_log_ratio: Floats  # [tests]: the same if they were guessing
    guess_prior: Floats  # [tests]
    hold_prior: Floats  # [tests]


class Trace(NamedTuple):
    """Both arrays are [tests]."""

    probability: Floats  # that the student held the misconception, on the evidence up to the end of this lesson
    unchanged: Floats  # the chance, on all the evidence, that they have neither picked it up nor dropped it since


def trace(tests: Tests, test_counts: Ints, *, can_change: bool) -> Trace:
    """Filter forwards through each pair's tests, then smooth backwards. `test_counts` is [pairs]."""
    pairs = Ragged.consecutive(test_counts)
    # The nth step takes the nth test of every pair that has one.
    steps = [pairs.starts[test_counts > number] + number for number in range(test_counts.max(initial=0))]
    drop = DROP_CHANCE * can_change
    pick_up = (PICK_UP_CHANCE + PICK_UP_PER_PRIOR * tests.hold_prior) * can_change
    likelihoods = _likelihoods(tests)

    belief = np.empty_like(likelihoods)  # [tests, reasoning or guessing, states]
    for number, now in enumerate(steps):
        effort = np.stack([1 - tests.guess_prior[now], tests.guess_prior[now]], axis=1)[:, :, None]
        if number == 0:
            expected = effort * _states(tests.hold_prior[now, None])
        else:
            expected = _after_a_break(belief[now - 1], effort, pick_up[now, None], drop, can_change=can_change)
        joint = expected * likelihoods[now]
        belief[now] = joint / joint.sum(axis=(1, 2), keepdims=True)
    held = np.clip(belief[:, :, 1:].sum(axis=(1, 2)), 1e-12, 1 - 1e-12)

    # The chances of having been in one condition from a test to the last: without the misconception, and with it.
    stayed = np.stack([1 - held, held], axis=1)
    for now in reversed(steps[1:]):
        before = held[now - 1]
        kept = np.stack([(1 - before) * (1 - pick_up[now]), before * (1 - drop)], axis=1)
        arrived = np.stack([before * drop, (1 - before) * pick_up[now]], axis=1)
        stayed[now - 1] = stayed[now] * kept / (kept + arrived)
    return Trace(probability=held, unchanged=stayed.sum(axis=1))


def _likelihoods(tests: Tests) -> Floats:
    """[tests, reasoning or guessing, states], scaled so that each test's largest is 1. None is quite 0."""
    guessing = np.broadcast_to(tests.guess_log_ratio[:, None], tests.log_ratios.shape)
    logarithms = np.stack([tests.log_ratios, guessing], axis=1)
    likelihoods: Floats = np.exp(np.maximum(logarithms - logarithms.max(axis=(1, 2), keepdims=True), -200))
    return likelihoods


def _states(held: Floats) -> Floats:
    """Adds an axis of states, over which the chance of holding is spread evenly."""
    return np.stack([1 - held, *[held / len(HABIT_RATES)] * len(HABIT_RATES)], axis=-1)


def _after_a_break(belief: Floats, effort: Floats, pick_up: Floats, drop: float, *, can_change: bool) -> Floats:
    """What is expected of the next lesson, from the belief at the end of the last."""
    new_effort, new_rate = NEW_EFFORT_CHANCE * can_change, NEW_RATE_CHANCE * can_change
    belief = (1 - new_effort) * belief + new_effort * effort * belief.sum(axis=1, keepdims=True)
    without, rates = belief[:, :, 0], belief[:, :, 1:]
    held = rates.sum(axis=2)
    drawn_afresh = (without * pick_up + held * (1 - drop) * new_rate) / len(HABIT_RATES)
    still_held = rates * (1 - drop) * (1 - new_rate) + drawn_afresh[:, :, None]
    return np.concatenate([(without * (1 - pick_up) + held * drop)[:, :, None], still_held], axis=2)
