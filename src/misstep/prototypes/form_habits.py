"""Habits of form: the looks of answer that a student gives more often than their class does, right or wrong."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from misstep.prototypes.arrays import Flags, Floats, Ints, sum_by_index
from misstep.prototypes.forks import OTHER_OPERATION
from misstep.prototypes.forms import FACETS, FORM_COUNT, NO_KIND, QuestionKind, forms_of
from misstep.prototypes.matches import Matches
from misstep.prototypes.responses import Responses

FORM_PRIOR = 1.5
"""That a student gives each form as often as their class does is worth this many sightings of it."""
_PACKING = np.array([2**32, 1], np.uint64)
"""Makes one number of a `QuestionKind`. NumPy is very slow to sort pairs."""


@dataclass(frozen=True, kw_only=True)
class ClassForms:
    """The forms of a class's answers to the past questions that bear on some new question."""

    _new_kinds: Sequence[QuestionKind]
    _transfer: Floats  # [new kinds, past kinds]: how much an answer to one counts for the other
    _bears: Flags  # [answers]: whether it bears on a new question
    _kind: Ints  # [answers]: its past kind, if it does
    _forms: NDArray[np.uint8]  # [answers, facets]
    _given_forms: Ints  # those that any answer has, but for the form of one that is not a number
    _peers: Ints  # [answers]: the column of `_shares` that it is compared with
    _shares: Floats  # [forms, 2 × questions]: the share with the form, of each question's answers and of its wrong ones

    @classmethod
    def of(cls, answers: pl.DataFrame, matches: Matches, is_wrong: Flags, new: Iterable[QuestionKind]) -> "ClassForms":
        """A wrong answer is compared with wrong ones only. Otherwise all mistakes unlike the key would seem habits."""
        new_kinds = sorted(set(new) - {NO_KIND})
        tasks, cases = np.array(new_kinds, np.int64).reshape(-1, 2).T
        rows = np.flatnonzero(np.isin(matches.question_kinds[:, 0], tasks))
        kind, question = np.full((2, answers.height), -1)
        past_kinds, kind[rows] = np.unique(matches.question_kinds[rows] @ _PACKING, return_inverse=True)
        past_tasks, past_cases = np.divmod(past_kinds, _PACKING[0])
        indices, question[rows] = np.unique(answers["question"].to_numpy()[rows], return_inverse=True)

        weight = answers["weight"].to_numpy()
        counts = np.hstack(
            [_counts(question[rows], matches.forms[rows], w[rows], len(indices)) for w in (weight, weight * is_wrong)]
        )
        is_same_task, is_same_case = tasks[:, None] == past_tasks, cases[:, None] == past_cases
        return cls(
            _new_kinds=new_kinds,
            _transfer=is_same_task * np.where(is_same_case, 1, OTHER_OPERATION),
            _bears=kind >= 0,
            _kind=kind,
            _forms=matches.forms,
            _given_forms=1 + np.flatnonzero(counts[1:].any(axis=1)),
            _peers=question + len(indices) * is_wrong,
            _shares=len(FACETS) * counts / np.maximum(counts.sum(axis=0), 1e-9),
        )

    def log_lifts(self, responses: Responses) -> dict[QuestionKind, Floats]:
        """For each new kind of question, [forms, students]: the log of a student's rate of a form over the class's."""
        student, answer, weight, student_count = responses.among(self._bears)
        shape = self._transfer.shape[1], student_count  # A group is a past kind and a student.
        group, group_count, peers = self._kind[answer] * student_count + student, math.prod(shape), self._peers[answer]
        counts = _counts(group, self._forms.take(answer, axis=0), weight, group_count)
        log_lifts = np.zeros((len(self._new_kinds), FORM_COUNT, student_count))
        for form in self._given_forms:
            by_chance = sum_by_index(group, self._shares[form].take(peers) * weight, group_count)
            seen, expected = (self._transfer @ by_group.reshape(shape) for by_group in (counts[form], by_chance))
            log_lifts[:, form] = np.log((FORM_PRIOR + seen) / (FORM_PRIOR + expected))
        return dict(zip(self._new_kinds, log_lifts, strict=True))


def has_forms(answers: Sequence[str], key: str) -> Floats:
    """[answers, forms]: 1 where the answer has the form."""
    forms = np.array([forms_of(answer, key) for answer in answers], np.uint8).reshape(-1, len(FACETS))
    return _counts(np.arange(len(answers)), forms, np.ones(len(answers)), len(answers)).T


def _counts(group: Ints, forms: NDArray[np.uint8], weight: Floats, group_count: int) -> Floats:
    """[forms, groups], from the `forms` [items, facets] of some items, with each one's group and weight."""
    counts = np.zeros(FORM_COUNT * group_count)
    for form in forms.T:
        np.add.at(counts, form.astype(np.intp) * group_count + group, weight)
    return counts.reshape(FORM_COUNT, group_count)
