"""Runs recipes. They share their reasoning, and one cap on model calls."""

import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from misstep.evaluation.methods import Recipe
from misstep.evaluation.predictions import CachedPipeline, Prediction, RecipeResult, by_function
from misstep.evaluation.splits import Fold, shortened
from misstep.parallel import collecting_rarely, in_background
from misstep.reasoner import added_rules
from misstep.records import ModelSettings, Progress, Question, Usage, silent

WORTH_A_PROCESS = 30_000
"""From this many responses, added up over folds and recipes, it pays to start another process."""

Ratings = dict[tuple[Question, Prediction], tuple[int, int]]
"""The plausibility and the coherence of each prediction, from 1 to 5."""


@dataclass
class Runner:
    """`sent` counts the requests to every model so far. `judging` records the judge's calls."""

    repeats: int = 1
    progress: Progress = silent
    pipeline: CachedPipeline = field(default_factory=CachedPipeline)
    sent: Usage = field(default_factory=Usage)
    judging: RecipeResult = field(default_factory=RecipeResult)

    def run_all(self, recipes: Sequence[Recipe], folds: Sequence[Fold]) -> Iterator[tuple[Recipe, RecipeResult]]:
        """Each recipe with its predictions.

        Those that use the tree search share little with the rest, so a large experiment gives them another process.
        """
        searching = [recipe for recipe in recipes if recipe.searches_without_a_model]
        size = len(searching) * sum(fold.history.responses.height for fold in folds)
        if size < WORTH_A_PROCESS or len(searching) == len(recipes):
            yield from ((recipe, self.run(recipe, folds)) for recipe in recipes)
            return
        with in_background(partial(_run_afresh, searching, folds, with_working=self.pipeline.with_working)) as wait:
            yield from ((recipe, self.run(recipe, folds)) for recipe in recipes if recipe not in searching)
            rules, results = wait()
        if rules != added_rules():  # A new process lacks any rules that the caller's script has registered.
            results = [self.run(recipe, folds) for recipe in searching]
        yield from zip(searching, results, strict=True)

    def run(self, recipe: Recipe, folds: Sequence[Fold]) -> RecipeResult:
        """A recipe's predictions for every fold. A recipe is repeated only if it asks a model."""
        started, folds = time.perf_counter(), _with_history_limit(recipe, folds)
        if recipe.function:
            result = by_function(recipe.function, folds)
        elif recipe.settings.model:
            result = self._run_with_model(recipe, recipe.settings.model, folds)
        else:
            reasoner = self.pipeline.reasoner(recipe.settings)
            with collecting_rarely():
                result = RecipeResult([[self.pipeline.rank(fold, reasoner) for fold in folds]])
        result.seconds = time.perf_counter() - started
        return result

    def estimate(self, recipe: Recipe, folds: Sequence[Fold]) -> Usage:
        """About what `run` would send with a cold cache."""
        if recipe.settings.model is None:
            return Usage()
        from misstep.evaluation.model_methods import estimate

        return sum([estimate(recipe, _with_history_limit(recipe, folds), self.pipeline)] * self.repeats, Usage())

    def judge(self, model: ModelSettings, predictions: Sequence[tuple[Question, Prediction]]) -> Ratings:
        """The judge's ratings. A prediction whose rating was lost is left out."""
        from misstep.evaluation.model_methods import judge, run_and_record

        ratings = run_and_record(partial(judge, predictions), self._capped(model), self.judging, self.progress)
        self.sent += self.judging.sent
        return ratings

    def _run_with_model(self, recipe: Recipe, model: ModelSettings, folds: Sequence[Fold]) -> RecipeResult:
        from misstep.evaluation.model_methods import predict, run_and_record

        result, sent_before = RecipeResult(), self.sent
        for repeat in range(self.repeats):
            seeded = replace(recipe, settings=replace(recipe.settings, seed=recipe.settings.seed + repeat))
            this_repeat = replace(self._capped(model), repeat=model.repeat + repeat)
            result.repeats.append(
                run_and_record(partial(predict, seeded, folds, self.pipeline), this_repeat, result, self.progress)
            )
            self.sent = sent_before + result.sent
        return result

    def _capped(self, model: ModelSettings) -> ModelSettings:
        if model.max_calls is None:
            return model
        return replace(model, max_calls=max(0, model.max_calls - self.sent.model_calls))


def _run_afresh(
    recipes: Sequence[Recipe], folds: Sequence[Fold], *, with_working: bool
) -> tuple[Hashable, list[RecipeResult]]:
    """The rules that have been added to this process, and the recipes' results under them."""
    runner = Runner(pipeline=CachedPipeline(with_working=with_working))
    return added_rules(), [runner.run(recipe, folds) for recipe in recipes]


def _with_history_limit(recipe: Recipe, folds: Sequence[Fold]) -> Sequence[Fold]:
    if recipe.history is None:
        return folds
    return [shortened(fold, recipe.history, recipe.settings.seed) for fold in folds]
