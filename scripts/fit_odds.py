"""Refit the built-in odds of the misconceptions from tables of responses.

    python scripts/fit_odds.py RESPONSES... [--dry-run | --out FILE]

Each rule's odds are shrunk towards the prior odds in its source. A rule that the responses seldom meet keeps those.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import fixed_point

from misstep.engine.paths import reason
from misstep.engine.registry import FITTED, RULES
from misstep.formats.history import read_history
from misstep.pipeline.log import Log
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.matches import Matches
from misstep.prototypes.responses import Responses, answers_by_question
from misstep.reading import read_problem
from misstep.records import PrototypeSettings
from misstep.records.history import History

PRIOR_SIGHTINGS = 8.0
"""The prior odds count for this many sightings. It is high because one child's sightings are not independent."""
LEAST_SIGHTINGS = 3.0
"""A rule is fitted only if the responses show it, or should have shown it, this often."""


def fit(history: History) -> dict[str, float]:
    """Each rule's odds, by expectation-maximisation over the paths to each response."""
    answers = Log.of(history, fading=False).answers
    matches = Matches.of(
        (reason(read_problem(history.questions[index])), own_answers)
        for index, own_answers in answers_by_question(answers)
    )
    evidence, everyone = Evidence.of(answers, matches, (), PrototypeSettings()), Responses.pooled(answers)
    forks = evidence.forks
    # All three are [rules]. The paths' weights were worked out with the shipped odds.
    ids = [misconception.id for misconception in forks.misconceptions]
    shipped = np.array([misconception.odds for misconception in forks.misconceptions])
    prior = np.array([RULES[id_].prior_odds for id_ in ids])

    def sightings(odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The E step: how often each rule was taken, and how often its prior odds would have it taken. [rules]"""
        right_chance = 1 / (1 + forks.offered @ odds)  # [menus]
        rescaling = right_chance * (1 + forks.offered @ shipped)
        lifts = np.log(np.concatenate([(odds / shipped)[forks.misconception_of_cell], rescaling, rescaling]))
        taken, met = forks.taken_and_met(evidence.counts(everyone, evidence.attribute(lifts)))
        return forks.sum_by_misconception(taken)[0], (met[0] * right_chance) @ forks.offered * prior

    def next_odds(odds: np.ndarray) -> np.ndarray:
        """The M step."""
        seen, expected = sightings(odds)
        has_enough = np.maximum(seen, expected) >= LEAST_SIGHTINGS
        return prior * np.where(has_enough, (PRIOR_SIGHTINGS + seen) / (PRIOR_SIGHTINGS + expected), 1)

    odds = fixed_point(next_odds, prior, xtol=1e-6, method="iteration")
    return {id_: float(f"{odds[rule]:.2g}") for rule, id_ in enumerate(ids) if odds[rule] != prior[rule]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("responses", nargs="+", type=Path)
    parser.add_argument("--dry-run", action="store_true", help="print the odds, and change nothing")
    parser.add_argument("--out", type=Path, default=FITTED, help="by default, the file that Misstep ships")
    arguments = parser.parse_args()
    odds = fit(read_history(arguments.responses))
    for id_, fitted in odds.items():
        print(f"{id_:50} {RULES[id_].prior_odds:6} -> {fitted}")
    if not arguments.dry_run:
        saved = json.loads(FITTED.read_text(encoding="utf-8")) | {"odds": odds}
        arguments.out.write_text(json.dumps(saved, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
