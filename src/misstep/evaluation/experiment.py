"""A whole evaluation: choose the methods, say what they will cost, run them and score them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from misstep.evaluation.methods import SWEEPS, ComparedMethod, OwnMethod, Recipe, catalogue, chosen
from misstep.evaluation.predictions import CachedPipeline, RecipeResult
from misstep.evaluation.runner import Ratings, Runner
from misstep.evaluation.scorer import CasePredictions, Scorer
from misstep.evaluation.splits import Split
from misstep.evaluation.statistics import Floats
from misstep.parallel import with_progress
from misstep.problems.fixed_options import has_only_letters
from misstep.records import InputError, ModelSettings, Notice, Progress, Settings, Usage, silent
from misstep.records.evaluation import Estimate, Evaluation, Miss, Score

FEW_STUDENTS = 20
"""With fewer students than this, bootstrap intervals tend to be too narrow."""


@dataclass(frozen=True, kw_only=True)
class Design:
    """What to compare. `names` lists methods or families of methods. If it is empty, all are compared."""

    settings: Settings
    names: Sequence[str] = ()
    own: Mapping[str, OwnMethod] | None = None
    sweeps: Mapping[str, Sequence[float]] | None = None
    repeats: int = 1
    judge: ModelSettings | None = None


class Experiment:
    """A comparison of methods on hidden responses, on hidden distractors, or on both."""

    def __init__(self, splits: Sequence[Split], design: Design, progress: Progress = silent) -> None:
        self._design, self._progress = design, progress
        self._runner = Runner(design.repeats, progress, CachedPipeline(with_working=design.judge is not None))
        self._scorers = [Scorer(split, design.settings.seed) for split in splits]
        sweeps = {**SWEEPS, **(design.sweeps or {})}
        names = [*design.names, *(["sweeps"] if design.names and design.sweeps else [])]
        if not names and not self._scorers[0].is_personal:
            names = ["main", "baselines"]
        if design.names and design.sweeps and "sweeps" not in design.names:
            sweeps = dict(design.sweeps)
        methods = chosen(catalogue(design.settings, splits[0].folds, design.own or {}, sweeps), names)
        reasons = {
            method.name: [method.left_out or _why_unsuited(method, scorer) for scorer in self._scorers]
            for method in methods
        }
        self._left_out = {name: by_split[0] for name, by_split in reasons.items() if all(by_split)}
        self._methods = [method for method in methods if method.name not in self._left_out]
        if not self._methods:
            name, reason = next(iter(self._left_out.items()))
            raise InputError(f"No chosen method can run: for {name}, {reason} Choose another with --method.")
        self._jobs = [
            (scorer, method)
            for scorer in self._scorers
            for method in self._methods
            if not _why_unsuited(method, scorer)
        ]
        # Methods with equal recipes share a run, which goes by the name of the first.
        self._names: dict[tuple[Scorer, Recipe], str] = {}
        for scorer, method in self._jobs:
            self._names.setdefault((scorer, method.recipe), method.name)

    def preview(self) -> Evaluation:
        """The evaluation before any method has run. Its estimate supposes that methods share no reply."""
        design = self._design
        responses = next((scorer.sample for scorer in self._scorers if scorer.is_personal), None)
        distractors = next((scorer.sample for scorer in self._scorers if not scorer.is_personal), None)
        estimate = sum((self._runner.estimate(recipe, scorer.split.folds) for scorer, recipe in self._names), Usage())
        if design.judge:
            from misstep.evaluation.model_methods import JUDGE
            from misstep.pipeline.model_cost import cost

            for scorer, method in self._jobs:
                if _is_judged(method, scorer):
                    cases, repeats = scorer.split.cases, design.repeats if method.recipe.settings.model else 1
                    estimate += cost({JUDGE: len(cases) * repeats}, {case.question for case in cases})
        notices = [notice for scorer in self._scorers for notice in scorer.split.notices]
        if responses and responses.students < FEW_STUDENTS:
            notices.append(Notice("intervals", f"with under {FEW_STUDENTS} students, they may be too narrow."))
        return Evaluation(
            settings=design.settings,
            repeats=design.repeats,
            judge=design.judge.name if design.judge else None,
            split=responses,
            recall=distractors,
            left_out=self._left_out,
            notices=tuple(notices),
            estimate=estimate,
        )

    def run(self, preview: Evaluation) -> Evaluation:
        """Run every method, and return the preview with the results added."""
        results = dict(with_progress(self._results(), "Methods", len(self._names), self._progress))
        exchanges = [
            {"method": name, **exchange} for job, name in self._names.items() for exchange in results[job].exchanges
        ]
        predictions = {
            (scorer, method.name): scorer.by_case(method, results[scorer, method.recipe])
            for scorer, method in self._jobs
        }
        ratings, judging = self._ratings(predictions), self._runner.judging
        case_scores = {}
        misses: list[Miss] = []
        for scorer, method in self._jobs:
            by_case = predictions[scorer, method.name]
            case_scores[scorer, method.name] = scorer.case_scores(
                by_case, ratings if _is_judged(method, scorer) else None
            )
            if method.family == "main":
                misses += scorer.misses(method.name, by_case)
        judge_notices = (replace(notice, place=f"judge, {notice.place}") for notice in judging.notices)
        return replace(
            preview,
            methods={method.name: self._score(method, results, predictions, case_scores) for method in self._methods},
            misses=tuple(misses),
            notices=(*preview.notices, *judge_notices),
            sent=self._runner.sent,
            partial=any(result.partial for result in (judging, *results.values())),
            exchanges=[*exchanges, *({"method": "judge", **exchange} for exchange in judging.exchanges)],
        )

    def _results(self) -> Iterator[tuple[tuple[Scorer, Recipe], RecipeResult]]:
        for scorer in self._scorers:
            recipes = [recipe for owner, recipe in self._names if owner is scorer]
            for recipe, result in self._runner.run_all(recipes, scorer.split.folds):
                yield (scorer, recipe), result

    def _ratings(self, predictions: Mapping[tuple[Scorer, str], CasePredictions]) -> Ratings | None:
        if self._design.judge is None:
            return None
        to_judge = [
            (case.question, prediction)
            for scorer, method in self._jobs
            if _is_judged(method, scorer)
            for case, for_case in zip(scorer.split.cases, predictions[scorer, method.name], strict=True)
            for prediction in for_case
        ]
        return self._runner.judge(self._design.judge, to_judge)

    def _score(
        self,
        method: ComparedMethod,
        results: Mapping[tuple[Scorer, Recipe], RecipeResult],
        predictions: Mapping[tuple[Scorer, str], CasePredictions],
        case_scores: Mapping[tuple[Scorer, str], Mapping[str, Floats]],
    ) -> Score:
        scorers = [scorer for scorer in self._scorers if (scorer, method.name) in case_scores]
        against = method.against if any(other.name == method.against for other in self._methods) else ""
        measures: dict[str, Estimate] = {}
        differences: dict[str, Estimate] = {}
        for scorer in scorers:
            measures |= scorer.measures(case_scores[scorer, method.name])
            differences |= scorer.differences(case_scores[scorer, method.name], case_scores.get((scorer, against), {}))
        first, by_split = scorers[0], [results[scorer, method.recipe] for scorer in scorers]
        by_case, hits = predictions[first, method.name], case_scores[first, method.name].get("top1")
        unanswered = sum(fmean(not prediction.texts for prediction in for_case) for for_case in by_case)
        return Score(
            title=method.title,
            family=method.family,
            against=against,
            point=method.point,
            single=method.recipe.simulates,
            measures=measures,
            differences=differences,
            calibration=None if hits is None or method.whom == "others" else first.calibration(by_case, hits),
            by_history=() if hits is None or method.point else first.by_history(hits),
            unanswered=round(unanswered, 2),
            usage=sum((result.needed for result in by_split), Usage()),
            seconds=round(sum(result.seconds for result in by_split), 2),
            failures=tuple(notice for result in by_split for notice in result.notices),
            models=tuple(sorted({exchange["model"] for result in by_split for exchange in result.exchanges})),
        )


def _why_unsuited(method: ComparedMethod, scorer: Scorer) -> str:
    """Why a method is left out on a split. It is empty if the method can run there."""
    if scorer.is_personal:
        letters = all(has_only_letters(question) for fold in scorer.split.folds for question in fold.questions)
        needs_stems = method.recipe.direct or method.recipe.settings.method == "paper"
        return "the questions are only letters." if letters and needs_stems else ""
    if method.recipe.direct:
        return ""
    no_history = scorer.split.folds[0].history.responses.is_empty()
    if method.family not in ("main", "baselines") or (no_history and method.family == "baselines"):
        return "it needs students’ responses."
    if no_history and method.name == "paper" and not method.recipe.simulates:
        return "with no responses and no model, it is the same as auto."
    return ""


def _is_judged(method: ComparedMethod, scorer: Scorer) -> bool:
    """Controls are not judged, because they repeat another method's working. `direct` and users' methods have none."""
    has_working = not (method.recipe.direct or method.recipe.function)
    return scorer.is_personal and method.family != "controls" and has_working
