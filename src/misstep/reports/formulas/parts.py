"""The tree of a formula.

It holds only known kinds of part, and all that a user typed is text at a leaf. A printer that escapes its leaves is
therefore safe, whatever the formula held.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

COLOURS = {
    "red": "c0392b",
    "blue": "1f5fbf",
    "green": "1e7d3c",
    "gold": "b8860b",
    "orange": "c96a0a",
    "purple": "7a3db8",
}

Kind = Literal[
    "number", "letter", "word", "function", "text", "operator", "sign", "space", "blank",  # leaves
    "row", "fenced", "fraction", "stack", "root", "scripts", "over", "under", "grid", "line", "unit",
    "bold", "colour", "box", "strike", "phantom",
    "gap", "letters", "hyphen", "superscript", "subscript",  # only until the formula is arranged
]  # fmt: skip


class Part(NamedTuple):
    """A part of a formula. What `text` and `parts` hold depends on the kind.

    | Kind | `text` | `parts` |
    |---|---|---|
    | letter, word | in italics, and upright | |
    | operator, sign | with space round it, and without | |
    | space | its width in em | |
    | fenced | | opening, content, closing |
    | root | | content, index |
    | scripts | | base, subscript, superscript |
    | over, under | | base, mark |
    | grid | l, c or r for each column, with `|` for a rule | lines |
    | line | `ruled` if a rule runs above it | cells |
    | colour | a key of `COLOURS` | content |
    | gap | a typed space or line break; empty in LaTeX, which ignores it | |
    | letters | typed as plain text, and not yet known to be a word or algebra | |
    | hyphen | typed as plain text, and not yet known to be a dash or a minus | |

    A part that is absent is `NOTHING`.
    """

    kind: Kind
    text: str = ""
    parts: tuple["Part", ...] = ()


class UnprintableError(Exception):
    """A formula is malformed or too deep to typeset, so it is shown as it was typed."""


NOTHING = Part("row")
MINUS = Part("operator", "−")
COMMA, SLASH, CARET, RADICAL = (Part("sign", sign) for sign in ",/^√")
BLANK = Part("blank")
ONE_LINE = "typed on one line"
"""The text of a fraction, root or power that was built from plain signs, until the formula is finished."""
RELATIONS = frozenset("=≠≈≡<>≤≥⩽⩾")
OPENINGS, CLOSINGS = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")
SUFFIXES = frozenset("!°%′")

_SIGNS = OPENINGS | CLOSINGS | SUFFIXES | frozenset("|‖.,;/?'\"“”$£€¥₹¢…⋯★⋆☆△◯○□◻◼∞∅√^_∠")
_OPERANDS = frozenset(("number", "letter", "word", "blank", "fenced", "fraction", "root", "scripts", "over", "under"))
_OPERANDS |= frozenset(("bold", "colour", "box", "strike", "unit"))
_VALUES = frozenset("★⋆☆△◯○□◻◼∞∅")


def row(parts: Iterable[Part]) -> Part:
    return Part("row", parts=tuple(parts))


def symbol(character: str) -> Part:
    """The leaf for one character of mathematics."""
    if character.isalpha():
        is_upright = character.isupper() and not character.isascii()  # such as Δ and ℝ
        return Part("word" if is_upright else "letter", character)
    if character == "-":
        return MINUS
    return Part("sign" if character in _SIGNS else "operator", character)


def is_operand(part: Part) -> bool:
    """Whether a part stands for a value."""
    return part.kind in _OPERANDS or (part.kind == "sign" and part.text in _VALUES)


def is_function(part: Part) -> bool:
    """Whether a part is a function's name, with or without a power or a base."""
    return (part.parts[0] if part.kind == "scripts" else part).kind == "function"


def is_sign(part: Part, signs: Container[str]) -> bool:
    """Whether a part is one of some signs or operators."""
    return part.kind in ("sign", "operator") and len(part.text) == 1 and part.text in signs


def at(parts: Sequence[Part], place: int) -> Part:
    """The part at a place, or `NOTHING` beyond either end."""
    return parts[place] if 0 <= place < len(parts) else NOTHING


def nearest(parts: Sequence[Part], place: int, step: int) -> int:
    """The place of the next part (step 1) or the last one (step -1) that is no gap. It may lie beyond the row."""
    place += step
    while at(parts, place).kind == "gap":
        place += step
    return place


def neighbours(parts: Sequence[Part], place: int) -> tuple[Part, Part]:
    """The parts before and after a place, across any gaps."""
    return at(parts, nearest(parts, place, -1)), at(parts, nearest(parts, place, 1))


def walk(*trees: Part) -> Iterator[Part]:
    """Every part of some trees."""
    waiting = list(trees)
    while waiting:
        part = waiting.pop()
        yield part
        waiting += part.parts


def rows_in(*trees: Part) -> Iterator[tuple[Part, ...]]:
    """The parts of each row in some trees."""
    return (part.parts for part in walk(*trees) if part.kind == "row")


def rewritten(tree: Part, rewrite: Callable[[Sequence[Part]], Iterable[Part]]) -> Part:
    """A tree with each of its rows rewritten, the innermost first."""
    parts = tuple([rewritten(part, rewrite) if part.parts else part for part in tree.parts])
    return Part(tree.kind, tree.text, tuple(rewrite(parts)) if tree.kind == "row" else parts)


def columns_of(grid: Part) -> list[tuple[str, bool]]:
    """Each column's alignment (l, c or r), and whether a rule follows it."""
    return [(align, bool(bar)) for align, bar in re.findall(r"([lcr])(\|?)", grid.text)]
