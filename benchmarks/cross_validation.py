"""Predicting wrong answers with built-in odds that were fitted without them.

    python benchmarks/cross_validation.py RESPONSES.csv

Each question in turn is hidden from everyone. The odds are refitted without the children being scored, in three
folds, or without the hidden question. The rules themselves cannot be refitted, so they are the same throughout.
"""

import sys
from dataclasses import replace
from pathlib import Path

import polars as pl

from misstep import pipeline
from misstep.engine.paths import _surveyed
from misstep.engine.registry import RULES
from misstep.formats.history import read_history
from misstep.reading import read_problem
from misstep.records import Settings
from misstep.records.history import History

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from fit_odds import fit

FOLDS = 3


def use(odds: dict[str, float]) -> None:
    for rule in RULES.values():
        object.__setattr__(rule, "misconception", replace(rule.misconception, odds=odds.get(rule.id, rule.prior_odds)))
    _surveyed.cache_clear()


def without(history: History, hidden: pl.Expr) -> History:
    return replace(history, responses=history.responses.filter(~hidden))


def hits(history: History, place: int, scored: pl.Expr) -> list[tuple[bool, bool]]:
    """For each wrong answer to one question, whether it was the student's first distractor, and among their three."""
    question, hidden = history.questions[place], pl.col("question") == place
    marker, run = read_problem(question).marker, pipeline.run([question], without(history, hidden), Settings())
    found = []
    for student, response in history.responses.filter(hidden & scored).select("student", "response").iter_rows():
        if not marker.is_right(response):
            same = [
                marker.identity(each["text"]) == marker.identity(response)
                for each in run.personal["distractors"][student]
            ]
            found.append((any(same[:1]), any(same)))
    return found


def main(path: str) -> None:
    history = read_history([path])
    places, children, questions = range(len(history.questions)), [], []
    for fold in range(FOLDS):
        scored = pl.col("student") % FOLDS == fold
        use(fit(without(history, scored)))
        children += [hit for place in places for hit in hits(history, place, scored)]
    for place in places:
        use(fit(without(history, pl.col("question") == place)))
        questions += hits(history, place, pl.lit(True))
    for name, found in (("children", children), ("questions", questions)):
        first, three = (100 * sum(column) / len(found) for column in zip(*found, strict=True))
        print(f"Over {name}: top-1 {first:.1f} %, top-3 {three:.1f} %, of {len(found)} wrong answers")


if __name__ == "__main__":
    main(sys.argv[1])
