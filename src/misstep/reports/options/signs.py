"""One choice of signs, line breaks and emphasis for a question's options. Each works on flat rows."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from misstep.reports.formulas.in_prose import NEW_LINE
from misstep.reports.formulas.parts import (
    MINUS,
    Part,
    at,
    is_operand,
    is_sign,
    neighbours,
    rewritten,
    rows_in,
    symbol,
    walk,
)

_USUAL = dict(zip("⩽≦⩾≧◻☐○⋯∣⋅∙•✕⟶'ϵϕ", "≤≤≥≥□□◯…|···×→′εφ", strict=True))
_TIMES = "×·*∗"


def with_ranges_as_text(trees: Sequence[Part]) -> list[Part]:
    """Options such as `10-20` and `21 - 30` with a dash. They are ranges if all rise, and nothing else calculates."""
    dashes = [
        (parts, place)
        for parts in rows_in(*trees)
        for place, part in enumerate(parts)
        if part.kind in ("hyphen", "operator")
    ]
    is_typed_close = any(
        parts[place].kind == "hyphen" and at(parts, place - 1).kind == "number" for parts, place in dashes
    )
    if not is_typed_close or not all(_rises(parts, place) for parts, place in dashes):
        return list(trees)

    def dashed(parts: Sequence[Part]) -> Iterator[Part]:
        for place, part in enumerate(parts):
            if _is_dash(part):
                yield Part("text", "–")
            elif part.kind != "gap" or not any(map(_is_dash, neighbours(parts, place))):
                yield part

    return [rewritten(tree, dashed) for tree in trees]


def _is_dash(part: Part) -> bool:
    return part.kind == "hyphen" or part == MINUS


def _rises(parts: Sequence[Part], place: int) -> bool:
    low, high = (side.text for side in neighbours(parts, place))
    are_numbers = all(re.fullmatch(r"[0-9]*\.?[0-9]+", side) for side in (low, high))
    return _is_dash(parts[place]) and are_numbers and float(low) < float(high)


def with_same_line_breaks(trees: Sequence[Part]) -> list[Part]:
    """Unless every option has several lines, a line break between two words is a space."""
    if all(NEW_LINE in tree.parts for tree in trees) or not any(NEW_LINE in tree.parts for tree in trees):
        return list(trees)

    def unbroken(parts: Sequence[Part]) -> Iterator[Part]:
        for place, part in enumerate(parts):
            is_between_words = part == NEW_LINE and all(side.kind == "text" for side in neighbours(parts, place))
            yield Part("gap", " ") if is_between_words else part

    return [rewritten(tree, unbroken) for tree in trees]


def with_same_signs(trees: Sequence[Part]) -> list[Part]:
    """Options with the usual form of each sign. Multiplication is `×`, unless every option that has it has a dot.

    Between vectors the dot and the cross are different products, so there each stays.
    """

    def usual(parts: Sequence[Part]) -> Iterator[Part]:
        return (symbol(_USUAL[part.text]) if part.text in _USUAL and part.kind != "text" else part for part in parts)

    def multiplied(parts: Sequence[Part]) -> Iterator[Part]:
        return (symbol(times) if _multiplies(parts, place) else part for place, part in enumerate(parts))

    if any(part.text in _USUAL for part in walk(*trees)):
        trees = [rewritten(tree, usual) for tree in trees]
    used = {part.text for parts in rows_in(*trees) for place, part in enumerate(parts) if _multiplies(parts, place)}
    if not used or any(_vector_name(part) or part.kind == "grid" for part in walk(*trees) if used == {"×", "·"}):
        return list(trees)
    times = "·" if used == {"·"} else "×"
    return [rewritten(tree, multiplied) for tree in trees]


def _multiplies(parts: Sequence[Part], place: int) -> bool:
    """Whether a part is a multiplication sign, as the star of `z^*` is not."""
    if not is_sign(parts[place], _TIMES):
        return False
    after = neighbours(parts, place)[1]
    return is_operand(after) or after.kind == "function" or is_sign(after, "([−√|£$€")


def with_same_colons(trees: Sequence[Part]) -> list[Part]:
    """Colons are spaced as in a ratio, unless every one of them could be that of a time, such as 9:05."""
    colons = [
        neighbours(parts, place) for parts in rows_in(*trees) for place, part in enumerate(parts) if _is_colon(part)
    ]
    between_numbers = [
        f"{before.text}:{after.text}" for before, after in colons if before.kind == after.kind == "number"
    ]
    if not between_numbers or not all(re.fullmatch(r"\d\d?:\d\d", numbers) for numbers in between_numbers):
        return list(trees)

    def closed_up(parts: Sequence[Part]) -> Iterator[Part]:
        return (Part("sign", ":") if _is_colon(part) else part for part in parts)

    return [rewritten(tree, closed_up) for tree in trees]


def _is_colon(part: Part) -> bool:
    return part == Part("operator", ":")


def with_same_emphasis(trees: Sequence[Part]) -> list[Part]:
    """A letter that one option marks as a vector is marked in all. Bold and colour go, unless they pick out a part."""
    vectors = {name: part for part in walk(*trees) if (name := _vector_name(part))}

    def marked(part: Part) -> Iterator[Part]:
        if name := _vector_name(part):
            yield vectors[name]
        elif part.kind == "letter" and part.text not in vectors:
            yield from (vectors.get(letter, Part("letter", letter)) for letter in part.text)
        elif part.kind == "letter":
            yield vectors[part.text]
        else:
            yield part._replace(parts=tuple(new for child in part.parts for new in marked(child)))

    trees = [_without_emphasis(tree) for tree in trees]
    return [next(marked(tree)) for tree in trees] if vectors else trees


def _vector_name(part: Part) -> str:
    """The letters of a vector that is bold, underlined or under an arrow, or nothing."""
    if part.kind == "letter":
        is_bold = len(part.text) == 1 and "BOLD" in unicodedata.name(part.text, "")
        return unicodedata.normalize("NFKC", part.text) if is_bold else ""
    is_marked = part.kind == "bold" or (part.kind, at(part.parts, 1).text) in (("over", "→"), ("under", "―"))
    content = part.parts[0].parts if is_marked else ()
    return content[0].text if len(content) == 1 and content[0].kind == "letter" else ""


def _without_emphasis(tree: Part) -> Part:
    """An option that is bold, coloured or boxed from end to end, without that."""
    shown = [part for part in tree.parts if part.kind not in ("gap", "operator")]
    if not shown or any(part.kind not in ("bold", "colour", "box") for part in shown) or all(map(_vector_name, shown)):
        return tree
    if all(child.kind == "sign" for part in shown for child in part.parts[0].parts):  # a red star and a blue one differ
        return tree
    parts = (child for part in tree.parts for child in (part.parts[0].parts if part in shown else [part]))
    return tree._replace(parts=tuple(parts))
