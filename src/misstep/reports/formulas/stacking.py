"""Powers, roots and fractions that were typed on one line, built as they would be printed.

Only the brackets that a line needs are dropped, such as those of `(x + 1)/2`. Where readers would disagree, as they
do over `1/2x`, the sign stays as it was typed, and `is_ambiguous` tells of it.
"""

import re
from collections.abc import Iterator, Sequence

from misstep.reports.formulas.arranging import (
    with_brackets_paired,
    with_numbers_joined,
    with_scripts_attached,
    within_depth,
)
from misstep.reports.formulas.parts import (
    CARET,
    COMMA,
    MINUS,
    NOTHING,
    ONE_LINE,
    RADICAL,
    SLASH,
    SUFFIXES,
    Part,
    at,
    is_function,
    is_operand,
    is_sign,
    nearest,
    neighbours,
    rewritten,
    row,
    rows_in,
    walk,
)

_UNDERSCORE = Part("sign", "_")
_BAR = Part("sign", "|")


def stacked(flat: Part) -> Part:
    """A flat formula with its letters named, as a tree that still has its gaps. Raises `UnprintableError`."""
    tree = within_depth(rewritten(flat, lambda parts: with_brackets_paired(with_numbers_joined(parts))))
    tree = within_depth(rewritten(tree, _with_powers_and_roots))
    tree = within_depth(rewritten(tree, with_scripts_attached))
    return rewritten(tree, lambda parts: _with_fractions(_with_units_joined(parts)))


def is_ambiguous(tree: Part) -> bool:
    """Whether a stacked formula still has a slash, a caret or a root sign that calculates."""
    return any(
        (part in (CARET, RADICAL) and is_operand(neighbours(parts, place)[1]))
        or (part == CARET and at(parts, place + 1) == MINUS)
        or (part == SLASH and _divides(parts, place))
        for parts in rows_in(tree)
        for place, part in enumerate(parts)
    )


def is_algebraic(part: Part) -> bool:
    """Whether a part is one that a coefficient stands before: a letter, a function, or a sum of letters in brackets."""
    base = part.parts[0] if part.kind == "scripts" else part
    if base.kind == "fenced":
        kinds = {child.kind for child in walk(base)}
        return {"letter", "operator"} <= kinds and "text" not in kinds
    return base.kind in ("letter", "function")


def _divides(parts: Sequence[Part], place: int) -> bool:
    """Whether a slash has mathematics on both sides, as that of "£3/day" has not."""
    return all(side != NOTHING and side.kind not in ("text", "unit") for side in neighbours(parts, place))


def _unwrapped(part: Part, brackets: str) -> Part:
    """A part as a row, without the brackets that only held it together."""
    is_held = part.kind == "fenced" and part.parts[0].text in tuple(brackets) and COMMA not in part.parts[1].parts
    return part.parts[1] if is_held else row([part])


def _with_powers_and_roots(parts: Sequence[Part]) -> list[Part]:
    """Works from the right, so that each sign finds what it acts on already built."""
    built: list[Part] = []  # the parts after the current one, in order
    for place, part in reversed(list(enumerate(parts))):
        if part == CARET:
            built = _script("superscript", neighbours(parts, place)[0], built) or [part, *built]
        elif part == _UNDERSCORE:
            built = _script("subscript", at(parts, place - 1), built) or [Part("text", "_"), *built]
        elif part == RADICAL or (part.kind == "root" and part.parts[0] == NOTHING and part.parts[1] != NOTHING):
            index = at(part.parts, 1)
            written = [RADICAL] if index == NOTHING else [NOTHING, Part("superscript", parts=(index,)), RADICAL]
            built = _root(index, built) or [*written, *built]
        elif part == Part("function", "abs") and at(built, 0).kind == "fenced":
            built[0] = Part("fenced", parts=(_BAR, built[0].parts[1], _BAR))
        else:
            built.insert(0, part)
    return built


def _script(kind: str, base: Part, following: Sequence[Part]) -> list[Part]:
    """The parts after a caret or an underscore, with the first made a script. Empty if its extent is in doubt."""
    start = nearest(following, -1, 1)
    signs = [following[start]] if is_sign(at(following, start), "−+") else []
    first, rest = at(following, start + len(signs)), list(following[start + len(signs) + 1 :])
    if base.kind == "text" or base == NOTHING or not is_operand(first):
        return []
    if first.kind == "letter" and len(first.text) > 1:
        first, rest = Part("letter", first.text[0]), [Part("letter", first.text[1:]), *rest]
    if kind == "subscript":
        return [Part("subscript", parts=(_unwrapped(first, "({"),)), *rest]
    if first.kind != "fenced":
        may_run_on = base.kind == "number" or base.text.endswith("e") or first.kind == "letter"  # e^2x, but not x^2y
        if (may_run_on and at(rest, 0).kind == "letter") or (first.text == "1" and not signs and at(rest, 0) == SLASH):
            return []
    content = [*signs, *_unwrapped(first, "" if signs else "({").parts]
    if first.kind != "fenced" and at(rest, 0).kind == "superscript" and rest[0].text:  # 2^3^2
        content.append(rest.pop(0))
    return [Part("superscript", ONE_LINE, (row(content),)), *rest]


