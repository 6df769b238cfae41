"""Questions known only by their letters, as from bubble sheets.

With no mathematics to read, classmates' answers to the very question carry the ranking. Two things about a student
tilt it: the letters that they favour when wrong, and how closely they follow the class. An able student who errs
mostly takes the popular wrong option, and one who guesses spreads their choices evenly.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, sums, totals

LETTERS = "ABCDEFGH"
USUAL_OPTIONS = 4

OPTION_PRIOR = 2.0
"""How many classmates each wrong option is taken to have had already."""
HABIT_PRIOR = 15.0
FOLLOWING_PRIOR = 20.0
ABILITY_PRIOR = 10.0
"""How much of a student's evidence it takes to move each estimate half way."""
ABILITY_FOLLOWS = 1.2
"""How much more closely a student follows the class, for each unit of marks above it."""


def is_letter(text: str) -> bool:
    return len(text) == 1 and text in LETTERS


def letter_number(text: str) -> int:
    """A letter's place in the alphabet, or -1 for any other text."""
    return LETTERS.index(text) if is_letter(text) else -1


class Habits(NamedTuple):
    """For each student, the factor on each letter, and the power to which the class's chances are raised."""

    favour: Floats
    following: Floats


@dataclass(frozen=True)
class Letters:
    """What the class chose. `slot` and `letter` follow the distinct answers, and the rest have a row for each slot."""

    slot: Ints  # the answer's question, counting lettered ones only; -1 for any other
    letter: Ints
    key: Ints
    facility: Floats
    usual: Floats  # each letter's share of the wrong answers

    @classmethod
    def of(cls, question: Ints, letter: Ints, key: Ints, weight: Floats) -> "Letters":
        """Each array follows the distinct answers, with -1 for a response or key that is not a letter."""
        lettered = np.flatnonzero((letter >= 0) & (key >= 0))
        slot = np.full(len(question), -1, np.intp)
        _, firsts, slot[lettered] = np.unique(question[lettered], return_index=True, return_inverse=True)
        keys, places = key[lettered][firsts], np.arange(len(LETTERS))
        chosen = totals(slot[lettered], letter[lettered], weight[lettered], (len(keys), len(LETTERS)))
        last = np.maximum(np.where(chosen > 0, places, 0).max(axis=1), np.maximum(keys, USUAL_OPTIONS - 1))
        right = places == keys[:, None]
        wrong = (chosen + OPTION_PRIOR) * ((places <= last[:, None]) & ~right)
        facility = (chosen[right] + 1) / (chosen.sum(axis=1) + 2)
        return cls(slot, letter, keys, facility, wrong / wrong.sum(axis=1, keepdims=True))

    def habits(self, student: Ints, answer: Ints, weight: Floats, students: int) -> Habits:
        """Each student's choices against what the class would have chosen in their place."""
        lettered: Flags = self.slot[answer] >= 0
        student, answer, weight = student[lettered], answer[lettered], weight[lettered]
        slot, letter = self.slot[answer], self.letter[answer]
        right = letter == self.key[slot]
        above = sums(student, weight * (right - self.facility[slot]), students)
        ability = above / (sums(student, weight, students) + ABILITY_PRIOR)

        student, slot, letter, weight = student[~right], slot[~right], letter[~right], weight[~right]
        chosen = totals(student, letter, weight, (students, len(LETTERS)))
        expected = np.stack([sums(student, weight * usual[slot], students) for usual in self.usual.T], axis=1)
        pull = np.log(np.where(self.usual > 0, self.usual, 1))
        pull -= (self.usual * pull).sum(axis=1, keepdims=True)
        spread = (self.usual * pull**2).sum(axis=1)
        followed = sums(student, weight * pull[slot, letter], students) + FOLLOWING_PRIOR * ABILITY_FOLLOWS * ability
        following = 1 + followed / (sums(student, weight * spread[slot], students) + FOLLOWING_PRIOR)
        return Habits((chosen + HABIT_PRIOR) / (expected + HABIT_PRIOR), np.maximum(following, 0.1))
