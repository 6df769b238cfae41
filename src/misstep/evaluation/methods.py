"""What can be compared. Each baseline, ablation and point of a sweep is a recipe for the one pipeline."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import polars as pl

from misstep.evaluation.splits import Fold
from misstep.records import InputError, PrototypeSettings, Question, Settings

OwnMethod = Callable[[Question, str, pl.DataFrame], str | Sequence[str | tuple[str, float]] | None]
"""A user's method: from a question, a student's id and everyone's past responses, to distractors, best first."""

Family = Literal["main", "baselines", "controls", "ablations", "prototype", "sweeps"]
FAMILIES: tuple[Family, ...] = ("main", "baselines", "controls", "ablations", "prototype", "sweeps")

BASELINES = {
    "random": "Random",
    "similarity": "Similarity",
    "level": "Level",
    "level_random": "Level+Random",
    "level_similarity": "Level+Similarity",
    "mastery": "Mastery",
    "io": "IO",
    "cot": "CoT",
}
SWEEPS: Mapping[str, Sequence[float]] = {
    "iterations": (1, 5, 20),
    "depth": (2,),
    "breadth": (2,),
    "alpha": (0,),
    "history": (1, 4),
}
"""The values to try besides the configured one. `history` is how many past responses each student keeps."""

_PARTS = {
    "personal": "a rate for each student",
    "class_prior": "the class as prior",
    "back_off": "evidence from other contexts",
    "families": "evidence from kindred misconceptions",
    "guessing": "guessing as a rival explanation",
    "classmates": "classmates’ answers to the question",
    "habits": "ability and favourite letters",
    "fading": "students who change",
    "forms": "habits of form",
    "patterns": "unnamed patterns",
}


@dataclass(frozen=True, slots=True)
class Recipe:
    """One way to make predictions. Methods with equal recipes share the work.

    A `baseline` swaps a stage of the paper's pipeline. With `direct`, the model is simply asked for distractors.
    `history` keeps only that many of each student's latest responses. With `swapped`, each student is given another's
    records. `function` is a user's own method.
    """

    settings: Settings
    baseline: str = ""
    direct: bool = False
    history: int | None = None
    swapped: bool = False
    function: OwnMethod | None = None

    @property
    def simulates(self) -> bool:
        """Whether a model acts out each student. That gives one distractor, with no probability."""
        return self.settings.method == "paper" and self.settings.model is not None

    @property
    def searches_without_a_model(self) -> bool:
        """Whether it is the paper's tree search, with the engine in the place of a model."""
        return self.settings.method == "paper" and self.settings.model is None and self.function is None


@dataclass(frozen=True, slots=True)
class ComparedMethod:
    """A row of the results, which is compared with the row that `against` names.

    `whom` says whose distractors a student's answer is scored against: their own, the class's or other students'.
    `point` is the setting that a sweep varies, and its value. `left_out` is the reason, if the method cannot run.
    """

    name: str
    title: str
    family: Family
    recipe: Recipe
    against: str = "auto"
    whom: Literal["student", "class", "others"] = "student"
    point: tuple[str, float] | None = None
    left_out: str = ""


