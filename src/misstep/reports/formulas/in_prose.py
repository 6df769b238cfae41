"""The mathematics in a line of words: where it starts and stops, and how it is spaced."""

import re
from collections.abc import Iterator, Sequence

from misstep.reports.formulas.arranging import finished
from misstep.reports.formulas.from_text import flat_text
from misstep.reports.formulas.letters import names_in, with_letters_named
from misstep.reports.formulas.parts import (
    CLOSINGS,
    COMMA,
    MINUS,
    OPENINGS,
    RELATIONS,
    SLASH,
    SUFFIXES,
    Part,
    UnprintableError,
    at,
    is_function,
    is_operand,
    is_sign,
    neighbours,
    rewritten,
    row,
    walk,
)
from misstep.reports.formulas.stacking import is_algebraic, is_ambiguous, stacked

NEW_LINE = Part("gap", "\n")

_MAY_HAVE_MATHEMATICS = re.compile(r"[^A-Za-z\s\d.,?:’']|\d[A-Za-z]|\d [xX] \d")
_NUMBERS_WITH_DASHES = re.compile(r"[\d.]+(?:[-–][\d.]+)+")  # a range of pages, or a date
_WORKING = frozenset(("fraction", "root", "scripts", "function", "over"))
_THIN, _APART = Part("space", "0.2"), Part("space", "0.5")


def formulas_in(text: str) -> Iterator[str | Part]:
    """Plain text with each calculation as a formula. Lone numbers, and whatever is ambiguous, stay as typed."""
    if not _MAY_HAVE_MATHEMATICS.search(text):
        yield text
        return
    parts, typed = zip(*flat_text(text), strict=True)
    named = with_letters_named(row(parts), names_in([row(parts)])).parts
    done = 0
    for start, end in stretches_of_mathematics(named):
        if named[start].kind == "operator" and at(named, start + 1).kind == "gap":  # a bullet or a dash, and no minus
            start += 2
        is_dashed = _NUMBERS_WITH_DASHES.fullmatch("".join(typed[start:end]))
        if not is_dashed and (formula := _calculation(named[start:end], is_alone=end - start == len(named))):
            yield from ("".join(typed[done:start]), formula)
            done = end
    yield "".join(typed[done:])


def _calculation(parts: Sequence[Part], *, is_alone: bool) -> Part | None:
    try:
        tree = stacked(row(parts))
        has_working = any(
            part.kind in _WORKING
            or (part.kind == "operator" and part.text != ":")
            or (is_alone and part.kind == "letter")
            for part in walk(tree)
        )
        has_value = any(map(is_operand, tree.parts))
        return finished(spaced(tree)) if has_working and has_value and not is_ambiguous(tree) else None
    except UnprintableError:
        return None


def stretches_of_mathematics(parts: Sequence[Part]) -> Iterator[tuple[int, int]]:
    """The start and end of each formula in a flat row whose letters are named.

    A formula ends at a word, and at a sentence's punctuation outside brackets, where a line may then break.
    """
    start = depth = 0
    for place, part in enumerate((*parts, NEW_LINE)):
        depth = max(depth + is_sign(part, OPENINGS) - is_sign(part, CLOSINGS), 0)
        is_punctuation = is_sign(part, ",.;?") and not depth and at(parts, place + 1) in (Part("gap", " "), NEW_LINE)
        is_label = is_sign(part, ":") and at(parts, start - 1).kind == "text" and _ends_label(parts, start, place)
        if part.kind == "text" or part == NEW_LINE or (is_punctuation and part.text != "?") or is_label:
            first, end = _trimmed(parts, start, place)
            if first < end:
                yield first, end
            start, depth = place + 1, 0


def _ends_label(parts: Sequence[Part], start: int, colon: int) -> bool:
    """Whether a colon that comes soon after a word is that of "Step 2: 5 + 3", and so no ratio."""
    is_soon = sum(part.kind != "gap" for part in parts[start:colon]) < 2
    return is_soon and at(parts, colon - 1).kind != "gap" and at(parts, colon + 1) == Part("gap", " ")


