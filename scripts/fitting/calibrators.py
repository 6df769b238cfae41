"""Fitting the two calibrators of a reader, to what it made of questions that it had not been fitted to."""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from misstep.reading.learned.calibration import belief
from misstep.reading.readers.reading import confidence_from
from misstep.records.reasoning import TRUSTED

PARTS = 4
NETWORKS, WIDTH, PENALTY = 4, 24, 0.5
SHARE_OF_THE_LINEAR = 0.4


class Trial(NamedTuple):
    """One question, read with its true key or a false one. `signs` is None if no reading reached that key."""

    source: str
    stem: str
    has_a_true_key: bool
    signs: list[float] | None
    is_true: bool = False


def fit_calibrators(trials: list[Trial]) -> dict[str, np.ndarray]:
    """One calibrator sees only true keys, since false ones would make it too timid about them."""
    read = [trial for trial in trials if trial.signs]
    with_true_keys = [trial for trial in read if trial.has_a_true_key]
    return {
        **_classifier("reading", with_true_keys, [trial.is_true for trial in with_true_keys]),
        **_classifier("key", read, [trial.has_a_true_key for trial in read]),
    }


def report(trials: list[Trial]) -> str:
    """The reader's results by source, with each trial judged by calibrators that were fitted to other stems."""
    believed = []
    for part in range(PARTS):
        weights = fit_calibrators([trial for trial in trials if len(trial.stem) % PARTS != part])
        held_out = (trial for trial in trials if len(trial.stem) % PARTS == part and trial.signs)
        believed += [trial for trial in held_out if confidence_from(belief(trial.signs, weights)) >= TRUSTED]
    lines = []
    for source in sorted({trial.source for trial in trials}):
        asked, falsified, understood, fooled = (
            [trial for trial in group if trial.source == source and trial.has_a_true_key == has_a_true_key]
            for group in (trials, believed)
            for has_a_true_key in (True, False)
        )
        rightly = sum(trial.is_true for trial in understood)
        lines.append(
            f"  {source}, {len(asked)} questions: {rightly / len(asked):.1%} understood rightly, "
            f"at a precision of {rightly / max(len(understood), 1):.1%}; "
            f"{len(fooled) / max(len(falsified), 1):.1%} understood with a false key"
        )
    return "\n".join(lines)


def _classifier(name: str, trials: list[Trial], labels: list[bool]) -> dict[str, np.ndarray]:
    """A logistic regression and several small networks, joined into one network that averages their log-odds."""
    signs = np.array([trial.signs for trial in trials], float)
    mean, deviation = signs.mean(axis=0), signs.std(axis=0) + 0.01
    scaled = (signs - mean) / deviation
    linear = LogisticRegression(C=0.3, max_iter=500).fit(scaled, labels)
    # Two hidden units make a straight line, since x = max(x, 0) - max(-x, 0).
    both_ways = np.array([1, -1])
    layers = [(linear.coef_.T * both_ways, linear.intercept_ * both_ways, both_ways * SHARE_OF_THE_LINEAR)]
    bias, share = 0.0, (1 - SHARE_OF_THE_LINEAR) / NETWORKS
    for seed in range(NETWORKS):
        network = MLPClassifier([WIDTH], alpha=PENALTY, learning_rate_init=0.005, tol=1e-3, random_state=seed)
        network.fit(scaled, labels)
        layers.append((network.coefs_[0], network.intercepts_[0], network.coefs_[1][:, 0] * share))
        bias += network.intercepts_[1][0] * share
    slopes, intercepts, outputs = (np.hstack(arrays) for arrays in zip(*layers, strict=True))
    slopes = slopes / deviation[:, None]
    return {
        f"{name} calibrator, hidden": np.vstack([slopes, intercepts - mean @ slopes]),
        f"{name} calibrator, output": np.append(outputs, bias),
    }
