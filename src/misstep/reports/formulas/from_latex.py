"""LaTeX as the flat rows of a formula."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from misstep.maths.latex.commands import COMMANDS, ENVIRONMENTS, Command, in_alphabet, rare_symbol
from misstep.maths.latex.reader import LINE_BREAK, LatexNode, as_typed, lines_of, read_latex
from misstep.reports.formulas.arranging import arranged
from misstep.reports.formulas.parts import BLANK, COLOURS, NOTHING, Kind, Part, UnprintableError, row, symbol

LONGEST = 4000

_ESCAPED_UNDERSCORES = re.compile(r"(?:\\?_){2,}")
_DEGREE = Part("sign", "°")
_CHARACTERS = {"__": BLANK, "~": Part("space", "0.2"), "'": symbol("′")}
_SAME_KIND: dict[str, Kind] = {"box": "box", "strike": "strike", "phantom": "phantom", "fraction": "fraction"}


@lru_cache(maxsize=8192)
def read_formula(latex: str) -> Part:
    """A formula, ready to print. One that is malformed, too long or too deep comes back as the text that was typed."""
    try:
        return arranged(flat_formula(latex))
    except UnprintableError:
        return Part("text", latex.strip())


def flat_formula(latex: str) -> Part:
    """A formula before it is arranged. Raises `UnprintableError`."""
    if len(latex) > LONGEST:
        raise UnprintableError
    nodes = read_latex(_ESCAPED_UNDERSCORES.sub("__", latex))
    return row([_grid("l", lines_of(nodes))] if LINE_BREAK in nodes else _parts(nodes))


def _parts(nodes: Sequence[LatexNode]) -> Iterator[Part]:
    """The parts of a row. A colour and `\\over` act on the rest of their group."""
    commands = [COMMANDS.get(node.text) if node.kind == "command" else None for node in nodes]
    roles = [command and command.role for command in commands]
    if "infix" in roles:
        if roles.count("infix") > 1:
            raise UnprintableError
        place = roles.index("infix")
        halves = row(_parts(nodes[:place])), row(_parts(nodes[place + 1 :]))
        yield Part("fraction", parts=halves) if nodes[place].text == "over" else _binomial(*halves)
        return
    switches = [place for place, role in enumerate(roles) if role == "colour"]
    for start, end in zip([-1, *switches], [*switches, len(nodes)], strict=True):
        parts = [part for place in range(start + 1, end) for part in _parts_at(nodes, place)]
        yield from _coloured(nodes[start].children[0], parts) if start >= 0 else parts


def _parts_at(nodes: Sequence[LatexNode], place: int) -> list[Part]:
    """A node's parts. A name in braces, such as `{tan}` or `\\mathrm{~cm}`, stays together under a power."""
    parts = _node_parts(nodes[place])
    has_script = place + 1 < len(nodes) and nodes[place + 1].kind == "script"
    is_name = bool(nodes[place].children and parts) and all(part.kind in ("letter", "word", "space") for part in parts)
    return [row(parts)] if has_script and is_name else parts


def _node_parts(node: LatexNode) -> list[Part]:
    match node.kind:
        case "number":
            return [Part("number", node.text)]
        case "letters":
            return [Part("letter", node.text)]
        case "gap":
            return [Part("gap")]
        case "character":
            return [_CHARACTERS.get(node.text) or symbol(node.text)]
        case "group" if node.children == (LatexNode("character", ","),):
            return [Part("number", ",")]
        case "group":
            return list(_parts(node.children)) or [NOTHING]
        case "script":
            script = _argument(node.children[0])
            if node.text == "^" and [part.text for part in script.parts if part.kind != "gap"] in (["∘"], ["°"]):
                return [_DEGREE]
            return [Part("superscript" if node.text == "^" else "subscript", parts=(script,))]
        case "environment":
            return [_environment(node)]
        case "command" if node.text in COMMANDS:
            return _command_parts(COMMANDS[node.text], node.children)
        case "command" if node == LINE_BREAK:
            return [Part("space", "1")]
        case "command":
            character = rare_symbol(node.text)
            return [symbol(character) if character else Part("function", f"\\{node.text}")]
    raise UnprintableError


