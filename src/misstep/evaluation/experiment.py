"""A whole evaluation: choose the methods, say what they will cost, run them and score them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from misstep.evaluation.methods import SWEEPS, Method, OwnMethod, Recipe, catalogue, chosen
from misstep.evaluation.predicting import Attempt
from misstep.evaluation.running import Ratings, Runner
from misstep.evaluation.scoring import Draws, Scorer
from misstep.evaluation.splitting import Split
from misstep.evaluation.statistics import Floats
from misstep.evaluation.suitability import has_only_letters
from misstep.records import InputError, ModelSettings, Notice, Progress, Settings, Usage, silent
from misstep.records.evaluation import Estimate, Evaluation, Miss, Score

FEW_STUDENTS = 20
"""Below this many, bootstrap intervals tend to be too narrow."""


@dataclass(frozen=True, kw_only=True)
class Design:
    """What to compare. `names` are those of methods or their families, and none means all."""

    settings: Settings
    names: Sequence[str] = ()
    own: Mapping[str, OwnMethod] | None = None
    sweeps: Mapping[str, Sequence[float]] | None = None
    repeats: int = 1
    judge: ModelSettings | None = None


class Experiment:
    """Methods on hidden responses, on hidden distractors, or on both."""

    def __init__(self, splits: Sequence[Split], design: Design, progress: Progress = silent) -> None:
        self._design, self._progress, self._runner = design, progress, Runner(design.repeats, progress)
        self._scorers = [Scorer(split, design.settings.seed) for split in splits]
        sweeps = {**SWEEPS, **(design.sweeps or {})}
        names = [*design.names, *(["sweeps"] if design.names and design.sweeps else [])]
        if not names and not self._scorers[0].is_personal:
            names = ["main", "baselines"]
        if design.names and design.sweeps and "sweeps" not in design.names:
            sweeps = dict(design.sweeps)
        methods = chosen(catalogue(design.settings, splits[0].folds, design.own or {}, sweeps), names)
        reasons = {each.name: [each.left_out or _unfit(each, scorer) for scorer in self._scorers] for each in methods}
        self._left_out = {name: why[0] for name, why in reasons.items() if all(why)}
        self._methods = [each for each in methods if each.name not in self._left_out]
        if not self._methods:
            name, reason = next(iter(self._left_out.items()))
            raise InputError(f"No chosen method can run: for {name}, {reason} Choose another with --method.")
        self._jobs = [(scorer, each) for scorer in self._scorers for each in self._methods if not _unfit(each, scorer)]

    def planned(self) -> Evaluation:
        """The evaluation before any method has run. Its estimate supposes that methods share no reply."""
        design, samples = self._design, {scorer.is_personal: scorer.sample for scorer in self._scorers}
        recipes = dict.fromkeys((scorer, method.recipe) for scorer, method in self._jobs)
        estimate = sum((self._runner.estimate(recipe, scorer.split.folds) for scorer, recipe in recipes), Usage())
        if design.judge:
            from misstep.evaluation.asking import JUDGE
            from misstep.pipeline.model_cost import cost

            for scorer, method in self._jobs:
                if _is_judged(method, scorer):
                    cases, times = scorer.split.cases, design.repeats if method.recipe.settings.model else 1
                    estimate += cost({JUDGE: len(cases) * times}, {case.question for case in cases})
        notices = [notice for scorer in self._scorers for notice in scorer.split.notices]
        if True in samples and samples[True].students < FEW_STUDENTS:
            notices.append(Notice("intervals", f"with under {FEW_STUDENTS} students, they may be too narrow."))
        return Evaluation(
            settings=design.settings,
            repeats=design.repeats,
            judge=design.judge.name if design.judge else None,
            split=samples.get(True),
            recall=samples.get(False),
            left_out=self._left_out,
            notices=tuple(notices),
            estimate=estimate,
        )

    def run(self, planned: Evaluation) -> Evaluation:
        """The planned evaluation, with its results."""
        attempts: dict[tuple[Scorer, Recipe], Attempt] = {}
        draws, exchanges = {}, []
        for done, (scorer, method) in enumerate(self._jobs):
            self._progress("Methods", done, len(self._jobs))
            if (scorer, method.recipe) not in attempts:
                attempts[scorer, method.recipe] = attempt = self._runner.attempt(method.recipe, scorer.split.folds)
                exchanges += [{"method": method.name, **each} for each in attempt.exchanges]
            draws[scorer, method.name] = scorer.draws(method, attempts[scorer, method.recipe])
        ratings, judging = self._judged(draws), self._runner.judging
        marks = {
            (scorer, each.name): scorer.marks(draws[scorer, each.name], ratings if _is_judged(each, scorer) else None)
            for scorer, each in self._jobs
        }
        misses: list[Miss] = []
        for scorer, method in self._jobs:
            misses += scorer.misses(method.name, draws[scorer, method.name]) if method.family == "main" else []
        return replace(
            planned,
            methods={each.name: self._score(each, attempts, draws, marks) for each in self._methods},
            misses=tuple(misses),
            notices=(*planned.notices, *(replace(each, place=f"judge, {each.place}") for each in judging.notices)),
            sent=self._runner.sent,
            partial=any(each.partial for each in (judging, *attempts.values())),
            exchanges=[*exchanges, *({"method": "judge", **each} for each in judging.exchanges)],
        )

    def _judged(self, draws: Mapping[tuple[Scorer, str], Draws]) -> Ratings | None:
        if self._design.judge is None:
            return None
        predictions = [
            (case.question, prediction)
            for scorer, method in self._jobs
            if _is_judged(method, scorer)
            for case, own in zip(scorer.split.cases, draws[scorer, method.name], strict=True)
            for prediction in own
        ]
        return self._runner.judge(self._design.judge, predictions)

    def _score(
        self,
        method: Method,
        attempts: Mapping[tuple[Scorer, Recipe], Attempt],
        draws: Mapping[tuple[Scorer, str], Draws],
        marks: Mapping[tuple[Scorer, str], Mapping[str, Floats]],
    ) -> Score:
        scorers = [scorer for scorer in self._scorers if (scorer, method.name) in marks]
        against = method.against if any(each.name == method.against for each in self._methods) else ""
        measures: dict[str, Estimate] = {}
        differences: dict[str, Estimate] = {}
        for scorer in scorers:
            measures |= scorer.measures(marks[scorer, method.name])
            differences |= scorer.differences(marks[scorer, method.name], marks.get((scorer, against), {}))
        first, made = scorers[0], [attempts[scorer, method.recipe] for scorer in scorers]
        drawn, hits = draws[first, method.name], marks[first, method.name].get("top1")
        return Score(
            title=method.title,
            family=method.family,
            against=against,
            point=method.point,
            single=method.recipe.simulates,
            measures=measures,
            differences=differences,
            calibration=None if hits is None or method.whom == "others" else first.calibration(drawn, hits),
            by_history=() if hits is None or method.point else first.by_history(hits),
            unanswered=round(sum(sum(not each.texts for each in own) / len(own) for own in drawn), 2),
            usage=sum((each.needed for each in made), Usage()),
            seconds=round(sum(each.seconds for each in made), 2),
            failures=tuple(notice for each in made for notice in each.notices),
            models=tuple(sorted({exchange["model"] for each in made for exchange in each.exchanges})),
        )


def _unfit(method: Method, scorer: Scorer) -> str:
    """Why a method has nothing to show on a split, if it has not."""
    if scorer.is_personal:
        letters = all(has_only_letters(question) for fold in scorer.split.folds for question in fold.questions)
        return "the questions are only letters." if letters and method.recipe.settings.method == "paper" else ""
    no_history = scorer.split.folds[0].history.responses.is_empty()
    if method.family not in ("main", "baselines") or (no_history and method.family == "baselines"):
        return "it needs students’ responses."
    if no_history and method.name == "paper" and not method.recipe.simulates:
        return "with no responses and no model, it is the same as auto."
    return ""


def _is_judged(method: Method, scorer: Scorer) -> bool:
    """A control repeats another method's working, and a user's method has none."""
    return scorer.is_personal and method.family != "controls" and not method.recipe.function
