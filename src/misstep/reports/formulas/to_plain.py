"""A formula in Unicode, with brackets wherever one line needs them: `\\frac{x+1}{2}` is `(x + 1)/2`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from misstep.reports.formulas.parts import CARET, Part, at, is_function, walk

BLANK_LINE = "____"

_RAISED = str.maketrans("0123456789+−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ")
_LOWERED = str.maketrans("0123456789+−n", "₀₁₂₃₄₅₆₇₈₉₊₋ₙ")
_COMBINING = {"˙": "\u0307", "―": "\u0305", "¯": "\u0305", "^": "\u0302", "→": "\u20d7"}
_VALUES = ("number", "letter", "fenced", "fraction", "root", "scripts")


@dataclass(frozen=True, slots=True, kw_only=True)
class PlainWriter:
    """Powers and subscripts are in Unicode's small characters where possible, unless `carets` or `underscores` is set.

    A writer that `is_strict` puts a matrix on one line, as `[[1, 2], [3, 4]]`, and brackets the fraction in `sin(π/2)`.
    Stems are written without that: a form's results name each question by its text, which therefore must not change.
    """

    carets: bool = False
    underscores: bool = False
    is_strict: bool = False

    @classmethod
    def for_options(cls, formulas: Sequence[Part]) -> "PlainWriter":
        """The writer that gives all of some formulas the same kind of power and subscript."""
        parts = list(walk(*formulas))
        scripts = [part.parts for part in parts if part.kind == "scripts"]
        return cls(
            carets=CARET in parts or not all(_fits(cls().write(power), _RAISED) for _, _, power in scripts),
            underscores=not all(_fits(cls().write(subscript), _LOWERED) for _, subscript, _ in scripts),
            is_strict=True,
        )

    def write(self, formula: Part) -> str:
        """A formula as text."""
        text = re.sub(" +", " ", self._text(formula).replace("\xa0", " "))
        return re.sub(r"(?<=[(\[{]) | (?=[)\]},;])", "", text).strip()

    def _text(self, part: Part) -> str:
        match part.kind, part.parts:
            case (("operator" | "function"), _):
                return f" {part.text} "
            case "sign", _ if part.text in (",", ";"):
                return f"{part.text} "
            case (("space" | "phantom"), _):
                return " "
            case "blank", _:
                return BLANK_LINE
            case "fraction", (top, bottom):
                return f"{self._grouped(top)}/{self._grouped(bottom)}"
            case "stack", (top, bottom):
                return f"{self._text(top)}; {self._text(bottom)}"
            case "root", (content, index):
                return f"{self._script(index, _RAISED, '')}√{self._grouped(content)}"
            case "scripts", (base, subscript, power):
                return self._with_scripts(base, subscript, power)
            case "over", (base, mark) if mark.text in _COMBINING:
                return "".join(character + _COMBINING[mark.text] for character in self._text(base))
            case "under", (base, mark) if mark.text in _COMBINING:
                return self._text(base)
            case "fenced", (opening, Part("grid", _, lines), closing) if self.is_strict and closing.text:
                return self._matrix(opening.text, lines, closing.text)
            case "grid", lines:
                return "\n".join(" ".join(map(self._text, line.parts)) for line in lines)
            case "box", (content,):
                return f"[{self._text(content)}]"
            case "unit", parts:
                return "".join(map(PlainWriter().write, parts))
            case "row", parts:
                return "".join(self._in_row(parts, place) for place in range(len(parts)))
        return "".join(map(self._text, part.parts)) or part.text

    def _in_row(self, parts: Sequence[Part], place: int) -> str:
        """On one line, a fraction, a root or a caret's power needs setting apart from whatever it touches."""
        before, part, after = (at(parts, place + step) for step in (-1, 0, 1))
        text = self._text(part)
        touches_next = after.kind in _VALUES
        if is_function(part):
            text = text.lstrip() if before.kind == "sign" and before.text == "−" else text
            return text.rstrip() if after.kind == "fenced" else text
        if part.kind == "fraction" and before.kind == "number" and all(half.kind == "number" for half in part.parts):
            return f" {text}{' ' * touches_next}"
        touches_last = before.text == "/" or before.kind in ("number", "letter", "scripts")
        is_argument = self.is_strict and is_function(before)
        if part.kind == "fraction" and (touches_next or touches_last or is_argument):
            return f"({text})"
        if touches_next and (part.kind == "root" or (part.kind == "scripts" and "^" in text)):
            return f"({text})"
        return text

    def _grouped(self, part: Part) -> str:
        return _bracketed(part, self.write(part))

    def _with_scripts(self, base: Part, subscript: Part, power: Part) -> str:
        text = self._grouped(base) if base.kind in ("fraction", "root", "scripts") else self._text(base).rstrip()
        text += self._script(subscript, {} if self.underscores else _LOWERED, "_")
        text += self._script(power, {} if self.carets else _RAISED, "^")
        return text + " " * (base.kind == "function")

    def _script(self, script: Part, small: dict[int, int], sign: str) -> str:
        text = self.write(script)
        if _fits(text, small):
            return text.replace(" ", "").translate(small)
        return sign + _bracketed(script, text)

    def _matrix(self, opening: str, lines: Sequence[Part], closing: str) -> str:
        """A column is `(1; 2)`, so that it differs from the point `(1, 2)`."""
        rows = [", ".join(map(self.write, line.parts)) for line in lines]
        if all(len(line.parts) == 1 for line in lines):
            return opening + "; ".join(rows) + closing
        matrix = "[" + ", ".join(f"[{cells}]" for cells in rows) + "]"
        return matrix if opening in "([" else opening + matrix + closing


def _bracketed(part: Part, text: str) -> str:
    """A part's text, in brackets unless it is one thing already."""
    is_single = part.kind in ("number", "letter", "fenced", "blank", "scripts") or len(text) == 1
    return text if is_single else f"({text})"


def _fits(text: str, small: dict[int, int]) -> bool:
    """Whether Unicode has a small character for each of a script's."""
    return text == "′" or all(ord(character) in small for character in text.replace(" ", ""))
