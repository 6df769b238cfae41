"""An option as one flat row, whatever mixture of plain text, Unicode and LaTeX it was typed in."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from misstep.reports.formulas.from_latex import LONGEST, flat_formula
from misstep.reports.formulas.from_text import flat_text
from misstep.reports.formulas.letters import is_unit_symbol
from misstep.reports.formulas.parts import BLANK, SLASH, Part, UnprintableError, at, rewritten, row, walk
from misstep.reports.text_segments import Blank, Formula, Tabular, text_segments

_GAP = Part("gap", " ")


@lru_cache(maxsize=8192)
def flat_option(text: str) -> Part | None:
    """The row, or None for an option that has a table, or LaTeX that is malformed or unknown to us."""
    if len(text) > LONGEST:
        return None
    parts: list[Part] = []
    for segment in text_segments(text, latex_only=True):
        match segment:
            case Tabular():
                return None
            case Blank():
                parts.append(BLANK)
            case Formula(latex=latex, display=display):
                try:
                    formula = rewritten(flat_formula(latex), _like_plain_text)
                except UnprintableError:
                    return None
                if any(part.kind == "function" and part.text.startswith("\\") for part in walk(formula)):
                    return None
                parts += [_GAP, *formula.parts, _GAP] if display else formula.parts
            case str():
                parts += (part for part, _ in flat_text(segment))
    return row(_with_single_gaps(parts))


def _like_plain_text(parts: Sequence[Part]) -> Iterator[Part]:
    """A row of LaTeX with its words, thin spaces and compound units in the parts that plain text would give."""
    plain_parts: list[Part] = []
    for place, part in enumerate(parts):
        if part.kind == "text":
            words = (word for word, _ in flat_text(part.text))
            plain_parts += (word._replace(kind="word") if word.kind == "letters" else word for word in words)
        elif part.kind == "row" and part.parts:
            plain_parts += part.parts
        elif part == Part("space", "0.2"):
            plain_parts.append(_GAP)
        elif part.kind == "fraction" and all(map(_is_unit, part.parts)):
            plain_parts += (*part.parts[0].parts, SLASH, *part.parts[1].parts)
        elif part.kind != "gap" or not _is_within_number(parts, place):
            plain_parts.append(part)
    return _with_single_gaps(plain_parts)


def _is_unit(half: Part) -> bool:
    names = [part for part in half.parts if part.kind not in ("gap", "superscript")]
    return len(names) == 1 and names[0].kind == "word" and is_unit_symbol(names[0].text)


def _is_within_number(parts: Sequence[Part], gap: int) -> bool:
    """LaTeX prints `0 . 5` as 0.5. But `12 500` has thousands, and `1 1/2` is a mixed number."""
    before, after = at(parts, gap - 1), at(parts, gap + 1)
    is_between_digits = all(side.kind == "number" or side == Part("sign", ".") for side in (before, after))
    return is_between_digits and not re.fullmatch(r"\d{3}(\.\d+)?", after.text) and at(parts, gap + 2) != SLASH


def _with_single_gaps(parts: Sequence[Part]) -> Iterator[Part]:
    """Of several gaps in a row, only the widest is kept."""
    widths = ("", " ", "\n")
    gap = None
    for part in parts:
        if part.kind == "gap":
            gap = max(gap or part, part, key=lambda candidate: widths.index(candidate.text))
            continue
        yield from [gap, part] if gap else [part]
        gap = None
    if gap:
        yield gap
