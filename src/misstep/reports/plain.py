"""Text for places that cannot typeset, such as Google Forms and a workbook's cells: `\\frac{x+1}{2}` is `(x + 1)/2`."""

import re
from functools import lru_cache

from misstep.reports.formula import NOTHING, Node, read_latex
from misstep.reports.text_segments import Blank, Formula, Piece, Table, pieces

_RAISED = str.maketrans("0123456789+−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ")
_LOWERED = str.maketrans("0123456789+−n", "₀₁₂₃₄₅₆₇₈₉₊₋ₙ")
_COMBINING = {"˙": "\u0307", "―": "\u0305", "¯": "\u0305", "^": "\u0302", "→": "\u20d7"}
_BLANK = "____"


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Text with its LaTeX spelt in Unicode, and brackets wherever the meaning needs them. The rest is as typed."""
    return re.sub(r" *\n\s*", "\n", "".join(map(_piece, pieces(text, bare=False)))).strip()


def _piece(piece: Piece) -> str:
    match piece:
        case Formula(latex, display):
            spelt = re.sub(" +", " ", _spelt(read_latex(latex)).replace("\xa0", " ")).strip()
            return f"\n{spelt}\n" if display else spelt
        case Blank():
            return _BLANK
        case Table(rows):
            lines = (" | ".join("".join(map(_piece, cell)) for cell in row) for row in rows)
            return "\n" + "\n".join(lines) + "\n"
        case _:
            return piece


def _spelt(node: Node) -> str:
    match node.kind, node.parts:
        case "operator", _:
            return f" {node.text} "
        case "sign", _ if node.text == ",":
            return ", "
        case "word", _ if len(node.text) > 1:
            return f" {node.text} "
        case (("space" | "phantom"), _):
            return " "
        case "blank", _:
            return _BLANK
        case "fraction", (top, bottom):
            return f"{_grouped(top)}/{_grouped(bottom)}"
        case "stack", (top, bottom):
            return f"{_spelt(top)}; {_spelt(bottom)}"
        case "root", (content, index):
            return f"{_script(index, _RAISED, '')}√{_grouped(content)}"
        case "scripts", (base, low, high):
            spelt = _grouped(base) if base.kind in ("fraction", "root", "scripts") else _spelt(base).rstrip()
            return spelt + _script(low, _LOWERED, "_") + _script(high, _RAISED, "^")
        case "over", (base, mark) if mark.text in _COMBINING:
            return "".join(character + _COMBINING[mark.text] for character in _spelt(base))
        case "under", (base, mark) if mark.text in _COMBINING:
            return _spelt(base)
        case "grid", lines:
            return "\n".join(" ".join(map(_spelt, line.parts)) for line in lines)
        case "box", (content,):
            return f"[{_spelt(content)}]"
        case "row", parts:
            return "".join(map(_in_row, (NOTHING, *parts), parts, (*parts[1:], NOTHING)))
    return "".join(map(_spelt, node.parts)) or node.text


def _in_row(before: Node, node: Node, after: Node) -> str:
    """On one line, a fraction or a root needs setting apart from whatever it touches."""
    spelt = _spelt(node)
    touches = after.kind in ("number", "letter", "fenced", "fraction", "root", "scripts")
    if node.kind == "fraction" and before.kind == "number" and all(part.kind == "number" for part in node.parts):
        return f" {spelt}{' ' * touches}"
    if node.kind == "fraction" and (touches or before.text == "/" or before.kind in ("number", "letter", "scripts")):
        return f"({spelt})"
    if touches and (node.kind == "root" or (node.kind == "scripts" and "^" in spelt)):
        return f"({spelt})"
    return spelt


def _grouped(node: Node) -> str:
    spelt = _spelt(node).strip()
    single = node.kind in ("number", "letter", "fenced", "blank", "scripts") or len(spelt) == 1
    return spelt if single else f"({spelt})"


def _script(node: Node, table: dict[int, int], sign: str) -> str:
    spelt = _spelt(node).replace(" ", "")
    if spelt in ("", "′") or all(ord(character) in table for character in spelt):
        return spelt.translate(table)
    return sign + _grouped(node)