def _argument(node: LatexNode) -> Part:
    return row(_parts(node.children if node.kind == "group" else [node]))


def _command_parts(command: Command, arguments: Sequence[LatexNode]) -> list[Part]:
    """The parts of a command whose arguments are text or names. The rest go to `_built`."""
    match command.role:
        case "symbol":
            return [symbol(command.printed)]
        case "function" | "space":
            return [Part(command.role, command.printed)]
        case "ignored":
            return []
        case "delimiter" if arguments[0].text == ".":
            return [Part("sign")]
        case "text":
            words = Part("text", _words(arguments[0]))
            return [Part("bold", parts=(row([words]),)) if command.printed else words]
        case "named function" if (name := _words(arguments[0]).strip()).isalpha():
            return [Part("function", name)]
        case "alphabet" | "bold" if command.printed and re.fullmatch("[A-Za-z]", letter := as_typed(arguments[0])):
            return [symbol(in_alphabet(letter, command.printed))]
        case "coloured":
            return _coloured(arguments[0], _argument(arguments[1]).parts)
        case "macro" | "colour" | "infix":
            raise UnprintableError
    return _built(command, [_argument(argument) for argument in arguments])


def _built(command: Command, rows: Sequence[Part]) -> list[Part]:
    first, last = rows[0], rows[-1]
    match command.role:
        case role if role in _SAME_KIND:
            return [Part(_SAME_KIND[role], parts=tuple(rows))]
        case "binomial":
            return [_binomial(first, last)]
        case "root":
            return [Part("root", parts=(first, last if len(rows) > 1 else NOTHING))]
        case "over" | "under":
            return [Part(command.role, parts=(first, Part("sign", command.printed)))]
        case "set over" | "set under":
            return [Part("over" if command.role == "set over" else "under", parts=(last, first))]
        case "labelled arrow":
            return [Part("over", parts=(symbol(command.printed), first))]
        case "negation":
            return [Part("operator", "".join(part.text for part in first.parts) + "\N{COMBINING LONG SOLIDUS OVERLAY}")]
        case "modulus":
            return [Part("space", "0.5"), symbol("("), Part("function", "mod"), *first.parts, symbol(")")]
        case "upright" | "named function":
            return [part._replace(kind="word") if part.kind == "letter" else part for part in first.parts]
        case "bold":
            return [Part("bold", parts=(row(part for part in first.parts if part.kind != "gap"),))]
    return list(last.parts)


def _words(node: LatexNode) -> str:
    """An argument that is prose."""
    if node.kind == "fault":
        raise UnprintableError
    if node.kind == "gap" or node.text == "~":
        return " "
    if node.kind == "command" and not node.children:
        command = COMMANDS.get(node.text)
        if command is None:
            return rare_symbol(node.text) or f"\\{node.text}"
        return " " if command.role == "space" else command.printed
    return ("" if node.kind == "command" else node.text) + "".join(map(_words, node.children))


def _coloured(colour: LatexNode, parts: Sequence[Part]) -> list[Part]:
    name = as_typed(colour)
    return [Part("colour", name, (row(parts),))] if name in COLOURS else list(parts)


def _binomial(top: Part, bottom: Part) -> Part:
    return Part("fenced", parts=(symbol("("), Part("stack", parts=(top, bottom)), symbol(")")))


def _environment(node: LatexNode) -> Part:
    environment, (columns, *lines) = ENVIRONMENTS[node.text], node.children
    grid = _grid(environment.columns or as_typed(columns), lines)
    if not environment.opening:
        return grid
    return Part("fenced", parts=(Part("sign", environment.opening), row([grid]), Part("sign", environment.closing)))


def _grid(columns: str, lines: Sequence[LatexNode]) -> Part:
    """`columns` are repeated if the lines have more cells than that."""
    width = max((len(line.children) for line in lines), default=1)
    given = re.findall(r"[lcr]\|?", columns) or ["c"]
    return Part(
        "grid",
        "".join((given * width)[:width]).rstrip("|"),
        tuple(Part("line", line.text, tuple(map(_argument, line.children))) for line in lines),
    )
