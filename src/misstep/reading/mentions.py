"""The quantities that a stem mentions: in figures, in words, in tables, or by implication."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import NamedTuple, TypeAlias

from misstep.language.files import section
from misstep.language.numbers import spoken_numbers
from misstep.language.vocabulary import Mention
from misstep.maths import MathsError, TooLarge, number
from misstep.maths.grammar import parse_spelt
from misstep.maths.terms import (
    Either,
    Items,
    Mul,
    Num,
    Percent,
    Point,
    Rel,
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
from misstep.reading.tokens import Table, Token, read_stem

MAX_QUANTITIES = 200
NEAR = 4
"""How many words away a word may stand from the quantity that it names."""

Cues: TypeAlias = dict[str, list[range]]
"""The places of each cue that a stem has."""


class Quantity(NamedTuple):
    """Something a task may take as an operand. One that is `spare`, such as a number word, need not be used."""

    term: Term
    unit: Unit | None
    places: range
    spare: bool = False
    member: int = 0  # its place within a list
    setting: str = ""  # where it stands within a piece of mathematics


def quantities_in(
    tokens: Sequence[Token], tables: Sequence[Table], found: Sequence[Mention], cues: Cues
) -> tuple[Quantity, ...]:
    """In reading order. `found` are the phrases of the vocabulary among the tokens."""
    quantities = [
        *_implied(tokens, cues),
        *_written(tokens),
        *_spoken(found, tokens),
        *_named(found, tokens, cues),
        *_tabulated(tables, tokens),
    ]
    if len(quantities) > MAX_QUANTITIES:
        raise TooLarge(f"it has more than {MAX_QUANTITIES} numbers")
    return tuple(sorted(quantities, key=lambda quantity: quantity.places.start))


def _implied(tokens: Sequence[Token], cues: Cues) -> Iterator[Quantity]:
    """The 1 of "an hour" or "the nearest metre", the count of "a set of n elements", and the totals of angles."""
    for word in cues.get("angle", [])[:1]:
        yield from (Quantity(Whole(whole), UNITS["°"], word, spare=True) for whole in (180, 360))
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
    if isinstance(term, Items) or (isinstance(term, Either) and all(map(is_number, term.parts))):  # -4 and -9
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


def _spoken(mentions: Sequence[Mention], tokens: Sequence[Token]) -> Iterator[Quantity]:
    """Number words, alone and together: "three hundred and five", "2.5 million", "three quarters", "ten per cent"."""
    figures = {
        place: amount
        for place, token in enumerate(tokens)
        if isinstance(token.term, Num) and (amount := number(token.term))
    }
    percent_signs = {places.start: places.stop for meaning, places in mentions if meaning.name == "%"}
    for amount, places, is_fraction in spoken_numbers([token.text for token in tokens], figures, mentions):
        is_a_decimal = not is_fraction or tokens[places[-1]].text.removesuffix("s") in _decimal_parts()
        yield Quantity(as_decimal(amount) if is_a_decimal else as_term(amount), None, places, spare=True)
        if places.stop in percent_signs and not is_fraction:
            rate = Percent(as_decimal(amount))
            yield Quantity(rate, None, range(places.start, percent_signs[places.stop]), spare=True)


def _decimal_parts() -> list[str]:
    """The words for tenths, hundredths and thousandths."""
    return [word for size, words in section("parts").items() if size.endswith("0") for word in words]


def _named(found: Sequence[Mention], tokens: Sequence[Token], cues: Cues) -> Iterator[Quantity]:
    """Things that facts are known about, Roman numerals, and the negative number of "3 down"."""
    names = [mention for mention in found if mention.meaning.section == "names"]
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


@lru_cache(maxsize=1 << 10)
def cell_term(cell: str) -> Term | None:
    """The mathematics in a table's cell, where it holds just one piece."""
    with suppress(MathsError):
        return parse_spelt(cell)
    terms = [token.term for token in read_stem(cell).tokens if token.is_mathematics]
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
