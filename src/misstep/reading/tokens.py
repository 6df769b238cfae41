"""A stem, cut into words, pieces of mathematics and tables. Unknown prose never blocks the mathematics."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from misstep.engine.registry import METHODS
from misstep.language.files import any_phrase, section
from misstep.maths import MathsError, TooLarge, respell, segments
from misstep.maths.answers import read_answer
from misstep.maths.calculus_notation import CALCULUS_NOTATIONS, with_function_notation
from misstep.maths.functions import SCRIPTS, SPELLINGS
from misstep.maths.grammar import MAX_LENGTH, parse_spelt
from misstep.maths.spelling import with_points
from misstep.maths.terms import BLANKS, Sym, Term
from misstep.maths.units import CAPITAL_SYMBOLS, CURRENCIES, Unit, known_unit, unit_named
from misstep.problems.spoken import with_recurring_decimals
from misstep.reading.measures_in_sums import measured_sums
from misstep.reading.probability_notation import with_probabilities_in_words
from misstep.reading.set_notation import with_set_notation
from misstep.reading.spellings import has_decimal_commas

MAX_STEM = 10_000


class Token(NamedTuple):
    """A lower-case word or a mark of punctuation, or a piece of mathematics with any unit that it carries.

    A lone letter may be either, and is both. `text` is empty for mathematics.
    """

    text: str
    term: Term | None = None
    unit: Unit | None = None

    @property
    def is_mathematics(self) -> bool:
        return self.term is not None and not self.text


Table = tuple[tuple[str, ...], ...]
GARBLED = "garbled"
"""The word that stands for mathematics which does not parse."""


@dataclass(frozen=True, slots=True)
class Stem:
    tokens: tuple[Token, ...]
    tables: tuple[Table, ...] = ()
    has_decimal_commas: bool = False

    @property
    def terms(self) -> list[Term]:
        """The pieces of mathematics, apart from lone letters."""
        return [token.term for token in self.tokens if token.term is not None and not token.text]


_TABULAR = re.compile(r"\\begin\{tabular\}\s*\{[^{}]*\}(.*?)(?:\\end\{tabular\}|$)", re.DOTALL)
_PIPE_TABLE = re.compile(r"(?:^ *\|[^|\n]*\|.*\| *(?:\n|$)){2,}", re.MULTILINE)
_LETTERS = re.compile(rf"\\?[^\W\d_πθ]+(?:['’-][^\W\d_]{{2,}}|['’]s\b)*|[°¢{CURRENCIES}]")
_SHORT_WORD = re.compile("a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[fnst]|my|o[fnr]|pm|th|u[ps]|[eiou]..|.[aeiou].|..[eo]", re.I)
_PUNCTUATION = re.compile(
    r"(\.(?!\d)|(?<![\d □★△◯]):|(?<![\d ]) :(?! ?1\b)|:(?! ?[\d(\\□★△◯?]|[a-z]\b|(?<= :) [a-z]\b)"
    r"""|["“”。…≈→]|\?$|^\?(?= ?[^-+×÷=%/ ]))"""
)
_ACCELERATION = re.compile(r"(?<![a-z])m ?(?:/ ?s ?\^ ?[{(]?2|s ?\^ ?[{(]?-2)(?:(?<=[{(]2)[})]|(?<=[{(]-2)[})])?")
_SPEED = re.compile(r"(?<![a-z])k?m ?/ ?(?:hr?|s)\b")
_CAPITAL_SYMBOL = re.compile(rf"(?<=\d) ?(?P<symbol>{'|'.join(CAPITAL_SYMBOLS)})(?![\w(^])(?P<rate> ?/ ?)?")
_SPACED_UNIT = re.compile(
    r"(^|^[\d. □★△]+|= ?[□★△] ?)([kcm]) ([gml])(?![a-z])(?! ?[-+×÷(])"
)  # as LaTeX often spells kg
_SIGNS = "+-×÷/^=<>≤≥√∪∩∖⊕"
_SPLIT_FORMULAS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<![\w\\'’])([A-Za-z](?:\([a-z]\))?) \\\(=", r"\\(\1 ="),
        (r"\\\) ?([-+*×÷=<>]) ?\\\(", r" \1 "),
        (r"(?<=[-+*=<>])\\\) ?\\\(|\\\) ?\\\((?=[+*=<>]|-\\\))", " "),
    ]
]


