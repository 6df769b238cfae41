"""Predictions for a fold, by the methods that need no model."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

import polars as pl

from misstep.evaluation.histories import with_correct
from misstep.evaluation.methods import OwnMethod
from misstep.evaluation.seeds import seeded_hash
from misstep.evaluation.splits import GROUP, Fold, Pair
from misstep.pipeline import build_classroom
from misstep.pipeline.log import Log
from misstep.reasoner import Reasoner
from misstep.records import Notice, Settings, Step, Usage
from misstep.records.run import Run

T = TypeVar("T")

TOP = 3
PANEL_SIZE = 100
"""The control "another student" averages over this many students at most."""


class Prediction(NamedTuple):
    """Distractors, best first, with the first one's probability and working. It has no texts if the method failed."""

    texts: tuple[str, ...] = ()
    probability: float | None = None
    steps: tuple[Step, ...] = ()


Predictions = dict[Pair, Prediction]


@dataclass
class RecipeResult:
    """A recipe's predictions and their cost. `repeats` is indexed by repeat and then by fold.

    Folds' predictions are never merged, because an answer that one fold hides is visible in another. `needed` counts
    every distinct call, as with a cold cache. `sent` counts only the requests that went out this time.
    """

    repeats: list[list[Predictions]] = field(default_factory=list)
    seconds: float = 0.0
    needed: Usage = field(default_factory=Usage)
    sent: Usage = field(default_factory=Usage)
    notices: list[Notice] = field(default_factory=list)
    exchanges: list[dict[str, Any]] = field(default_factory=list)
    partial: bool = False


class CachedPipeline:
    """The pipeline's two stages with no model. Work that folds and recipes have in common is done once.

    Each result is cached under all of its inputs, so a fold never gets one that depends on its hidden answers.
    """

    def __init__(self) -> None:
        self._cache: dict[Hashable, Any] = {}

    def reasoner(self, settings: Settings) -> Reasoner:
        return Reasoner(settings, self._once)

    def rank(self, fold: Fold, reasoner: Reasoner) -> Predictions:
        """The distractors for the fold's wanted pairs, for the class, and for the students of `panel`."""
        settings = replace(reasoner.settings, distractors=TOP)
        fading = settings.prototype.fading
        log = self._once((fold, fading), partial(Log.of, fold.history, fading=fading))
        return _predictions(build_classroom(fold.questions, log, reasoner, settings).run(), fold)

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = make()
        return cast("T", self._cache[key])


def panel(fold: Fold, seed: int) -> list[str]:
    """The students whose distractors stand for those of "another student"."""
    return sorted(fold.history.students["student"], key=lambda student: seeded_hash(seed, student))[:PANEL_SIZE]


def _predictions(run: Run, fold: Fold) -> Predictions:
    working = {
        (outcome.question.id, distractor.text): distractor.steps
        for outcome in run.outcomes
        for distractor in outcome.offered
    }

    def prediction(question_id: str, texts: Sequence[str], probability: float | None) -> Prediction:
        return Prediction(tuple(texts), probability, working[question_id, texts[0]]) if texts else Prediction()

    predictions: Predictions = {}
    for outcome in run.outcomes:
        texts = [distractor.text for distractor in outcome.group]
        probability = outcome.group[0].probability if outcome.group else None
        predictions[Pair(GROUP, outcome.question.id)] = prediction(outcome.question.id, texts, probability)
    lines = run.personal
    if fold.history.students.height > PANEL_SIZE:
        wanted = pl.DataFrame(fold.wanted, dict.fromkeys(("student", "question_id"), pl.String), orient="row")
        lines = pl.concat(
            [
                lines.join(wanted, on=wanted.columns, how="semi"),
                lines.filter(pl.col("student").is_in(panel(fold, run.settings.seed))),
            ]
        )
    for student, question_id, distractors in lines.iter_rows():
        texts = [distractor["text"] for distractor in distractors]
        probability = distractors[0]["probability"] if distractors else None
        predictions[Pair(student, question_id)] = prediction(question_id, texts, probability)
    return predictions


def by_function(function: OwnMethod, folds: Sequence[Fold]) -> RecipeResult:
    """Run a user's own method. If it raises an error, the case is a miss and the error is reported."""
    by_fold: list[Predictions] = [{} for _ in folds]
    errors = Counter[str]()
    for fold, predictions in zip(folds, by_fold, strict=True):
        past, questions = with_correct(fold.history), {question.id: question for question in fold.questions}
        for pair in fold.wanted:
            try:
                predictions[pair] = _as_prediction(function(questions[pair.question], pair.student, past.clone()))
            except Exception as error:
                errors[f"{type(error).__name__}: {error}"[:200]] += 1
    return RecipeResult([by_fold], notices=[Notice("it raised", error, count) for error, count in errors.most_common()])


def _as_prediction(returned: str | Sequence[str | tuple[str, float]] | None) -> Prediction:
    if returned is None:
        return Prediction()
    items = [returned] if isinstance(returned, str) else list(returned)
    pairs = [(item, None) if isinstance(item, str) else (str(item[0]), float(item[1])) for item in items[:TOP]]
    probability = pairs[0][1] if pairs else None
    if probability is not None and not 0 <= probability <= 1:
        raise ValueError("a probability must be from 0 to 1")
    return Prediction(tuple(text for text, _ in pairs), probability)
