"""A teacher's options that depend on each other, such as "Both A and B", and so may not be moved or replaced."""

import re
from string import ascii_uppercase

from misstep.compiled import lazy_regex
from misstep.problems.words import abstains, sums_up
from misstep.records import Question

_NAMES_LETTERS = lazy_regex(
    r"\W*((both|either|neither|only|options?|answers?|choices?) )*"
    r"\(?[A-E]\)?((, ?|,? (and|or|nor|&) )\(?[A-E]\)?)+( only| are (both )?(correct|right|true))?\W*",
    re.IGNORECASE,
)


def goes_last(text: str) -> bool:
    """Whether an option speaks of those above it."""
    return abstains(text) or sums_up(text)


def stays_in_place(question: Question) -> bool:
    """Whether the teacher's options name each other ("Both A and B") or are only letters, so that none may move."""
    texts = (question.key, *question.distractors)
    return has_only_letters(question) or (len(texts) > 2 and any(map(_NAMES_LETTERS.fullmatch, texts)))


def is_closed(question: Question) -> bool:
    """Whether any change of options could change what is right, as with "All of the above" or a key that sums up."""
    return stays_in_place(question) or goes_last(question.key) or any(map(sums_up, question.distractors))


def has_only_letters(question: Question) -> bool:
    """Whether the options are known only by their letters, as on a bubble sheet."""
    texts = sorted((question.key, *question.distractors))
    return len(texts) > 1 and texts == list(ascii_uppercase[: len(texts)])


def in_teachers_order(question: Question) -> list[str]:
    """The teacher's options as they stood. Where the key's place was not recorded, it is first unless it sums up."""
    if has_only_letters(question):
        return sorted((question.key, *question.distractors))
    place = question.key_place
    if place is None and _NAMES_LETTERS.fullmatch(question.key):
        place = sum(not goes_last(text) for text in question.distractors)
    elif place is None:
        place = len(question.distractors) * goes_last(question.key)
    return [*question.distractors[:place], question.key, *question.distractors[place:]]
