"""What can be compared. Each baseline, ablation and point of a sweep is a recipe for the one pipeline."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import polars as pl

from misstep.evaluation.splitting import Fold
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
"""The values tried beside each setting's own. `history` is how many past responses each student keeps."""

_PARTS = {
    "personal": "a rate for each student",
    "class_prior": "the class as prior",
    "back_off": "evidence from other contexts",
    "families": "evidence from kindred misconceptions",
    "guessing": "guessing as a rival explanation",
    "classmates": "classmates’ answers to the question",
    "habits": "ability and favourite letters",
    "fading": "fading of old evidence",
}


@dataclass(frozen=True, slots=True)
class Recipe:
    """One way to make predictions. Methods with equal recipes share the work.

    A `baseline` swaps a stage of the paper's pipeline. With `swapped`, each student is given another's records.
    """

    settings: Settings
    baseline: str = ""
    history: int | None = None
    swapped: bool = False
    function: OwnMethod | None = None

    @property
    def simulates(self) -> bool:
        """Whether a model acts out each student, which gives one distractor and no probability."""
        return self.settings.method == "paper" and self.settings.model is not None


@dataclass(frozen=True, slots=True)
class Method:
    """A row of the results. It is compared `against` another, and scores the distractors made for `whom`.

    A `point` is the setting that a sweep varies, and its value. A method that cannot run says why it is `left_out`.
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
) -> list[Method]:
    """Every method, in the order in which results show them."""
    auto, paper = (Recipe(replace(settings, method=method)) for method in ("auto", "paper"))
    plain, no_model = Recipe(replace(auto.settings, model=None)), "" if settings.model else "it needs a model."

    def ablation(name: str, part: str, left_out: str = "", **changes: Any) -> Method:
        recipe = Recipe(replace(paper.settings, **changes))
        return Method(f"no_{name}", f"Without {part}", "ablations", recipe, "paper", left_out=left_out)

    methods = [
        Method("auto", "auto", "main", auto, against=""),
        Method("paper", "paper", "main", paper),
        *([Method("auto_no_model", "auto, with no model", "main", plain)] if settings.model else []),
        *(Method(name, name, "main", replace(plain, function=function)) for name, function in own.items()),
        *(
            Method(name, title, "baselines", replace(paper, baseline=name), "paper", left_out=no_model)
            for name, title in BASELINES.items()
        ),
        Method("class", "auto, for the class", "controls", auto, whom="class"),
        Method("other_student", "auto, for another student", "controls", auto, whom="others"),
        Method(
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
        *_without_each_part(auto.settings, folds),
        *_swept(auto, paper, sweeps),
    ]
    for name in own:
        if name in FAMILIES or sum(method.name == name for method in methods) > 1:
            raise InputError(f"The name {name!r} belongs to one of Misstep's methods. Call yours something else.")
    return methods


def chosen(methods: Sequence[Method], names: Sequence[str]) -> list[Method]:
    """The methods that have these names, or are in these families, and the user's own. With no names, all of them."""
    known = {method.name: method for method in methods}
    for name in names:
        if name not in known and name not in FAMILIES:
            single = (each.name for each in methods if not each.point)
            raise InputError(f"There is no method {name!r}. Choose among {', '.join([*FAMILIES, *single])}.")
    picked = [each for each in methods if not names or each.recipe.function or {each.name, each.family} & set(names)]
    # These mean nothing without the method that they vary.
    wholes = {each.against for each in picked if each.family not in ("main", "baselines") and not each.left_out}
    return [each for each in methods if each in picked or each.name in wholes]


def _without_each_part(settings: Settings, folds: Sequence[Fold]) -> Iterator[Method]:
    responses = [fold.history.responses for fold in folds]
    met = any({q.stem for q in fold.questions} & {q.stem for q in fold.history.questions} for fold in folds)
    idle = {
        "fading": "" if any(each["time"].n_unique() > 1 for each in responses) else "the log has no times.",
        "habits": "" if any(each["options"].max() for each in responses) else "no response is a chosen option.",
        "classmates": "" if met else "nobody’s past holds a hidden question.",
    }
    for part in (field.name for field in fields(PrototypeSettings)):
        recipe = Recipe(replace(settings, prototype=replace(settings.prototype, **{part: False})))
        yield Method(f"no_{part}", f"Without {_PARTS[part]}", "prototype", recipe, left_out=idle.get(part, ""))


def _swept(auto: Recipe, paper: Recipe, sweeps: Mapping[str, Sequence[float]]) -> Iterator[Method]:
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
            yield Method(name, f"{against}, {name}", "sweeps", recipe, against, point=(setting, value))
