"""Answers spelt out in English, such as `twenty-one` and `2.5 million`."""

import re
from fractions import Fraction

from misstep.maths.printing import show
from misstep.maths.terms import as_decimal

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NAMES = _SMALL.split() + [
    f"{tens}-{ones}".removesuffix("-zero") for tens in _TENS.split() for ones in _SMALL.split()[:10]
]
_BELOW_A_HUNDRED = {name.replace("-", ""): amount for amount, name in enumerate(_NAMES)}
_SCALES = {None: 1, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SPELT = re.compile(r"(minus|negative)?(?:(\d{1,9}(?:\.\d{1,9})?)|([a-z]+?))(hundred|thousand|[mb]illion)?", re.ASCII)


def spelt_number(words: str) -> Fraction | None:
    """The value of a number below a hundred in words, or of any in digits, with a word for its sign or its scale."""
    if not (found := _spelt(words)):
        return None
    return Fraction(found[2] or _BELOW_A_HUNDRED[found[3]]) * _SCALES[found[4]] * (-1 if found[1] else 1)


def spelt_like(key: str, amount: Fraction) -> str | None:
    """An amount in the manner of a key that is spelt out. What has no short name is left in digits."""
    if not (found := _spelt(key)):
        return None
    size = abs(amount) / _SCALES[found[4]]
    name = _NAMES[int(size)] if found[3] and size.denominator == 1 and size < len(_NAMES) else show(as_decimal(size))
    sign = "" if amount >= 0 else f"{found[1] or 'minus'} " if found[1] or found[3] else "-"
    text = f"{sign}{name} {found[4] or ''}".rstrip()
    return text.capitalize() if key[0].isupper() else text


def _spelt(words: str) -> re.Match[str] | None:
    found = _SPELT.fullmatch(re.sub(r"(?<=[a-z])-|\.$| ", "", words.lower()))
    return found if found and (found[3] in _BELOW_A_HUNDRED or (found[2] and (found[1] or found[4]))) else None
