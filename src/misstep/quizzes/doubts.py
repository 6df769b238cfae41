"""Answers on paper that a scan did not settle. Until the teacher does, they are neither marks nor evidence."""

from dataclasses import dataclass
from enum import StrEnum


class DoubtReason(StrEnum):
    """Why an answer was not read."""

    FAINT = "faint"
    DOUBLE = "double"
    ALTERED = "altered"
    UNCLEAR = "unclear"
    HIDDEN = "hidden"
    DIFFERS = "differs"
    NOT_SCANNED = "not scanned"

    @property
    def sentence(self) -> str:
        return _SENTENCES[self]


_SENTENCES = {
    DoubtReason.FAINT: "The mark is faint, or too faint to show.",
    DoubtReason.DOUBLE: "More than one letter is marked.",
    DoubtReason.ALTERED: "A mark seems to be crossed out.",
    DoubtReason.UNCLEAR: "There is writing, but no letter is clearly marked.",
    DoubtReason.HIDDEN: "A letter is covered, or out of the picture.",
    DoubtReason.DIFFERS: "This differs from another copy of the page, or from what was entered before.",
    DoubtReason.NOT_SCANNED: "It has not been scanned.",
}


@dataclass(frozen=True, slots=True)
class Doubt:
    """`letters` are those that may be meant. `picture` is a JPEG of the question, cut from the page at `source`."""

    reason: DoubtReason
    letters: str = ""
    source: str = ""
    picture: bytes = b""


NOT_SCANNED = Doubt(DoubtReason.NOT_SCANNED)
