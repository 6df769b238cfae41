"""The mathematical words of every language, from the files in `languages/`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

Phrase = tuple[str, ...]
LONGEST_PHRASE = 5
_UNSPACED = re.compile("[\u4e00-\u9fff]")


class Meaning(NamedTuple):
    """A `section` of a vocabulary file, such as `numbers` or `cues`, and the `name` of the entry in it."""

    section: str
    name: str


class Found(NamedTuple):
    """A phrase in a stem: what it means, and the places of its words."""

    meaning: Meaning
    places: range


@cache
def _phrases() -> dict[Phrase, list[Meaning]]:
    phrases: dict[Phrase, list[Meaning]] = defaultdict(list)
    for file in sorted(Path(__file__).with_name("languages").glob("*.toml")):
        sections = tomllib.loads(file.read_text(encoding="utf-8"))
        for section, entries in (sections | {"filler": {"": sections["filler"]}}).items():
            for name, listed in entries.items():
                for phrase in listed.split(","):
                    phrases[tuple(phrase.split())].append(Meaning(section, name))
    return dict(phrases)


@cache
def _unspaced_words() -> re.Pattern[str]:
    words = [phrase[0] for phrase in _phrases() if _UNSPACED.match(phrase[0])]
    return re.compile("|".join([*sorted(words, key=len, reverse=True), "."]))


def split_word(word: str) -> list[str]:
    """A token's words: `three-quarters` has two, and a run of Chinese has as many as the vocabulary finds in it."""
    if _UNSPACED.search(word):
        return _unspaced_words().findall(word)
    return re.split(r"(?<=\w)-(?=\w)|(?<=^[ld])['’]", word)


def look_up(words: Sequence[str]) -> Iterator[Found]:
    """Every phrase among the words, longest first at each place. Phrases may overlap."""
    phrases = _phrases()
    for start, word in enumerate(words):
        for end in range(min(start + LONGEST_PHRASE, len(words)), start, -1) if word else ():
            *before, last = words[start:end]
            for meaning in phrases.get((*before, last)) or phrases.get((*before, last.removesuffix("s"))) or ():
                yield Found(meaning, range(start, end))
