"""Text split into prose, formulas, blanks and tables: the one reading that pages, print and exports all draw from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from misstep.maths.latex import segments
from misstep.maths.latex.reader import end_of_command
from misstep.reports.bar_tables import split_at_tables
from misstep.reports.formulas.from_latex import read_formula
from misstep.reports.formulas.in_prose import formulas_in
from misstep.reports.formulas.parts import Part


@dataclass(frozen=True, slots=True)
class Formula:
    """Mathematics to typeset. `latex` has no delimiters, and is empty for what was typed as plain text."""

    tree: Part
    latex: str = ""
    display: bool = False


@dataclass(frozen=True, slots=True)
class Blank:
    """A gap to fill in."""


@dataclass(frozen=True, slots=True)
class Tabular:
    """A table's rows of cells."""

    rows: tuple[tuple[tuple["TextSegment", ...], ...], ...]


TextSegment = str | Formula | Blank | Tabular

LONGEST_TEXT = 20_000
"""Longer text is shown as it was typed."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_DELIMITER_OF_TABULAR = re.compile(r"\\[(\[]\s*(?=\\begin\{tabular)|(?<=\\end\{tabular\})\s*\\[)\]]")
_TABULAR = re.compile(r"\s?\\begin\{tabular\}\s*(?:\{(?:[^{}]|\{[^{}]*\})*\})?(.*?)\\end\{tabular\}\s?", re.DOTALL)
_IN_TABULAR = re.compile(r"(\\\\|(?<!\\)&|\\hline|\\cline\{[^{}]*\})")
_IN_PROSE = re.compile(
    r"(?P<blank>(?:\\?_){3,})|\\(?P<escaped>[%$&#{}])|\\(?:textbf|textit|emph|text)\{(?P<words>[^{}]*)\}"
    r"|(?:(?<![\d.])\d+ ?)?(?P<command>\\(?:[a-zA-Z]+|[,;]))"  # with any whole number before it, as in 2\frac{1}{2}
)


def printable(text: str) -> str:
    """Text without the control characters that XML forbids and that fonts lack."""
    return _UNPRINTABLE.sub("", text)


@lru_cache(maxsize=8192)
def text_segments(text: str, *, latex_only: bool = False) -> tuple[TextSegment, ...]:
    """Split a stem, an answer or a step. Unless `latex_only`, mathematics typed as plain text becomes formulas too."""
    text = printable(text).strip()
    if len(text) > LONGEST_TEXT:
        return (text,)
    split: list[TextSegment] = []
    for place, stretch in enumerate(_TABULAR.split(_DELIMITER_OF_TABULAR.sub("", text))):
        is_table = place % 2 == 1
        split += [_tabular(stretch, latex_only)] if is_table else _with_bar_tables(stretch, latex_only)
    return tuple(split)


def _with_bar_tables(text: str, latex_only: bool) -> Iterator[TextSegment]:
    for stretch in split_at_tables(text):
        yield from _running_text(stretch, latex_only) if isinstance(stretch, str) else [_table(stretch, latex_only)]


def _tabular(body: str, latex_only: bool) -> Tabular:
    rows = [[""]]
    for segment in segments(body):
        for text in [rf"\({segment.text}\)"] if segment.latex else _IN_TABULAR.split(segment.text):
            if text == "\\\\":
                rows.append([""])
            elif text == "&":
                rows[-1].append("")
            elif not text.startswith((r"\hline", r"\cline")):
                rows[-1][-1] += text
    return _table([row for row in rows if len(row) > 1 or row[0].strip()], latex_only)


def _table(rows: list[list[str]], latex_only: bool) -> Tabular:
    return Tabular(tuple(tuple(tuple(_running_text(cell.strip(), latex_only)) for cell in row) for row in rows))


def _running_text(text: str, latex_only: bool) -> Iterator[TextSegment]:
    delimited = list(segments(text))
    for place, segment in enumerate(delimited):
        if segment.latex:
            yield Formula(read_formula(segment.text), segment.text, segment.display)
            continue
        prose = segment.text
        if place and delimited[place - 1].display:  # a displayed formula has its own line already
            prose = prose.lstrip()
        if place + 1 < len(delimited) and delimited[place + 1].display:
            prose = prose.rstrip()
        yield from _prose_with_commands(prose, latex_only)


def _prose_with_commands(text: str, latex_only: bool) -> Iterator[TextSegment]:
    """Prose in which commands may stand with no delimiters. Each is a formula, as far as its last argument."""
    done = 0
    while markup := _IN_PROSE.search(text, done):
        yield from _prose(text[done : markup.start()], latex_only)
        done = end_of_command(text, markup.start("command")) if markup["command"] else markup.end()
        if markup["command"]:
            latex = text[markup.start() : done]
            yield Formula(read_formula(latex), latex)
        else:
            yield Blank() if markup["blank"] else markup["escaped"] or markup["words"]
    yield from _prose(text[done:], latex_only)


def _prose(text: str, latex_only: bool) -> Iterator[TextSegment]:
    for stretch in [text] if latex_only else formulas_in(text):
        if stretch:
            yield stretch if isinstance(stretch, str) else Formula(stretch)
