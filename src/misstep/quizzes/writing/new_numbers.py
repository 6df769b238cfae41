"""Replaces the numbers in a stem's text without changing anything else."""

import re
import unicodedata
from collections.abc import Mapping

from misstep.maths import show
from misstep.maths.stem_numbers import StemNumber, numbers_in
from misstep.maths.terms import Num

SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")

_ARTICLE = re.compile(r"\b([Aa])n?(\s+(?:\\\(\s*)?)$")
_ORDINAL = re.compile(r"((?:\\\))?\s?\^?\{?(?:\\text\s*\{)?\s?)(?:st|nd|rd|th)\b")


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


def _is_fraction_character(number: StemNumber) -> bool:
    return "⁄" in unicodedata.normalize("NFKC", number.text)


def _written_like(new: Num, old: StemNumber, stem: str) -> str:
    text, before = show(new, thousands=old.thousands), stem[: old.span[0]]
    is_minutes = re.search(r"\d\d:$|^\d:$", before[-3:].strip()) and len(old.text) == 2
    if re.fullmatch(r"\d+,\d\d?", old.text):
        text = text.replace(".", ",")
    elif old.text.startswith("."):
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
