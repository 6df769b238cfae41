"""The numbers in a stem as they are spelt, so that new ones can take their places and leave all else as it was."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from misstep.maths import show
from misstep.maths.terms import Num, point_at

SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")

_NUMERAL = re.compile(
    r"(?P<spaced>(?<=\\mathbf\{)\d(?: [\d.,])+(?=\}))"
    r"|(?P<raised>[⁰¹²³⁴-⁹]+)"
    r"|(?P<vulgar>[¼-¾⅐-⅞])"
    r"|(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?P<comma>,|\{,\}|\\,| )\d{3}(?:(?P=comma)\d{3})*(?:\.\d+)?(?![\d/])"
    r"|(?<=frac)\d|(?<=frac\d)\d"
    r"|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
)
_EXPONENT = re.compile(r"\^\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\)|[-−]?[\d.]+)")
# Subscripts, the degree of a root, a length in LaTeX's layout and the hour of "4:05 pm" are no quantities.
_NO_QUANTITY = re.compile(
    r"_\{?\d+|sqrt\s*\[\d+\]|\\[hv]space\*?\{[^{}]*\}|\d+(?=(?: ?: ?\d\d)? ?[ap]\.?m\b)", re.IGNORECASE
)
_ARTICLE = re.compile(r"\b([Aa])n?(\s+(?:\\\(\s*)?)$")
_ORDINAL = re.compile(r"((?:\\\))?\s?\^?\{?(?:\\text\s*\{)?\s?)(?:st|nd|rd|th)\b")
_NOUN = re.compile(r"(?:\s|\\\)|\\(?:mathrm|text)\s*\{|\\(?=%)|[~^{])*([°%]|\\circ|\\degree|[a-z]+)")


class Numeral(NamedTuple):
    """An unsigned number at `span`. It is `raised` within an exponent, and `noun` is the word that follows it.

    The top and bottom of ¾ are two numerals with one span, whose `text` is that character.
    """

    span: tuple[int, int]
    number: Num
    text: str
    raised: bool = False
    noun: str = ""
    comma: str = ""


def numerals(stem: str) -> Iterator[Numeral]:
    """A stem's numbers, in reading order."""
    raised, skipped = (
        {place for found in pattern.finditer(stem) for place in range(*found.span())}
        for pattern in (_EXPONENT, _NO_QUANTITY)
    )
    for found in _NUMERAL.finditer(stem):
        if found.start() in skipped:
            continue
        noun = _NOUN.match(stem, found.end())
        for part in unicodedata.normalize("NFKC", found[0]).split("⁄"):
            whole, _, decimals = re.sub(r"[^\d.]", "", part).partition(".")
            yield Numeral(
                found.span(),
                point_at(int(whole + decimals), len(decimals)),
                found[0],
                bool(found["raised"]) or found.start() in raised,
                noun[1] if noun else "",
                found["comma"] or ("," if found["spaced"] and "," in found[0] else ""),
            )


def rewritten(stem: str, changes: Mapping[Numeral, Num]) -> str:
    """A stem with other numbers, each spelt as the old one was. "An 8% rise" and "the 21st term" stay good English."""
    spelt = {old.span: _spelt(new, old, stem) for old, new in changes.items()}
    for old in changes:
        if _is_vulgar(old):
            parts = (show(changes.get(each, each.number)) for each in numerals(stem) if each.span == old.span)
            spelt[old.span] = " " * stem[: old.span[0]][-1:].isdigit() + "/".join(parts)
    for (start, end), text in sorted(spelt.items(), reverse=True):
        before, after = stem[:start], stem[end:]
        if (article := _ARTICLE.search(before)) and re.match(r"(?:%|\\%|-[a-z]|\s?[a-z]{2})", after):
            vowel = re.match(r"8|1[18](?!\d)", text)
            before = before[: article.start()] + article[1] + "n" * bool(vowel) + article[2]
        if (ordinal := _ORDINAL.match(after)) and text.isdigit():
            after = ordinal[1] + _ending(int(text)) + after[ordinal.end() :]
        stem = before + text + after
    return stem


def _is_vulgar(numeral: Numeral) -> bool:
    return "⁄" in unicodedata.normalize("NFKC", numeral.text)


def _spelt(new: Num, old: Numeral, stem: str) -> str:
    text, before = show(new, thousands=old.comma), stem[: old.span[0]]
    if old.text.startswith("."):
        text = text.removeprefix("0")
    elif re.match(r"0\d", old.text) or (re.search(r"\d\d:$|^\d:$", before[-3:].strip()) and len(old.text) == 2):
        text = text.zfill(len(old.text))
    if before.endswith(r"\mathbf{") and " " in old.text:
        return " ".join(text)
    if not old.text.isascii():
        return text.translate(SUPERSCRIPTS if old.raised else _FULL_WIDTH)
    is_bare_argument = re.search(r"frac\d?$", before) or (before.endswith("^") and "\\" in stem)
    return f"{{{text}}}" if is_bare_argument and len(text) > 1 else text


def _ending(n: int) -> str:
    return "th" if n % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
