"""Plain text and Unicode as the flat rows of a formula. Which of its letters are words is left to `letters`."""

import re
import unicodedata
from collections.abc import Iterator

from misstep.maths.latex.commands import FUNCTIONS
from misstep.reports.formulas.parts import CARET, NOTHING, RADICAL, SLASH, Part, row, symbol

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᵃᵇᵏᵐᵗ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋ₙₓₐ"
_MARKS = {"\u0307": "˙", "\u0305": "―", "\u0304": "¯", "\u20d7": "→", "\u0302": "^"}
_LETTER = rf"(?![{_RAISED}{_LOWERED}¼-¾⅐-⅞ºπθ])[^\W\d_]"
_NAMES = "|".join(sorted((*FUNCTIONS, "sqrt", "cbrt"), key=len, reverse=True))
_TOKEN = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "gap": r"[\s\u200b]+",
            "marked": rf"[0-9A-Za-z][{''.join(_MARKS)}]",
            "prose": rf"[Nn]/[Aa]\b|(?:[a-z]\.){{2,}}|[0-9]++(?:st|nd|rd|th)\b|(?:{_LETTER})++['’](?:{_LETTER})+",
            "scientific": r"[0-9]++(?:\.[0-9]++)?(?:E[-+]?|e)[0-9]+",
            "unit_power": r"(?<=[\d /][ckm]m)[23]\b",
            "raised_point": rf"(?<![·\d])[0-9]++·[0-9]++(?![·^{_RAISED}])",  # 3·5 may be a decimal, unlike 2·3·5
            "star": r"(?<=[A-Za-z])\*(?![*\w]|\s*[-−(√\d]|\s+[A-Za-z]\b)|(?<!\S)\*(?=[A-Za-z])",  # A* and *so*
            "number": rf"(?:[0-9]+\.|(?<![\w.])\.)?[0-9]+(?![{''.join(_MARKS)}])",
            "times": r"(?<=[\d)²³] )[xX](?= [\d(])|(?<=[ckm]m )x(?= \d)|(?<=[\d)])(?<!\b0)x(?=\d)",
            "name": rf"x(?=(?:{_NAMES})\b)|(?:{_NAMES})(?=x\b)",  # the parts of xsin(x) and of sinx
            "spelt": r"(?:sqrt|pi)(?![A-Za-z])|<=|>=|->|=>|(?<= )!=|\*\*|\.\.\.|(?:^|(?<==)|(?<== ))\+/?-",
            "root": r"[³⁴](?<![\w)][³⁴])√|[∛∜]|cbrt(?![A-Za-z])",
            "letters": rf"[A-Za-z]+(?!{_LETTER})",
            "word": rf"(?:{_LETTER})(?:{_LETTER}|[πθ]){{1,}}",
            "raised": f"[{_RAISED}]+",
            "lowered": f"[{_LOWERED}]+",
            "vulgar": "[¼-¾⅐-⅞]",
            "joining_comma": r"\{,\}",
            "character": ".",
        }.items()
    ),
    re.DOTALL,
)
_TIMES = symbol("×")
_SPELT = {
    **{"sqrt": RADICAL, "**": CARET, "⁄": SLASH, "∕": SLASH},
    **{typed: symbol(sign) for typed, sign in {"pi": "π", "<=": "≤", ">=": "≥", "!=": "≠", "...": "…"}.items()},
    **{
        typed: symbol(sign) for typed, sign in {"+-": "±", "+/-": "±", "->": "→", "=>": "⇒", "º": "°", "˚": "°"}.items()
    },
}
_MATHEMATICAL_PUNCTUATION = frozenset("()[]{}⟨⟩⌊⌋⌈⌉.,;:/?!%*·•…′'^_°★☆△◯○□$£€¥₹¢")


def flat_text(text: str) -> Iterator[tuple[Part, str]]:
    """Each part of a text, with the characters that it was typed as."""
    for token in _TOKEN.finditer(text):
        yield _part(token.lastgroup, token[0]), token[0]


def _part(kind: str | None, typed: str) -> Part:
    if typed in _SPELT:
        return _SPELT[typed]
    match kind:
        case "gap":
            return Part("gap", "\n" if "\n" in typed else " ")
        case "number" | "raised_point":
            return Part("number", typed)
        case "joining_comma":
            return Part("number", ",")
        case "letters" | "name":
            return Part("letters", typed)
        case "times":
            return _TIMES
        case "character" if typed == "*":
            return _TIMES
        case "marked":
            base = Part("number" if typed[0].isdigit() else "letter", typed[0])
            return Part("over", parts=(row([base]), Part("sign", _MARKS[typed[1]])))
        case "root":
            return Part("root", parts=(NOTHING, row([Part("number", "4" if typed[0] in "⁴∜" else "3")])))
        case "raised" | "lowered" | "unit_power":
            script = row(map(_in_script, flat_text(unicodedata.normalize("NFKC", typed))))
            return Part("subscript" if kind == "lowered" else "superscript", parts=(script,))
        case "vulgar":
            numbers = unicodedata.normalize("NFKC", typed).split("⁄")
            return Part("fraction", parts=tuple(row([Part("number", number)]) for number in numbers))
        case "character" if typed in "-–—":
            return Part("hyphen", typed)
        case "character" if _is_mathematical(typed):
            return symbol(typed)
    return Part("text", typed)


def _in_script(token: tuple[Part, str]) -> Part:
    part = token[0]
    return part._replace(kind="letter") if part.kind == "letters" else part


def _is_mathematical(character: str) -> bool:
    is_symbolic_letter = unicodedata.name(character, "").startswith(("GREEK", "MATHEMATICAL", "DOUBLE-STRUCK"))
    is_operator = unicodedata.category(character) == "Sm" and character != "~"
    return is_symbolic_letter or is_operator or character in _MATHEMATICAL_PUNCTUATION
