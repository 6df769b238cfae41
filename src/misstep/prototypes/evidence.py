"""The distinct answers as evidence: each is matched to its paths once, however many students gave it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, sums, totals
from misstep.prototypes.forks import Forks
from misstep.prototypes.matches import Matches
from misstep.prototypes.matching import guess_likelihood, guess_rate
from misstep.prototypes.responses import Responses
from misstep.records import PrototypeSettings, Reasoning


class Shares(NamedTuple):
    """The distinct answers, each split among its rival explanations."""

    share: Floats  # of each path
    reasoned: Floats  # of each answer, its likelihood by way of its paths


class Showing(NamedTuple):
    """An entry for each misconception on each path to a wrong response, and their `total` by student and rule."""

    student: Ints
    rule: Ints
    answer: Ints
    share: Floats
    total: Floats


@dataclass(frozen=True)
class Evidence:
    """The arrays follow the distinct answers."""

    forks: Forks
    wrong: Flags
    readable: Flags  # the question has paths, so an answer that matches none of them is unexplained
    written: Flags
    guess: Floats
    guessing: Floats  # the share of such answers that are guesses
    _paths_of: Ragged
    _weight: Floats
    _route: Ints
    _columns_of: Ragged
    _rules_of: Ragged

    @classmethod
    def gather(
        cls, answers: pl.DataFrame, matches: Matches, new: Sequence[Reasoning], parts: PrototypeSettings
    ) -> "Evidence":
        """The forks of the `new` questions are numbered with the rest."""
        known = dict(matches.misconceptions) | {
            id_: each for asked in new for id_, each in asked.misconceptions.items()
        }
        forks = Forks.of([*matches.routes, *(path.choices for asked in new for path in asked.paths)], known, parts)
        options = answers["options"].to_numpy()
        guess = np.array([guess_likelihood(count) for count in range(256)]) * (1 if parts.guessing else 1e-9)
        together = np.array([forks.together(route) for route in matches.routes])
        return cls(
            forks,
            matches.wrong,
            matches.readable,
            options == 0,
            guess[options],
            np.array([guess_rate(count) for count in range(256)])[options],
            Ragged.counting(matches.counts),
            matches.weight * together[matches.route],
            matches.route,
            Ragged.of([forks.columns_of(route) for route in matches.routes]),
            Ragged.of([forks.rules_of(route) for route in matches.routes]),
        )

    def split(self, lifts: Floats) -> Shares:
        """Split each answer among its paths and a guess, given one row of a table of lifts."""
        routes, columns = self._columns_of, self._columns_of.values
        chance = self._weight * np.exp(sums(routes.owners, lifts[columns], len(routes.lengths)))[self._route]
        answer = self._paths_of.owners
        reasoned = sums(answer, chance, len(self.guess))
        return Shares(chance / (reasoned + self.guess)[answer], reasoned)

    def counts(self, responses: Responses, shares: Shares) -> Floats:
        """A table over the forks: how often each student went each way."""
        response, path = self._paths_of.unfold(responses.answer)
        student, route = responses.student[response], self._route[path]
        share: Floats = shares.share[path] * responses.weight[response]
        if responses.students == 1:  # a whole class as one has far more paths than routes
            share = sums(route, share, len(self._columns_of.lengths))
            student, route = np.zeros(len(share), np.intp), np.arange(len(share))
        owner, column = self._columns_of.unfold(route)
        return totals(student[owner], column, share[owner], (responses.students, self.forks.columns))

    def showing(self, responses: Responses, shares: Shares) -> Showing:
        """The misconceptions that wrong responses show. A right one never counts for a misconception."""
        wrong = self.wrong[responses.answer]
        student, answer, weight = responses.student[wrong], responses.answer[wrong], responses.weight[wrong]
        response, path = self._paths_of.unfold(answer)
        owner, rule = self._rules_of.unfold(self._route[path])
        response = response[owner]
        student, share = student[response], shares.share[path[owner]] * weight[response]
        total = totals(student, rule, share, (responses.students, len(self.forks.misconceptions)))
        return Showing(student, rule, answer[response], share, total)
