"""The language files, merged. A question's language is never detected: the words of all are known at once."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any


@cache
def languages() -> list[dict[str, Any]]:
    """Each language's file. English comes first, since it supplies the words that Misstep writes."""
    files = sorted(Path(__file__).parent.glob("*.toml"), key=lambda file: (file.stem != "en", file.stem))
    return [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]


def split_phrases(entry: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in entry.split(",") if phrase.strip()]


@cache
def section(title: str) -> dict[str, list[str]]:
    """The entries of one section, each with its phrases in every language."""
    entries: dict[str, list[str]] = defaultdict(list)
    for language in languages():
        for name, entry in language.get(title, {}).items():
            entries[name] += split_phrases(entry)
    return dict(entries)


@cache
def any_phrase(title: str, name: str) -> str:
    """A regular expression for any of an entry's phrases, as whole words and in any letter case."""
    phrases = sorted(section(title)[name], key=len, reverse=True)
    return rf"(?i:(?<![^\W\d_])(?:{'|'.join(map(re.escape, phrases))})(?![^\W\d_]))"


@cache
def decimal_comma_words() -> frozenset[str]:
    """Words that show a stem to be in a language which writes one and a half as 1,5."""
    words: dict[bool, set[str]] = {True: set(), False: set()}
    for language in languages():
        entries = [language["words"]["filler"], language["words"].get("typical", ""), *language["cues"].values()]
        phrases = (phrase for entry in entries for phrase in split_phrases(entry))
        words[language.get("decimal_comma", False)].update(phrase for phrase in phrases if len(phrase) > 4)
    return frozenset(words[True] - words[False])
