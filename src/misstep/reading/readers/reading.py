"""How far a reading is trusted."""

from misstep.reading.learned.belief import Belief

GUESSED = 0.3
"""The confidence of a reading that rests on reaching the key alone. It gives options, but supports no diagnosis."""

UNUSED = 0.25
"""What a reading's weight is multiplied by for each written number that it leaves out."""

LEAST_BELIEF = Belief(reading=0.75, key=0.38)
"""What a learned reading needs of both probabilities before Misstep vouches for it."""


def confidence_from(belief: Belief) -> float:
    is_believed = belief.reading >= LEAST_BELIEF.reading and belief.key >= LEAST_BELIEF.key
    return min(belief.reading, 0.98) if is_believed else GUESSED * belief.reading


def confidence_in_words(left_out: int) -> float:
    """That of steps in words, which may leave out one written number and still support a diagnosis."""
    return 0.9 if left_out < 2 else 0.4