def catalogue(
    settings: Settings,
    folds: Sequence[Fold],
    own: Mapping[str, OwnMethod],
    sweeps: Mapping[str, Sequence[float]],
) -> list[ComparedMethod]:
    """Every method, in the order in which results show them."""
    auto, paper = (Recipe(replace(settings, method=method)) for method in ("auto", "paper"))
    plain, no_model = Recipe(replace(auto.settings, model=None)), "" if settings.model else "it needs a model."

    def ablation(name: str, part: str, left_out: str = "", **changes: Any) -> ComparedMethod:
        recipe = Recipe(replace(paper.settings, **changes))
        return ComparedMethod(f"no_{name}", f"Without {part}", "ablations", recipe, "paper", left_out=left_out)

    methods = [
        ComparedMethod("auto", "auto", "main", auto, against=""),
        ComparedMethod("paper", "paper", "main", paper),
        *([ComparedMethod("auto_no_model", "auto, with no model", "main", plain)] if settings.model else []),
        *(ComparedMethod(name, name, "main", replace(plain, function=function)) for name, function in own.items()),
        *(
            ComparedMethod(name, title, "baselines", replace(paper, baseline=name), "paper", left_out=no_model)
            for name, title in BASELINES.items()
        ),
        ComparedMethod("direct", "Direct", "baselines", replace(auto, direct=True), left_out=no_model),
        ComparedMethod("class", "auto, for the class", "controls", auto, whom="class"),
        ComparedMethod("other_student", "auto, for another student", "controls", auto, whom="others"),
        ComparedMethod(
            "paper_other_student",
            "paper, for another student",
            "controls",
            replace(paper, swapped=True) if settings.model else paper,
            "paper",
            whom="student" if settings.model else "others",
        ),
        ablation("concepts", "concepts", no_model, concepts=False),
        ablation("terminals", "terminal nodes", search=replace(settings.search, terminals=False)),
        ablation("plausibility", "the plausibility reward", search=replace(settings.search, alpha=0)),
        ablation("summaries", "summaries", no_model, summaries=False),
        ablation("widening", "further trees", no_model, widening=False),
        *_without_each_part(auto.settings, folds),
        *_swept(auto, paper, sweeps),
    ]
    for name in own:
        if name in FAMILIES or sum(method.name == name for method in methods) > 1:
            raise InputError(f"The name {name!r} belongs to one of Misstep's methods. Call yours something else.")
    return methods


def chosen(methods: Sequence[ComparedMethod], names: Sequence[str]) -> list[ComparedMethod]:
    """The methods that have these names, or are in these families, and the user's own. With no names, all of them."""
    known = {method.name: method for method in methods}
    for name in names:
        if name not in known and name not in FAMILIES:
            listed = (method.name for method in methods if not method.point)
            raise InputError(f"There is no method {name!r}. Choose among {', '.join([*FAMILIES, *listed])}.")
    picked = [
        method for method in methods if not names or method.recipe.function or {method.name, method.family} & set(names)
    ]
    # A control, an ablation or a sweep means nothing alone, so the method that it varies runs too.
    varied = {method.against for method in picked if method.family not in ("main", "baselines") and not method.left_out}
    return [method for method in methods if method in picked or method.name in varied]


def _without_each_part(settings: Settings, folds: Sequence[Fold]) -> Iterator[ComparedMethod]:
    responses = [fold.history.responses for fold in folds]
    has_times = any(rows["time"].n_unique() > 1 for rows in responses)
    has_options = any(rows["options"].max() for rows in responses)
    has_classmates = any(_stems(fold.questions) & _stems(fold.history.questions) for fold in folds)
    left_out = {
        "fading": "" if has_times else "the log has no times.",
        "habits": "" if has_options else "no response is a chosen option.",
        "classmates": "" if has_classmates else "nobody’s past holds a hidden question.",
    }
    for part in (field.name for field in fields(PrototypeSettings)):
        recipe = Recipe(replace(settings, prototype=replace(settings.prototype, **{part: False})))
        yield ComparedMethod(
            f"no_{part}", f"Without {_PARTS[part]}", "prototype", recipe, left_out=left_out.get(part, "")
        )


def _stems(questions: Sequence[Question]) -> set[str]:
    return {question.stem for question in questions}


def _swept(auto: Recipe, paper: Recipe, sweeps: Mapping[str, Sequence[float]]) -> Iterator[ComparedMethod]:
    for setting, values in sweeps.items():
        if setting not in SWEEPS:
            raise InputError(f"There is no setting {setting!r} to sweep. Choose among {', '.join(SWEEPS)}.")
        if setting != "alpha" and not all(float(value).is_integer() and value >= 0 for value in values):
            raise InputError(f"The sweep of {setting} needs whole numbers, as in {setting}=2,5.")
        search = paper.settings.search
        for value in sorted({*values, *([] if setting == "history" else [getattr(search, setting)])}):
            if setting == "history":
                recipe, against = replace(auto, history=int(value)), "auto"
            else:
                change: dict[str, Any] = {setting: value if setting == "alpha" else int(value)}
                recipe, against = Recipe(replace(paper.settings, search=replace(search, **change))), "paper"
            name = f"{setting}={value:g}"
            yield ComparedMethod(name, f"{against}, {name}", "sweeps", recipe, against, point=(setting, value))
