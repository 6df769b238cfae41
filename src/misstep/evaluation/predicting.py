"""Following a recipe on each fold, as far as that needs no model."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

import polars as pl

from misstep.evaluation.methods import OwnMethod
from misstep.evaluation.splitting import GROUP, Fold, Pair
from misstep.evaluation.tables import lot, with_correct
from misstep.pipeline.classroom import Classroom
from misstep.pipeline.partitions import Roll
from misstep.pipeline.routing import route
from misstep.prototypes.matches import Answers, Matches, by_question
from misstep.records import Notice, PrototypeSettings, Reasoning, Settings, Step, Usage
from misstep.records.run import Run

T = TypeVar("T")

TOP = 3
PANEL = 100
"""The most students who stand in for "another student"."""


class Prediction(NamedTuple):
    """Distractors, best first, with the first one's probability and working. With no texts, the method failed."""

    texts: tuple[str, ...] = ()
    probability: float | None = None
    steps: tuple[Step, ...] = ()


Predictions = dict[Pair, Prediction]


@dataclass
class Attempt:
    """A recipe's predictions, for each repeat and within it each fold, and their cost.

    Folds are kept apart because one may predict an answer that it was shown, and that another hides.
    `needed` counts each distinct call, as with a cold cache, and `sent` only the requests that went out this time.
    """

    repeats: list[list[Predictions]] = field(default_factory=list)
    seconds: float = 0.0
    needed: Usage = field(default_factory=Usage)
    sent: Usage = field(default_factory=Usage)
    notices: list[Notice] = field(default_factory=list)
    exchanges: list[dict[str, Any]] = field(default_factory=list)
    partial: bool = False


class Pipeline:
    """The pipeline's two stages with no model. What folds and recipes have in common is done once.

    A result is kept under all that it was worked out from, so a fold can get none that rests on its hidden answers.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}

    def reason(self, fold: Fold, settings: Settings) -> tuple[list[Reasoning], list[Reasoning]]:
        """The reasoning behind a fold's past questions, and its hidden ones."""
        plain = replace(settings, model=None, prototype=PrototypeSettings())
        return route(fold.history, fold.questions, plain, memo=self._once)[:2]

    def rank(self, fold: Fold, past: Sequence[Reasoning], new: Sequence[Reasoning], settings: Settings) -> Predictions:
        """The wanted distractors, the class's, and the panel's."""
        fading = settings.prototype.fading
        roll = self._once((fold, fading), partial(Roll.of, fold.history, fading=fading))
        matches = Matches.joined(self._matches(past[place], given) for place, given in by_question(roll.census.answers))
        classroom = Classroom(roll, matches, lambda place, _: past[place], new, replace(settings, distractors=TOP))
        return _predictions(classroom.run(), fold)

    def _matches(self, reasoning: Reasoning, given: Answers) -> Matches:
        # The reasoning is kept beside its matches, so that its id can never become another's.
        return self._once((id(reasoning), *given), lambda: (Matches.of([(reasoning, given)]), reasoning))[0]

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = make()
        return cast("T", self._kept[key])


def panel(fold: Fold, seed: int) -> list[str]:
    """The students whose distractors are tried on each of the others."""
    return sorted(fold.history.students["student"], key=lambda student: lot(seed, student))[:PANEL]


def _predictions(run: Run, fold: Fold) -> Predictions:
    working = {(each.question.id, one.text): one.steps for each in run.outcomes for one in each.offered}

    def prediction(question: str, texts: Sequence[str], probability: float | None) -> Prediction:
        return Prediction(tuple(texts), probability, working[question, texts[0]]) if texts else Prediction()

    found = {
        Pair(GROUP, each.question.id): prediction(
            each.question.id, [one.text for one in each.group], each.group[0].probability if each.group else None
        )
        for each in run.outcomes
    }
    lines = run.personal
    if fold.history.students.height > PANEL:
        wanted = pl.DataFrame(fold.wanted, dict.fromkeys(("student", "question_id"), pl.String), orient="row")
        lines = pl.concat(
            [
                lines.join(wanted, on=wanted.columns, how="semi"),
                lines.filter(pl.col("student").is_in(panel(fold, run.settings.seed))),
            ]
        )
    for student, question, own in lines.iter_rows():
        chance = own[0]["probability"] if own else None
        found[Pair(student, question)] = prediction(question, [each["text"] for each in own], chance)
    return found


def by_function(function: OwnMethod, folds: Sequence[Fold]) -> Attempt:
    """A user's own method. Where it raises, the case is a miss and the error is reported."""
    made: list[Predictions] = [{} for _ in folds]
    errors = Counter[str]()
    for fold, found in zip(folds, made, strict=True):
        past, questions = with_correct(fold.history), {question.id: question for question in fold.questions}
        for pair in fold.wanted:
            try:
                found[pair] = _as_prediction(function(questions[pair.question], pair.student, past.clone()))
            except Exception as error:
                errors[f"{type(error).__name__}: {error}"[:200]] += 1
    return Attempt([made], notices=[Notice("it raised", error, times) for error, times in errors.most_common()])


def _as_prediction(given: str | Sequence[str | tuple[str, float]] | None) -> Prediction:
    listed = [given] if isinstance(given, str) else [] if given is None else list(given)
    pairs = [(each, None) if isinstance(each, str) else (str(each[0]), float(each[1])) for each in listed[:TOP]]
    chance = pairs[0][1] if pairs else None
    if chance is not None and not 0 <= chance <= 1:
        raise ValueError("a probability must be from 0 to 1")
    return Prediction(tuple(text for text, _ in pairs), chance)