def _root(index: Part, following: Sequence[Part]) -> list[Part]:
    """The parts after a root sign, with the first under its bar. Empty if the bar could run further, as in `√2x`."""
    following = following[nearest(following, -1, 1) :]
    if at(following, 0).kind == "fenced" and following[0].parts[0].text == "[" and is_operand(at(following, 1)):
        index, following = following[0].parts[1], following[1:]
    first, after = at(following, 0), at(following, 1)
    may_run_on = after.kind in ("letter", "superscript") or (first.kind == "letter" and len(first.text) > 1)
    if not is_operand(first) or (first.kind != "fenced" and may_run_on):
        return []
    return [Part("root", ONE_LINE, (_unwrapped(first, "({"), index)), *following[1:]]


def _with_units_joined(parts: Sequence[Part]) -> list[Part]:
    """A row in which `g/cm³` is one unit, whether it was typed with a slash or as a fraction."""
    joined: list[Part] = []
    for part in parts:
        if part.kind == "scripts" and part.parts[0].kind == "unit":
            part = Part("unit", parts=(Part("scripts", parts=(part.parts[0].parts[0], *part.parts[1:])),))
        slash = nearest(joined, len(joined), -1)
        start = nearest(joined, slash, -1)
        if part.kind == "unit" and at(joined, slash) == SLASH and at(joined, start).kind == "unit":
            joined[start:] = [Part("unit", parts=(*joined[start].parts, SLASH, *part.parts))]
        else:
            joined.append(part)
    return joined


def _with_fractions(parts: Sequence[Part]) -> Iterator[Part]:
    done = 0
    for place, part in enumerate(parts):
        if part == SLASH and place >= done and (extent := _extent(parts, place)) and extent[0] >= done:
            start, end = extent
            yield from _without_holding_brackets(parts, done, start)
            yield Part("fraction", ONE_LINE, (_half(parts[start:place]), _half(parts[place + 1 : end])))
            done = end
    yield from _without_holding_brackets(parts, done, len(parts))


def _without_holding_brackets(parts: Sequence[Part], start: int, end: int) -> Iterator[Part]:
    """Some of a row's parts. The brackets of `(1/2)x` and `(√2)x` go, since only the line needed them."""
    for place in range(start, end):
        part, following = parts[place], at(parts, place + 1)
        content = _unwrapped(part, "(").parts
        is_typed = part.kind == "fenced" and len(content) == 1 and content[0].text == ONE_LINE
        is_coefficient = is_algebraic(following) and not _is_factor(at(parts, place - 1))
        yield content[0] if is_typed and is_coefficient else part


def _half(parts: Sequence[Part]) -> Part:
    """A numerator or a denominator. Brackets round a single number or letter held nothing together, so they stay."""
    shown = [part for part in parts if part.kind != "gap"]
    content = _unwrapped(shown[0], "(")
    is_single = len(content.parts) == 1 and content.parts[0].kind in ("number", "letter")
    return content if len(shown) == 1 and not is_single else row(shown)


def _is_factor(part: Part) -> bool:
    return (is_operand(part) and part.kind != "unit") or is_function(part) or is_sign(part, SUFFIXES)


def _extent(parts: Sequence[Part], slash: int) -> tuple[int, int] | None:
    """Where the fraction round a slash starts and ends, or None if that is in doubt."""
    last = start = nearest(parts, slash, -1)
    if not _is_factor(at(parts, last)):
        return None
    while _is_factor(at(parts, start - 1)) or is_function(at(parts, nearest(parts, start, -1))):
        start = nearest(parts, start, -1)
    first = nearest(parts, slash, 1)
    is_negative = at(parts, first) == MINUS
    divisor = first + is_negative
    end = (nearest(parts, divisor, 1) if is_function(at(parts, divisor)) else divisor) + 1
    if not is_operand(at(parts, end - 1)) or parts[end - 1].kind == "unit":
        return None
    is_derivative = parts[start].text == parts[divisor].text == "d" and at(parts, end).kind == "letter"  # dy/dx
    end += is_derivative or is_sign(at(parts, end), "!")

    before, after = neighbours(parts, start)[0], neighbours(parts, end - 1)[1]
    runs_on = (is_operand(at(parts, end)) and parts[end].kind != "unit") or is_function(at(parts, end))
    is_chained = before in (SLASH, CARET, RADICAL) or (
        after in (SLASH, CARET) and _divides(parts, nearest(parts, end - 1, 1))
    )
    is_loose = last < slash - 1 and any(part.kind == "operator" for part in parts[1:]) and parts[last].kind != "fenced"
    is_date = any(re.match(r"0\d", side.text) for side in neighbours(parts, slash))
    may_be_argument = any(map(is_function, parts[start:last])) and parts[last].kind != "fenced"  # sin x/2
    if runs_on or is_chained or is_loose or is_date or (may_be_argument and not is_function(parts[divisor])):
        return None
    return start - (is_negative and start == 1 and parts[0] == MINUS), end
