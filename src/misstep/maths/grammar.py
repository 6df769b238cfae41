"""Text to terms. The whole text parses or none of it does, and nothing is ever handed to `eval`."""

import re
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, LarkError, Transformer, v_args

from misstep.compiled import bytecode_folder
from misstep.maths import functions
from misstep.maths import terms as t
from misstep.maths.spelling import respell
from misstep.maths.terms import MathsError, Term, TooLarge

MAX_LENGTH = 2_000
MAX_DEPTH = 60
MAX_DIGITS = 100

_OPERATOR_NAMES = {"∪": "union", "∩": "intersection", "∖": "without", "⊕": "symmetric_difference", "mod": "modulo"}
# Letters side by side are a product, unless they look like a word.
_PROSE = re.compile(
    rf'"[^"]*"|\\[a-z]+|(?:{functions.NAME})[_^]|[a-z_]{{3,}}\(|(?<![A-Za-z])(?:and|mod|rem|remainder)(?![A-Za-z])'
    r"|([A-Za-z]{4,}|(?i:[eiou][a-z]{2}|[a-z][aeiou][a-z]|a(?:dd|ll|ny|[a-z]e)|[a-z]{2}[eo]))"
)
_PLAIN = re.compile(r"(-?)(?:(\d+(?:\.\d+)?)(?:/(\d+))?|\\frac\{(\d+)\}\{(\d+)\})", re.ASCII)
_STRAY_NUMBER = re.compile(r"[\d.] \.?\d++(?!/\d)|\.\d*\.|(?<![A-Za-z\"])[A-QS-Za-qs-z] ?\d")


def parse(text: str) -> Term:
    """Read mathematics written as plain text, Unicode or LaTeX. Raises `MathsError` for anything else."""
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"it is longer than {MAX_LENGTH:,} characters")
    return parse_spelt(respell(text))


@lru_cache(maxsize=1 << 14)
def parse_spelt(text: str) -> Term:
    """`parse`, for text that `respell` has been through."""
    if plain := _PLAIN.fullmatch(text):  # most responses, and the parser is ten times slower
        first, *below = map(_number, filter(None, plain.groups()[1:]))
        size = t.Frac(first, *below) if below else first
        return _negated(size) if plain[1] else size
    if any(_PROSE.findall(text)):
        raise MathsError(f"{text!r} has words in it")
    if _STRAY_NUMBER.search(text):
        raise MathsError(f"{text!r} has a number with no operation before it")
    if not re.search(r"\\|[\^_√\]]\s*\{", text):  # outside LaTeX, braces are a set
        text = text.replace("{", r"\{").replace("}", r"\}")
    if re.search(r"\d/\d", text):  # 2/3 / 3/5
        text = text.replace(" / ", " ÷ ")
    text = re.sub(r"\|([^|]+)\|", r" abs(\1)", text.replace("∅", r"\{\}"))
    try:
        term = _parser().parse(text)
    except LarkError:
        raise MathsError(f"{text!r} is not mathematics") from None
    assert isinstance(term, Term)
    level: list[Term] = [term]
    for _ in range(MAX_DEPTH):
        if not (level := [part for node in level for part in node.parts]):
            return term
    raise TooLarge(f"it is nested more than {MAX_DEPTH} deep")


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    tables = str(folder / "grammar.tables") if (folder := bytecode_folder(__file__)) else False
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Builder(), cache=tables)


