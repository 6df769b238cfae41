"""Text split into prose, formulas, blanks and tables: the one reading that pages, print and exports all draw from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from misstep.maths import MathsError, parse, segments, show


@dataclass(frozen=True, slots=True)
class Formula:
    """LaTeX without its delimiters."""

    latex: str
    display: bool = False


@dataclass(frozen=True, slots=True)
class Blank:
    """A gap to fill in."""


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of cells, from `tabular`."""

    rows: tuple[tuple[tuple["Piece", ...], ...], ...]


Piece = str | Formula | Blank | Table

LONGEST_TEXT = 20_000
"""Longer text is shown as it was typed."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_TABULAR = re.compile(r"\s?\\begin\{tabular\}\s*(?:\{(?:[^{}]|\{[^{}]*\})*\})?(.*?)\\end\{tabular\}\s?", re.DOTALL)
_CELL_PARTS = re.compile(r"\\\(.*?\\\)|\\\\|\\hline|\\cline\{[^{}]*\}|\\.|&|[^\\&]+", re.DOTALL)
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_IN_PROSE = re.compile(
    rf"(?P<blank>(?:\\?_){{3,}})|\\(?P<escaped>[%$&#])|\\(?:textbf|textit|emph|text)\{{(?P<words>[^{{}}]*)\}}"
    rf"|(?P<command>(?:(?<![\d.])\d+ ?)?\\[a-zA-Z]+(?:\[\d\])?(?:{_BRACED})*)"
)

_TERM = r"(?:[\d(√]|\.\d|(?<=\d),(?=\d{3})|(?<=\d) (?=\d+/\d)|sqrt|[a-zA-Zπ](?![a-zA-Z]{2})|[/^]-?|[){}%])++"
_RUN = re.compile(rf"(?<![\w\\$£€'’./^])[-−]?{_TERM}(?: ?(?:[<>]=|[-−+×÷*=<>≤≥≠]) ?[-−]?{_TERM})*+(?![\w'’])")
_IS_WORKING = re.compile(r"[/^√+×÷*=<>≤≥≠]|sqrt| [-−] |^[-−]")
_IS_WORDY = re.compile(r"(?<![\w)])[a-zA-Z]{2}(?![\w(^])|[a-zA-Z]/[a-zA-Z]")
_AMBIGUOUS = re.compile(r"/-?(?:[\d.]++|[a-zA-Z])[a-zA-Z(/√π%]")  # 1/2x, 6/2(1+2), 3/5/2020
_ATOM = re.compile(r"(?<![\w/^√)])(?<!\d[.,])(?:(?:\d+ )?\d+/\d+|(?:\d*[a-z]|\d+)\^-?\d+)(?![\w/^(%]|[.,]\d)")
_AREA_OR_VOLUME = re.compile(r"(?<![A-Za-z])([cmkd]m|ft|in|yd|units?)\^([23])(?!\d)")
_GROUPING = re.compile(r"\(([^()]*)\)(?=/)|(?<=[/^√])\(([^()]*)\)")
_SAME_SIGNS = {
    **{"−": "-", "*": "×", "<=": "≤", ">=": "≥", r"\sqrt": "√", "sqrt": "√", r"\times": "×", r"\div": "÷", r"\pi": "π"},
    **{r"\left": "", r"\right": "", r"\leq": "≤", r"\geq": "≥", r"\neq": "≠", r"\lt": "<", r"\gt": ">", r"\frac": ""},
}


def printable(text: str) -> str:
    """Text without the control characters that XML forbids and that fonts lack."""
    return _UNPRINTABLE.sub("", text)


@lru_cache(maxsize=8192)
def pieces(text: str, *, bare: bool = True) -> tuple[Piece, ...]:
    """Split a stem, an answer or a step. With `bare`, mathematics typed as plain text becomes formulas too."""
    text = printable(text).strip()
    if len(text) > LONGEST_TEXT:
        return (text,)
    text = re.sub(r"\\[(\[]\s*(?=\\begin\{tabular)|(?<=\\end\{tabular\})\s*\\[)\]]", "", text)
    found: list[Piece] = []
    for place, part in enumerate(_TABULAR.split(text)):
        found += [_table(part, bare)] if place % 2 else _running(part, bare)
    return tuple(found)


def _table(body: str, bare: bool) -> Table:
    rows = [[""]]
    for part in _CELL_PARTS.findall(body):
        if part == "\\\\":
            rows.append([""])
        elif part == "&":
            rows[-1].append("")
        elif not part.startswith((r"\hline", r"\cline")):
            rows[-1][-1] += part
    kept = (row for row in rows if len(row) > 1 or row[0].strip())
    return Table(tuple(tuple(tuple(_running(cell.strip(), bare)) for cell in row) for row in kept))


def _running(text: str, bare: bool) -> Iterator[Piece]:
    parts = list(segments(text))
    for place, part in enumerate(parts):
        if part.latex:
            yield Formula(part.text, part.display)
            continue
        prose, done = part.text, 0
        if place and parts[place - 1].display:  # a displayed formula has its own line already
            prose = prose.lstrip()
        if place + 1 < len(parts) and parts[place + 1].display:
            prose = prose.rstrip()
        for found in _IN_PROSE.finditer(prose):
            yield from _prose(prose[done : found.start()], bare)
            yield (
                Blank()
                if found["blank"]
                else Formula(found[0])
                if found["command"]
                else found["escaped"] or found["words"]
            )
            done = found.end()
        yield from _prose(prose[done:], bare)


def _prose(text: str, bare: bool) -> Iterator[Piece]:
    if bare:
        text = _AREA_OR_VOLUME.sub(lambda unit: unit[1] + "²³"[int(unit[2]) - 2], text)
    done = 0
    for start, end, latex in _bare_mathematics(text) if bare else ():
        if start > done:
            yield text[done:start]
        yield Formula(latex)
        done = end
    if done < len(text):
        yield text[done:]


def _bare_mathematics(text: str) -> Iterator[tuple[int, int, str]]:
    """Each calculation whole, if it can be printed as it was written, and otherwise its plain fractions and powers."""
    for run in _RUN.finditer(text):
        if not _IS_WORKING.search(run[0]) or not re.search(r"[\d^]", run[0]):
            continue
        if not _IS_WORDY.search(run[0]) and (latex := _as_written(run[0])):
            yield *run.span(), latex
            continue
        for atom in _ATOM.finditer(text, *run.span()):
            if latex := _as_written(atom[0]):
                yield *atom.span(), latex


def _as_written(text: str) -> str:
    """LaTeX with the same signs in the same order, or nothing: printing a term may add or drop a bracket or a zero."""
    if simple := re.fullmatch(r"([1-9][0-9]*)/([1-9][0-9]*)", text):  # most of a class's answers
        return rf"\frac{{{simple[1]}}}{{{simple[2]}}}"
    if _AMBIGUOUS.search(text):
        return ""
    try:
        latex = show(parse(text), latex=True, thousands="," if "," in text else "")
    except MathsError:
        return ""
    typed = _GROUPING.sub(r"\1\2", text.replace("sqrt", "√"))
    return latex if _signs(latex) == _signs(typed) and latex.count(r"\frac") == text.count("/") else ""


def _signs(text: str) -> str:
    for spelling, sign in _SAME_SIGNS.items():
        text = text.replace(spelling, sign)
    return re.sub(r"[\s{}/\\]", "", text)
