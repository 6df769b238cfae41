"""Terms to text, plain or LaTeX. What is printed parses back to an equal term."""

import re
from dataclasses import dataclass

from misstep.maths import terms as t
from misstep.maths.calculus_notation import CALCULUS_NOTATIONS
from misstep.maths.functions import FUNCTIONS, TRIGONOMETRIC
from misstep.maths.logic import read_formula
from misstep.maths.terms import Term

_LIST, _STATEMENT, _SUM, _PRODUCT, _SIGNED, _CHAIN, _POWER, _ATOM = range(8)
INFIX = {"union": "∪", "intersection": "∩", "without": "∖", "symmetric_difference": "⊕", "modulo": "mod", "of": "of"}
_LATEX = {
    **{"×": r"\times", "÷": r"\div", "<": r"\lt", ">": r"\gt", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq"},
    **{
        "∞": r"\infty",
        "π": r"\pi",
        "θ": r"\theta",
        "□": r"\square",
        "★": r"\bigstar",
        "△": r"\triangle",
        "◯": r"\bigcirc",
    },
    **{
        "∪": r"\cup",
        "∩": r"\cap",
        "∖": r"\setminus",
        "⊕": r"\oplus",
        "mod": r"\bmod",
        "of": r"\text{ of }",
        "%": r"\%",
        "{": r"\{",
        "}": r"\}",
    },
}
_LOGIC = {
    "¬": r"\neg",
    "∧": r"\land",
    "∨": r"\lor",
    "→": r"\to",
    "↔": r"\leftrightarrow",
    "∀": r"\forall",
    "∃": r"\exists",
}


def show(term: Term, *, latex: bool = False, thousands: str = "") -> str:
    """A term as text, without delimiters. `thousands` separates the digits of long numbers."""
    return _Printer(latex, thousands).text(term)


@dataclass(frozen=True, slots=True)
class _Printer:
    latex: bool
    thousands: str

    def text(self, term: Term, at_least: int = _LIST) -> str:
        """A term's text, in brackets if it binds more loosely than its place needs."""
        text, binding = self._bare(term)
        return text if binding >= at_least else self._bracketed(text)

    def _after_sign(self, term: Term, at_least: int) -> str:
        text = self.text(term, at_least)
        return self._bracketed(text) if text.startswith("-") else text

    def _bracketed(self, text: str) -> str:
        return rf"\left({text}\right)" if r"\frac" in text else f"({text})"

    def _sign(self, sign: str) -> str:
        return _LATEX.get(sign, sign) if self.latex else sign

    def _words(self, words: str) -> str:
        if self.latex and read_formula(words):
            return " ".join("".join(f"{_LOGIC[sign]} " if sign in _LOGIC else sign for sign in words).split())
        return r"\text{" + re.sub(r"[^\w ./°-]|_", " ", words) + "}" if self.latex else words

    def _listed(self, term: Term) -> str:
        return ", ".join(self.text(part, _STATEMENT) for part in term.parts)

    def _bare(self, term: Term) -> tuple[str, int]:
        match term:
            case t.Num():
                return self._number(term), _SIGNED if term.digits < 0 else _ATOM
            case t.Sym(name):
                return re.sub(r"_(.{2,})", r"_{\1}", name) if "_" in name else self._sign(name), _ATOM
            case t.Word(text):
                return self._words(text), _ATOM
            case t.Add(left, right) | t.Sub(left, right):
                return f"{self.text(left, _SUM)} {term.head} {self._after_sign(right, _PRODUCT)}", _SUM
            case t.Mul(left, right) if _side_by_side(left, right):
                return self._juxtaposed(left, right)
            case t.Mul(left, right) | t.Div(left, right):
                return (
                    f"{self.text(left, _PRODUCT)} {self._sign(term.head)} {self._after_sign(right, _CHAIN)}",
                    _PRODUCT,
                )
            case t.Neg(operand):
                return f"-{self._after_sign(operand, _CHAIN)}", _SIGNED
            case t.Frac(top, bottom):
                return self._fraction(top, bottom)
            case t.Mixed(whole, fraction):
                if not (fraction.parts and all(isinstance(part, t.Whole) for part in (whole, *fraction.parts))):
                    return f"{self.text(whole, _PRODUCT)} + {self.text(fraction, _PRODUCT)}", _SUM
                text = f"{self.text(whole, _SIGNED)} {self.text(fraction, _CHAIN)}"
                return text, _SIGNED if text.startswith("-") else _CHAIN
            case t.Index(base, t.Whole(1)) if base != t.Whole(10):
                return self._bare(base)
            case t.Pow(t.Call(head=name, parts=(angle,)), t.Whole(power)) if name in TRIGONOMETRIC and 1 < power < 10:
                raised = f"^{{{power}}}" if self.latex else f"^{power}"
                return "\\" * self.latex + name + raised + self._bracketed(self.text(angle)), _POWER
            case t.Pow(base, exponent) | t.Index(base, exponent):
                raised = f"{{{self.text(exponent)}}}" if self.latex else self.text(exponent, _ATOM)
                # ln(x)^2 could be taken for ln(x²).
                below = self._bracketed(self.text(base)) if base.head in FUNCTIONS else self.text(base, _ATOM)
                return f"{below}^{raised}", _POWER
            case t.Root(radicand, degree):
                index = "" if degree == t.Whole(2) else f"[{self.text(degree)}]"
                if self.latex:
                    return rf"\sqrt{index}{{{self.text(radicand)}}}", _POWER
                return f"√{index}{self.text(radicand, _ATOM)}", _POWER
            case t.Percent(rate):
                text = self.text(rate, _SIGNED if isinstance(rate, t.Num | t.Mixed) else _ATOM)
                return text + self._sign("%"), _SIGNED if text.startswith("-") else _POWER
        return self._structure(term)

    def _structure(self, term: Term) -> tuple[str, int]:
        match term:
            case t.Rel(left, right):
                return f"{self.text(left, _STATEMENT)} {self._sign(term.head)} {self.text(right)}", _STATEMENT
            case t.Remainder(quotient, rest):
                return f"{self.text(quotient)}{self._words(' remainder ')}{self.text(rest)}", _STATEMENT
            case t.Ratio():
                return " : ".join(self.text(part, _SUM) for part in term.parts), _STATEMENT
            case t.Either():
                return self._words(" or ").join(self.text(part, _STATEMENT) for part in term.parts), _STATEMENT
            case t.Both():
                return self._words(" and ").join(self.text(part, _STATEMENT) for part in term.parts), _STATEMENT
            case t.Interval():
                return f"{term.head[0]}{self._listed(term)}{term.head[1]}", _ATOM
            case t.Matrix() if self.latex:
                rows = r" \\ ".join(" & ".join(map(self.text, row.parts)) for row in term.parts)
                return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", _ATOM
            case t.Matrix():
                return "[" + ", ".join(f"[{self._listed(row)}]" for row in term.parts) + "]", _ATOM
            case t.Items():
                return self._listed(term), _LIST
            case t.Point():
                return self._bracketed(self._listed(term)), _ATOM
            case t.Set():
                return f"{self._sign('{')}{self._listed(term)}{self._sign('}')}", _ATOM
        if term.head in INFIX and len(term.parts) == 2:
            return f" {self._sign(INFIX[term.head])} ".join(self.text(part, _CHAIN) for part in term.parts), _SUM
        if term.head == "recurring" and term.parts and isinstance(period := term.parts[-1], t.Whole):
            digits = list(self.text(term.parts[0]))
            for place in {-1, -min(max(period.digits, 1), len(digits))}:
                digits[place] = rf"\dot{{{digits[place]}}}" if self.latex else digits[place] + "\N{COMBINING DOT ABOVE}"
            return "".join(digits), _ATOM
        if term.head == "clock" and len(term.parts) == 2 and self.latex:  # Plain text must not read as a ratio.
            return "{:}".join(self.text(part).zfill(2) for part in term.parts), _ATOM
        if term.head in ("floor", "ceil") and len(term.parts) == 1 and self.latex:
            return rf"\l{term.head} {self.text(term.parts[0])} \r{term.head}", _ATOM
        if term.head == "factorial" and len(term.parts) == 1:
            return f"{self.text(term.parts[0], _ATOM)}!", _POWER
        if term.head == "degrees" and len(term.parts) == 1:
            return self.text(term.parts[0], _SIGNED) + (r"^{\circ}" if self.latex else "°"), _POWER
        if term.head in FUNCTIONS and len(term.parts) in (1, 2):
            return self._function(term.head, *term.parts), _ATOM
        if self.latex and (operator := self._calculus(term)):
            return operator, _PRODUCT
        if term.head == "abs" and len(term.parts) == 1 and sum(node.head == "abs" for node in term.walk()) == 1:
            return f"|{self.text(term.parts[0])}|", _ATOM
        inside = (
            f'"{part.text}"' if isinstance(part, t.Word) and not self.latex else self.text(part, _STATEMENT)
            for part in term.parts
        )
        return f"{self._words(term.head)}({', '.join(inside)})", _ATOM

    def _calculus(self, term: Term) -> str | None:
        """A derivative, an integral, a limit or a sum in LaTeX. Plain text keeps the call."""
        if term.head not in CALCULUS_NOTATIONS or not term.parts:
            return None
        body = self._after_sign(term.parts[0], _CHAIN)
        match term.head, *map(self.text, term.parts[1:]):
            case "derivative", letter:
                return rf"\frac{{d}}{{d{letter}}}{self._bracketed(self.text(term.parts[0]))}"
            case "integral", letter:
                return rf"\int {body} \, d{letter}"
            case "integral", letter, low, high:
                return rf"\int_{{{low}}}^{{{high}}} {body} \, d{letter}"
            case "limit", letter, target:
                return rf"\lim_{{{letter} \to {target}}} {body}"
            case "sigma", letter, first, last:
                return rf"\sum_{{{letter} = {first}}}^{{{last}}} {body}"
        return None

    def _function(self, name: str, argument: Term, base: Term | None = None) -> str:
        subscript = "" if base is None else f"_{{{self.text(base)}}}"
        inside = self.text(argument)
        return "\\" * self.latex + name + subscript + (inside if argument.head == "abs" else self._bracketed(inside))

    def _number(self, number: t.Num) -> str:
        whole, decimals = divmod(abs(number.digits), 10**number.places)
        text = f"{whole:,}".replace(",", self.thousands) if self.thousands else str(whole)
        if number.places:
            text += f".{decimals:0{number.places}}"
        return f"-{text}" if number.digits < 0 else text

    def _fraction(self, top: Term, bottom: Term) -> tuple[str, int]:
        if isinstance(top, t.Num) and top.digits < 0:
            return f"-{self._fraction(-top, bottom)[0]}", _SIGNED
        if self.latex:
            return rf"\frac{{{self.text(top)}}}{{{self.text(bottom)}}}", _CHAIN
        above = self.text(top, _ATOM if isinstance(top, t.Frac | t.Mixed) else _CHAIN)
        return f"{above}/{self.text(bottom, _POWER)}", _CHAIN

    def _juxtaposed(self, left: Term, right: Term) -> tuple[str, int]:
        first = self.text(left, _ATOM if isinstance(left, t.Frac | t.Mixed) and not self.latex else _SIGNED)
        second = self.text(right, _CHAIN if isinstance(right, t.Mul) else _POWER)
        # A gap keeps a command, or three letters in a row, from reading as a word.
        gap = " " if re.search(r"(\\[a-z]+|[A-Za-z]{2})$", first) and second[0].isalpha() else ""
        if second.startswith(FUNCTIONS) and not re.fullmatch(r"-?[\d.]+", first):
            gap = " "
        return first + gap + second, _SIGNED if first.startswith("-") else _CHAIN


def _side_by_side(left: Term, right: Term) -> bool:
    """Whether a product is written with no sign, as 3x, 2√5 and x(x + 1) are."""
    match right:
        case t.Sym(name):
            is_repeated = right == (left.right if isinstance(left, t.Mul) else left)
            return not (is_repeated or name in t.BLANKS or (isinstance(left, t.Sym) and left.name in t.BLANKS))
        case t.Root():
            return not isinstance(left, t.Root)
        case t.Add() | t.Sub():
            return bool(t.letters(right))
        case t.Pow(base, _) | t.Index(base, _) | t.Mul(base, _):
            return not isinstance(base, t.Num) and _side_by_side(left, base)
    if right.head == "abs":
        return isinstance(left, t.Num) and bool(t.letters(right))
    return right.head in FUNCTIONS or isinstance(right, t.Matrix)
