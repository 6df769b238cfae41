"""Takes a deleted student's name out of the names that people gave to files and quizzes."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import permutations

from misstep.formats.names import name_words
from misstep.formats.roster import RosterStudent

DELETED = "[deleted]"
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]{2,})?|\d+")
_SHORTEST = 3
"""A shorter id or word, such as the 7 of `Week 7`, points to nobody."""
_SHORTEST_INSIDE_A_WORD = 6
_MOST_WORDS = 8


class Redactor:
    """Finds a student's names, ids and addresses, whatever their case, accents, separators and order."""

    def __init__(self, student: RosterStudent, classmates: Iterable[RosterStudent]) -> None:
        spellings = {student.id, student.name, *student.aliases}
        self._whole: set[str] = set()
        self._parts: set[str] = set()
        for spelling in spellings | {spelling.partition("@")[0] for spelling in spellings}:
            words = [_folded(word) for word in _WORD.findall(unicodedata.normalize("NFC", spelling))]
            self._whole.add("".join(words))
            if "@" not in spelling and words and all(map(str.isalpha, words)):
                self._whole.update(map("".join, permutations(words[:_MOST_WORDS], 2)))
                self._parts.update((*words, words[0][:1] + words[-1], words[0] + words[-1][:1]))
        self._parts -= {word for classmate in classmates for word in name_words(classmate.name)}

    def title(self, text: str) -> str:
        """A title without the student's whole name. One word of it, such as May or Mark, may mean something else."""
        return _without(text, self._whole)

    def file_name(self, text: str) -> str:
        """A file's name without the student's name, or any part of it that is not a classmate's too."""
        return _without(_without(text, self._whole), self._parts)


def _without(text: str, spellings: set[str]) -> str:
    """The text with `DELETED` for each run of words that makes one of the folded spellings, or word that holds one."""
    spellings = {spelling for spelling in spellings if len(spelling) >= _SHORTEST or not spelling.isascii()}
    # Some scripts put no spaces between words.
    inside = [spelling for spelling in spellings if len(spelling) >= _SHORTEST_INSIDE_A_WORD or not spelling.isascii()]
    composed = unicodedata.normalize("NFC", text)
    words = [word for word in _WORD.finditer(composed) if composed[word.start() - 1 : word.end() + 1] != DELETED]
    folded = [_folded(word[0]) for word in words]
    pieces, copied_to, start = [], 0, 0
    while start < len(words):
        ends = range(min(start + _MOST_WORDS, len(words)), start, -1)
        end = next((end for end in ends if "".join(folded[start:end]) in spellings), None)
        if end is None and any(spelling in folded[start] for spelling in inside):
            end = start + 1
        if end is not None:
            pieces += [composed[copied_to : words[start].start()], DELETED]
            copied_to = words[end - 1].end()
        start = end or start + 1
    return "".join(pieces) + composed[copied_to:] if pieces else text


def _folded(word: str) -> str:
    return "".join(name_words(word))
