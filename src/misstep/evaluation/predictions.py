"""Predictions for a fold, by the methods that need no model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from misstep.distractors.personal_ranking import Ranked
from misstep.evaluation.histories import with_correct
from misstep.evaluation.methods import OwnMethod
from misstep.evaluation.seeds import seeded_hash
from misstep.evaluation.splits import GROUP, Fold, Pair
from misstep.pipeline import build_classroom, reconstruct
from misstep.pipeline.log import Log
from misstep.pipeline.new_questions import NewQuestion
from misstep.reasoner import Reasoner
from misstep.records import Notice, Settings, Step, Usage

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
    Predictions come `with_working` only if a judge is to read it.
    """

    def __init__(self, *, with_working: bool = False) -> None:
        self.with_working = with_working
        self._cache: dict[Hashable, Any] = {}

    def reasoner(self, settings: Settings) -> Reasoner:
        return Reasoner(settings, self._once)

    def rank(self, fold: Fold, reasoner: Reasoner) -> Predictions:
        """The distractors for the fold's wanted pairs, for the class, and for the students of `panel`."""
        settings = replace(reasoner.settings, distractors=TOP)
        fading, patterns = settings.prototype.fading, settings.prototype.patterns
        log = self._once((fold, fading), partial(Log.of, fold.history, fading=fading))
        past = reasoner.remembered((fold, fading, patterns), partial(reconstruct, log, reasoner))
        rows = self._once((fold, "rows", settings.seed), partial(_wanted_rows, fold, settings.seed))
        predictions: Predictions = {}
        for new, for_students, for_class in build_classroom(fold.questions, past, settings).rankings():
            offered = new.distractors(for_class) if self.with_working else ()
            working, id_ = {option.text: option.steps for option in offered}, new.reasoning.question.id
            predictions.update(_predictions(new, for_class, {Pair(GROUP, id_): 0}, working))
            predictions.update(_predictions(new, for_students, rows[id_], working))
        return predictions

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = make()
        return cast("T", self._cache[key])


def panel(fold: Fold, seed: int) -> list[str]:
    """The students whose distractors stand for those of "another student"."""
    return sorted(fold.history.students["student"], key=lambda student: seeded_hash(seed, student))[:PANEL_SIZE]


def _wanted_rows(fold: Fold, seed: int) -> dict[str, dict[Pair, int]]:
    """For each question's id, the pairs that need a prediction, each with its student's row."""
    row_of = {student: row for row, student in enumerate(fold.history.students["student"])}
    in_the_panel = (Pair(student, question.id) for student in panel(fold, seed) for question in fold.questions)
    rows: dict[str, dict[Pair, int]] = defaultdict(dict)
    for pair in (*fold.wanted, *in_the_panel):
        if pair.student != GROUP:
            rows[pair.question][pair] = row_of[pair.student]
    return rows


def _predictions(
    new: NewQuestion, ranked: Ranked, rows: Mapping[Pair, int], working: Mapping[str, tuple[Step, ...]]
) -> Iterator[tuple[Pair, Prediction]]:
    """Each pair with the prediction in its row of `ranked`. `working` has the steps to each distractor."""
    text_of_path, wanted = new.ranking.texts.to_list(), list(rows.values())
    by_row = (array[wanted, :TOP].tolist() for array in (ranked.path, ranked.probability))
    for pair, paths, probabilities in zip(rows, *by_row, strict=True):
        texts = tuple(map(text_of_path.__getitem__, paths))
        yield pair, Prediction(texts, probabilities[0], working.get(texts[0], ())) if texts else Prediction()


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
