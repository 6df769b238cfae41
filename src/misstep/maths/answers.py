"""An answer as someone wrote it: a term, and perhaps a unit."""

import re
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from misstep.maths.equivalence import fingerprint
from misstep.maths.grammar import MAX_LENGTH, parse_spelt
from misstep.maths.spelling import respell
from misstep.maths.terms import MathsError, Term, Word, as_decimal
from misstep.maths.units import CURRENCIES, Unit, known_unit, unit_named
from misstep.maths.values import number

_MONEY = re.compile(rf"(?P<before>(?:\S ?= ?)?-?) ?(?P<unit>[{CURRENCIES}]) ?(?P<after>-?[\d.]+)")
_SUMS_OF_MONEY = re.compile(rf"([{CURRENCIES}]) ?[\d.]+(?: ?(?::|,|and) ?\1 ?[\d.]+)+")
_MEASURE = re.compile(
    r"(?P<amount>(?:\S ?[=<>≤≥] ?)?(?:[-+\d.,/ (){}π√×^]|\\frac)*[\d})π])(?P<gap> ?)"
    rf"(?P<unit>[°¢{CURRENCIES}] ?[CF]?|[^\W\d_π](?:[^\W\d_]|[ ./'-])*(?:\^ ?\{{?-?[123]\}}?)?)"
)
_COMPOUND = re.compile(r"(\d{1,9}) ?([A-Za-z]+),? (?:and )?(\d{1,9}(?:\.\d{1,9})?) ?([A-Za-z]+)", re.ASCII)
ORDINAL = re.compile(r"(\d*1(?=st)|\d*2(?=nd)|\d*3(?=rd)|\d+(?=th))[a-z]{2}")  # but 5st is algebra
_FLAT_POWER = re.compile(r"(?<=[ckm]m)([23])$")  # cm2
# Words that change the number before them are no unit.
_NOT_UNITS = re.compile(r"\b(hundred|thousand|[mb]illion|ten|tenth|hundredth|thousandth|dozen|half|and|or|not)s?\b")


class Answer(NamedTuple):
    """Text that does not parse is held as a `Word`, and equals only the same words."""

    term: Term
    unit: Unit | None = None

    @property
    def fingerprint(self) -> Hashable:
        """Equal for equal answers. Measures of one kind are compared in its base unit."""
        if self.unit is None:
            return fingerprint(self.term)
        amount = self.term if number(self.term) is None or self.unit.size == 1 else self.term * self.unit.size
        return (fingerprint(amount), self.unit.kind, self.unit.size if number(self.term) is None else 1)


def as_words(text: str) -> Answer:
    """An answer to compare as text, whatever its letter case and spacing."""
    return Answer(
        Word(
            re.sub(r"(?<!\d) | (?!\d)|[{}]|(?<=[A-Za-z]{4})-(?=[A-Za-z]{3})", "", respell(text[:MAX_LENGTH])).casefold()
            + text[MAX_LENGTH:]
        )
    )


@lru_cache(maxsize=1 << 16)
def read_answer(text: str, letter_units: str = "") -> Answer:
    """Read a key or a response. A single letter after a number is algebra, unless it is among `letter_units`."""
    if len(text) > MAX_LENGTH or text.strip(" .").lower() == "no":  # not n × o
        return as_words(text)
    spelt, unit = _FLAT_POWER.sub(r"^\1", respell(text).rstrip("… ").lstrip("= ")), None
    if compound := read_compound(spelt):
        return compound[0]
    if ordinal := ORDINAL.fullmatch(spelt):
        spelt = ordinal[1]
    elif money := _MONEY.fullmatch(spelt):
        spelt, unit = money["before"] + money["after"], unit_named(money["unit"])
    elif _SUMS_OF_MONEY.fullmatch(spelt):
        spelt, unit = spelt.replace(spelt[0], ""), unit_named(spelt[0])
    elif (measure := _MEASURE.fullmatch(spelt)) and _is_unit(measure["unit"], letter_units):
        spelt, unit = measure["amount"], unit_named(measure["unit"])
    try:
        return Answer(parse_spelt(re.sub(r"^(\d+) (?:out of|in) (\d+)$", r"\1/\2", spelt)), unit)
    except MathsError:
        return as_words(text)


def read_compound(spelt: str) -> tuple[Answer, Fraction] | None:
    """A measure such as `1 hour 35 minutes` in its smaller unit, and how many of those make the larger."""
    found = _COMPOUND.fullmatch(spelt)
    if not found or not (large := known_unit(found[2])) or not (small := known_unit(found[4])):
        return None
    if large.kind != small.kind or large.size <= small.size:
        return None
    scale = large.size / small.size
    return Answer(as_decimal(int(found[1]) * scale + Fraction(found[3])), small), scale


def _is_unit(text: str, letter_units: str) -> bool:
    if re.fullmatch(r"[A-Za-z] ?(\^.*)?", text):
        return text[0].lower() in letter_units
    if _NOT_UNITS.search(text.lower()):
        return False
    wordy = re.search(r"^[^A-Za-z]|[A-Za-z]{4}|[a-z][aeiou][a-z]|^(mph|kph|k?m ?/ ?[sh]|[ap]\.?m\.?)$", text)
    return bool(known_unit(text) or wordy)


def same_answer(first: str, second: str) -> bool:
    """Whether two answers are equal, strictly: the whole text parses or the comparison is textual."""
    return read_answer(first).fingerprint == read_answer(second).fingerprint
