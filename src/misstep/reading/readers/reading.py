"""What a reader makes of a stem."""

GUESSED = 0.3
"""The confidence of a reading that rests on reaching the key alone. It gives options, but supports no diagnosis."""


UNUSED = 0.25
"""What a reading's weight is multiplied by for each written number that it leaves out."""


def confidence_in_words(left_out: int) -> float:
    """That of a reading from the vocabulary, which may leave out one written number and still support a diagnosis."""
    return 0.9 if left_out < 2 else 0.4
