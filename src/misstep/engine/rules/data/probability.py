"""Probability."""

from collections.abc import Iterator

from misstep.engine.notes import calculated, noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Number, Op, head_of, method, misconception
from misstep.engine.rules.families import (
    CONFUSED_TERMS,
    OFF_BY_ONE,
    ONE_PART_ONLY,
    REVERSED,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths import value
from misstep.maths.terms import Dec, Div, Frac, Percent, Sub, Term, Whole


def _is_chance(*numbers: Term) -> bool:
    return all(0 < value(number) < 1 for number in numbers)


@method(concept="probability of an event")
def chance(wanted: int, outcomes: int) -> Term | None:
    """Write the outcomes wanted over all the outcomes."""
    sentence = "Write the {} that you want over all {} outcomes"
    return noted(Frac(wanted, outcomes), sentence, wanted, outcomes) if 0 < wanted < outcomes else None


@method(concept="probability of an event")
def chance_among(wanted: int, others: int) -> Term:
    """Count all the outcomes first."""
    return chance(wanted, Whole(wanted) + others)


@method(concept="probability of an event")
def chance_among_three(wanted: int, second: int, third: int) -> Term:
    """Count all the outcomes first."""
    return chance(wanted, total([wanted, second, third]))


_BAG = "A bag has 3 red and 5 blue counters. What is the probability of picking red?"


@misconception(chance, (_BAG, "3/5"), key="3/8", odds=0.6, family=CONFUSED_TERMS)
def compares_wanted_with_unwanted(wanted: int, outcomes: int) -> Term:
    """Writes the outcomes wanted over those not wanted.

    Reteach: the denominator counts everything that could happen.
    """
    return Frac(wanted, calculated(Sub(outcomes, wanted)))


@misconception(chance, (_BAG, "5/8"), key="3/8", odds=0.3, family=REVERSED)
def gives_the_opposite_event(wanted: int, outcomes: int) -> Term:
    """Gives the probability that the event does not happen.

    Reteach: list the outcomes, and ring those that are asked for.
    """
    return Frac(calculated(Sub(outcomes, wanted)), outcomes)


@misconception(chance, (_BAG, "1/2"), key="3/8", odds=0.4, family=ONE_PART_ONLY)
def takes_outcomes_as_equally_likely(wanted: int, outcomes: int) -> Iterator[Term]:
    """Gives one chance in so many, whatever the number of ways to succeed.

    Reteach: try it with 1 red counter and 99 blue.
    """
    return (Frac(1, count) for count in (2, wanted, outcomes) if count > 1)


@method(concept="complementary events")
def chance_of_not(chance: Number | Percent) -> Term | None:
    """Take the probability from 1."""
    if not _is_chance(chance):
        return None
    return Percent(100 - chance.rate) if isinstance(chance, Percent) else Sub(1, chance)


@method(concept="complementary events")
def remaining_chance(*chances: Number) -> Term | None:
    """Take the known probabilities from 1."""
    return chance_of_not(total(chances)) if len(chances) > 1 and _is_chance(*chances) else None


@misconception(
    chance_of_not,
    ("The probability of rain is 0.3. What is the probability that it does not rain?", "0.3"),
    key="0.7",
    odds=0.4,
    family=STOPS_EARLY,
)
def does_not_take_the_complement(chance: Number | Percent) -> Term:
    """Gives the probability of the event instead of its complement.

    Reteach: it either happens or it does not, so the two add to 1.
    """
    return chance


@method(concept="combined events")
def chance_of_both(first: Number, second: Number) -> Term | None:
    """Multiply the probabilities."""
    return first * second if _is_chance(first, second) else None


@method(concept="combined events")
def chance_of_either(first: Number, second: Number) -> Term | None:
    """Add the probabilities."""
    return first + second if _is_chance(first, second) else None


_BOTH = "Two independent events have probability 1/2 and 1/3. What is the probability of both?"


@misconception((chance_of_both, chance_of_either), (_BOTH, "5/6"), key="1/6", odds=0.8, family=WRONG_OPERATION)
def swaps_and_with_or(op: Op, first: Number, second: Number) -> Term:
    """Adds probabilities for "and", or multiplies them for "or".

    Reteach: two things together are less likely than either alone.
    """
    return first + second if head_of(op) == chance_of_both.name else first * second


@method(concept="expected frequency")
def expected_count(chance: Number, trials: int) -> Term | None:
    """Multiply the probability by the number of trials."""
    return calculated(chance * trials) if _is_chance(chance) else None


_SPINS = "The probability of red is 0.2. How many times would you expect red in 50 spins?"


@misconception(expected_count, (_SPINS, "25"), key="10", odds=0.6, family=ONE_PART_ONLY)
def expects_another_share_of_the_trials(chance: Number, trials: int) -> Iterator[Term]:
    """Expects half of the trials, or the share for the opposite event.

    Reteach: say the probability as "so many in every ten".
    """
    yield calculated(Div(trials, 2), "Expected it half of the time")
    yield calculated((1 - chance) * trials, "Used the chance that it does not happen")


@method(concept="the rest of a whole")
def rest_of_the_whole(*shares: Frac | Dec | Percent) -> Term | None:
    """Take the known parts from the whole."""
    if not _is_chance(total(shares)):
        return None
    rates = [share.rate for share in shares if isinstance(share, Percent)]
    return Percent(100 - total(rates)) if len(rates) == len(shares) else 1 - total(shares)


@method(concept="the rest of a whole")
def other_percentage(*shares: Percent) -> Term:
    """Take the known percentages from 100."""
    return rest_of_the_whole(*shares)


@misconception(
    rest_of_the_whole,
    ("2/7 of a cake is eaten. What fraction is left?", "2/7"),
    key="5/7",
    odds=0.7,
    family=STOPS_EARLY,
)
def gives_the_part_already_taken(*shares: Frac | Dec | Percent) -> Term:
    """Gives the part that is accounted for, when the rest is asked for.

    Reteach: shade the known parts on a bar, and look at what is blank.
    """
    return total(shares)


@method(concept="probability of an event")
def chance_above(greater: int) -> Term | None:
    """Count the faces above the number."""
    return chance(6 - greater, 6) if 0 < greater < 6 else None


@method(concept="probability of an event")
def chance_below(less: int) -> Term | None:
    """Count the faces below the number."""
    return chance(less - 1, 6) if 1 < less <= 6 else None


@misconception(
    (chance_above, chance_below),
    ("What is the probability of rolling more than 4 on a dice?", "3/6"),
    key="2/6",
    odds=0.9,
    family=OFF_BY_ONE,
)
def counts_the_boundary_as_an_outcome(op: Op, boundary: int) -> Term:
    """Counts the number itself among those greater, or less, than it.

    Reteach: list the outcomes, and ring those that fit.
    """
    return Frac(7 - boundary if head_of(op) == chance_above.name else boundary, 6)
