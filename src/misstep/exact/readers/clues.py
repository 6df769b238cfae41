"""What a stem offers its readers: its mathematics, its quantities and its cue words."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from misstep.exact.readers.vocabulary import Found, look_up, split_word
from misstep.exact.rules.order_of_operations import grouped
from misstep.exact.stem import Stem, Table, Token, read_stem
from misstep.maths import MathsError, TooLarge, number
from misstep.maths.grammar import MAX_DEPTH, parse_spelt
from misstep.maths.terms import (
    BLANKS,
    Add,
    Div,
    Items,
    Mul,
    Num,
    Percent,
    Point,
    Pow,
    Rel,
    Sub,
    Sym,
    Term,
    Whole,
    Word,
    as_decimal,
    as_term,
    is_number,
    letters,
)
from misstep.maths.units import UNITS, Unit

_INFIX = {"+": Add, "-": Sub, "×": Mul, "÷": Div, "^": Pow}
MAX_QUANTITIES = 200
NEAR = 4
"""How many words away a word may stand from the quantity that it names."""


class Quantity(NamedTuple):
    """Something a task may take as an operand. One that is `spare`, such as a number word, need not be used."""

    term: Term
    unit: Unit | None
    places: range
    spare: bool = False
    member: int = 0  # its place within a list


@dataclass(frozen=True)
class Clues:
    """`tokens` have their spoken operators ("3 times 4") made into mathematics. `cues` gives each cue's places."""

    tokens: tuple[Token, ...]
    tables: tuple[Table, ...]
    quantities: tuple[Quantity, ...]
    cues: dict[str, list[range]]
    steps: tuple[tuple[str, range], ...]
    _unaccounted: frozenset[int]

    @classmethod
    def of(cls, stem: str, key: str = "") -> "Clues":
        read = read_stem(stem, key)
        tokens = _with_operators(_split(read))
        found = list(look_up([token.text for token in tokens]))
        cues: dict[str, list[range]] = defaultdict(list)
        for each in found:
            if each.meaning.section == "cues":
                cues[each.meaning.name].append(each.places)
        filler = {place for each in found if each.meaning.section == "filler" for place in each.places}
        marks = {place for place, token in enumerate(tokens) if token.text in tuple(".,:;?!=()¿¡。…")}
        unaccounted = frozenset(range(len(tokens))) - filler - marks
        cues["unit"] = [range(place, place + 1) for place, token in enumerate(tokens) if token.unit and token.text]
        for place, token in enumerate(tokens):
            if token.unit and token.unit.name in ("day", "year"):
                cues[token.unit.name].append(range(place, place + 1))
        if any(isinstance(token.term, Rel) and is_blank(token.term.left) for token in tokens):
            cues["unknown"].append(range(0))
        # The "is" of "What is 15% off 80?" does not say that 80 is the price after the discount.
        cues["original"] = [
            each
            for each in cues["original"]
            if [one.text for one in tokens[each.start - 1 : each.stop]] != ["what", "is"]
        ]
        if cues.keys() & {"probability", "how_many", "lower", "upper"}:  # "the largest it could be" has one answer
            cues["open"] = cues.get("which", [])
        cues = {cue: places for cue, places in cues.items() if places}
        quantities = [
            *_implied(tokens, cues),
            *_written(tokens),
            *_spoken(found, tokens),
            *_named(found, tokens, cues),
            *_tabulated(read.tables, tokens),
        ]
        if len(quantities) > MAX_QUANTITIES:
            raise TooLarge(f"it has more than {MAX_QUANTITIES} numbers")
        quantities.sort(key=lambda each: each.places.start)
        steps = tuple((meaning.name, places) for meaning, places in found if meaning.section == "steps")
        return cls(tokens, read.tables, tuple(quantities), cues, steps, unaccounted)

    @property
    def terms(self) -> list[Term]:
        """The distinct pieces of mathematics, apart from lone letters."""
        return list(dict.fromkeys(token.term for token in self.tokens if token.term is not None and not token.text))

    @property
    def numbers(self) -> list[Quantity]:
        """The quantities that are plain numbers or percentages."""
        return [each for each in self.quantities if is_number(each.term) or isinstance(each.term, Percent)]

    def unknowns(self, key: Term) -> list[Quantity]:
        """The key's letters, where they stand alone in the stem, and the stem's expressions in them."""
        alone = {
            token.term: place for place, token in enumerate(self.tokens) if token.text and token.term in letters(key)
        }
        expressions = [each for each in self.quantities if letters(each.term) and not isinstance(each.term, Rel)]
        return [
            *(Quantity(letter, None, range(place, place + 1), spare=True) for letter, place in alone.items() if letter),
            *(each for each in expressions if set(letters(each.term)) <= set(letters(key))),
        ]

    def has(self, cues: str) -> bool:
        """Whether every cue is there. `a b|c d?` asks for `a`, and for `b` or `c`; `d` may be there or not."""
        return all(each[-1] == "?" or any(cue in self.cues for cue in each.split("|")) for each in cues.split())

    def distance(self, quantity: Quantity, cue: str) -> float:
        """How far a quantity stands from a cue. A word before it is nearer than a word after: "radius 5, height 8"."""
        start, stop = quantity.places.start, quantity.places.stop
        before = [start - each.stop + 1 for each in self.cues.get(cue, ()) if each.start < stop]
        after = [3 * (each.start - stop) + 1.5 for each in self.cues.get(cue, ()) if each.start >= stop]
        return max(min(before + after, default=math.inf), 0)

    def accounted_for(self, used: Iterable[Term | Quantity], cues: str = "") -> bool:
        """Whether these operands and cues, with words that ask for nothing, make up the whole stem."""
        covered = {place for cue in re.findall(r"\w+", cues) for each in self.cues.get(cue, ()) for place in each}
        for each in used:
            if isinstance(each, Quantity):
                covered.update(each.places)
            else:
                covered.update(p for p, token in enumerate(self.tokens) if token.term in (each, *letters(each)))
        return self._unaccounted <= covered and not self.tables


