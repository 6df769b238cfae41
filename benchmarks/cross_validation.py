"""Predicting wrong answers with built-in odds that were fitted without them.

    python benchmarks/cross_validation.py RESPONSES.csv

Each question in turn is hidden from everyone. The odds are refitted without the children being scored, in three
folds, or without the hidden question. The rules themselves cannot be refitted, so they are the same throughout.
"""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import polars as pl
from caches import bounded_caches
from hit_rates import Hit, hits

from misstep import pipeline
from misstep.engine.registry import RULES
from misstep.formats.history import read_history
from misstep.records import Settings
from misstep.records.history import History

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from fit_odds import fit

FOLDS = 3
DEFAULTS = Settings()


def use_odds(odds: dict[str, float]) -> None:
    """Put these in the place of the built-in odds, for the rest of this process."""
    for rule in RULES.values():
        object.__setattr__(rule, "misconception", replace(rule.misconception, odds=odds.get(rule.id, rule.prior_odds)))
    for cached in bounded_caches():
        cached.cache_clear()


def without(history: History, hidden: pl.Expr) -> History:
    return replace(history, responses=history.responses.filter(~hidden))


def hits_on(history: History, index: int, scored: pl.Expr, settings: Settings = DEFAULTS) -> list[Hit]:
    """Hide one question, and score the distractors for it on those of its responses that are `scored`."""
    hidden, students = pl.col("question") == index, history.students["student"]
    run = pipeline.run([history.questions[index]], without(history, hidden), settings)
    responses = history.responses.filter(hidden & scored)
    return list(hits(run, zip(students.gather(responses["student"]), responses["response"], strict=True)))


def main(path: str) -> None:
    history = read_history([path])
    indices, over_children, over_questions = range(len(history.questions)), [], []
    for fold in range(FOLDS):
        scored = pl.col("student") % FOLDS == fold
        use_odds(fit(without(history, scored)))
        over_children += [hit for index in indices for hit in hits_on(history, index, scored)]
    for index in indices:
        use_odds(fit(without(history, pl.col("question") == index)))
        over_questions += hits_on(history, index, pl.lit(True))
    for name, results in (("children", over_children), ("questions", over_questions)):
        top1, top3 = 100 * fmean(hit.top1 for hit in results), 100 * fmean(hit.top3 for hit in results)
        print(f"Over {name}: top-1 {top1:.1f} %, top-3 {top3:.1f} %, of {len(results)} wrong answers")


if __name__ == "__main__":
    main(sys.argv[1])
