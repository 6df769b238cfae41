"""The one reader of LaTeX. It accepts any text, and keeps its spaces, so prose with commands in it can be read too."""

import re
from typing import Literal, NamedTuple

from misstep.maths.latex.commands import COMMANDS, ENVIRONMENTS

DEEPEST = 60


class LatexNode(NamedTuple):
    """A piece of LaTeX as it was typed. What `text` and `children` hold depends on the kind.

    | Kind | `text` | `children` |
    |---|---|---|
    | number, letters, gap, character | as typed | |
    | group | | what is between the braces |
    | script | `^` or `_` | its argument |
    | command | its name | its arguments, and last any index of a root |
    | environment | its name | a group with its columns, then its lines |
    | line | `ruled` if `\\hline` is above it | a group for each cell |
    | fault | a stray brace or the like, as typed | |

    A missing argument is a fault with no text.
    """

    kind: Literal[
        "number", "letters", "gap", "character", "group", "script", "command", "environment", "line", "fault"
    ]  # fmt: skip
    text: str = ""
    children: tuple["LatexNode", ...] = ()


LINE_BREAK = LatexNode("command", "\\")
_MISSING = LatexNode("fault")
_TOKEN = re.compile(
    r"(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)|(?P<letters>[A-Za-z]+)|(?P<gap>\s+)"
    r"|\\begin\s*\{(?P<begin>[A-Za-z]+)\*?\}|\\end\s*\{(?P<end>[A-Za-z]+)\*?\}|\\(?P<command>[A-Za-z]+|.)"
    r"|(?P<blank>_{2,})|(?P<character>.)",
    re.DOTALL,
)
_SPACES = re.compile(r"\s*")
_ROW_SPACING = re.compile(r"\[[\d.]+ ?[a-z]{2}\]")
# LaTeX would raise only the 1 of x^10, and only the sign of x^-1. Nobody who types those means that.
_WHOLE_ARGUMENT = {"^": re.compile(r"-?[0-9]+(?:\.[0-9]+)?|-[A-Za-z]"), "_": re.compile("10")}
_WHOLE_ARGUMENT["sqrt"] = _WHOLE_ARGUMENT["^"]


def read_latex(latex: str) -> list[LatexNode]:
    """The nodes of any text. What is malformed, or nested more than `DEEPEST` deep, leaves a fault among them."""
    return _Reader(latex).nodes_until(None, depth=0)[0]


def end_of_command(text: str, start: int) -> int:
    """Where the command or environment at `start` ends, with its arguments."""
    reader = _Reader(text, start)
    reader.next_nodes(depth=0)
    return reader.place


def as_typed(node: LatexNode) -> str:
    """The characters in an argument that is no mathematics, such as a colour's name or an array's columns."""
    return node.text + "".join(map(as_typed, node.children))


class _Reader:
    def __init__(self, latex: str, place: int = 0) -> None:
        self._latex, self.place = latex, place

    def nodes_until(self, closing: str | None, depth: int) -> tuple[list[LatexNode], bool]:
        """The nodes before `closing`, which is `}`, `]` or `end`, and whether it was there."""
        nodes: list[LatexNode] = []
        while token := _TOKEN.match(self._latex, self.place):
            if closing == ("end" if token["end"] else token["character"] or ""):
                self.place = token.end()
                return nodes, True
            nodes += self._nodes_from(token, depth)
        return nodes, False

    def next_nodes(self, depth: int) -> list[LatexNode]:
        """One node. If it is never closed, there is a fault instead, and then what was inside."""
        token = _TOKEN.match(self._latex, self.place)
        return self._nodes_from(token, depth) if token else [_MISSING]

    def _nodes_from(self, token: re.Match[str], depth: int) -> list[LatexNode]:
        self.place, text = token.end(), token[0]
        match token.lastgroup:
            case "number" | "letters" | "gap" as kind:
                return [LatexNode(kind, text)]
            case "character" | "blank" if text not in ("{", "}", "^", "_"):
                return [LatexNode("character", text)]
        if depth >= DEEPEST or text == "}" or token["end"]:
            return [LatexNode("fault", text)]
        if token["command"]:
            return [self._command(token["command"], depth + 1)]
        if token["begin"] in ENVIRONMENTS:
            return self._environment(token, depth + 1)
        if text in "^_":
            return [LatexNode("script", text, (self._argument(text, depth + 1),))]
        if text == "{":
            inside, is_closed = self.nodes_until("}", depth + 1)
            return [LatexNode("group", children=tuple(inside))] if is_closed else [LatexNode("fault", text), *inside]
        return [LatexNode("fault", text)]

    def _command(self, name: str, depth: int) -> LatexNode:
        if name == LINE_BREAK.text and (spacing := _ROW_SPACING.match(self._latex, self.place)):
            self.place = spacing.end()
        index = []
        if name == "sqrt" and self._next_character() == "[":
            self.place = self._latex.index("[", self.place) + 1
            inside, is_closed = self.nodes_until("]", depth)
            index = [LatexNode("group", children=(*inside, *[_MISSING] * (not is_closed)))]
        count = COMMANDS[name].arguments if name in COMMANDS else 0
        return LatexNode("command", name, (*(self._argument(name, depth) for _ in range(count)), *index))

    def _argument(self, owner: str, depth: int) -> LatexNode:
        """A group, a command or a single character."""
        character = self._next_character()
        if character in ("", "}", "&") or self._latex.startswith(("\\end", "\\\\", "\\)"), self.place):
            return _MISSING
        self.place = self._latex.index(character, self.place)
        if owner in _WHOLE_ARGUMENT and (whole := _WHOLE_ARGUMENT[owner].match(self._latex, self.place)):
            self.place = whole.end()
            nodes = read_latex(whole[0])
        elif character.isalnum() or character == ".":
            self.place += 1
            nodes = read_latex(character)
        else:
            nodes = self.next_nodes(depth)
        return nodes[0] if len(nodes) == 1 else LatexNode("group", children=tuple(nodes))

    def _next_character(self) -> str:
        spaces = _SPACES.match(self._latex, self.place)
        assert spaces
        return self._latex[spaces.end() : spaces.end() + 1]

    def _environment(self, begin: re.Match[str], depth: int) -> list[LatexNode]:
        has_columns = not ENVIRONMENTS[begin["begin"]].columns and self._next_character() == "{"
        columns = self._argument("", depth) if has_columns else LatexNode("group")
        body, is_closed = self.nodes_until("end", depth)
        if not is_closed:
            return [LatexNode("fault", begin[0]), *[columns] * has_columns, *body]
        return [LatexNode("environment", begin["begin"], (columns, *lines_of(body)))]


def lines_of(body: list[LatexNode]) -> list[LatexNode]:
    """Nodes split into lines at `\\\\`, and into cells at `&`. An empty line is left out, unless it is ruled."""
    lines = []
    cells: list[list[LatexNode]] = [[]]
    is_ruled = False
    for node in (*body, LINE_BREAK):
        if node == LINE_BREAK:
            if is_ruled or len(cells) > 1 or any(child.kind != "gap" for child in cells[0]):
                groups = tuple(LatexNode("group", children=tuple(cell)) for cell in cells)
                lines.append(LatexNode("line", "ruled" * is_ruled, groups))
            cells, is_ruled = [[]], False
        elif node == LatexNode("character", "&"):
            cells.append([])
        elif node == LatexNode("command", "hline"):
            is_ruled = True
        else:
            cells[-1].append(node)
    return lines
