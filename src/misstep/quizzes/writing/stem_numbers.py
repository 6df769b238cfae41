"""Finds the numbers in a stem's text, and replaces them without changing anything else."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from misstep.maths import show
from misstep.maths.terms import Num, point_at

SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")

_NUMBER = re.compile(
    r"(?P<spaced>(?<=\\mathbf\{)\d(?: [\d.,])+(?=\}))"  # \mathbf{4 7 3}
    r"|(?P<superscript>[⁰¹²³⁴-⁹]+)"
    r"|[¼-¾⅐-⅞]"
    r"|(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?P<thousands>,|\{,\}|\\,| )\d{3}(?:(?P=thousands)\d{3})*(?:\.\d+)?(?![\d/])"
    r"|(?<=frac)\d|(?<=frac\d)\d"  # \frac34
    r"|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
)
_EXPONENT = re.compile(r"\^\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\)|[-−]?[\d.]+)")
# A subscript, the degree of a root, a length in LaTeX's layout and the hour of "4:05 pm" are not quantities.
_NOT_A_QUANTITY = re.compile(
    r"_\{?\d+|sqrt\s*\[\d+\]|\\[hv]space\*?\{[^{}]*\}|\d+(?=(?: ?: ?\d\d)? ?[ap]\.?m\b)", re.IGNORECASE
)
_ARTICLE = re.compile(r"\b([Aa])n?(\s+(?:\\\(\s*)?)$")
_ORDINAL = re.compile(r"((?:\\\))?\s?\^?\{?(?:\\text\s*\{)?\s?)(?:st|nd|rd|th)\b")
_NEXT_WORD = re.compile(r"(?:\s|\\\)|\\(?:mathrm|text)\s*\{|\\(?=%)|[~^{])*([°%]|\\circ|\\degree|[a-z]+)")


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
    """A stem's numbers, from left to right."""
    in_exponents, skipped = _positions(_EXPONENT, stem), _positions(_NOT_A_QUANTITY, stem)
    for match in _NUMBER.finditer(stem):
        if match.start() in skipped:
            continue
        next_word = _NEXT_WORD.match(stem, match.end())
        for part in unicodedata.normalize("NFKC", match[0]).split("⁄"):
            whole, _, decimals = re.sub(r"[^\d.]", "", part).partition(".")
            yield StemNumber(
                span=match.span(),
                number=point_at(int(whole + decimals), len(decimals)),
                text=match[0],
                in_exponent=bool(match["superscript"]) or match.start() in in_exponents,
                next_word=next_word[1] if next_word else "",
                thousands=match["thousands"] or ("," if match["spaced"] and "," in match[0] else ""),
            )


def with_new_numbers(stem: str, changes: Mapping[StemNumber, Num]) -> str:
    """The stem with other numbers, each written as the old one was.

    Articles and ordinal endings are made to agree, as in "an 8% rise" and "the 21st term".
    """
    texts = {old.span: _written_like(new, old, stem) for old, new in changes.items()}
    for old in filter(_is_fraction_character, changes):
        parts = (show(changes.get(part, part.number)) for part in numbers_in(stem) if part.span == old.span)
        follows_whole_number = stem[: old.span[0]][-1:].isdigit()
        texts[old.span] = (" " if follows_whole_number else "") + "/".join(parts)
    for (start, end), text in sorted(texts.items(), reverse=True):
        before, after = stem[:start], stem[end:]
        if (article := _ARTICLE.search(before)) and re.match(r"(?:%|\\%|-[a-z]|\s?[a-z]{2})", after):
            starts_with_vowel = re.match(r"8|1[18](?!\d)", text)
            before = before[: article.start()] + article[1] + ("n" if starts_with_vowel else "") + article[2]
        if (ordinal := _ORDINAL.match(after)) and text.isdigit():
            after = ordinal[1] + _ordinal_ending(int(text)) + after[ordinal.end() :]
        stem = before + text + after
    return stem


def _positions(pattern: re.Pattern[str], stem: str) -> set[int]:
    """The index of every character that is part of a match."""
    return {index for match in pattern.finditer(stem) for index in range(*match.span())}


def _is_fraction_character(number: StemNumber) -> bool:
    return "⁄" in unicodedata.normalize("NFKC", number.text)


def _written_like(new: Num, old: StemNumber, stem: str) -> str:
    text, before = show(new, thousands=old.thousands), stem[: old.span[0]]
    is_minutes = re.search(r"\d\d:$|^\d:$", before[-3:].strip()) and len(old.text) == 2
    if old.text.startswith("."):
        text = text.removeprefix("0")
    elif re.match(r"0\d", old.text) or is_minutes:
        text = text.zfill(len(old.text))
    if before.endswith(r"\mathbf{") and " " in old.text:
        return " ".join(text)
    if not old.text.isascii():
        return text.translate(SUPERSCRIPTS if old.in_exponent else _FULL_WIDTH)
    # In LaTeX, an argument without braces is one character long.
    is_bare_argument = re.search(r"frac\d?$", before) or (before.endswith("^") and "\\" in stem)
    return f"{{{text}}}" if is_bare_argument and len(text) > 1 else text


def _ordinal_ending(number: int) -> str:
    return "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