def read_stem(text: str, key: str = "") -> Stem:
    """Cut a stem up. Raises `TooLarge` past the limits on its mathematics."""
    text = with_set_notation(with_probabilities_in_words(text))
    has_commas = has_decimal_commas(text, key)
    text = with_points(text) if has_commas else text
    tables = [_rows(re.split(r"\\\\|\n(?=\s*\\hline)", table), "&") for table in _TABULAR.findall(text)]
    tables += [_rows([row.strip(" |") for row in table.splitlines()], "|") for table in _PIPE_TABLE.findall(text)]
    units = _letter_units(text, re.sub(r"\b([kcm]) ([gml])\b", r"\1\2", f"{text} {key}"))
    tokens: list[Token] = []
    for segment in segments(_with_formulas_joined(_PIPE_TABLE.sub("\n", _TABULAR.sub("\n", text)))):
        for line in [segment.text] if segment.latex else segment.text.splitlines():
            spelt = with_function_notation(with_recurring_decimals(respell(line)))
            spelt = _CAPITAL_SYMBOL.sub(partial(_named_unit, stem=text), _ACCELERATION.sub(" acceleration ", spelt))
            spelt, done = _SPACED_UNIT.sub(r"\1\2\3", _SPEED.sub(" kph ", spelt)), 0
            for start, end, term, unit in measured_sums(spelt, units, read_answer(key, units).unit):
                _scan(spelt[done:start], segment.latex, units, tokens)
                tokens.append(Token(GARBLED) if term is None else Token("", term, unit))
                done = end
            _scan(spelt[done:], segment.latex, units, tokens)
    return Stem(tuple(tokens), tuple(tables), has_commas)


def _with_formulas_joined(text: str) -> str:
    """Text in which a formula that was typed in pieces, with its signs between them, is one formula."""
    for pattern, replacement in _SPLIT_FORMULAS:
        text = pattern.sub(replacement, text)
    return text


def _named_unit(match: re.Match[str], stem: str) -> str:
    """The name for a symbol such as the N of 20 N. A single letter needs a word in the stem that speaks for it."""
    symbol = match["symbol"]
    if symbol in section("unit_hints") and not re.search(any_phrase("unit_hints", symbol), _singular(stem)):
        return match[0]
    return f" {CAPITAL_SYMBOLS[symbol]}{' per ' if match['rate'] else ''}"


def _singular(text: str) -> str:
    return re.sub(r"(?<=[a-z]{3})s\b|(?<=£)|[²³]", " ", text)


def _letter_units(text: str, context: str) -> str:
    """The single letters that are units in `text`, not algebra, as the m of 5m is where the context has lengths."""
    letters = sorted(set(re.findall(r"(?<![a-z\\])[mglpsh](?![a-z])", text.lower())))
    context = _singular(context) if letters else ""
    is_algebra = re.search(any_phrase("unit_hints", "algebra"), context)
    return "".join(
        letter
        for letter in letters
        if re.search(rf"(mathrm|text) ?\{{[~ ]*{letter} ?\}}", text)
        or (re.search(rf"\d {letter}(?: [a-z]{{2}}|[.,?])", text) and letter != "p" and not is_algebra)
        or any(map(known_unit, re.findall(rf"\d {letter}/([a-z]{{2,}})", text)))  # 8 g/cm³
        or (re.search(any_phrase("unit_hints", letter), context) and not is_algebra)
    )


def _rows(lines: list[str], divider: str) -> Table:
    rows = (tuple(respell(cell) for cell in line.split(divider)) for line in lines)
    return tuple(row for row in rows if any(cell.strip("-: ") for cell in row))


