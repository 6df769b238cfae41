"""Which misconceptions each distinct answer tests, and what it says about them.

A *trial* is an answer together with a misconception that it shows, or that would have changed it.
"""

from dataclasses import dataclass

import numpy as np

from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, sum_by_index
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.rates import Prior
from misstep.records.diagnoses import Showing

HABIT_RATES = np.array([0.25, 0.45, 0.65, 0.85])
"""A student who holds a misconception takes it at one of these rates."""
LAPSE_RATE = 0.03
"""Any other student takes it at this rate, plus a quarter of the class's rate."""

LEAST_TAKEN = 0.25
LEAST_PASSED_OVER = 0.5
"""An answer tests a misconception if paths with this share of its chance take it, or if this share pass it over."""

OPTION_SHARE = 0.8
"""At least this share of the students who take a misconception choose the option that shows it."""

SHOWINGS = list(Showing)


@dataclass(frozen=True, kw_only=True)
class Trials:
    """The trials of a log's distinct answers, sorted by answer. Slips have none."""

    of_answer: Ragged
    misconception: Ints  # [trials]
    showing: Ints  # [trials]: an index into `SHOWINGS`
    is_shown: Flags  # [trials]
    strength: Floats  # [trials]: the probability that the answer came by a path that takes the misconception
    log_ratios: Floats  # [states, trials]: the answer's likelihood in each state, against that at the class's rate

    @classmethod
    def of(cls, evidence: Evidence, prior: Prior) -> "Trials":
        answer, misconception, taken, passed_over = _taken_and_passed_over(evidence, prior)
        class_rate, is_wrong = np.clip(prior.mean_rates, 1e-4, 0.95)[misconception], evidence.is_wrong[answer]
        is_shown = is_wrong & (taken >= LEAST_TAKEN)
        # A right answer says nothing about a misconception that would have reached it too.
        is_harmless = ~is_wrong & (taken >= class_rate / 2)
        is_explained = evidence.is_explained(prior.attribution)[answer]
        kept = np.flatnonzero((is_shown | (passed_over >= LEAST_PASSED_OVER)) & ~is_harmless & is_explained)

        answer, is_shown, is_wrong = answer[kept], is_shown[kept], is_wrong[kept]
        taken = taken[kept] * is_wrong
        showing = np.select(
            [is_shown, is_wrong],
            [SHOWINGS.index(Showing.SHOWN), SHOWINGS.index(Showing.OTHER)],
            SHOWINGS.index(Showing.RIGHT),
        )
        return cls(
            of_answer=Ragged.consecutive(np.bincount(answer, minlength=len(evidence.is_wrong))),
            misconception=misconception[kept],
            showing=showing,
            is_shown=is_shown,
            strength=prior.attribution.reasoned_share[answer] * taken,
            log_ratios=_log_ratios(evidence, prior, answer, class_rate[kept], taken, passed_over[kept]),
        )


def _log_ratios(
    evidence: Evidence, prior: Prior, answer: Ints, class_rate: Floats, taken: Floats, passed_over: Floats
) -> Floats:
    """[states, trials], from arrays that are [trials]. A guess is equally likely in every state."""
    reasoned = prior.attribution.reasoned_share[answer]
    # An option stands for its mistake, however rare or long the path to it. A student who holds that mistake finds the
    # option, and one who chooses another option has seldom just guessed.
    is_chosen, is_shown = ~evidence.is_written[answer], taken >= LEAST_TAKEN
    option_rate = np.minimum(class_rate, prior.attribution.likelihood[answer] / OPTION_SHARE)
    usual_rate = np.where(is_chosen & is_shown, option_rate, class_rate)
    reasoned = np.where(is_chosen & ~is_shown, np.maximum(reasoned, 1 - evidence.guess_rate[answer]), reasoned)

    # Where paths compete for an answer, this mixture is its likelihood for a student who holds the misconception. One
    # who does not may hold a rival, so the answer tells the states apart only by the power of its share.
    ratios, scale = np.empty((1 + len(HABIT_RATES), len(answer))), np.zeros(len(answer))
    for state, rate in enumerate([LAPSE_RATE + class_rate / 4, *HABIT_RATES]):
        if_taken, if_passed_over = rate / usual_rate, (1 - rate) / (1 - class_rate)
        ratios[state] = if_taken**taken * if_passed_over**passed_over
        if state:
            mixture = 1 + taken * (if_taken - 1) + passed_over * (if_passed_over - 1)
            scale += mixture / ratios[state] / len(HABIT_RATES)
    for state, powers in enumerate(ratios):
        ratios[state] = np.log(1 + reasoned * (powers * scale - 1))
    return ratios


def _taken_and_passed_over(evidence: Evidence, prior: Prior) -> tuple[Ints, Ints, Floats, Floats]:
    """Each answer and misconception that meet on some path, with the shares that take it and pass it over.

    Those are shares of the chance of the answer's paths. A path that meets a fork twice, as it may with two fractions,
    counts once, and as taking the misconception if it ever does. Misconceptions that nobody took are left out.
    """
    forks, attribution = evidence.forks, prior.attribution
    answer_of_match = evidence.matches_of_answer.row_of_value
    share = attribution.share / np.maximum(attribution.reasoned_share[answer_of_match], 1e-300)

    taken, offered = evidence.misconceptions_of_choices, evidence.offers_of_choices
    is_traced = np.zeros(len(forks.misconceptions), np.bool_)
    is_traced[taken.gather(evidence.choices_of_match[evidence.is_wrong[answer_of_match]])[1]] = True
    is_traced &= ~forks.is_slip

    def pairs_and_shares(of_choices: Ragged) -> tuple[Ints, Floats]:
        match, misconception = of_choices.distinct_among(is_traced).gather(evidence.choices_of_match)
        return answer_of_match[match] * len(is_traced) + misconception, share[match]

    (offered_pairs, offered_shares), (taken_pairs, taken_shares) = pairs_and_shares(offered), pairs_and_shares(taken)
    pairs, pair = np.unique(offered_pairs, return_inverse=True)
    offered_share = sum_by_index(pair, offered_shares, len(pairs))
    taken_share = sum_by_index(np.searchsorted(pairs, taken_pairs), taken_shares, len(pairs))
    answer, misconception = np.divmod(pairs, max(len(is_traced), 1))
    return answer, misconception, taken_share, np.maximum(offered_share - taken_share, 0)
