"""Questions that are known only by their options' letters, as from bubble sheets.

There is no mathematics to read, so the ranking rests on what classmates chose on the same question. Two things about a
student adjust it: the letters that they favour when wrong, and how closely they follow the class. An able student who
errs mostly takes the popular wrong option, and one who guesses spreads their choices evenly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Floats, Ints, sum_by_index, sum_into_matrix
from misstep.records import Question

LETTERS = "ABCDEFGH"
USUAL_OPTIONS = 4

OPTION_PRIOR = 2.0
"""Each wrong option starts as if this many classmates had chosen it."""
FAVOUR_PRIOR = 15.0
CONFORMITY_PRIOR = 20.0
ABILITY_PRIOR = 10.0
"""How much of a student's evidence it takes to move each estimate half way from its prior."""
CONFORMITY_PER_ABILITY = 1.2
"""A student's conformity is expected to rise by this much, times their share of marks above the class's."""


def is_letter(text: str) -> bool:
    return len(text) == 1 and text in LETTERS


def letter_index(text: str) -> int:
    """A letter's index in the alphabet, or -1 for any other text."""
    return LETTERS.index(text) if is_letter(text) else -1


class LetterHabits(NamedTuple):
    """How each student departs from the class's choices."""

    favour: Floats  # [students, letters]: the factor on each letter's chance
    conformity: Floats  # [students]: the power to which the class's chances are raised


@dataclass(frozen=True, kw_only=True)
class LetterChoices:
    """What the class chose. An *item* is a past question whose key and responses are letters."""

    item: Ints  # [answers], with -1 for an answer that is not to an item
    letter: Ints  # [answers]
    key: Ints  # [items]
    right_share: Floats  # [items]
    wrong_shares: Floats  # [items, letters]: each letter's share of the wrong responses

    @classmethod
    def of(cls, questions: Sequence[Question], answers: pl.DataFrame) -> "LetterChoices":
        """From the past questions and their distinct answers."""
        alphabet = np.arange(len(LETTERS))
        question, weight = answers["question"].to_numpy().astype(np.intp), answers["weight"].to_numpy()
        letter = (
            answers["response"].replace_strict(list(LETTERS), alphabet, default=-1, return_dtype=pl.Int64).to_numpy()
        )
        key_of_answer = np.array([letter_index(past.key) for past in questions], np.intp)[question]
        lettered = np.flatnonzero((letter >= 0) & (key_of_answer >= 0))
        item = np.full(len(question), -1, np.intp)
        _, first_answers, item[lettered] = np.unique(question[lettered], return_index=True, return_inverse=True)
        key = key_of_answer[lettered][first_answers]

        chosen = sum_into_matrix(item[lettered], letter[lettered], weight[lettered], (len(key), len(LETTERS)))
        last_option = np.maximum(np.where(chosen > 0, alphabet, 0).max(axis=1), np.maximum(key, USUAL_OPTIONS - 1))
        is_key = alphabet == key[:, None]
        wrong = (chosen + OPTION_PRIOR) * ((alphabet <= last_option[:, None]) & ~is_key)
        return cls(
            item=item,
            letter=letter,
            key=key,
            right_share=(chosen[is_key] + 1) / (chosen.sum(axis=1) + 2),
            wrong_shares=wrong / wrong.sum(axis=1, keepdims=True),
        )

    def habits(self, student: Ints, answer: Ints, weight: Floats, student_count: int) -> LetterHabits:
        """Compare each student's choices with the class's on the same items. Each argument array is [responses]."""
        is_lettered: Flags = self.item[answer] >= 0
        student, answer, weight = student[is_lettered], answer[is_lettered], weight[is_lettered]
        item, letter = self.item[answer], self.letter[answer]
        is_right = letter == self.key[item]
        marks_above_class = sum_by_index(student, weight * (is_right - self.right_share[item]), student_count)
        ability = marks_above_class / (sum_by_index(student, weight, student_count) + ABILITY_PRIOR)

        student, item, letter, weight = student[~is_right], item[~is_right], letter[~is_right], weight[~is_right]
        chosen = sum_into_matrix(student, letter, weight, (student_count, len(LETTERS)))
        expected = np.stack(
            [sum_by_index(student, weight * shares[item], student_count) for shares in self.wrong_shares.T], axis=1
        )

        # Conformity is estimated by one Newton step from 1. An option's popularity is the logarithm of its share,
        # centred on the item's mean. The gradient is the popularity of what was chosen, and the curvature its variance.
        popularity = np.log(np.where(self.wrong_shares > 0, self.wrong_shares, 1))
        popularity -= (self.wrong_shares * popularity).sum(axis=1, keepdims=True)
        variance = (self.wrong_shares * popularity**2).sum(axis=1)
        gradient = sum_by_index(student, weight * popularity[item, letter], student_count)
        gradient += CONFORMITY_PRIOR * CONFORMITY_PER_ABILITY * ability
        curvature = sum_by_index(student, weight * variance[item], student_count) + CONFORMITY_PRIOR
        return LetterHabits(
            favour=(chosen + FAVOUR_PRIOR) / (expected + FAVOUR_PRIOR),
            conformity=np.maximum(1 + gradient / curvature, 0.1),
        )