@v_args(inline=True)
class _Builder(Transformer[str, Term]):
    add, subtract, multiply, divide, power = map(staticmethod, (t.Add, t.Sub, t.Mul, t.Div, t.Pow))
    items, either, ratio, remainder = map(staticmethod, (t.Items, t.Either, t.Ratio, t.Remainder))
    fraction, percent = map(staticmethod, (t.Frac, t.Percent))

    def number(self, text: str) -> Term:
        return _number(text)

    def mixed(self, text: str) -> Term:
        whole, top, bottom = map(self.number, re.findall(r"\d+", text))
        return t.Mixed(whole, t.Frac(top, bottom))

    def symbol(self, text: str) -> Term:
        return t.Sym(re.sub(r"[{} ]", "", text))

    def word(self, text: str) -> Term:
        return t.Word(text[1:-1])

    def negate(self, term: Term) -> Term:
        return _negated(term)

    def plus_or_minus(self, *terms: Term) -> Term:
        if len(terms) == 1:
            return t.Either(terms[0], -terms[0])
        return t.Either(t.Add(*terms), t.Sub(*terms))

    def relation(self, left: Term, sign: str, right: Term) -> Term:
        return t.Rel(left, str(sign), right)

    def named_operator(self, left: Term, sign: str, right: Term) -> Term:
        return t.Call(_OPERATOR_NAMES[sign], left, right)

    def factorial(self, term: Term) -> Term:
        return t.Call("factorial", term)

    def binomial(self, n: Term, r: Term) -> Term:
        return t.Call("combinations", n, r)

    def root(self, *terms: Term) -> Term:
        return t.Root(terms[-1], terms[0] if len(terms) == 2 else 2)

    def call(self, name: str, inside: Term | None) -> Term:
        return t.Call(name[:-1], *_listed(inside))

    def elementary_function(self, opening: str, inside: Term) -> Term:
        name, base, power = (
            part.strip("{}() ") for part in re.findall(r"(\w+?) ?(?:_(.+?))? ?(?:\^(.+))?\($", opening)[0]
        )
        if name == "exp":
            return t.E**inside
        name = functions.SPELLINGS.get(name, name)
        if power == "-1" and f"arc{name}" in functions.FUNCTIONS:
            name, power = f"arc{name}", ""
        if name in functions.TRIGONOMETRIC and isinstance(inside, t.Num) and abs(inside.digits) > 7 * 10**inside.places:
            inside = t.Call("degrees", inside)  # Nobody means more than a full turn in radians by "sin 30".
        applied = t.Call(name, *_listed(inside), *([parse_spelt(base)] if base else []))
        return applied ** parse_spelt(power) if power else applied

    def both(self, *parts: Term) -> Term:
        """Inequalities that are joined by "and" hold together. Anything else is a list in which order is free."""
        are_inequalities = all(isinstance(part, t.Rel) and part.head != "=" for part in parts)
        return t.Both(*parts) if are_inequalities else t.Either(*parts)

    def brackets(self, inside: Term) -> Term:
        if not isinstance(inside, t.Items):
            return inside
        if len(inside.parts) == 2 and any(map(t.is_infinite, inside.parts)):
            return t.Interval("()", *inside.parts)
        return t.Point(*inside.parts)

    def square_brackets(self, inside: Term) -> Term:
        if not isinstance(inside, t.Items):
            return inside
        if all(isinstance(row, t.Items | t.Interval) for row in inside.parts):
            return t.Matrix(*(t.Point(*row.parts) for row in inside.parts))
        return t.Interval("[]", *inside.parts) if len(inside.parts) == 2 else inside

    def open_on_the_left(self, inside: Term) -> Term:
        return _half_open("(]", inside)

    def open_on_the_right(self, inside: Term) -> Term:
        return _half_open("[)", inside)

    def set(self, inside: Term | None) -> Term:
        return t.Set(*_listed(inside))


def _number(text: str) -> Term:
    if len(text) > MAX_DIGITS:
        raise TooLarge(f"a number has more than {MAX_DIGITS} digits")
    whole, _, decimals = text.partition(".")
    return t.point_at(int(whole + decimals), len(decimals))


def _half_open(brackets: str, inside: Term) -> Term:
    if not isinstance(inside, t.Items) or len(inside.parts) != 2:
        raise MathsError("its brackets do not match")
    return t.Interval(brackets, *inside.parts)


def _negated(term: Term) -> Term:
    return t.Neg(term) if _is_signed(term) or term == t.Whole(0) else -term


def _listed(term: Term | None) -> tuple[Term, ...]:
    return () if term is None else term.parts if isinstance(term, t.Items) else (term,)


def _is_signed(term: Term) -> bool:
    """Whether a term opens with its own minus sign, as in -(-3), which is a calculation and not yet 3."""
    if isinstance(term, t.Frac | t.Mixed | t.Mul):
        return _is_signed(term.parts[0])
    return isinstance(term, t.Neg) or (isinstance(term, t.Num) and term.digits < 0)
