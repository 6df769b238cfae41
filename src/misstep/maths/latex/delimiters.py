"""Where LaTeX starts and stops in a text, and which of its per cent signs start comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Segment(NamedTuple):
    """A stretch of prose, or of LaTeX without its delimiters and comments."""

    text: str
    latex: bool = False
    display: bool = False


# Single dollars follow Pandoc's rule, so that "$3 and a book $5" is money.
_DELIMITED = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)*?)\\\)|(?<!\\)\\\[(?P<block>(?:(?!\\\[).)*?)\\\]|\$\$(?P<block2>[^$]+)\$\$"
    r"|(?<![\\\d])\$(?P<inline2>[^\s$](?:[^$]*[^\s$\\])?)\$(?![\d.]?\d)",
    re.DOTALL,
)
_PER_CENT_OR_BRACE = re.compile(r"\\.|[%{}]")
_WORD = re.compile(r"%+\s*(?!off?\b)[^\W\d_]{2}")
_OF = re.compile(r"%\s*(?:\\text\s*\{\s*)?off?\b")
_NUMBER_OR_NOTHING = re.compile(r"[\s\d.,]*+")


def segments(text: str) -> Iterator[Segment]:
    """Split text into prose and delimited LaTeX."""
    done = 0
    for formula in _DELIMITED.finditer(text):
        if formula.start() > done:
            yield Segment(text[done : formula.start()])
        kind = formula.lastgroup or ""
        yield Segment(_without_comments(formula[kind]), latex=True, display=kind.startswith("block"))
        done = formula.end()
    if done < len(text):
        yield Segment(text[done:])


def _without_comments(latex: str) -> str:
    if "%" not in latex:
        return latex
    *lines, last = latex.split("\n")
    kept = [_before_comment(line, has_line_break=True) for line in lines]
    return "\n".join([*kept, _before_comment(last, has_line_break=False)])


def _before_comment(line: str, *, has_line_break: bool) -> str:
    """One line, up to its comment. In `\\text{20 % more}` the brace closes after the sign, so that is no comment."""
    marks = [mark for mark in _PER_CENT_OR_BRACE.finditer(line) if len(mark[0]) == 1]
    closed_later = sum({"{": -1, "}": 1, "%": 0}[mark[0]] for mark in marks)
    for mark in marks:
        if mark[0] != "%":
            closed_later += 1 if mark[0] == "{" else -1
        elif closed_later <= 0 and _starts_comment(line, mark.start(), has_line_break=has_line_break):
            return line[: mark.start()]
    return line


def _starts_comment(line: str, place: int, *, has_line_break: bool) -> bool:
    """To LaTeX every `%` starts a comment, but teachers type `50%`. Where in doubt, the sign and the text are kept."""
    before = line[:place].rstrip()
    is_set_apart = place == 0 or len(before) < place
    if _WORD.match(line, place):
        if _NUMBER_OR_NOTHING.fullmatch(before):  # "20% increase"
            return is_set_apart and has_line_break
        return is_set_apart or has_line_break
    follows_quantity = before[-1:].isdigit() or bool(_OF.match(line, place))
    return has_line_break and (is_set_apart or before.endswith("{")) and not follows_quantity
