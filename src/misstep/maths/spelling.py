"""One spelling for each sign, whether it was typed in plain text, Unicode or LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple


class Segment(NamedTuple):
    """A stretch of prose, or of LaTeX without its delimiters."""

    text: str
    latex: bool = False
    display: bool = False


# Single dollars follow Pandoc's rule, so that "$3 and a book $5" is money.
_DELIMITED = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)*?)\\\)|(?<!\\)\\\[(?P<block>(?:(?!\\\[).)*?)\\\]|\$\$(?P<block2>[^$]+)\$\$"
    r"|(?<![\\\d])\$(?P<inline2>[^\s$](?:[^$]*[^\s$\\])?)\$(?![\d.]?\d)",
    re.DOTALL,
)


def segments(text: str) -> Iterator[Segment]:
    """Split text into prose and delimited LaTeX."""
    done = 0
    for found in _DELIMITED.finditer(text):
        if found.start() > done:
            yield Segment(text[done : found.start()])
        kind = found.lastgroup or ""
        yield Segment(found[kind], latex=True, display=kind.startswith("block"))
        done = found.end()
    if done < len(text):
        yield Segment(text[done:])


_COMMANDS = {
    command: sign
    for sign, commands in {
        "×": "times cdot ast bullet",
        "÷": "div",
        "±": "pm",
        "≤": "le leq leqslant",
        "≥": "ge geq geqslant",
        "<": "lt",
        ">": "gt",
        "≠": "ne neq",
        "=": "equiv",
        "≈": "approx",
        "π": "pi",
        "θ": "theta",
        "α": "alpha",
        "β": "beta",
        "√": "sqrt",
        "°": "circ degree",
        "£": "pounds",
        "€": "euro",
        "…": "ldots dots cdots",
        "□": "square Box blacksquare",
        "★": "bigstar star",
        "△": "triangle Delta bigtriangleup",
        "◯": "bigcirc",
        "∪": "cup",
        "∩": "cap",
        "∖": "setminus",
        "∅": "emptyset varnothing",
        "|": "lvert rvert vert mid",
        "→": "to rightarrow longrightarrow mapsto",
        " mod ": "bmod mod pmod",
        " sin ": "sin",
        " cos ": "cos",
        " tan ": "tan",
        r"\frac": "dfrac tfrac",
        " ": "quad qquad space displaystyle hline",
        "": "left right big Big",
    }.items()
    for command in commands.split()
}
_SIGNS = str.maketrans("−–—‐*·•⋅∙✕⁄∕≡⩽⩾≦≧º˚○●☆Δ▲▢☐⬜■;、~", "----××××××//=≤≥≤≥°°◯◯★△△□□□□,, ")


def _plain(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", found[0])


def _recurring(found: re.Match[str]) -> str:
    repeating = "".join(filter(None, found.groups()[2:]))
    return f" recurring({found[1]}.{found[2]}{repeating}, {len(repeating)}) "


def _rows(found: re.Match[str]) -> str:
    """The cells of an array, as a list."""
    cells = re.split(r"\\\\|&", re.sub(r"&?\s*(=)\s*&?", r"\1", found[1]))
    listed = ", ".join(filter(None, (cell.strip(" ,\n") for cell in cells)))
    is_in_columns = r"\hline" in listed  # a calculation set out with its sign on the last row
    return " " + (re.sub(r", (?=[-+]|\\times)|, \\hline", " ", listed) if is_in_columns else listed) + " "


_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]
# NFKC alone would turn 3² into 32 and 1½ into 11⁄2, so each block of characters is unfolded for what it means.
_UNICODE: list[_Rewrite] = [
    (r"[¼-¾⅐-⅞]", lambda found: f" {_plain(found)}"),
    (r"[⁺⁻⁰¹²³⁴-⁹ⁿ]+", lambda found: f"^{{{_plain(found)}}}"),
    (r"[₀-₉ₙ]+", lambda found: f"_{{{_plain(found)}}}"),
    ("[\uff01-\uff5e\u00a0\u2000-\u200a\u202f\u3000\U0001d400-\U0001d7ff]", _plain),
    ("∛", "√[3]"),
]
_LATEX: list[_Rewrite] = [
    (r"\\begin\{[pb]matrix\}(.*?)\\end\{[pb]matrix\}", lambda found: f"({_rows(found)})"),
    (r"\\begin\{(?:array\}\s*\{[^{}]*|aligned|align\*?|cases|gathered)\}(.*?)\\end\{[a-z*]+\}", _rows),
    (r"(\d*) ?\. ?(\d*) ?\\(?:dot ?\{?(\d)\}? ?(?:(\d*) ?\\dot ?\{?(\d)\}?)?|overline ?\{(\d+)\})", _recurring),
    (r"\\(?:text)?color\s*\{\w+\}|\\(?:left|right)\.", ""),
    (r"(?<=\d)(?:\\,|\{,\})(?=\d{3}(?!\d))", ""),
    (r"\\mathbf\s*\{([\d .,]+)\}", lambda found: found[1].replace(" ", "")),
    (r"\\(?:math[a-z]{2}|text[a-z]{0,2}|operatorname|boldsymbol|mbox|boxed|underline)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\([A-Za-z]+)", lambda found: _COMMANDS.get(found[1], found[0])),
    (r"(?<!\\)\\[,;:! ()\[\]]", " "),
    (r"\\([%$_&#])", r"\1"),
    (r"\\frac\s*(\w)\s*(\w)", r"\\frac{\1}{\2}"),
]
_EVERYWHERE: list[_Rewrite] = [
    (r"\^\s*\{\s*°\s*\}|\^\s*°", "°"),
    (r"\s*\^\s*\{\s*(st|nd|rd|th)\s*\}", r"\1"),
    (r"<=", "≤"),
    (r">=", "≥"),
    (r"\.{3,}", "…"),
    (r"××", "^"),
    (r"(?:_ ?){2,}|\[ ?\]", "□"),
    (r"(?<![a-z])sqrt", "√"),
    (r"(?<![A-Za-z])pi(?![A-Za-z])", "π"),
    (r"(?<=[\d)]) [xX] (?=[\d(.])|(?<=\d)[xX](?=\d)", "×"),
    (r"^\(\s*([^(),]+),([^(),]+)\)$", r"(\1, \2)"),  # (2,100) is a point
    (r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)", lambda found: found[0].replace(",", "")),
    (r"(?<![\d.])(?<!\d )[1-9]\d{0,2}(?: \d{3})+(?![\d/])", lambda found: found[0].replace(" ", "")),
    (r"(?<!over )\b(\d+) and (?=\d+ over \d)|^(\d+) and (?=\d+/\d+$)", r"\1\2 "),
    (r"(?<=\w) over (?=-?\w)", "/"),
]
_COMPILED = [
    [(re.compile(pattern, re.DOTALL), new) for pattern, new in table] for table in (_UNICODE, _LATEX, _EVERYWHERE)
]
_BARE_NUMBER = re.compile(r"-?\d*\.?\d+(?:/\d+)?", re.ASCII)


def _apply(table: int, text: str) -> str:
    for pattern, new in _COMPILED[table]:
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
    if "\\" in text or "{,}" in text:
        text = _apply(1, text)
    return _apply(2, " ".join(text.translate(_SIGNS).split()))


_WITH_A_COMMA = re.compile(r"(?<![\d.])(?<!\d,)(\d+)(?:,|\{,\})(\d+)(?!\d|[,.]\d)")
_NO_THOUSANDS = r"(?:\d{1,20},(?:\d{1,2}|\d{4,20})|0,\d{3})"
_CALCULATED_WITH = re.compile(
    rf"(?<![\w(,.]){_NO_THOUSANDS} ?[-−+×÷*·:] ?\d|(?<![\w(])\d{{1,20}} ?[-−+×÷*·:] ?{_NO_THOUSANDS}(?![\w)]|,\d)"
)


def calculates_with_commas(stem: str) -> bool:
    """Whether a stem's commas can only be decimal marks, as in `1,5 + 2`."""
    return "," in stem and bool(_CALCULATED_WITH.search(stem))


def with_points(text: str) -> str:
    """Text with points for its decimal commas."""
    return _WITH_A_COMMA.sub(r"\1.\2", text)
