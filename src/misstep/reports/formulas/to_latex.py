"""A formula as LaTeX, for a platform to typeset."""

import re
import unicodedata

from misstep.maths.latex.commands import COMMANDS
from misstep.reports.formulas.parts import NOTHING, Part, columns_of, walk

# MathJax has no such commands, so their symbols and names are written out.
_NOT_IN_MATHJAX = ("degree", "pounds", "euro", "cosec", "lg", "mod", "bmod")
_PLAIN_ENOUGH = ("|", "[", "]", ":", "*")
_COMMAND_FOR = {
    (command.role, command.printed): f"\\{name}{' ' * name.isalpha()}"
    for name, command in reversed(COMMANDS.items())
    if name not in _NOT_IN_MATHJAX and command.printed not in _PLAIN_ENOUGH
}
_LEAVES = {"−": "-", "°": r"^{\circ}", "^": r"\hat{}", "\\": r"\backslash ", "~": r"\sim ", "′": "'"}
_WRAPPERS = {"bold": "boldsymbol", "box": "boxed", "strike": "cancel", "phantom": "phantom", "fraction": "frac"}
_NEEDLESS_SPACE = re.compile(r"(?<=[A-Za-z]) +(?=[ {}^_()|,]|$)")
_SPACES = {"0.2": r"\ ", "0.5": r"\enspace ", "1": r"\quad ", "2": r"\qquad "}


def latex_of(formula: Part) -> str:
    """LaTeX without delimiters. It has only commands from our own table, whatever the formula's text holds."""
    return _NEEDLESS_SPACE.sub("", _latex(formula)).lstrip()


def _latex(part: Part) -> str:
    if part.kind == "grid":
        return _grid(part)
    inside = [_latex(child) for child in part.parts]
    match part.kind:
        case "number":
            return part.text.replace(",", "{,}").replace(" ", r"\ ")
        case "operator":
            return f" {_symbol(part.text).strip()} "
        case "sign" if part.text == ",":
            return ", "
        case "letter" if "BOLD" in unicodedata.name(part.text, ""):
            return rf"\mathbf{{{unicodedata.normalize('NFKC', part.text)}}}"
        case "letter" | "sign":
            return _symbol(part.text)
        case "word":
            return rf"\mathrm{{{part.text}}}" if part.text.isascii() else _symbol(part.text)
        case "function":
            return _COMMAND_FOR.get(("function", part.text)) or rf"\operatorname{{{part.text}}}"
        case "text":
            return "".join(map(_words, filter(None, re.split(r"([\\{}$%&#_^~<>])", part.text))))
        case "space":
            return _SPACES[part.text]
        case "blank":
            return r"\_\_\_"
        case "fenced" if part.parts[1].kind == "stack":
            return inside[1]
        case "fenced" if any(child.kind in ("fraction", "grid", "stack") for child in walk(part)) or "" in inside:
            return rf"\left{inside[0] or '.'}{inside[1]}\right{inside[2] or '.'}"
        case "row":  # after a space, LaTeX would take the sign of a list's next number for a subtraction
            return "".join(inside).replace(f"{_SPACES['0.5']}-", f"{_SPACES['0.5']}{{-}}")
        case "stack":
            return rf"\binom{{{inside[0]}}}{{{inside[1]}}}"
        case "root":
            return rf"\sqrt{f'[{inside[1]}]' * bool(inside[1])}{{{inside[0]}}}"
        case "scripts":
            base = f"{{{inside[0]}}}" if part.parts[0] == NOTHING or part.parts[0].kind == "scripts" else inside[0]
            return base + "".join(
                f"{sign}{{{script}}}" for sign, script in zip("_^", inside[1:], strict=True) if script
            )
        case "over" | "under" if accent := _COMMAND_FOR.get((part.kind, part.parts[1].text)):
            return f"{accent}{{{inside[0]}}}"
        case "over" | "under":
            return rf"\{part.kind}set{{{inside[1]}}}{{{inside[0]}}}"
        case "colour":
            return rf"{{\color{{{part.text}}}{{{inside[0]}}}}}"
        case kind if kind in _WRAPPERS:
            return f"\\{_WRAPPERS[kind]}" + "".join(f"{{{argument}}}" for argument in inside)
    return "".join(inside)


def _symbol(character: str) -> str:
    return _LEAVES.get(character) or _COMMAND_FOR.get(("symbol", character), character)


def _words(text: str) -> str:
    """MathJax obeys no escape inside `\\text`, so a character that needs one stands outside it."""
    return _symbol(text) if text in tuple("\\{}$%&#_^~<>") else rf"\text{{{text}}}"


def _grid(grid: Part) -> str:
    columns = "".join(align + "|" * is_ruled for align, is_ruled in columns_of(grid))
    lines = (r"\hline " * bool(line.text) + " & ".join(map(_latex, line.parts)) for line in grid.parts)
    return rf"\begin{{array}}{{{columns}}}" + r" \\ ".join(lines) + r"\end{array}"