def _scan(text: str, latex: bool, units: str, tokens: list[Token]) -> None:
    """Add a line's tokens. Whatever lies between its words is tried as mathematics."""
    done, currency = 0, None
    for letters in (*_LETTERS.finditer(text), None):
        if letters and (letters.start() < done or _is_mathematics(letters, latex, units)):
            continue
        for token in _mathematics(text[done : letters.start() if letters else None]):
            tokens.append(token._replace(unit=currency) if token.term is not None else token)
            currency = None
        if letters is None:
            return
        word, done = letters[0].lower(), letters.end()
        if word in CURRENCIES and re.match(r" ?[\d.]", text[done:]):
            currency = unit_named(word)
            continue
        power = re.match(r" ?\^ ?\{?([23])\}?| (squared|cubed)", text[done:])
        square = tokens[-1].text if tokens and tokens[-1].text in ("square", "cubic", "sq") else ""
        may_be_unit = len(word) > 1 or word in f"{units}°¢€"
        unit = known_unit(f"{square} {word}{power[0] if power else ''}") if may_be_unit else None
        if unit is None or unit.name in CAPITAL_SYMBOLS.values():  # As a word, "newton" tells the readers more.
            tokens.append(Token(word, Sym(letters[0]) if len(word) == 1 and word.isascii() else None))
            continue
        done += power.end() if power else 0
        del tokens[len(tokens) - bool(square) :]
        if tokens and tokens[-1].term is not None and not tokens[-1].text and tokens[-1].unit is None:
            tokens[-1] = tokens[-1]._replace(unit=unit)
        else:
            tokens.append(Token(word, None, unit))


def _is_mathematics(letters: re.Match[str], latex: bool, units: str) -> bool:
    word, before, after = letters[0], letters.string[: letters.start()], letters.string[letters.end() :]
    if word.startswith("\\") or word == "mod":
        return word in (r"\frac", r"\binom", "mod")
    if after.startswith("(") and (word in METHODS or word in ("recurring", "degrees", *CALCULUS_NOTATIONS)):
        return True
    if word in SPELLINGS and re.match(rf"{SCRIPTS}\(", after):
        return True
    if len(word) > 3 or not (word.isascii() and word.isalpha()):
        return False
    if len(word) == 1 and (re.search(r"\b1 ?: ?$", before) or re.match(r" ?: ?1\b", after)):  # the form 1 : n
        return True
    last, following = before.rstrip()[-1:], after.lstrip()[:1]
    beside_signs = [bool(sign) and sign in _SIGNS for sign in (last, following)]
    if word.lower() in units if len(word) == 1 else known_unit(word):
        return len(word) == 1 and any(beside_signs) and not (last.isdigit() or last in f"{BLANKS}}}")
    if before[-1:].isdigit():
        return word not in ("st", "nd", "rd", "th", "am", "pm")
    if len(word) == 1:
        glued = before[-1:] in tuple(")}_({|") or after[:1] in tuple("(_!") or after[:1].isdigit()
        glued |= before.rfind("{") > before.rfind("}")
        return any(beside_signs) or glued or (latex and len(letters.string) > 1) or (last.isdigit() and not after)
    if _SHORT_WORD.fullmatch(word):  # the "at" of v = u + at
        return after[:1] == "^" or (
            len(word) == 2 and last in tuple("+-") and (beside_signs[1] or not following.isalnum())
        )
    return any(beside_signs) or latex or after[:1] == "("


def _mathematics(text: str) -> Iterator[Token]:
    for piece in _PUNCTUATION.split(text.strip()):
        core = piece.strip(" ,=").rstrip("-/")  # a 200-page book, $3/kg
        core = core.strip("+ ") if "…" in text else core  # 1 + 2 + 3 + … + 9
        if core.count("(") != core.count(")"):
            core = core.strip("() ,=")
        if not re.search(rf"[\w{BLANKS[:-1]}∅]", core):
            yield from (Token(mark) for mark in piece.replace(" ", ""))
            continue
        start = piece.index(core)
        yield from (Token(mark) for mark in piece[:start] if mark != " ")
        yield from _parsed(core)
        yield from (Token(mark) for mark in piece[start + len(core) :] if mark != " ")


def _parsed(text: str) -> Iterator[Token]:
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"its mathematics is longer than {MAX_LENGTH:,} characters")
    try:
        yield Token("", parse_spelt(text))
    except TooLarge:
        raise
    except MathsError:
        pieces = re.split(r" ?([,=]) ?", text) if re.search("[,=]", text) else text.split()
        yield Token(GARBLED)
        for piece in pieces if len(pieces) > 1 else ():
            yield from _mathematics(piece)
