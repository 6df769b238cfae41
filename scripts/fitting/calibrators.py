"""Fitting the two calibrators of a reader, to what it made of questions that it had not been fitted to."""

from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from misstep.reading.learned.calibration import belief
from misstep.reading.readers.reading import confidence_from
from misstep.records.reasoning import TRUSTED

PARTS = 4
NETWORKS, WIDTH, PENALTY = 4, 24, 0.3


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
    """Several small networks, joined into one that gives the mean of their log-odds."""
    signs = np.array([trial.signs for trial in trials], float)
    mean, deviation = signs.mean(axis=0), signs.std(axis=0) + 0.01
    hidden, output, bias = [], [], 0.0
    for seed in range(NETWORKS):
        network = MLPClassifier(
            [WIDTH], alpha=PENALTY, learning_rate_init=0.005, n_iter_no_change=5, tol=1e-3, random_state=seed
        )
        network.fit((signs - mean) / deviation, labels)
        slopes = network.coefs_[0] / deviation[:, None]
        hidden.append(np.vstack([slopes, network.intercepts_[0] - mean @ slopes]))
        output.append(network.coefs_[1][:, 0] / NETWORKS)
        bias += network.intercepts_[1][0] / NETWORKS
    return {f"{name} calibrator, hidden": np.hstack(hidden), f"{name} calibrator, output": np.hstack([*output, bias])}
