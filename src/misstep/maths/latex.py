"""LaTeX in a stem or an answer: where it stands, and what it says in plain text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Segment(NamedTuple):
    """A stretch of prose, or of LaTeX without its delimiters."""

    text: str
    latex: bool = False
    display: bool = False


# Single dollars follow Pandoc's rule, so that "$3 and a book $5" is money.
_DELIMITED = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)*?)\\\)|(?<!\\)\\\[(?P<block>(?:(?!\\\[).)*?)\\\]|\$\$(?P<block2>[^$]+)\$\$"
    r"|(?<![\\\d])\$(?P<inline2>[^\s$](?:[^$]*[^\s$\\])?)\$(?![\d.]?\d)",
    re.DOTALL,
)


def segments(text: str) -> Iterator[Segment]:
    """Split text into prose and delimited LaTeX."""
    done = 0
    for found in _DELIMITED.finditer(text):
        if found.start() > done:
            yield Segment(text[done : found.start()])
        kind = found.lastgroup or ""
        yield Segment(found[kind], latex=True, display=kind.startswith("block"))
        done = found.end()
    if done < len(text):
        yield Segment(text[done:])


_COMMANDS = {
    command: sign
    for sign, commands in {
        "×": "times cdot ast bullet",
        "÷": "div",
        "±": "pm",
        "≤": "le leq leqslant",
        "≥": "ge geq geqslant",
        "<": "lt",
        ">": "gt",
        "≠": "ne neq",
        "=": "equiv",
        "≈": "approx",
        "π": "pi",
        "∓": "mp",
        "∞": "infty",
        "∈": "in",
        "⟨": "langle",
        "⟩": "rangle",
        "√": "sqrt",
        "°": "circ degree",
        "£": "pounds",
        "€": "euro",
        "…": "ldots dots cdots",
        "□": "square Box blacksquare",
        "★": "bigstar star",
        "△": "triangle bigtriangleup",
        "◯": "bigcirc",
        "∪": "cup",
        "∩": "cap",
        "∖": "setminus",
        "∅": "emptyset varnothing",
        "|": "lvert rvert vert mid",
        "→": "to rightarrow longrightarrow mapsto",
        " mod ": "bmod mod pmod",
        r"\frac": "dfrac tfrac",
        " ": "quad qquad space displaystyle hline",
        "": "left right middle",
    }.items()
    for command in commands.split()
}
_FUNCTIONS = "sin cos tan sec csc cosec cot arcsin arccos arctan sinh cosh tanh ln log lg exp"
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_COMMANDS |= {name: f" {name}" for name in _FUNCTIONS.split()}
_COMMANDS |= {name: chr(code) for code, name in enumerate(_GREEK.split(), ord("α"))}
_COMMANDS |= {name.title(): _COMMANDS[name].upper() for name in _GREEK.split()}
_COMMANDS |= {f"var{name}": _COMMANDS[name] for name in ("epsilon", "theta", "phi", "rho")}
_COMMANDS |= {size + side: "" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}


def _recurring(found: re.Match[str]) -> str:
    repeating = "".join(filter(None, found.groups()[2:]))
    return f" recurring({found[1]}.{found[2]}{repeating}, {len(repeating)}) "


def _rows(found: re.Match[str]) -> str:
    """The cells of an array, as a list."""
    cells = re.split(r"\\\\|&", re.sub(r"&?\s*(=)\s*&?", r"\1", found[1]))
    listed = ", ".join(filter(None, (cell.strip(" ,\n") for cell in cells)))
    is_in_columns = r"\hline" in listed  # a calculation set out with its sign on the last row
    return " " + (re.sub(r", (?=[-+]|\\times)|, \\hline", " ", listed) if is_in_columns else listed) + " "


def _matrix(body: str) -> str:
    rows = [[cell.strip() for cell in row.split("&")] for row in body.split("\\\\") if row.strip()]
    if len(rows) > 1 and len(rows[0]) > 1:
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
    return f"({', '.join(cell for row in rows for cell in row)})"


_LATEX: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\\begin\{[pb]matrix\}(.*?)\\end\{[pb]matrix\}", lambda found: _matrix(found[1])),
    (
        r"\\left[(\[]\s*\\begin\{(?:array\}\s*\{[^{}]*|matrix)\}(.*?)\\end\{[a-z]+\}\s*\\right[)\]]",
        lambda found: _matrix(found[1]),
    ),
    (r"\\mathbb\s*(?:\{\s*R\s*\}|R)", "ℝ"),
    (r"\\begin\{(?:array\}\s*\{[^{}]*|aligned|align\*?|cases|gathered)\}(.*?)\\end\{[a-z*]+\}", _rows),
    (r"(\d*) ?\. ?(\d*) ?\\(?:dot ?\{?(\d)\}? ?(?:(\d*) ?\\dot ?\{?(\d)\}?)?|overline ?\{(\d+)\})", _recurring),
    (r"\\(?:text)?color\s*\{\w+\}|\\(?:left|right)\.", ""),
    (r"(?<=\d)(?:\\,|\{,\})(?=\d{3}(?!\d))", ""),
    (r"\\mathbf\s*\{([\d .,]+)\}", lambda found: found[1].replace(" ", "")),
    (r"\\(?:math[a-z]{2}|text[a-z]{0,2}|operatorname|boldsymbol|mbox|boxed|underline)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\([A-Za-z]+)", lambda found: _COMMANDS.get(found[1], found[0])),
    (r"(?<!\\)\\[,;:! ()\[\]]", " "),
    (r"\\([%$_&#])", r"\1"),
    (r"\\frac\s*(\w)\s*(\w)", r"\\frac{\1}{\2}"),
]
_COMPILED = [(re.compile(pattern, re.DOTALL), new) for pattern, new in _LATEX]


def without_layout(latex: str) -> str:
    """LaTeX as text that the grammar reads: each command becomes its sign, and spacing and styles go."""
    for pattern, new in _COMPILED:
        latex = pattern.sub(new, latex)
    return latex