def _split(stem: Stem) -> list[Token]:
    return [
        token._replace(text=word) for token in stem.tokens for word in (split_word(token.text) if token.text else [""])
    ]


def _with_operators(tokens: list[Token]) -> tuple[Token, ...]:
    operators: dict[int, Found] = {}
    for each in look_up([token.text for token in tokens]):
        if each.meaning.section == "operators":
            operators.setdefault(each.places.start, each)
    if len(operators) > MAX_DEPTH:
        raise TooLarge(f"it has more than {MAX_DEPTH} operations in words")
    merged: list[Token] = []
    row: list[Term] = []
    place = 0
    while place < len(tokens):
        sign, after = (operators[place].meaning.name, operators[place].places.stop) if place in operators else ("", 0)
        following = tokens[after] if sign and after < len(tokens) and _is_mathematics(tokens[after]) else None
        if row and sign in ("^2", "^3", "%"):
            row[-1], place = Percent(row[-1]) if sign == "%" else row[-1] ** int(sign[1]), after
        elif row and sign in _INFIX and following and following.term is not None and not _is_a_rate(tokens, after):
            row, place = [*row, _INFIX[sign](0, 0), following.term], after + 1
        elif sign in ("negative", "-") and following and following.term is not None:
            merged.append(following)
            row, place = [-following.term], after + 1
        else:
            merged.append(token := tokens[place])
            row, place = [token.term] if token.term is not None and _is_mathematics(token) else [], place + 1
            continue
        merged[-1] = merged[-1]._replace(term=grouped(row, ("^", "×÷", "+-")))
    return tuple(merged)


def _is_mathematics(token: Token) -> bool:
    return token.term is not None and not token.text


def _is_a_rate(tokens: Sequence[Token], place: int) -> bool:
    """The 30 of "$45 plus $30 an hour" is not simply added."""
    return bool(tokens[place].unit) and any(
        each.text in ("per", "a", "an", "each", "for") for each in tokens[place + 1 :][:1]
    )


def is_blank(term: Term) -> bool:
    term = term.rate if isinstance(term, Percent) else term
    return isinstance(term, Sym) and term.name in BLANKS


def _implied(tokens: Sequence[Token], cues: dict[str, list[range]]) -> Iterator[Quantity]:
    """The 1 of "an hour" or "the nearest metre", and the count of "a set of n elements"."""
    nearest = {places.stop for places in cues.get("nearest", ())}
    counted = {places.start for cue in ("elements", "vertices", "variables") for places in cues.get(cue, ())}
    for place, token in enumerate(tokens):
        if token.unit and token.term is None and (place in nearest or tokens[place - 1].text in ("a", "an")):
            yield Quantity(Whole(1), token.unit, range(place, place + 1), spare=True)
        elif token.text and token.term is not None and place + 1 in counted and token.text != "a":
            yield Quantity(token.term, None, range(place, place + 1))


def _written(tokens: Sequence[Token]) -> Iterator[Quantity]:
    for place, token in enumerate(tokens):
        if token.term is not None and not token.text:
            for member, term in enumerate(_operands(token.term)):
                yield Quantity(term, token.unit, range(place, place + 1), member=member)


