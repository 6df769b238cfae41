"""From flat rows to a tree that can be printed: numbers are joined, brackets paired and powers attached."""

from collections.abc import Iterator, Sequence

from misstep.maths.latex.reader import DEEPEST
from misstep.reports.formulas.parts import (
    CLOSINGS,
    COMMA,
    NOTHING,
    ONE_LINE,
    OPENINGS,
    SLASH,
    Part,
    UnprintableError,
    at,
    is_sign,
    nearest,
    rewritten,
    row,
)

_BARS = ("|", "‖")
_POINT = Part("sign", ".")


def arranged(flat: Part) -> Part:
    """A formula that was typed in LaTeX, as LaTeX would print it. Raises `UnprintableError` if it is too deep."""
    tree = rewritten(flat, lambda parts: with_brackets_paired(with_numbers_joined(list(_without_gaps(parts)))))
    return finished(rewritten(within_depth(tree), with_scripts_attached))


def within_depth(tree: Part) -> Part:
    """The tree, unless it is too deep to print. A level of nesting takes two levels of the tree: a part and its row."""
    level = [tree]
    for _ in range(2 * DEEPEST):
        if not (level := [part for parent in level for part in parent.parts]):
            return tree
    raise UnprintableError


def _without_gaps(parts: Sequence[Part]) -> Iterator[Part]:
    """LaTeX ignores gaps. Those in the list `1, 2` and the mixed number `1 1/2` stay, to keep the numbers apart."""
    for place, part in enumerate(parts):
        if part.kind != "gap" or at(parts, place - 1) == COMMA:
            yield part
        elif at(parts, place - 1).kind == at(parts, place + 1).kind == "number" and at(parts, place + 2) == SLASH:
            yield Part("space", "0.2")


def with_numbers_joined(parts: Sequence[Part]) -> list[Part]:
    """A row in which `1,000` is one number, and so is the `0.` before a recurring digit."""
    joined: list[Part] = []
    for place, part in enumerate(parts):
        following = at(parts, place + 1)
        goes_on = following.kind == "number" or (part == _POINT and following.kind == "over")
        if joined and joined[-1].kind == "number" and (part.kind == "number" or (part in (COMMA, _POINT) and goes_on)):
            joined[-1] = Part("number", joined[-1].text + part.text)
        else:
            joined.append(part)
    return joined


def with_brackets_paired(parts: Sequence[Part]) -> list[Part]:
    """A row in which each pair of brackets is one part, so that they grow with their content.

    Any bracket closes any other, as in the interval `[2, 5)`. One with no partner stays a sign.
    """
    paired: list[Part] = []
    openings: list[int] = []
    for part in parts:
        if part.kind != "sign":
            paired.append(part)
        elif (start := _partner(part, paired, openings)) is not None:
            paired[start:] = [Part("fenced", parts=(paired[start], row(paired[start + 1 :]), part))]
            openings = [place for place in openings if place < start]
        else:
            if part.text in OPENINGS or part.text in ("", *_BARS):
                openings.append(len(paired))
            paired.append(part)
    return [part for part in paired if part != Part("sign")]


def _partner(sign: Part, paired: Sequence[Part], openings: Sequence[int]) -> int | None:
    """The place of the bracket that a sign closes. The invisible bracket of `\\right.` is a sign with no text."""
    if sign.text in CLOSINGS or not sign.text:
        return next((place for place in reversed(openings) if paired[place].text not in _BARS), None)
    if sign.text in _BARS and openings and paired[openings[-1]] == sign:
        last = nearest(paired, len(paired), -1)
        return openings[-1] if last > openings[-1] and paired[last].kind != "operator" else None
    return None


def with_scripts_attached(parts: Sequence[Part]) -> list[Part]:
    """A row in which each letter is a part of its own, and each power and subscript is joined to what it follows."""
    attached: list[Part] = []
    for part in parts:
        if part.kind == "letter":
            attached += (Part("letter", letter) for letter in part.text)
        elif part.kind in ("subscript", "superscript"):
            del attached[nearest(attached, len(attached), -1) + 1 :]
            base = attached.pop() if attached else NOTHING
            slot = 1 if part.kind == "subscript" else 2
            has_room = base.kind == "scripts" and base.parts[slot] == NOTHING
            scripts = list(base.parts if has_room else (base, NOTHING, NOTHING))
            scripts[slot] = part.parts[0]
            attached.append(Part("scripts", parts=tuple(scripts)))
        else:
            attached.append(part)
    return attached


def finished(tree: Part) -> Part:
    """A tree with no gaps and no row of one part, in which a leading minus is close to its number."""
    return _without_single_rows(rewritten(within_depth(tree), _with_leading_signs))


def _with_leading_signs(parts: Sequence[Part]) -> Iterator[Part]:
    last = NOTHING
    for part in parts:
        if part.kind == "gap":
            continue
        starts_item = last == NOTHING or last.kind in ("operator", "function") or is_sign(last, ",;/^£$€([{")
        yield Part("sign", part.text) if starts_item and is_sign(part, "−+±∓") else part
        last = last if part.kind == "space" else part


def _without_single_rows(tree: Part) -> Part:
    parts = tuple([_without_single_rows(part) if part.parts else part for part in tree.parts])
    if tree.kind == "row" and len(parts) == 1:
        return parts[0]
    return Part(tree.kind, "" if tree.text == ONE_LINE else tree.text, parts)
