"""What a response earns."""

from enum import StrEnum


class Verdict(StrEnum):
    """Only a right or a wrong response is evidence about its student."""

    RIGHT = "right"
    WRONG = "wrong"
    UNSURE = "unsure"  # It cannot be read, or it may be a right answer other than the key. The teacher decides.
    ABSTAINED = "abstained"  # The student gave no answer, as with "I don't know" or "None of the above".
    BLANK = "blank"
    VOID = "void"  # The teacher has withdrawn the question.
