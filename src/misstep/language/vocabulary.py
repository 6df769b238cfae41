"""Looking up a stem's words: what each phrase means to the readers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from misstep.language.files import languages, section

LONGEST_PHRASE = 5
_SECTIONS = ("operators", "numbers", "implied_numbers", "parts", "steps", "names", "cues")
_UNSPACED = re.compile("[\u4e00-\u9fff]+")


class Meaning(NamedTuple):
    """A `section` of the language files, such as `numbers` or `cues`, and the `name` of an entry in it."""

    section: str
    name: str


class Mention(NamedTuple):
    """A phrase in a stem: what it means, and the places of its words."""

    meaning: Meaning
    places: range


FILLER = Meaning("words", "filler")


@cache
def _meanings() -> dict[tuple[str, ...], list[Meaning]]:
    meanings: dict[tuple[str, ...], list[Meaning]] = defaultdict(list)
    for meaning in [*(Meaning(title, name) for title in _SECTIONS for name in section(title)), FILLER]:
        for phrase in section(meaning.section)[meaning.name]:
            meanings[tuple(phrase.split())].append(meaning)
    return dict(meanings)


@cache
def _first_words() -> frozenset[str]:
    """The words with which a phrase of several words can start."""
    return frozenset(phrase[0] for phrase in _meanings() if len(phrase) > 1)


@cache
def _unspaced_words() -> re.Pattern[str]:
    words = {word for language in languages() for word in _UNSPACED.findall(repr(language))}
    return re.compile("|".join([*sorted(words, key=lambda word: (-len(word), word)), "."]))


def split_word(word: str) -> list[str]:
    """A token's words: `three-quarters` has two, and a run of Chinese has as many as the vocabulary finds in it."""
    if _UNSPACED.search(word):
        return _unspaced_words().findall(word)
    return re.split(r"(?<=\w)-(?=\w)|(?<=^[ld])['’]", word)


def look_up(words: Sequence[str]) -> Iterator[Mention]:
    """Every phrase among the words, longest first at each place. Phrases may overlap."""
    meanings = _meanings()
    for start, word in enumerate(words):
        longest = LONGEST_PHRASE if word in _first_words() else 1
        for end in range(min(start + longest, len(words)), start, -1) if word else ():
            *before, last = words[start:end]
            for meaning in meanings.get((*before, last)) or meanings.get((*before, last.removesuffix("s"))) or ():
                yield Mention(meaning, range(start, end))
