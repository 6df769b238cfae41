"""Scores predictions against the hidden answers. No other module reads those answers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from misstep.evaluation.methods import ComparedMethod
from misstep.evaluation.predictions import TOP, Prediction, RecipeResult, panel
from misstep.evaluation.runner import Ratings
from misstep.evaluation.splits import GROUP, Case, Pair, Split
from misstep.evaluation.statistics import Bootstrap, Floats
from misstep.reading import read_problem
from misstep.records.evaluation import Band, Calibration, Estimate, Miss, Sample

BANDS = (0, 1, 3, 6, 11, 21, 51, 10**9)
"""Where each band of history length starts, in past responses."""
WORST_RATINGS = (1, 1)
"""The ratings of a prediction that is missing, or that the judge failed to rate."""
MOST_MISSES = 300

_NOTHING = Prediction()
_RATINGS = ("plausibility", "coherence")

CasePredictions = Sequence[Sequence[Prediction]]
"""Each case's predictions: one for each repeat, times each other student in a control. Their scores are averaged."""


class Scorer:
    """Scores any method on one split."""

    def __init__(self, split: Split, seed: int) -> None:
        self.split, self._cases = split, split.cases
        self.is_personal = split.cases[0].student != GROUP
        self._bootstrap = Bootstrap([case.student or case.question.id for case in split.cases], seed)
        self._markers = {
            question.id: read_problem(question).marker for question in {case.question for case in split.cases}
        }
        self._numbers: dict[Hashable, int] = {}
        self._identities = cache(self._numbered_identities)
        self._truths = [self._identities(case.question.id, case.truths) for case in split.cases]
        self._panel = panel(split.folds[0], seed)

    @property
    def sample(self) -> Sample:
        students, split = {case.student for case in self._cases} - {GROUP}, self.split
        return Sample(split.kind, split.how, len(split.folds), len(students), len(self._markers), len(self._cases))

    def by_case(self, method: ComparedMethod, result: RecipeResult) -> CasePredictions:
        """The method's predictions for each case. One that was not made is empty, and counts as a miss."""

        def recipients(case: Case) -> list[str]:
            if method.whom == "others":
                return [student for student in self._panel if student != case.student]
            return [GROUP if method.whom == "class" else case.student]

        return [
            [
                by_fold[case.fold].get(Pair(student, case.question.id), _NOTHING)
                for by_fold in result.repeats
                for student in recipients(case)
            ]
            for case in self._cases
        ]

    def case_scores(self, by_case: CasePredictions, ratings: Ratings | None) -> dict[str, Floats]:
        """For each measure, its values: [cases]."""
        if not self.is_personal:
            return {"recall": self._hit_rates(by_case, TOP)}
        scores = {"top1": self._hit_rates(by_case, 1), "top3": self._hit_rates(by_case, TOP)}
        if ratings is not None:
            mean_ratings = [
                np.mean([ratings.get((case.question, prediction), WORST_RATINGS) for prediction in predictions], axis=0)
                for case, predictions in zip(self._cases, by_case, strict=True)
            ]
            scores |= dict(zip(_RATINGS, np.transpose(mean_ratings), strict=True))
        return scores

    def measures(self, scores: Mapping[str, Floats]) -> dict[str, Estimate]:
        """Each measure's mean over the cases. Hit rates are in per cent."""
        mean, per_cent = self._bootstrap.mean, self._bootstrap.per_cent
        return {name: mean(values) if name in _RATINGS else per_cent(values) for name, values in scores.items()}

    def differences(self, scores: Mapping[str, Floats], against: Mapping[str, Floats]) -> dict[str, Estimate]:
        """The mean paired difference from another method, for each measure that both have."""
        return {
            name: self._bootstrap.mean((values - against[name]) * (1 if name in _RATINGS else 100))
            for name, values in scores.items()
            if name in against
        }

    def calibration(self, by_case: CasePredictions, hits: Floats) -> Calibration | None:
        """Whether the first distractor comes true as often as its probability says. `hits`: [cases]."""
        means = []
        for predictions in by_case:
            stated = [prediction.probability for prediction in predictions if prediction.probability is not None]
            means.append(sum(stated) / len(stated) if stated else np.nan)
        return self._bootstrap.calibration(np.array(means), hits)

    def by_history(self, hits: Floats) -> tuple[Band, ...]:
        """Accuracy in each band of history length that has a case. `hits`: [cases]."""
        past = np.array([case.past for case in self._cases])
        masks = [(past >= start) & (past < end) for start, end in pairwise(BANDS)]
        return tuple(
            Band(int(past[mask].min()), int(past[mask].max()), int(mask.sum()), self._bootstrap.per_cent(hits, mask))
            for mask in masks
            if mask.any()
        )

    def misses(self, method: str, by_case: CasePredictions) -> list[Miss]:
        """The commonest misses of the first repeat. They name no student."""
        by_truth: dict[Hashable, list[tuple[Case, tuple[str, ...]]]] = defaultdict(list)
        hit_rates = self._hit_rates([predictions[:1] for predictions in by_case], 1 if self.is_personal else TOP)
        for case, predictions, truths, hit_rate in zip(self._cases, by_case, self._truths, hit_rates, strict=True):
            if hit_rate < 1:
                by_truth[case.question.id, truths].append((case, predictions[0].texts))
        misses = []
        for missed in sorted(by_truth.values(), key=len, reverse=True)[:MOST_MISSES]:
            case, offered = missed[0][0], Counter(texts for _, texts in missed).most_common(1)[0][0]
            misses.append(Miss(method, self.is_personal, case.question, case.truths, offered, len(missed)))
        return misses

    def _hit_rates(self, by_case: CasePredictions, top: int) -> Floats:
        """The share of each case's truths that are among the first `top` distractors: [cases].

        Only three distractors are offered, so a case with more truths than that is scored out of three.
        """
        rates = []
        for case, predictions, truths in zip(self._cases, by_case, self._truths, strict=True):
            hits = sum(len(truths & self._identities(case.question.id, made.texts[:top])) for made in predictions)
            rates.append(hits / len(predictions) / min(len(truths), TOP))
        return np.array(rates)

    def _numbered_identities(self, question_id: str, texts: tuple[str, ...]) -> frozenset[int]:
        """Each text's identity as a number, since those are quicker to compare than fractions."""
        identities = map(self._markers[question_id].identity, texts)
        return frozenset(self._numbers.setdefault(identity, len(self._numbers)) for identity in identities)
