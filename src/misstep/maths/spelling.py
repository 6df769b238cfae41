"""One spelling for each sign, whether it was typed in plain text, Unicode or LaTeX."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from misstep.compiled import lazy_regex
from misstep.maths.calculus_notation import with_calculus_operators
from misstep.maths.functions import with_bracketed_arguments
from misstep.maths.latex import segments, without_layout

_SIGNS = str.maketrans("−–—‐*·•⋅∙✕⁄∕≡⩽⩾≦≧º˚○●☆Δ▲▢☐⬜■Ø⌀;、~", "----××××××//=≤≥≤≥°°◯◯★△△□□□□∅∅,, ")
_CYRILLIC_LOOKALIKES = str.maketrans("хуасеорХУАВСЕКМНОРТ", "xyaceopXYABCEKMHOPT")


def _plain(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", found[0])


def recurring(whole: str, lead: str, block: str) -> str:
    """The grammar's spelling of a decimal in which `block` repeats for ever after the digits `lead`."""
    return f"recurring({whole or 0}.{lead}{block}, {len(block)})"


def _marked_as_recurring(match: re.Match[str]) -> str:
    """A decimal with dots or a bar over the digits that repeat."""
    return recurring(match[1], match[2], re.sub(r"\D", "", match[3]))


def _seen_to_recur(match: re.Match[str]) -> str:
    """A decimal such as 0.1666…, which trails off after its digits have been seen to repeat."""
    return recurring(match[1], match[2], match[3] or match[4])


_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]
# NFKC alone would turn 3² into 32 and 1½ into 11⁄2, so each block of characters is unfolded for what it means.
_UNICODE: list[_Rewrite] = [
    ("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]", ""),  # These are invisible.
    ("(?<![\u0400-\u04ff])[\u0400-\u04ff](?![\u0400-\u04ff])", lambda match: match[0].translate(_CYRILLIC_LOOKALIKES)),
    (r"(?<![\w)])[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+", lambda match: f" {_plain(match)}"),
    (r"(\d*)\.(\d*?)((?:\d[\u0304\u0305\u0307])(?:\d*\d[\u0304\u0305\u0307])*)", _marked_as_recurring),
    (r"[¼-¾⅐-⅞]", lambda found: f" {_plain(found)}"),
    (r"[⁺⁻⁰¹²³⁴-⁹ⁿ]+", lambda found: f"^{{{_plain(found)}}}"),
    (r"[₋₀-₉ₙ]+", lambda found: f"_{{{_plain(found)}}}"),
    ("[\uff01-\uff5e\u00a0\u2000-\u200a\u202f\u3000\U0001d400-\U0001d7ff]", _plain),
    ("∛", "√[3]"),
]
_EVERYWHERE: list[_Rewrite] = [
    (r"\^\s*\{\s*°\s*\}|\^\s*°", "°"),
    (r"\s*\^\s*\{\s*(st|nd|rd|th)\s*\}", r"\1"),
    (r"<=", "≤"),
    (r">=", "≥"),
    (r"\.{3,}", "…"),
    (r"(?<![\d.])(\d*)\.(\d{0,9}?)(?:(\d)\3{2,}|(\d{2,6}?)\4+) ?…(?! ?,)", _seen_to_recur),
    (r"(?<![\d.])(\d+)\.()\((\d+)\)", lambda match: recurring(*match.groups())),
    (r"(?<![\w.])(\d+(?:\.\d+)?)(?:E|e(?=\d)|(?<=\.\d)e|(?<=\.\d\d)e)\+?(-?)0*(\d{1,3})(?![\w.^])", r"\1 × 10^{\2\3}"),
    (r"\+/-|(?:^|(?<==)|(?<== ))\+-", "±"),
    (r"(?<=[A-Za-z ])!=", "≠"),
    (r"(?<=[)\]]) ?[Uu] ?(?=[(\[][^()]*,)", " ∪ "),
    (r"××", "^"),
    (r"(?:_ ?){2,}|\[ ?\]", "□"),
    (r"(?<![a-z])sqrt", "√"),
    (r"√ ?(-\d+)(?![\w.^])", r"√(\1)"),
    (r"(?<![a-z])cbrt", "√[3]"),
    (r"(?<![A-Za-z])pi(?![A-Za-z])", "π"),
    (r"(?<=[\d)]) [xX] (?=[\d(.])|(?<=\d)[xX](?=\d)", "×"),
    (r"^\(\s*([^(),]+),([^(),]+)\)$", r"(\1, \2)"),  # (2,100) is a point
    (r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)", lambda found: found[0].replace(",", "")),
    (r"(?<![\d.])(?<!\d )[1-9]\d{0,2}(?: \d{3})+(?![\d/])", lambda found: found[0].replace(" ", "")),
    (r"(?<!over )\b(\d+) and (?=\d+ over \d)|^(\d+) and (?=\d+/\d+$)", r"\1\2 "),
    # It is no fraction in "hours over 40" or "£90 over 9 months".
    (r"(?:(?<=pi)|(?<![a-z]{2}))(?<=\w) over (?=-?\w)(?!\w+ (?:second|minute|hour|day|week|month|year))", "/"),
]
_COMPILED = [[(lazy_regex(pattern, re.DOTALL), new) for pattern, new in table] for table in (_UNICODE, _EVERYWHERE)]
_BARE_NUMBER = lazy_regex(r"-?\d*\.?\d+(?:/\d+)?", re.ASCII)


def _apply(table: int, text: str) -> str:
    for pattern, new in _COMPILED[table]:
        if pattern.search(text):  # Few apply, and a search is quicker than a substitution that changes nothing.
            text = pattern.sub(new, text)
    return text


@lru_cache(maxsize=1 << 16)
def respell(text: str) -> str:
    """Text with each sign in the one spelling that the grammar reads, and without LaTeX's layout. Prose is kept."""
    if _BARE_NUMBER.fullmatch(text):
        return text
    text = " ".join(segment.text for segment in segments(text))
    if _BARE_NUMBER.fullmatch(text.strip()):
        return text.strip()
    if not text.isascii():
        text = _apply(0, text)
    if "\\" in text or "{,}" in text or "}^" in text:
        text = without_layout(text)
    text = with_bracketed_arguments(_apply(1, " ".join(text.translate(_SIGNS).split())))
    return with_calculus_operators(text).strip()


_WITH_A_COMMA = lazy_regex(r"(?<![\d.])(?<!\d,)(\d+)(?:,|\{,\})(\d+)(?!\d|[,.]\d)")
_NO_THOUSANDS = r"(?:\d{1,20},(?:\d{1,2}|\d{4,20})|0,\d{3})"
_CALCULATED_WITH = lazy_regex(
    rf"(?<![\w(,.]){_NO_THOUSANDS} ?[-−+×÷*·:] ?\d|(?<![\w(])\d{{1,20}} ?[-−+×÷*·:] ?{_NO_THOUSANDS}(?![\w)]|,\d)"
)


MEASURE_WITH_A_COMMA = r"(?<![\d,.])\d{1,20},\d{1,2}(?= ?(?:[€%°]|[cmk]?[mgl]\b))"
"""A pattern for the number in 45,50 € or 3,5 km, whose comma is a decimal mark in any language."""


def calculates_with_commas(stem: str) -> bool:
    """Whether a stem's commas can only be decimal marks, as in `1,5 + 2`."""
    return "," in stem and bool(_CALCULATED_WITH.search(stem))


def with_points(text: str) -> str:
    """Text with points for its decimal commas."""
    return _WITH_A_COMMA.sub(r"\1.\2", text)
