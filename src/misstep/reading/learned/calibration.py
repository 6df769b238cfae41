"""Turning a reader's scores into the two probabilities: that the reading is the true one, and that the key is right."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from misstep.reading.learned.belief import Belief
from misstep.reading.learned.weights import Weights


def belief(signs: Sequence[float], weights: Weights) -> Belief:
    """`signs` are whatever the reader has measured of its best reading, in the order that they were fitted in."""
    return Belief(*(_probability(signs, weights, name) for name in Belief._fields))


def significant_figures(amount: Fraction | float) -> int:
    """Up to five. The more that a key has, the less likely a calculation is to reach it by chance."""
    digits = f"{float(amount if -1e300 < amount < 1e300 else 1):.4e}".partition("e")[0]
    return len(digits.replace(".", "").strip("-0"))


def _probability(signs: Sequence[float], weights: Weights, name: str) -> float:
    """A network with one hidden layer. The last weights of each layer are its biases."""
    hidden = np.maximum(np.append(signs, 1) @ weights[f"{name} calibrator, hidden"], 0)
    log_odds = np.append(hidden, 1) @ weights[f"{name} calibrator, output"]
    return float(0.5 + 0.5 * np.tanh(log_odds / 2))
