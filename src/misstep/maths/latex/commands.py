"""The table of LaTeX's commands and environments: what each one takes, prints and says to the grammar."""

import unicodedata
from typing import Literal, NamedTuple

Role = Literal[
    "symbol", "function", "space", "ignored", "delimiter",
    "fraction", "binomial", "root", "over", "under", "set over", "set under", "labelled arrow", "negation", "modulus",
    "text", "upright", "named function", "bold", "alphabet", "content", "box", "strike", "phantom",
    "colour", "coloured", "infix", "macro",
]  # fmt: skip


class Command(NamedTuple):
    """`printed` is a symbol, a name, an accent or a width in em, according to the role.

    `plain` is what the grammar is given for the command itself. If it is None, the command keeps its name.
    """

    role: Role
    printed: str = ""
    plain: str | None = None
    arguments: int = 0


class Environment(NamedTuple):
    """`columns` repeats across the page. If it is empty, the environment takes its columns as an argument."""

    columns: str
    opening: str = ""
    closing: str = ""


FUNCTIONS = (
    *("sin", "cos", "tan", "sec", "csc", "cosec", "cot", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh"),
    *("ln", "log", "lg", "exp"),
)

# Each row has the commands, the symbol that they print, and the grammar's sign where that is another.
_SYMBOLS = r"""
    times ×; cdot · ×; ast * ×; bullet • ×; div ÷; pm ±; mp ∓; surd √
    leq le ≤; leqslant ⩽ ≤; geq ge ≥; geqslant ⩾ ≥; lt <; gt >; neq ne ≠; equiv ≡ =; approx ≈
    circ ∘ °; degree °; pounds £; euro €; ldots dots …; cdots ⋯ …; infty ∞; prime ′ '; colon :
    square Box ◻ □; blacksquare ◼ □; bigstar ★; star ⋆ ★; triangle bigtriangleup △; bigcirc ◯
    cup ∪; cap ∩; setminus ∖; emptyset varnothing ∅; in ∈
    lvert rvert vert |; mid ∣ |; langle ⟨; rangle ⟩; lbrack [; rbrack ]
    neg lnot ¬; land wedge ∧; lor vee ∨; leftrightarrow ↔; forall ∀; exists ∃; oplus ⊕
    to rightarrow →; longrightarrow ⟶ →; mapsto ↦ →
    varepsilon ε; vartheta ϑ θ; varphi φ; varrho ϱ ρ
    % %; $ $; _ _; & &; # #
"""
_GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu"),
    *("xi", "omicron", "pi", "rho", "varsigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"),
)
_SIZES = " ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m"))
_OTHERS = {
    "{ lbrace": Command("symbol", "{", r"\{"),
    "} rbrace": Command("symbol", "}", r"\}"),
    "|": Command("symbol", "‖"),
    "bmod mod": Command("function", "mod", " mod "),
    "pmod": Command("modulus", "mod", " mod ", arguments=1),
    ", : ; > thinspace space nobreakspace": Command("space", "0.2", " "),
    "enspace": Command("space", "0.5", " "),
    "quad": Command("space", "1", " "),
    "qquad": Command("space", "2", " "),
    "hspace": Command("space", "1", " ", arguments=1),
    "! ( ) [ ] displaystyle textstyle scriptstyle hline": Command("ignored", plain=" "),
    "limits nolimits nonumber notag rm bf it sf tiny small normalsize large Large LARGE huge Huge": Command(
        "ignored", plain=""
    ),
    "cline label vspace": Command("ignored", plain=" ", arguments=1),
    f"left right middle {_SIZES}": Command("delimiter", arguments=1),
    "frac dfrac tfrac cfrac": Command("fraction", plain=r"\frac", arguments=2),
    "binom dbinom tbinom": Command("binomial", plain=r"\binom", arguments=2),
    "over choose": Command("infix"),
    "sqrt": Command("root", plain="√", arguments=1),
    "dot": Command("over", "˙", arguments=1),
    "ddot": Command("over", "¨", arguments=1),
    "overline": Command("over", "―", arguments=1),
    "bar": Command("over", "¯", arguments=1),
    "hat widehat": Command("over", "^", arguments=1),
    "tilde widetilde": Command("over", "~", arguments=1),
    "vec overrightarrow": Command("over", "→", arguments=1),
    "overleftrightarrow": Command("over", "↔", arguments=1),
    "overbrace": Command("over", "⏞", arguments=1),
    "underline": Command("under", "―", "", arguments=1),
    "underbrace": Command("under", "⏟", arguments=1),
    "overset stackrel": Command("set over", arguments=2),
    "underset": Command("set under", arguments=2),
    "xrightarrow": Command("labelled arrow", "⟶", arguments=1),
    "not": Command("negation", arguments=1),
    "text textrm textsf texttt textit textup textnormal mbox hbox emph": Command("text", plain="", arguments=1),
    "textbf": Command("text", "bold", "", arguments=1),
    "mathrm mathsf mathtt": Command("upright", plain="", arguments=1),
    "operatorname": Command("named function", plain="", arguments=1),
    "mathbf": Command("bold", "BOLD", "", arguments=1),
    "boldsymbol bm": Command("bold", plain="", arguments=1),
    "mathbb": Command("alphabet", "DOUBLE-STRUCK", arguments=1),
    "mathcal mathscr": Command("alphabet", "SCRIPT", "", arguments=1),
    "mathit mathop mathbin mathrel mathord": Command("content", plain="", arguments=1),
    "multicolumn": Command("content", plain="", arguments=3),
    "boxed fbox": Command("box", plain="", arguments=1),
    "cancel bcancel": Command("strike", arguments=1),
    "phantom hphantom vphantom": Command("phantom", plain=" ", arguments=1),
    "color": Command("colour", plain="", arguments=1),
    "textcolor": Command("coloured", arguments=2),
    "def let newcommand renewcommand newenvironment": Command("macro"),
}


