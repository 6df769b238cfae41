"""Responses as evidence. Each distinct one is matched to its paths once, however many students gave it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.records import Path, PrototypeSettings, Reasoning
from misstep.records.history import History
from misstep.students.arrays import Flags, Floats, Ints, Ragged, sums, totals
from misstep.students.forks import Forks
from misstep.students.matching import Matcher, guess_likelihood

HALF_LIFE_DAYS = 45
"""Evidence fades with its age, counted from the student's latest response."""


class Responses(NamedTuple):
    """Some students' responses, in columns. `student` counts from 0, and `answer` is a row of `Evidence.answers`."""

    student: Ints
    answer: Ints
    weight: Floats
    students: int


class Shares(NamedTuple):
    """Responses, split among their rival explanations.

    `response`, `option` and `share` have an entry for each choice on each path to each response. `reasoned` is each
    response's likelihood by way of its paths.
    """

    response: Ints
    option: Ints
    share: Floats
    reasoned: Floats


@dataclass(frozen=True)
class Evidence:
    """`answers` has a row for each distinct question, response and number of options, and the arrays follow it."""

    forks: Forks
    answers: pl.DataFrame
    wrong: Flags
    guess: Floats
    readable: Flags  # the question has trusted paths, so an answer that matches none of them is unexplained
    paths: Sequence[Path]
    paths_of: Ragged
    _options_of: Ragged
    _log_base: Floats  # a path's weight and fit, apart from its choices
    _responses: Responses

    @classmethod
    def gather(
        cls, history: History, past: Sequence[Reasoning], new: Sequence[Reasoning], parts: PrototypeSettings
    ) -> "Evidence":
        """`past` follows the history's questions. The forks of `new` questions are numbered with the rest."""
        keys = ["question", "response", "options"]
        answers = history.responses.select(keys).unique().sort(keys)
        paths: list[Path] = []
        fits, rows, wrong, readable = [], [], [], []
        for (place,), asked in answers.group_by("question", maintain_order=True):
            matcher, reasoning = Matcher(past[place]), past[place]
            for response, options in asked.select("response", "options").iter_rows():
                found = matcher.matches(response, written=not options)
                rows.append(range(len(paths), len(paths) + len(found)))
                paths += [match.path for match in found]
                fits += [match.fit * match.path.confidence for match in found]
                wrong.append(not reasoning.fault and not matcher.marker.is_right(response))
                readable.append(bool(reasoning.paths))
        known = {id_: each for reasoning in (*past, *new) for id_, each in reasoning.misconceptions.items()}
        forks = Forks.of([*paths, *(path for reasoning in new for path in reasoning.paths)], known, parts)
        options_of = Ragged.of([forks.options_of(path) for path in paths])
        owner, option = options_of.unfold(np.arange(len(paths)))
        weights = np.array([path.weight for path in paths]) * fits
        log_base = np.log(weights) - np.bincount(owner, np.log(forks.prior[option]), len(paths))
        guess = np.array([guess_likelihood(options) for options in range(256)])[answers["options"].to_numpy()]
        guess = guess if parts.guessing else guess * 1e-9
        flags = np.array(wrong, np.bool_), np.array(readable, np.bool_)
        responses = _columns(history, answers, fading=parts.fading)
        return cls(forks, answers, flags[0], guess, flags[1], paths, Ragged.of(rows), options_of, log_base, responses)

    def of_the_class(self) -> Responses:
        """Everyone's responses, as if one student had given them all."""
        everyone, count = self._responses, self.answers.height
        weight = sums(everyone.answer, everyone.weight, count)
        return Responses(np.zeros(count, np.intp), np.arange(count), weight, students=1)

    def of_students(self, first: int, size: int) -> Responses:
        """The responses of up to `size` students, from the student numbered `first`."""
        student, answer, weight, students = self._responses
        rows = slice(*np.searchsorted(student, [first, first + size]))
        return Responses(student[rows] - first, answer[rows], weight[rows], min(size, students - first))

    def split(self, responses: Responses, rates: Floats) -> Shares:
        """Split each response among its paths and a guess, given each student's rate for each option."""
        response, path = self.paths_of.unfold(responses.answer)
        owner, option = self._options_of.unfold(path)
        logs = np.broadcast_to(np.log(rates), (responses.students, rates.shape[1]))
        chance = np.exp(
            self._log_base[path] + np.bincount(owner, logs[responses.student[response][owner], option], len(path))
        )
        reasoned = sums(response, chance, len(responses.answer))
        share = chance * (responses.weight / (reasoned + self.guess[responses.answer]))[response]
        return Shares(response[owner], option, share[owner], reasoned)

    def counts(self, responses: Responses, shares: Shares) -> Floats:
        """How often each student took each option."""
        return totals(
            responses.student[shares.response], shares.option, shares.share, (responses.students, len(self.forks))
        )


def _columns(history: History, answers: pl.DataFrame, *, fading: bool) -> Responses:
    age = (pl.col("time").max().over("student") - pl.col("time")).dt.total_seconds() / 86_400
    table = (
        history.responses.lazy()
        .join(answers.lazy().with_row_index("answer"), on=answers.columns)
        .select("student", "answer", weight=(0.5 ** (age * fading / HALF_LIFE_DAYS)).fill_null(1.0))
        .sort("student", "answer", "weight")
        .collect()
    )
    student, answer = (table[name].to_numpy().astype(np.intp) for name in ("student", "answer"))
    return Responses(student, answer, table["weight"].to_numpy(), history.students.height)
