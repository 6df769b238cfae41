"""Guessing throughout a lesson, as a rival to any diagnosis.

There are two kinds. A student may guess blindly: among the options, or by writing any answer. Or they may pick among
the answers that their class gave, which is how guessing among options looks in a file that does not list the options.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Floats, sum_by_index
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.rates import Prior
from misstep.prototypes.responses import Timeline

BLIND_GUESSER_ODDS = 1 / 3
"""The prior odds that a student guesses blindly throughout are this, times the share of responses that are guesses."""
CLASS_GUESSER_ODDS = 16.0
"""The prior odds of picking among the class's answers are this, times the squares of two shares.

One is the room that a question's answers leave for guessers. The other is how scattered the class's mistakes are.
"""
GUESSERS_REPEAT_RATE = 0.25
"""How often a guesser who has just shown a misconception shows it again at the next chance."""
REPEAT_PRIOR = 4.0
"""The class is taken to repeat its mistakes as seldom as guessers do, with the weight of this many chances."""

CONSISTENT_SHARE = 0.65
"""A student who is right, or makes one mistake, on this share of a lesson's chances is being consistent."""
MOSTLY_RIGHT_RATIO = 0.4
"""A guesser is right at most this much as often as a student who is consistently right."""

LEAST_CLASS = 8
"""The answers of fewer students do not show whether they had options."""
FEWEST_OPTIONS = 3
MOST_OPTIONS = 6
UNLISTED_RATIO = 0.05
"""How much less often a guesser than anyone else gives an answer that does not look like one of the options."""


@dataclass(frozen=True, kw_only=True)
class Guessing:
    """What each distinct answer says about the two kinds of guessing."""

    prior_odds: Floats  # [kinds, answers]
    _log_ratios: Floats  # [kinds, answers]: its likelihood from a guesser, against a typical student of the class
    _is_right: Flags  # [answers]

    @classmethod
    def of(cls, evidence: Evidence, answers: pl.DataFrame, prior: Prior, *, among_answers: bool) -> "Guessing":
        blind = 1 / (evidence.guess_rate * (1 + prior.attribution.likelihood / evidence.guess_likelihood))
        ratio, room = _among_common_answers(answers)
        ratios = np.stack([blind, np.where(evidence.is_written, ratio, blind)])
        odds = np.stack([BLIND_GUESSER_ODDS * evidence.guess_rate, CLASS_GUESSER_ODDS * room**2 * among_answers])
        log_ratios = np.log(ratios) * evidence.is_explainable
        return cls(prior_odds=odds, _log_ratios=log_ratios, _is_right=~evidence.is_wrong)

    def log_ratios_of(self, timeline: Timeline) -> Floats:
        """[kinds, responses]. Being mostly right is a sign of reasoning, even in a class that is mostly wrong."""
        answer, lesson, weight = timeline.responses.answer, timeline.lesson, timeline.weight_in_lesson
        is_right, log_ratios = self._is_right[answer], self._log_ratios.take(answer, axis=1)
        right, total = (sum_by_index(lesson, amounts, timeline.lesson_count) for amounts in (weight * is_right, weight))
        is_consistent = is_right & ((right > 1) & (right >= CONSISTENT_SHARE * total))[lesson]
        return np.minimum(log_ratios, np.where(is_consistent, np.log(MOSTLY_RIGHT_RATIO), np.inf))

    def given_repeats(self, chances: int, repeats: int) -> "Guessing":
        """With odds that suit a class whose students had so many `chances` to repeat a mistake, and took so many.

        A class that is evenly split among a few habits has the same totals as a class of guessers, but more repeats.
        """
        repeat_rate = (repeats + REPEAT_PRIOR * GUESSERS_REPEAT_RATE) / (chances + REPEAT_PRIOR)
        scatter = min((1 - repeat_rate) / (1 - GUESSERS_REPEAT_RATE), 1)
        return replace(self, prior_odds=self.prior_odds * [[1], [scatter**2]])


def _among_common_answers(answers: pl.DataFrame) -> tuple[Floats, Floats]:
    """For each answer, its likelihood ratio under this kind of guessing, and the room for it on its question.

    A guesser takes each of a few common answers about equally often. So if the third commonest answer has a tenth of
    the responses, there is room for at most three tenths of the class to be guessing.
    """
    # The answers are sorted, and one text may be several of them, if it was both written and chosen.
    questions, responses, is_first = answers["question"].to_numpy(), answers["response"], np.ones(answers.height, bool)
    is_first[1:] = (questions[1:] != questions[:-1]) | (responses[1:] != responses[:-1]).to_numpy()
    text, question = np.cumsum(is_first) - 1, questions[is_first].astype(np.intp)
    given = sum_by_index(text, answers["weight"].to_numpy(), len(question))  # [texts], as is all that follows
    counts, commonest_first = np.bincount(question), given[np.lexsort((-given, question))]

    def commonest(rank: int) -> Floats:
        place = (np.cumsum(counts) - counts)[question] + rank - 1
        return np.where(counts[question] >= rank, commonest_first.take(place, mode="clip"), 0)

    def total(amounts: Floats) -> Floats:
        return sum_by_index(question, amounts, len(counts))[question]

    third_commonest, is_option = commonest(FEWEST_OPTIONS), (given > 1) & (given >= commonest(MOST_OPTIONS))
    guessed = np.minimum(given, third_commonest) * is_option
    has_options = (total(given) >= LEAST_CLASS) & (third_commonest > 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.where(has_options & is_option, guessed / total(guessed) / (given / total(given)), UNLISTED_RATIO)
        room = np.where(has_options, FEWEST_OPTIONS * third_commonest / total(given), 0)
    return ratio[text], room[text]
