"""LaTeX as the plain text that the grammar reads."""

import re
from collections.abc import Sequence
from itertools import pairwise

from misstep.maths.latex.commands import COMMANDS, ENVIRONMENTS, in_alphabet
from misstep.maths.latex.reader import LatexNode, read_latex

_THIN_SPACE = "\N{THIN SPACE}"
_THOUSANDS_MARK = re.compile(rf"(?<=\d)(?:{_THIN_SPACE}|\{{,\}})(?=\d{{3}}(?!\d))")
_ONE_TERM = re.compile(r"\{(?:\d*[A-Za-z]+|[\d.]+|[\d.]*[A-Za-z\\ ]*\([^,]*\))\}")
_RECURRING = re.compile(
    r"(?<!\d)(\d*+) ?\. ?(\d*+) ?\\(?:dot\{(\d)\} ?(?:(\d*+) ?\\dot\{(\d)\})?|(?:overline|bar)\{(\d+)\})"
)


def without_layout(latex: str) -> str:
    """LaTeX as text that the grammar reads: each command becomes its sign, and spacing and styles go.

    Prose is kept, and so is any command that the grammar has no sign for.
    """
    text = _THOUSANDS_MARK.sub("", _text_of(read_latex(latex))).replace(_THIN_SPACE, " ")
    return _RECURRING.sub(_recurring, text)


def _recurring(decimal: re.Match[str]) -> str:
    repeating = "".join(filter(None, decimal.groups()[2:]))
    return f" recurring({decimal[1]}.{decimal[2]}{repeating}, {len(repeating)}) "


def _text_of(nodes: Sequence[LatexNode]) -> str:
    """A row of nodes. An array that stands alone in brackets is a matrix, and takes the brackets for its own."""
    texts = [node.text if node.kind == "environment" else _node_text(node) for node in nodes]
    for place, (node, following) in enumerate(pairwise(nodes)):
        # Braces are not printed, so 3{ab}^2 and {(x + 1)}^2 are read as a student sees them.
        if node.kind == "group" and following.kind == "script" and _ONE_TERM.fullmatch(texts[place]):
            texts[place] = texts[place][1:-1]
    shown = [place for place, text in enumerate(texts) if text.strip()]
    for order, place in enumerate(shown):
        if nodes[place].kind != "environment":
            continue
        before, after = shown[max(order - 1, 0)], shown[min(order + 1, len(shown) - 1)]
        if (texts[before], texts[after]) in (("(", ")"), ("[", "]")):
            texts[before], texts[place], texts[after] = "", _matrix(nodes[place]), ""
        else:
            texts[place] = _node_text(nodes[place])
    return "".join(texts)


def _node_text(node: LatexNode) -> str:
    match node.kind:
        case "group":
            return _braced(node)
        case "script":
            return node.text + _node_text(node.children[0])
        case "command":
            return _command_text(node)
        case "environment":
            return _environment_text(node)
    return node.text


def _inside(argument: LatexNode) -> str:
    return _text_of(argument.children) if argument.kind == "group" else _node_text(argument)


def _braced(argument: LatexNode) -> str:
    is_malformed = any(node.kind == "fault" for node in (argument, *argument.children[:1]))
    return _inside(argument) if is_malformed else f"{{{_inside(argument)}}}"


def _command_text(node: LatexNode) -> str:
    command, arguments = COMMANDS.get(node.text), node.children
    if command is None:
        return f"\\{node.text}"
    match command.role:
        case "space" | "ignored" | "phantom" | "colour":
            return _THIN_SPACE if node.text == "," else command.plain or ""
        case "delimiter":
            return _inside(arguments[0]).removeprefix(".")
        case "root":
            return "√" + "".join(f"[{_inside(index)}]" for index in arguments[1:]) + _node_text(arguments[0])
        case "coloured":
            return _braced(arguments[1])
        case "alphabet" if command.plain is None:
            return "".join(in_alphabet(letter, command.printed) for letter in _inside(arguments[0]).strip())
    if command.plain == "" and arguments:  # a style, which leaves only its content
        content = _inside(arguments[-1])
        is_part_of_number = command.role in ("bold", "under") and re.fullmatch(r"[\d .,]+", content)
        return content.replace(" ", "") if is_part_of_number else f" {content} "
    return (f"\\{node.text}" if command.plain is None else command.plain) + "".join(map(_braced, arguments))


def _environment_text(node: LatexNode) -> str:
    if node.text == "tabular":  # a table of data is no list, and must not parse as one
        rows = (" & ".join(map(_inside, line.children)) for line in node.children[1:])
        return r"\begin{tabular}" + _braced(node.children[0]) + r" \\ ".join(rows) + r"\end{tabular}"
    match ENVIRONMENTS[node.text].closing:
        case ")" | "]":
            return _matrix(node)
        case "|":
            return f"|{_matrix(node)}|"
    return f" {_listed(node.children[1:])} "


def _cells(line: LatexNode) -> list[str]:
    return [text for cell in line.children if (text := _inside(cell).strip(" ,\n"))]


def _matrix(node: LatexNode) -> str:
    """One row or one column is a point, `(1, 2)`. Anything larger is a list of rows, `[[1, 2], [3, 4]]`."""
    rows = [cells for line in node.children[1:] if (cells := _cells(line))]
    if len(rows) > 1 and len(rows[0]) > 1:
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
    return f"({', '.join(cell for row in rows for cell in row)})"


def _listed(lines: Sequence[LatexNode]) -> str:
    """An array's cells as a list. A ruled array may be a calculation in columns, with a sign that joins two rows."""
    is_ruled = any(line.text for line in lines)
    listed = ""
    for line in lines:
        for place, cell in enumerate(_cells(line)):
            continues_equation = cell.startswith("=") or listed.endswith("=")
            continues_sum = is_ruled and (cell.startswith(("+", "-", "×")) or (line.text and not place))
            listed += (" " if continues_equation or continues_sum or not listed else ", ") + cell
    return listed.strip()
