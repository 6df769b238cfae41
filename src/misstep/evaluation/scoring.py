"""Predictions against what was hidden. This is the only place that reads a hidden answer."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from misstep.evaluation.methods import Method
from misstep.evaluation.predicting import TOP, Attempt, Prediction, panel
from misstep.evaluation.running import Ratings
from misstep.evaluation.splitting import GROUP, Case, Pair, Split
from misstep.evaluation.statistics import Bootstrap, Floats
from misstep.reading import read_problem
from misstep.records.evaluation import Band, Calibration, Estimate, Miss, Sample

BANDS = (0, 1, 3, 6, 11, 21, 51, 10**9)
WORST = (1, 1)
"""The ratings of a prediction that is missing, or that the judge failed to rate."""
MOST_MISSES = 300

_NOTHING = Prediction()
_RATINGS = ("plausibility", "coherence")

Draws = Sequence[Sequence[Prediction]]
"""For each case, the predictions that its score is the mean of: one for each repeat, and for each other student."""


class Scorer:
    """Scores any method on one split."""

    def __init__(self, split: Split, seed: int) -> None:
        self.split, self._cases = split, split.cases
        self.is_personal = split.cases[0].student != GROUP
        self._bootstrap = Bootstrap([case.student or case.question.id for case in split.cases], seed)
        self._markers = {
            question.id: read_problem(question).marker for question in {case.question for case in split.cases}
        }
        self._truths = [self._identities(case, case.truths) for case in split.cases]
        self._panel = panel(split.folds[0], seed)

    @property
    def sample(self) -> Sample:
        students, split = {case.student for case in self._cases} - {GROUP}, self.split
        return Sample(split.kind, split.how, len(split.folds), len(students), len(self._markers), len(self._cases))

    def draws(self, method: Method, attempt: Attempt) -> Draws:
        """A prediction that was not made is an empty one, and so a miss."""

        def whose(case: Case) -> list[str]:
            if method.whom == "others":
                return [student for student in self._panel if student != case.student]
            return [GROUP if method.whom == "class" else case.student]

        return [
            [
                found[case.fold].get(Pair(who, case.question.id), _NOTHING)
                for found in attempt.repeats
                for who in whose(case)
            ]
            for case in self._cases
        ]

    def marks(self, draws: Draws, ratings: Ratings | None) -> dict[str, Floats]:
        """Each measure's value on each case."""
        if not self.is_personal:
            return {"recall": self._found(draws, TOP)}
        marks = {"top1": self._found(draws, 1), "top3": self._found(draws, TOP)}
        if ratings is not None:
            rated = [
                np.mean([ratings.get((case.question, each), WORST) for each in own], axis=0)
                for case, own in zip(self._cases, draws, strict=True)
            ]
            marks |= dict(zip(_RATINGS, np.transpose(rated), strict=True))
        return marks

    def measures(self, marks: Mapping[str, Floats]) -> dict[str, Estimate]:
        mean, per_cent = self._bootstrap.mean, self._bootstrap.per_cent
        return {name: mean(each) if name in _RATINGS else per_cent(each) for name, each in marks.items()}

    def differences(self, marks: Mapping[str, Floats], against: Mapping[str, Floats]) -> dict[str, Estimate]:
        return {
            name: self._bootstrap.mean((each - against[name]) * (1 if name in _RATINGS else 100))
            for name, each in marks.items()
            if name in against
        }

    def calibration(self, draws: Draws, hits: Floats) -> Calibration | None:
        """Whether the first distractor comes true as often as its probability says."""
        given = [[each.probability for each in own if each.probability is not None] for own in draws]
        return self._bootstrap.calibration(np.array([sum(own) / len(own) if own else np.nan for own in given]), hits)

    def by_history(self, hits: Floats) -> tuple[Band, ...]:
        past = np.array([case.past for case in self._cases])
        bands = [(past >= fewest) & (past < beyond) for fewest, beyond in pairwise(BANDS)]
        return tuple(
            Band(int(past[own].min()), int(past[own].max()), int(own.sum()), self._bootstrap.per_cent(hits, own))
            for own in bands
            if own.any()
        )

    def misses(self, method: str, draws: Draws) -> list[Miss]:
        """The commonest misses of the first repeat. They name no student."""
        alike: dict[Hashable, list[tuple[Case, tuple[str, ...]]]] = defaultdict(list)
        found = self._found([own[:1] for own in draws], 1 if self.is_personal else TOP)
        for case, own, truths, share in zip(self._cases, draws, self._truths, found, strict=True):
            if share < 1:
                alike[case.question.id, truths].append((case, own[0].texts))
        misses = []
        for same in sorted(alike.values(), key=lambda same: -len(same))[:MOST_MISSES]:
            case, offered = same[0][0], Counter(texts for _, texts in same).most_common(1)[0][0]
            misses.append(Miss(method, self.is_personal, case.question, case.truths, offered, len(same)))
        return misses

    def _found(self, draws: Draws, top: int) -> Floats:
        """The share of each case's truths that are among the first distractors, as far as three could hold them."""
        shares = []
        for case, own, truths in zip(self._cases, draws, self._truths, strict=True):
            firsts = Counter(each.texts[:top] for each in own)
            hits = sum(times * len(truths & self._identities(case, texts)) for texts, times in firsts.items())
            shares.append(hits / len(own) / min(len(truths), TOP))
        return np.array(shares)

    def _identities(self, case: Case, texts: Sequence[str]) -> frozenset[Hashable]:
        return frozenset(map(self._markers[case.question.id].identity, texts))
