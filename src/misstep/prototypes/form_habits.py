"""Habits of form: the looks of answer that a student gives more often than their class does, right or wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from misstep.prototypes.arrays import Flags, Floats, Ints, sum_by_index, sum_into_matrix
from misstep.prototypes.forks import OTHER_OPERATION
from misstep.prototypes.forms import FACETS, FORM_COUNT, NO_KIND, QuestionKind, forms_of
from misstep.prototypes.matches import Matches
from misstep.prototypes.responses import Responses

FORM_PRIOR = 1.5
"""That a student gives each form as often as their class does is worth this many sightings of it."""


@dataclass(frozen=True, kw_only=True)
class ClassForms:
    """The forms of a class's answers to the past questions that bear on some new question."""

    _new_kinds: Sequence[QuestionKind]
    _transfer: Floats  # [new kinds, past kinds]: how much an answer to one counts for the other
    _kind: Ints  # [answers]: its past kind, or -1 if it bears on no new question
    _forms: NDArray[np.uint8]  # [answers, facets]
    _peers: Ints  # [answers]: the row of `_shares` that it is compared with
    _shares: Floats  # [2 × questions, forms]: the share with the form, of each question's answers and of its wrong ones

    @classmethod
    def of(cls, answers: pl.DataFrame, matches: Matches, is_wrong: Flags, new: Iterable[QuestionKind]) -> "ClassForms":
        """A wrong answer is compared with wrong ones only. Otherwise all mistakes unlike the key would seem habits."""
        new_kinds = sorted(set(new) - {NO_KIND})
        tasks, cases = np.array(new_kinds, np.int64).reshape(-1, 2).T
        rows = np.flatnonzero(np.isin(matches.question_kinds[:, 0], tasks))
        kind, question = np.full((2, answers.height), -1)
        past_kinds, kind_of_row = np.unique(matches.question_kinds[rows], axis=0, return_inverse=True)
        kind[rows] = kind_of_row.ravel()  # NumPy 2.0.0 gives a column.
        indices, question[rows] = np.unique(answers["question"].to_numpy()[rows], return_inverse=True)

        weight = answers["weight"].to_numpy()
        counts = np.vstack(
            [_counts(question[rows], matches.forms[rows], w[rows], len(indices)) for w in (weight, weight * is_wrong)]
        )
        is_same_task, is_same_case = tasks[:, None] == past_kinds[:, 0], cases[:, None] == past_kinds[:, 1]
        return cls(
            _new_kinds=new_kinds,
            _transfer=is_same_task * np.where(is_same_case, 1, OTHER_OPERATION),
            _kind=kind,
            _forms=matches.forms,
            _peers=question + len(indices) * is_wrong,
            _shares=len(FACETS) * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9),
        )

    def log_lifts(self, responses: Responses) -> dict[QuestionKind, Floats]:
        """For each new kind of question, [students, forms]: the log of a student's rate of a form over the class's."""
        bears = self._kind[responses.answer] >= 0
        answer, weight = responses.answer[bears], responses.weight[bears]
        kind_count, student_count = self._transfer.shape[1], responses.student_count
        group, group_count = self._kind[answer] * student_count + responses.student[bears], kind_count * student_count
        seen, peers = _counts(group, self._forms[answer], weight, group_count), self._peers[answer]
        expected = np.stack([sum_by_index(group, shares[peers] * weight, group_count) for shares in self._shares.T], 1)
        seen, expected = (
            np.tensordot(self._transfer, counts.reshape(kind_count, student_count, FORM_COUNT), axes=1)
            for counts in (seen, expected)
        )
        log_lifts = np.log((FORM_PRIOR + seen) / (FORM_PRIOR + expected))  # [new kinds, students, forms]
        log_lifts[:, :, 0] = 0
        return dict(zip(self._new_kinds, log_lifts, strict=True))


def has_forms(answers: Sequence[str], key: str) -> Floats:
    """[forms, answers]: 1 where the answer has the form."""
    forms = np.array([forms_of(answer, key) for answer in answers], np.uint8)
    return _counts(np.arange(len(answers)), forms, np.ones(len(answers)), len(answers)).T


def _counts(group: Ints, forms: NDArray[np.uint8], weight: Floats, group_count: int) -> Floats:
    """[groups, forms], from the `forms` [items, facets] of some items, with each one's group and weight."""
    groups, weights = np.repeat(group, len(FACETS)), np.repeat(weight, len(FACETS))
    return sum_into_matrix(groups, forms.ravel().astype(np.intp), weights, (group_count, FORM_COUNT))