def _table() -> dict[str, Command]:
    table = {name: Command("function", name, f" {name}") for name in FUNCTIONS}
    table |= {name: Command("function", name) for name in ("lim", "min", "max", "det", "gcd", "arg", "deg", "Pr")}
    for code, name in enumerate(_GREEK, ord("α")):
        table[name] = Command("symbol", chr(code), chr(code))
        table[name.title()] = Command("symbol", chr(code).upper(), chr(code).upper())
    for row in _SYMBOLS.strip().replace("\n", ";").split(";"):
        first, *rest = row.split()
        names = [first, *(word for word in rest if word.isascii() and word.isalpha())]
        signs = rest[len(names) - 1 :]
        table |= dict.fromkeys(names, Command("symbol", signs[0], signs[-1]))
    table |= {name: command for names, command in _OTHERS.items() for name in names.split()}
    return table | dict.fromkeys(" \n", table[","])


COMMANDS = _table()
"""Commands by name, without the backslash."""

ENVIRONMENTS = {
    **dict.fromkeys(("array", "tabular"), Environment("")),
    **dict.fromkeys(("matrix", "smallmatrix", "gathered", "gather", "equation"), Environment("c")),
    **dict.fromkeys(("aligned", "align", "split", "eqnarray"), Environment("rl")),
    "pmatrix": Environment("c", "(", ")"),
    "bmatrix": Environment("c", "[", "]"),
    "Bmatrix": Environment("c", "{", "}"),
    "vmatrix": Environment("c", "|", "|"),
    "cases": Environment("l", "{"),
}


def rare_symbol(name: str) -> str | None:
    """What a command that is not in the table prints, such as the ∴ of `therefore`. The grammar reads none of these."""
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(f"\\{name}")
    return chr(int(code, 16)) if code else None


def in_alphabet(letter: str, alphabet: str) -> str:
    """A letter in one of Unicode's mathematical alphabets: R in DOUBLE-STRUCK is ℝ. Anything else is unchanged."""
    name = f"{alphabet} {'CAPITAL' if letter.isupper() else 'SMALL'} {letter}"
    for full_name in (f"MATHEMATICAL {name}", name):  # the commonest were in Unicode first, under the shorter name
        try:
            return unicodedata.lookup(full_name)
        except KeyError:
            continue
    return letter
