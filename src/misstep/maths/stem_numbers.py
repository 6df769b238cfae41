"""Finds the numbers in a stem's text, without their signs. Plans and new questions both go by it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from misstep.compiled import lazy_regex
from misstep.maths.spelling import MEASURE_WITH_A_COMMA
from misstep.maths.terms import Num, point_at

_IN_FIGURES = (
    r"(?P<spaced>(?<=\\mathbf\{)\d(?: [\d.,])+(?=\}))"  # \mathbf{4 7 3}
    rf"|{MEASURE_WITH_A_COMMA}"
    r"|(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?P<thousands>,|\{,\}|\\,| )\d{3}(?:(?P=thousands)\d{3})*(?:\.\d+)?(?!,?\d|/)"
    r"|(?<=frac)\d|(?<=frac\d)\d"  # \frac34
    r"|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
)
FIGURES = lazy_regex(_IN_FIGURES, re.ASCII)
"""A number in the ordinary figures 0 to 9."""
_ANY_NUMBER = lazy_regex(rf"{_IN_FIGURES}|(?P<superscript>[⁰¹²³⁴-⁹]+)|[¼-¾⅐-⅞]")
_EXPONENT = lazy_regex(r"\^\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\)|[-−]?[\d.]+)")
# A subscript, the degree of a root, a length in LaTeX's layout and the hour of "4:05 pm" are not quantities.
_NOT_A_QUANTITY = lazy_regex(
    r"_\{?\d+|sqrt\s*\[\d+\]|\\[hv]space\*?\{[^{}]*\}|\d+(?=(?: ?: ?\d\d)? ?[ap]\.?m\b)", re.IGNORECASE
)
_NEXT_WORD = lazy_regex(r"(?:\s|\\\)|\\(?:mathrm|text)\s*\{|\\(?=%)|[~^{])*([°%]|\\circ|\\degree|[a-z]+)")


class StemNumber(NamedTuple):
    """An unsigned number, and how the stem writes it at `span`.

    `next_word` is the word or unit that follows it, and `thousands` is the mark that groups its digits. The numerator
    and the denominator of ¾ are two numbers with the same span, and the `text` of both is that character.
    """

    span: tuple[int, int]
    number: Num
    text: str
    in_exponent: bool = False
    next_word: str = ""
    thousands: str = ""


def numbers_in(stem: str) -> Iterator[StemNumber]:
    """The numbers that stand for quantities, however they are written, from left to right."""
    in_exponents, skipped = _positions(_EXPONENT, stem), _positions(_NOT_A_QUANTITY, stem)
    for match in _ANY_NUMBER.finditer(stem):
        if match.start() in skipped:
            continue
        next_word = _NEXT_WORD.match(stem, match.end())
        for part in unicodedata.normalize("NFKC", match[0]).split("⁄"):
            whole, _, decimals = _plain(part).partition(".")
            yield StemNumber(
                span=match.span(),
                number=point_at(int(whole + decimals), len(decimals)),
                text=match[0],
                in_exponent=bool(match["superscript"]) or match.start() in in_exponents,
                next_word=next_word[1] if next_word else "",
                thousands=match["thousands"] or ("," if match["spaced"] and "," in match[0] else ""),
            )


def figures_in(stem: str) -> list[str]:
    """Each number that is in ordinary figures, whatever it stands for, as plain text. A plan calls the first #1."""
    return [_plain(match[0]) for match in FIGURES.finditer(stem)]


def _plain(text: str) -> str:
    """A number with no mark between its thousands, and with a point for its decimal mark."""
    return re.sub(r"[^\d.]", "", re.sub(r"(?<=\d),(?=\d\d?$)", ".", text))


def _positions(pattern: re.Pattern[str], stem: str) -> set[int]:
    """The index of every character that is part of a match."""
    return {index for match in pattern.finditer(stem) for index in range(*match.span())}
