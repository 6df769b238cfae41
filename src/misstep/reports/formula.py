"""LaTeX, read into a small tree that pages, print and plain text are all written from.

The tree holds only known kinds of node, and everything else is text at a leaf. A printer that escapes its leaves is
therefore safe, whatever the LaTeX held.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

LONGEST = 4000
DEEPEST = 60
COLOURS = {
    "red": "c0392b",
    "blue": "1f5fbf",
    "green": "1e7d3c",
    "gold": "b8860b",
    "orange": "c96a0a",
    "purple": "7a3db8",
}

Kind = Literal[
    "number", "letter", "word", "text", "operator", "sign", "space", "blank",  # leaves
    "row", "fenced", "fraction", "stack", "root", "scripts", "over", "under", "grid", "line",
    "bold", "colour", "box", "strike", "phantom",
]  # fmt: skip


class Node(NamedTuple):
    """A part of a formula. What `text` and `parts` hold depends on the kind.

    | Kind | `text` | `parts` |
    |---|---|---|
    | space | its width in em | |
    | fenced | | opening, content, closing |
    | root | | content, index |
    | scripts | | base, subscript, superscript |
    | over, under | | base, mark |
    | grid | l, c or r for each column, with `|` for a rule | lines |
    | line | `ruled` if a rule runs above it | cells |
    | colour | a key of `COLOURS` | content |

    A `sign` is an operator with no space round it. A part that is absent is `NOTHING`.
    """

    kind: Kind
    text: str = ""
    parts: tuple["Node", ...] = ()


NOTHING = Node("row")

_BLANK = "\N{OPEN BOX}"
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<!\\)%", r"\\%"),  # teachers mean per cent; LaTeX would drop the rest of the line
        (r"(?:\\?_){2,}", _BLANK),
        (r"\^\s*(?:\{\s*\\(?:circ|degree)\s*\}|\\(?:circ|degree)\b)", "°"),
        (r"\{,\}", ","),
        (r"\\(begin|end)\{(?:aligned|split)\}", r"\\\1{align*}"),
        (r"\\(begin|end)\{gathered\}", r"\\\1{matrix}"),
        (r"\\(begin|end)\{tabular\}", r"\\\1{array}"),
        (r"\\textcolor\s*(\{\w+\})\s*\{", r"{\\color\1"),
        (r"\\euro\b", "€"),
    ]
]
_SIGNS = frozenset("()[]{}|.,/!?'′°%$£€¥…★☆△◯○□◻")
_OPERATORS = frozenset("+−×÷·⋅=≠≈≡<>≤≥±→:")
_BRACKETS = {"(": ")", "[": "]"}
_ENCLOSURES: dict[str, Kind] = {"box": "box", "updiagonalstrike": "strike", "downdiagonalstrike": "strike"}


@lru_cache(maxsize=8192)
def read_latex(latex: str) -> Node:
    """Read a formula. One that is malformed, too long or too deep comes back as the text that was typed."""
    if simple := re.fullmatch(r"\\frac\{([0-9]+)\}\{([0-9]+)\}", latex):  # most of a class's answers
        return Node("fraction", parts=tuple(Node("number", digits) for digits in simple.groups()))

    from latex2mathml.converter import convert_to_element

    as_typed = Node("text", latex.strip())
    if len(latex) > LONGEST or re.search(r"\\(def|(re)?newcommand|newenvironment)\b", latex):  # macros can explode
        return as_typed
    for pattern, replacement in _RESPELLINGS:
        latex = pattern.sub(replacement, latex)
    try:
        return _row(convert_to_element(latex), 0)
    except Exception:  # the converter's dozen errors share no base class, and it lets IndexError and the like through
        return as_typed


def _node(element: Element, depth: int) -> Node:
    if depth > DEEPEST:
        raise RecursionError
    if element.tag in ("mn", "mi", "mo", "mtext"):
        leaf = _leaf(element)
        return Node("bold", parts=(leaf,)) if "bold" in element.get("mathvariant", "") else leaf
    match element.tag:
        case "mspace":
            width = re.fullmatch(r"(\d?\.?\d+)em", element.get("width", ""))
            return Node("space", str(min(float(width[1]), 4)) if width else "1" if element.get("linebreak") else "0.2")
        case "mtable":
            return _grid(element, depth)
        case "mstyle" if element.get("mathcolor", "") in COLOURS:
            return Node("colour", element.attrib["mathcolor"], (_row(element, depth),))
        case "menclose" if element.get("notation", "") in _ENCLOSURES:
            return Node(_ENCLOSURES[element.attrib["notation"]], parts=(_row(element, depth),))
        case "mphantom":
            return Node("phantom", parts=(_row(element, depth),))
        case "msqrt":
            return Node("root", parts=(_row(element, depth), NOTHING))
        case "mfrac" | "mroot" | "msup" | "msub" | "msubsup" | "munderover" | "mover" | "munder":
            return _compound(element, tuple(_node(child, depth + 1) for child in element))
    return _row(element, depth)


def _compound(element: Element, parts: tuple[Node, ...]) -> Node:
    first, second, *_ = parts
    match element.tag:
        case "mfrac":
            return Node("stack" if element.get("linethickness") == "0" else "fraction", parts=(first, second))
        case "mroot":
            return Node("root", parts=(first, second))
        case "msup":
            return Node("scripts", parts=(first, NOTHING, second))
        case "msub":
            return Node("scripts", parts=(first, second, NOTHING))
        case "mover" | "munder":
            return Node("over" if element.tag == "mover" else "under", parts=(first, second))
    return Node("scripts", parts=(first, second, parts[2]))


def _leaf(element: Element) -> Node:
    # The converter writes its own symbols as hexadecimal references, and passes the user's text through as it is.
    text = re.sub(r"&#x[0-9A-Fa-f]+;", lambda reference: unescape(reference[0]), element.text or "")
    if text == _BLANK:
        return Node("blank")
    if element.tag == "mtext":
        return Node("text", re.sub(r"\\([%$&#_{}])", r"\1", text))
    if element.tag == "mn":
        return Node("number", text)
    if text in _SIGNS:
        return Node("sign", text)
    if text in _OPERATORS or (element.tag == "mo" and len(text) == 1):
        return Node("operator", text)
    italic = len(text) == 1 and text.isalpha() and element.get("mathvariant") != "normal"
    return Node("letter" if italic else "word", text)


def _row(children: Iterable[Element], depth: int) -> Node:
    elements = list(children)
    if any(element.get("linebreak") == "newline" for element in elements):
        return _broken_into_lines(elements, depth)
    parts = [_node(element, depth + 1) for element in elements]
    if len(parts) >= 2 and elements[0].get("fence") and elements[-1].get("fence"):
        return Node("fenced", parts=(parts[0], _joined(parts[1:-1]), parts[-1]))
    return _joined(parts)


def _broken_into_lines(elements: list[Element], depth: int) -> Node:
    lines: list[list[Element]] = [[]]
    for element in elements:
        if element.get("linebreak") == "newline":
            lines.append([])
        else:
            lines[-1].append(element)
    return Node("grid", "l", tuple(Node("line", parts=(_row(line, depth + 1),)) for line in lines if line))


def _joined(parts: list[Node]) -> Node:
    """A row in which `1,000` is one number, a leading minus hugs its operand, and brackets grow with their content."""
    row: list[Node] = []
    for part in parts:
        if part.kind == "number" and len(row) > 1 and row[-1] == Node("sign", ",") and row[-2].kind == "number":
            row[-2:] = [Node("number", f"{row[-2].text},{part.text}")]
        elif part.text in ("−", "+", "±") and _expects_operand(row):
            row.append(Node("sign", part.text))
        elif part.kind == "scripts" and _close_bracket(row, part.parts[0]):
            row[-1] = Node("scripts", parts=(row[-1], *part.parts[1:]))
        elif not _close_bracket(row, part):
            row.append(part)
    return row[0] if len(row) == 1 else Node("row", parts=tuple(row))


def _expects_operand(row: list[Node]) -> bool:
    if not row or row[-1].kind == "operator" or row[-1].text in ("(", "[", "{", ",", "/"):
        return True
    return row[-1].text == "|" and row.count(row[-1]) % 2 == 1


def _close_bracket(row: list[Node], closing: Node) -> bool:
    """Fold the end of the row into one fenced node, if `closing` closes a bracket that is open there."""
    if closing.kind == "sign" and closing.text in _BRACKETS.values():
        for at in reversed(range(len(row))):
            if row[at].kind == "sign" and row[at].text in _BRACKETS:
                row[at:] = [Node("fenced", parts=(row[at], Node("row", parts=tuple(row[at + 1 :])), closing))]
                return True
    return False


def _grid(table: Element, depth: int) -> Node:
    rows = [row for row in table if len(row)]
    rules = ["none", *table.get("rowlines", "").split(), *["none"] * len(rows)]
    bars = [*table.get("columnlines", "").split(), *["none"] * sum(map(len, rows))]
    widest = max(rows, key=len)
    columns = "".join(
        cell.get("columnalign", "center")[0] + "|" * (bar == "solid") for cell, bar in zip(widest, bars, strict=False)
    )
    lines = (
        Node("line", "ruled" * (rule == "solid"), tuple(_row(cell, depth + 1) for cell in row))
        for row, rule in zip(rows, rules, strict=False)
    )
    return Node("grid", columns, tuple(lines))


def columns_of(grid: Node) -> list[tuple[str, bool]]:
    """Each column's alignment (l, c or r), and whether a rule follows it."""
    return [(align, bool(bar)) for align, bar in re.findall(r"([lcr])(\|?)", grid.text)]
