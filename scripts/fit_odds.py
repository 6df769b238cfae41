"""Refit the built-in odds of the misconceptions from tables of responses.

    python scripts/fit_odds.py RESPONSES... [--dry-run]

Each rule is shrunk towards the odds written beside it, and one that the responses seldom meet keeps those.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from misstep.engine.paths import reason
from misstep.engine.registry import FITTED, RULES
from misstep.formats.history import read_history
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.matches import Matches, by_question
from misstep.prototypes.responses import Responses, distinct_answers, twins_among, weighed
from misstep.reading import read_problem
from misstep.records import PrototypeSettings
from misstep.records.history import History

BELIEF = 8.0
"""How many sightings the written odds are worth. One child gives many, so it is more than it seems."""
LEAST_SIGHTINGS = 3.0
"""A rule is fitted only if the responses show it, or should have shown it, this often."""
ROUNDS = 20


def fit(history: History) -> dict[str, float]:
    """Each rule's odds, by expectation and maximisation over the paths to each response."""
    answers = distinct_answers([weighed(history.responses, twins_among(history.questions), fading=False)])
    matches = Matches.of(
        (reason(read_problem(history.questions[place])), given) for place, given in by_question(answers)
    )
    evidence, everyone = Evidence.gather(answers, matches, (), PrototypeSettings()), Responses.as_one(answers)
    forks = evidence.forks
    current = np.array([each.odds for each in forks.misconceptions])
    odds = written = np.array([RULES[each.id].prior_odds for each in forks.misconceptions])
    offered = forks.offered
    for _ in range(ROUNDS):
        right = 1 / (1 + offered @ odds)
        scale = right * (1 + offered @ current)
        lifts = np.log(np.concatenate([(odds / current)[forks.rule], scale, scale]))
        taken, met = forks.taken_and_met(evidence.counts(everyone, evidence.split(lifts)))
        seen, expected = forks.by_rule(taken)[0], (met[0] * right) @ offered * written
        enough = np.maximum(seen, expected) >= LEAST_SIGHTINGS
        odds = written * np.where(enough, (BELIEF + seen) / (BELIEF + expected), 1)
    return {each.id: float(f"{odds[place]:.2g}") for place, each in enumerate(forks.misconceptions) if enough[place]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("responses", nargs="+", type=Path)
    parser.add_argument("--dry-run", action="store_true", help="print the odds, and change nothing")
    arguments = parser.parse_args()
    odds = fit(read_history(arguments.responses))
    for id_, fitted in odds.items():
        print(f"{id_:50} {RULES[id_].prior_odds:6} -> {fitted}")
    if not arguments.dry_run:
        saved = json.loads(FITTED.read_text(encoding="utf-8")) | {"odds": odds}
        FITTED.write_text(json.dumps(saved, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
