"""Following recipes: each once, within one cap on model calls, and with the reasoning that they have in common."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from misstep.evaluation.methods import Recipe
from misstep.evaluation.predicting import Attempt, Pipeline, Prediction, by_function
from misstep.evaluation.splitting import Fold, shortened
from misstep.parallel import without_collecting
from misstep.records import ModelSettings, Progress, Question, Usage, silent

Ratings = dict[tuple[Question, Prediction], tuple[int, int]]


@dataclass
class Runner:
    """`sent` is all that has gone to any model, and `judging` is the judge's part of the account."""

    repeats: int = 1
    progress: Progress = silent
    sent: Usage = field(default_factory=Usage)
    judging: Attempt = field(default_factory=Attempt)
    _pipeline: Pipeline = field(default_factory=Pipeline)

    def attempt(self, recipe: Recipe, folds: Sequence[Fold]) -> Attempt:
        """A recipe's predictions for every fold. Only one that asks a model is repeated."""
        started, folds = time.perf_counter(), _cut(recipe, folds)
        if recipe.function:
            attempt = by_function(recipe.function, folds)
        elif recipe.settings.model:
            attempt = self._asking(recipe, recipe.settings.model, folds)
        else:
            pipeline, settings = self._pipeline, recipe.settings
            with without_collecting():
                attempt = Attempt([[pipeline.rank(fold, *pipeline.reason(fold, settings), settings) for fold in folds]])
        attempt.seconds = time.perf_counter() - started
        return attempt

    def estimate(self, recipe: Recipe, folds: Sequence[Fold]) -> Usage:
        """About what `attempt` would send with a cold cache."""
        if recipe.settings.model is None:
            return Usage()
        from misstep.evaluation.asking import estimate

        return sum([estimate(recipe, _cut(recipe, folds), self._pipeline)] * self.repeats, Usage())

    def judge(self, model: ModelSettings, predictions: Sequence[tuple[Question, Prediction]]) -> Ratings:
        """The judge's ratings. One that is lost is missing."""
        from misstep.evaluation.asking import accounted, judge

        ratings = accounted(partial(judge, predictions), self._capped(model), self.judging, self.progress)
        self.sent += self.judging.sent
        return ratings

    def _asking(self, recipe: Recipe, model: ModelSettings, folds: Sequence[Fold]) -> Attempt:
        from misstep.evaluation.asking import accounted, predict

        attempt, before = Attempt(), self.sent
        for repeat in range(self.repeats):
            seeded = replace(recipe, settings=replace(recipe.settings, seed=recipe.settings.seed + repeat))
            sample = replace(self._capped(model), repeat=model.repeat + repeat)
            attempt.repeats.append(
                accounted(partial(predict, seeded, folds, self._pipeline), sample, attempt, self.progress)
            )
            self.sent = before + attempt.sent
        return attempt

    def _capped(self, model: ModelSettings) -> ModelSettings:
        if model.max_calls is None:
            return model
        return replace(model, max_calls=max(0, model.max_calls - self.sent.model_calls))


def _cut(recipe: Recipe, folds: Sequence[Fold]) -> Sequence[Fold]:
    if recipe.history is None:
        return folds
    return [shortened(fold, recipe.history, recipe.settings.seed) for fold in folds]