def _trimmed(parts: Sequence[Part], start: int, end: int) -> tuple[int, int]:
    """A stretch without the gaps, the punctuation and the unpaired brackets at its ends."""
    unclosed = sum(is_sign(part, OPENINGS) - is_sign(part, CLOSINGS) for part in parts[start:end])
    while start < end:
        first, last = parts[start], parts[end - 1]
        asks = is_sign(last, "?") and neighbours(parts, end - 1)[0].kind != "operator"  # but not in 3 + 4 = ?
        if first.kind == "gap" or is_sign(first, ",.;:!/)'") or (unclosed > 0 and is_sign(first, "(")):
            start, unclosed = start + 1, unclosed - is_sign(first, "(") + is_sign(first, ")")
        elif last.kind == "gap" or is_sign(last, ",.;:/(") or asks or (unclosed < 0 and is_sign(last, ")")):
            end, unclosed = end - 1, unclosed - is_sign(last, "(") + is_sign(last, ")")
        else:
            break
    return start, end


def spaced(tree: Part) -> Part:
    """A stacked formula with no gaps, and a space only where one says something, however it was typed."""
    return rewritten(tree, _spaced_row)


def _spaced_row(parts: Sequence[Part]) -> Iterator[Part]:
    shown = [place for place, part in enumerate(parts) if part.kind != "gap" and part != _THIN]
    for last, place in zip([None, *shown], shown, strict=False):
        if last is not None and _starts_negative_item(parts, last, place):
            yield from (_APART, Part("sign", MINUS.text))
            continue
        if last is not None and (space := _space_between(parts, last, place)):
            yield space
        yield parts[place]


def _is_typed_apart(parts: Sequence[Part], last: int, place: int) -> bool:
    return any(part.text for part in parts[last + 1 : place])


def _starts_negative_item(parts: Sequence[Part], last: int, place: int) -> bool:
    """Whether a minus is that of the list `3 -5 -1`, which is no subtraction."""
    is_between_numbers = parts[last].kind == at(parts, place + 1).kind == "number"
    is_list = all(part.kind in ("number", "gap") or part == MINUS for part in parts)
    return parts[place] == MINUS and is_between_numbers and is_list and _is_typed_apart(parts, last, place)


def _space_between(parts: Sequence[Part], last: int, place: int) -> Part | None:
    before, after = parts[last], parts[place]
    is_apart = _is_typed_apart(parts, last, place)
    if "text" in (before.kind, after.kind):
        return Part("text", " ") if is_apart or is_word_boundary(before, after, has_gap=place > last + 1) else None
    if after.kind == "unit":
        is_close = after.parts[0].text == "p" or (before.kind == "sign" and before.text in "°/(")
        return None if is_close else _THIN
    if before.kind == "unit":
        return _THIN if is_operand(after) else None
    if SLASH in (before, after):
        return _THIN if is_apart else None
    ends_value, starts_value = (
        is_operand(before) or is_sign(before, SUFFIXES),
        is_operand(after) or is_sign(after, "£$€"),
    )
    if before.kind == after.kind == "number":
        return _APART
    is_mixed = before.kind == "number" and after.kind == "fraction"
    return (
        _APART if is_apart and ends_value and starts_value and not is_mixed and not _multiplies(parts, place) else None
    )


def is_word_boundary(before: Part, after: Part, *, has_gap: bool) -> bool:
    """Whether a word needs a space beside it though none was typed, as in `5\\text{apples}`."""
    if before.kind == after.kind == "text":
        return has_gap and before.text[-1].isalpha() and after.text[0].isalpha()
    word, other = (before, after) if before.kind == "text" else (after, before)
    if not word.text.isalpha():
        return False
    is_long = len(word.text) > 1 and word.text not in ("st", "nd", "rd", "th") and not word.text.isupper()
    return other.kind == "operator" or before == COMMA or (is_long and is_operand(other))


def _multiplies(parts: Sequence[Part], place: int) -> bool:
    """Whether the part after a gap is a factor, as in `2 x`, and not the next item, as in `x = 1 y = 2` and `a b c`."""
    before, after = neighbours(parts, place)
    has_earlier_relation = any(is_sign(part, RELATIONS) for part in parts[:place])
    is_listed = at(parts, place + 1).kind == "gap" and after.kind == "number"
    only_letters = len(parts) > 3 and all(part.kind in ("letter", "gap") for part in parts)
    if is_function(parts[place]) or is_function(before):
        return True
    is_next_statement = has_earlier_relation and is_sign(after, "=")
    return is_algebraic(parts[place]) and not (is_next_statement or is_listed or only_letters)
