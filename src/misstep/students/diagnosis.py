"""The chance that a student holds each misconception, against its rivals: a lapse, a slip, or guessing throughout."""

import numpy as np
import polars as pl

from misstep.students.arrays import Flags, Floats, totals
from misstep.students.evidence import Evidence, Responses, Shares
from misstep.students.matching import GUESSING

# A student who holds a misconception takes it at one of these rates. Anyone else takes it now and then, by lapse.
_HABITS = np.array([0.25, 0.45, 0.65, 0.85])
LAPSE = 0.03
GUESSERS = 0.03
"""The share of students who guess throughout."""

LEAST_REPORTED = 0.1
EVIDENCE_SHOWN = 3


def diagnose(
    evidence: Evidence, responses: Responses, shares: Shares, class_rates: Floats, rejected: Flags
) -> pl.DataFrame:
    """A row for each student and rule worth reporting: its `probability`, and the `answers` that show it best."""
    forks = evidence.forks
    shape = (responses.students, len(forks.misconceptions))
    of_rule = (forks.rule[:, None] == np.arange(shape[1])).astype(np.float64)
    student, answer = responses.student[shares.response], responses.answer[shares.response]
    erred = forks.rule[shares.option] >= 0
    shown = erred & evidence.wrong[answer]
    rule = forks.rule[shares.option[shown]]

    # A right answer never counts for a misconception, and counts against only those that would have changed it.
    taken = totals(student[shown], rule, shares.share[shown], shape)
    counts = evidence.counts(responses, shares)
    passed = (forks.menu_totals(counts) - counts) @ of_rule
    common = class_rates[0] @ of_rule / of_rule.sum(axis=0)

    who, which = np.nonzero(
        (taken > 0.2) & ~rejected & ~np.array([each.slip for each in forks.misconceptions], np.bool_)
    )
    yes, no, lapse = taken[who, which], passed[who, which], LAPSE + common[which] / 4
    logs = yes[:, None] * np.log(_HABITS / lapse[:, None]) + no[:, None] * np.log((1 - _HABITS) / (1 - lapse[:, None]))
    odds = (LAPSE + common[which]) * np.exp(np.minimum(logs, 50)).mean(axis=1)
    probability = odds / (1 + odds) * (1 - _guesses_throughout(evidence, responses, shares)[who])

    held = pl.DataFrame({"student": who, "rule": which, "probability": np.minimum(probability, 0.999).round(3)})
    showing = (
        pl.DataFrame({"student": student[shown], "rule": rule, "answer": answer[shown], "share": shares.share[shown]})
        .group_by("student", "rule", "answer")
        .agg(pl.col("share").sum().round(6))
        .sort("share", "answer", descending=[True, False])
        .filter(pl.col("share") >= pl.col("share").max().over("student", "rule") / 4)
        .group_by("student", "rule")
        .agg(answers=pl.col("answer").head(EVIDENCE_SHOWN))
    )
    return held.filter(pl.col("probability") >= LEAST_REPORTED).join(showing, on=["student", "rule"])


def _guesses_throughout(evidence: Evidence, responses: Responses, shares: Shares) -> Floats:
    guess = evidence.guess[responses.answer]
    for_reasoning = np.log(GUESSING * (1 + shares.reasoned / guess)) * evidence.readable[responses.answer]
    total = np.bincount(responses.student, for_reasoning * responses.weight, responses.students)
    chance: Floats = GUESSERS / (GUESSERS + np.exp(np.minimum(total, 50)))
    return chance