def _operands(term: Term) -> Iterator[Term]:
    """A list gives its members, and `r = 7`, `|A| = n` or `P(1, 2)` gives its value."""
    if isinstance(term, Items):
        for part in term.parts:
            yield from _operands(part)
    elif (isinstance(term, Mul) and isinstance(term.left, Sym) and isinstance(term.right, Point)) or (
        isinstance(term, Rel)
        and term.head == "="
        and (term.left.head == "abs" or (isinstance(term.left, Sym) and not letters(term.right)))
    ):
        yield term.right
    else:
        yield term


def _spoken(found: Sequence[Found], tokens: Sequence[Token]) -> Iterator[Quantity]:
    """Number words, alone and together: "three hundred and five", "2.5 million", "three quarters"."""
    # By where it ends: where a number starts, its finished thousands, and the rest.
    running = {
        place + 1: (place, Fraction(0), written)
        for place, token in enumerate(tokens)
        if isinstance(token.term, Num) and (written := number(token.term))
    }
    for (section, name), places in found:
        if name == "%" and places.start in running:
            start, done, rest = running[places.start]
            yield Quantity(Percent(as_decimal(done + rest)), None, range(start, places.stop), spare=True)
        if section not in ("numbers", "parts"):
            continue
        amount, alone = int(name), (places.start, Fraction(0), Fraction(0))
        joined = places.start > 0 and tokens[places.start - 1].text in ("and", ",") and section == "numbers"
        start, done, rest = running.get(places.start - joined, alone)
        if section == "parts":
            part = (rest or 1) / Fraction(amount)
            yield Quantity(
                as_decimal(part) if amount % 10 == 0 else as_term(part), None, range(start, places.stop), True
            )
            continue
        if amount >= 100 and not joined:
            done, rest = (
                (done + (rest or 1) * amount, Fraction(0)) if amount > 100 else (done, (rest or 1) * Fraction(100))
            )
        elif tokens[start].text and (done + rest) % (100 if joined or amount >= 10 else 10) == 0:
            rest += amount
        else:
            start, done, rest = places.start, Fraction(0), Fraction(amount)
        running[places.stop] = (start, done, rest)
        yield Quantity(as_decimal(done + rest), None, range(start, places.stop), spare=True)


def _named(found: Sequence[Found], tokens: Sequence[Token], cues: dict[str, list[range]]) -> Iterator[Quantity]:
    """Things that facts are known about, Roman numerals, and the negative number of "3 down"."""
    names = [each for each in found if each.meaning.section == "names"]
    for (_, name), places in names:
        if not any(other.places != places and set(places) <= set(other.places) for other in names):
            yield Quantity(Word(name), None, places, spare=True)
    downwards = {places.start for places in cues.get("negative", ())}
    for place, token in enumerate(tokens):
        if re.fullmatch("[mdclxvi]{2,15}", token.text) and not token.unit:
            yield Quantity(Word(token.text.upper()), None, range(place, place + 1), spare=True)
        elif token.unit == UNITS["year"] and not token.text:
            yield Quantity(Word("year"), None, range(place, place + 1), spare=True)
        elif isinstance(token.term, Num) and not downwards.isdisjoint((place - 1, place + 1, place + 2)):
            yield Quantity(-token.term, token.unit, range(place, place + 1), spare=True)


def cell_term(cell: str) -> Term | None:
    """The mathematics in a table's cell, where it holds just one piece."""
    with suppress(MathsError):
        return parse_spelt(cell)
    terms = [token.term for token in read_stem(cell).tokens if _is_mathematics(token)]
    return terms[0] if len(terms) == 1 else None


def _tabulated(tables: Sequence[Table], stem: Sequence[Token]) -> Iterator[Quantity]:
    """A table's numbers. They are spare, apart from the price or the like of an item that the stem mentions."""
    places, words = count(len(stem) + NEAR), {token.text.removesuffix("s") for token in stem if len(token.text) > 2}
    for row in (row for table in tables for row in table):
        tokens = [token for cell in row for token in read_stem(cell).tokens]
        numbers = [(token.term, token.unit) for token in tokens if token.term is not None and is_number(token.term)]
        labels = {token.text.removesuffix("s") for token in tokens if token.text.isalpha()}
        mentioned = len(numbers) == 1 and bool(labels) and labels <= words
        for (term, unit), place in zip(numbers, places, strict=False):
            yield Quantity(term, unit, range(place, place + 1), spare=not mentioned)
