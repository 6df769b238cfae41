"""Compares the ways in which people write a student's name."""

import re
import unicodedata
from enum import IntEnum
from functools import cache
from itertools import permutations
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nicknames import NickNamer

_SHORTEST_WITH_A_TYPO = 4
"""Shorter words that differ by a letter, such as Tim and Tom, are different names."""
_MOST_WORDS = 6


class Closeness(IntEnum):
    """What two spellings of one name may differ in. Each level allows what the one before it does."""

    EXACT = 0  # Case and extra spaces
    RESPELT = 1  # Accents, punctuation, and `Lee, Ann` for `Ann Lee`
    REORDERED = 2  # The order of the words


SpellingKey = tuple[Closeness, str]


def spelling_keys(spelling: str) -> list[SpellingKey]:
    """The keys under which a spelling is indexed, closest first. An id or an address has only an exact one."""
    keys = [(Closeness.EXACT, exact_key(spelling))]
    if is_name(spelling):
        words = name_words(spelling)
        keys += [(Closeness.RESPELT, "".join(words)), (Closeness.REORDERED, " ".join(sorted(words)))]
    return [(closeness, text) for closeness, text in keys if text]


def exact_key(spelling: str) -> str:
    """A spelling without its case and extra spaces. A data frame saves the id 12 as 12.0, so that ending goes too."""
    return " ".join(spelling.casefold().removesuffix(".0").split())


def is_name(spelling: str) -> bool:
    """Whether a spelling could be a person's name, rather than an id or an email address."""
    return "@" not in spelling and not any(map(str.isdigit, spelling))


def name_words(name: str) -> list[str]:
    """A name's words without case, accents or punctuation. A surname that stands before a comma goes last."""
    unaccented = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFD", name.casefold()))
    surname, _, given_names = unaccented.partition(",")
    return [word for word in re.split(r"[\s,.\-_]+", f"{given_names} {surname}") if word]


def are_alike(first: str, second: str) -> bool:
    """Whether two names may be one person's: `Jon Smith`, `Jonathan P Smith`, `J. Smith` and `Jonathan Smtih` are.

    Each word of the shorter name must stand for a word of the longer one, and at least one must be the same word.
    """
    if not (is_name(first) and is_name(second)):
        return False
    fewer, more = sorted((name_words(first)[:_MOST_WORDS], name_words(second)[:_MOST_WORDS]), key=len)
    if set(fewer).isdisjoint(more):
        return False
    return any(all(map(_stands_for, fewer, words)) for words in permutations(more, len(fewer)))


def share_a_word(first: str, second: str) -> bool:
    """Whether two names have a word in common, as they do when only a first name or a surname has changed."""
    return is_name(first) and is_name(second) and not set(name_words(first)).isdisjoint(name_words(second))


def _stands_for(first: str, second: str) -> bool:
    """Whether two words are the same but for shortening, a nickname or one slip of typing."""
    from rapidfuzz.distance import OSA

    shorter, longer = sorted((first, second), key=len)
    if longer.startswith(shorter) or not _full_forms(first).isdisjoint(_full_forms(second)):
        return True
    return len(longer) >= _SHORTEST_WITH_A_TYPO and OSA.distance(first, second) <= 1


def _full_forms(word: str) -> set[str]:
    return {word, *_nicknames().canonicals_of(word)}


@cache
def _nicknames() -> "NickNamer":
    from nicknames import NickNamer

    return NickNamer()
