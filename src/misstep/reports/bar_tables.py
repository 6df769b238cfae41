"""Tables whose cells are set apart by bars, as in Markdown and in the text that is read from a bank's HTML."""

import re
from collections.abc import Iterator
from itertools import groupby

from misstep.compiled import lazy_regex

_RULE = lazy_regex(r"\s*\|?(?:\s*:?-{2,}:?\s*\|)+(?:\s*:?-{2,}:?)?\s*|\s*(?:\|\s*:?-+:?\s*)+\|\s*")
# A bar in brackets or in LaTeX is mathematics, as in P(A | B) and {x | x > 0}.
_BRACKETED = r"\\\(.{0,500}?\\\)|\([^()]*\)|\{[^{}]*\}"
_ANY_BAR = lazy_regex(rf"{_BRACKETED}|(\|)")
_SPACED_BAR = lazy_regex(rf"{_BRACKETED}|(?<!\S)(\|)(?!\S)")
_OPERATOR_AT_AN_END = lazy_regex(r"^[=<>≤≥]|[=<>≤≥]$|^[+×÷−-] |. [+×÷−-]$")


def split_at_tables(text: str) -> Iterator[str | list[list[str]]]:
    """The stretches of a text: prose, and tables as rows of cells. A table has at least two rows."""
    prose: list[str] = []
    for has_bars, group in groupby(text.split("\n"), key=lambda line: "|" in line):
        lines = list(group)
        for stretch in _stretches(lines) if has_bars else lines:
            if isinstance(stretch, str):
                prose.append(stretch)
                continue
            if prose:
                yield "\n".join(prose).rstrip("\n")
            yield stretch
            prose = []
    if prose:
        yield "\n".join(prose)


def _stretches(lines: list[str]) -> Iterator[str | list[list[str]]]:
    """Lines that all have bars, with those that make a table as its rows."""
    if any(map(_RULE.fullmatch, lines[1:])):
        yield _even([_markdown_cells(line) for line in lines if not _RULE.fullmatch(line)])
        return
    for is_row, group in groupby(lines, key=_is_row):
        run = list(group)
        yield from [_even([_cells(line, _SPACED_BAR) for line in run])] if is_row and len(run) > 1 else run


def _is_row(line: str) -> bool:
    """Whether a line has cells. The bars of `| x | = 3` leave a sign with nothing on one side of it."""
    cells = _cells(line, _SPACED_BAR)
    is_an_absolute_value = len(cells) % 2 == 1 and any(
        len(cell) > 1 and _OPERATOR_AT_AN_END.search(cell) for cell in cells[::2]
    )
    return len(cells) > 1 and not is_an_absolute_value


def _markdown_cells(line: str) -> list[str]:
    """Where bars have spaces round them, any that have none are left in their cell, as in `| |x| | 3 |`."""
    inside = line.strip().removeprefix("|").removesuffix("|")
    return _cells(inside, _SPACED_BAR if " | " in inside else _ANY_BAR)


def _cells(line: str, bar: re.Pattern[str]) -> list[str]:
    places = [match.start() for match in bar.finditer(line) if match[1]]
    return [line[start + 1 : end].strip() for start, end in zip([-1, *places], [*places, len(line)], strict=True)]


def _even(rows: list[list[str]]) -> list[list[str]]:
    """The rows at one length, without the empty cells that a border of bars makes."""
    if not any(row[0] or row[-1] for row in rows):
        rows = [row[1:-1] or [""] for row in rows]
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]
