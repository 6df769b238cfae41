"""The form of a numerical answer: how it looks on the page, whatever the reasoning behind it.

An answer has one form in each *facet*, such as its number of decimal places. The forms of all facets are numbered
together from 1, and 0 is for an answer that is not a number.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from misstep.maths import respell
from misstep.problems import RIGHT
from misstep.records import Reasoning

FACETS = ("digits in the whole part", "decimal places", "digits in the longest number", "denominator")
FORMS_IN_A_FACET = 6
"""Counts from one less than this upward are one form."""
FORM_COUNT = 1 + len(FACETS) * FORMS_IN_A_FACET
NO_FORMS = (0,) * len(FACETS)

_ONE, _SMALLER, _THE_KEYS, _LARGER = range(4)
"""The forms of a denominator, beside the key's."""
_NUMERAL = re.compile(r"\d{0,20}\.\d{1,20}|\d{1,20}")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class QuestionKind(NamedTuple):
    """Questions whose answers can be expected to look alike. Both are checksums, and are 0 for any other question."""

    task: int  # what is asked, and whether the key is a fraction
    case: int  # the case that the operands make, such as the sign of a calculation


NO_KIND = QuestionKind(0, 0)


class _Number(NamedTuple):
    whole: str
    top: str
    bottom: str  # which is empty unless it is written as a fraction


def kind_of(reasoning: Reasoning) -> QuestionKind:
    """It is taken from the first fork of the right method."""
    right = (path.choices for path in reasoning.paths if path.identity == RIGHT and path.choices)
    choices, key = next(right, None), _read(reasoning.question.key)
    if not (choices and key and reasoning.trusted):
        return NO_KIND
    task, *case = choices[0].context
    return QuestionKind(crc32(repr((task, bool(key.bottom))).encode()), crc32(repr(case).encode()))


@lru_cache(maxsize=1 << 12)
def forms_of(answer: str, key: str) -> tuple[int, ...]:
    """An answer's form in each of `FACETS`. Zeros that do not change a number are not counted."""
    given, right = _read(answer), _read(key)
    if not (given and right):
        return NO_FORMS
    bottom, keys_bottom = float(given.bottom or 1), float(right.bottom or 1)
    whole_part = int(float(given.whole or 0) + float(given.top) / (bottom or 1))
    top = given.top.rstrip("0") if "." in given.top else given.top
    beside_the_keys = _THE_KEYS if bottom == keys_bottom else _SMALLER if bottom < keys_bottom else _LARGER
    counts = (
        len(str(whole_part).lstrip("0")),
        len(top.partition(".")[2]),
        max(len(numeral.replace(".", "").lstrip("0")) for numeral in (top, given.bottom)),
        _ONE if bottom == 1 else beside_the_keys,
    )
    return tuple(1 + facet * FORMS_IN_A_FACET + min(count, FORMS_IN_A_FACET - 1) for facet, count in enumerate(counts))


def _read(text: str) -> _Number | None:
    """The numerals of a whole number, a decimal, a fraction or a mixed number. Signs and units are passed over."""
    text = _THOUSANDS.sub("", respell(text))
    numerals = _NUMERAL.findall(text)
    if "/" in text or "frac" in text:
        return _Number(*["", *numerals][-3:]) if len(numerals) in (2, 3) else None
    return _Number("", numerals[0], "") if len(numerals) == 1 else None
