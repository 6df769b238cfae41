"""An answer as someone wrote it: a term, and perhaps a unit. Nothing here depends on the question."""

import re
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from misstep.maths.equivalence import fingerprint
from misstep.maths.grammar import MAX_LENGTH, parse_spelt
from misstep.maths.spelling import respell
from misstep.maths.terms import MathsError, Term, Word, as_decimal, letters
from misstep.maths.units import CAPITAL_SYMBOLS, CURRENCIES, NEXT_SMALLER, Unit, known_unit, unit_named
from misstep.maths.values import number

ORDINAL = re.compile(r"(\d*1(?=st)|\d*2(?=nd)|\d*3(?=rd)|\d+(?=th))[a-z]{2}")  # but 5st is algebra
SEPARATOR = re.compile(r"( ?: ?|,? (?:and|or) |, )")

_MONEY = re.compile(rf"(?P<before>(?:\S ?= ?)?-?) ?(?P<unit>[{CURRENCIES}]) ?(?P<after>-?[\d.]+)(?:(?<=\.\d\d)p)?")
_POWER = r"(?: ?\^ ?[{(]? ?-?[123] ?[})]?)"
_UNIT = rf"(?:[°¢{CURRENCIES}]|[^\W\d_π])(?:[^\W\d_]|[ ./'-]|{_POWER})*"
_MEASURE = re.compile(rf"(?P<amount>.*?(?:[\d}})π]|[a-z](?= ))) ?(?P<unit>{_UNIT})")
_ALGEBRAIC_MEASURE = re.compile(rf"(?P<amount>.*\d[a-z]{_POWER}?) (?P<unit>[a-z]{{2,}}{_POWER}?)")  # 12x cm
_PART = r"(\d{1,9}) ?([A-Za-z]+),? ?(?:and )?"
_MIXED_MEASURE = re.compile(rf"(?:{_PART})?{_PART}(\d{{1,9}}(?:\.\d{{1,9}})?) ?([A-Za-z]*)", re.ASCII)
_FEET_AND_INCHES = re.compile(r"""^(\d+) ?['′’] ?(\d+) ?(?:["″”]|''|)$""")
_FLAT_POWER = re.compile(r"(?:(?<=[ckm]m)|(?<=[\d ]m)|(?<=[\d ](?:ft|in|yd)))([23])$")  # cm2


class Answer(NamedTuple):
    """Text that does not parse is held as a `Word`, and equals only the same words.

    A measure in two units, such as 1 hour 35 minutes, is held in the smaller. `larger_unit` is then the other.
    """

    term: Term
    unit: Unit | None = None
    larger_unit: Unit | None = None

    @property
    def fingerprint(self) -> Hashable:
        """Equal for equal answers. Measures of one kind are compared in its base unit."""
        if self.unit is None:
            return fingerprint(self.term)
        kind, size = self.unit.in_base_units()
        if number(self.term) is None:
            return (fingerprint(self.term), kind, size)
        return (fingerprint(self.term if size == 1 else self.term * size), kind, 1)


def as_words(text: str) -> Answer:
    """An answer to compare as text, whatever its letter case and spacing."""
    spelt = re.sub(r"(?<!\d) | (?!\d)|[{}]|(?<=[A-Za-z]{4})-(?=[A-Za-z]{3})", "", respell(text[:MAX_LENGTH]))
    return Answer(Word(spelt.casefold() + text[MAX_LENGTH:]))


@lru_cache(maxsize=1 << 16)
def read_answer(text: str, letter_units: str = "", like: Unit | None = None) -> Answer:
    """Read a key or a response.

    A single letter after a number is algebra, unless it is among `letter_units`. A unit's name that can mean two things
    is taken to be of the same kind as `like`.
    """
    if len(text) > MAX_LENGTH or text.strip(" .").lower() == "no":  # not n × o
        return as_words(text)
    spelt = _FLAT_POWER.sub(r"^\1", respell(text).rstrip("… ").lstrip("= "))
    if letter_units and (mixed := _mixed_measure(spelt, like)):
        return mixed
    # The members of a list may each carry the unit, as in "£20 and £25".
    pieces = SEPARATOR.split(spelt)
    amounts, units = zip(*(_without_unit(piece, letter_units, like) for piece in pieces[::2]), strict=True)
    if len(distinct := set(units) - {None}) > 1:
        return as_words(text)
    pieces[::2] = amounts
    try:
        term = parse_spelt(re.sub(r"^(\d+) (?:out of|in) (\d+)$", r"\1/\2", "".join(pieces)))
    except MathsError:
        return _mixed_measure(spelt, like) or as_words(text)
    unit = distinct.pop() if distinct else None
    return as_words(text) if unit and unit.is_noun and len(letters(term)) > 1 else Answer(term, unit)


def _without_unit(spelt: str, letter_units: str, like: Unit | None) -> tuple[str, Unit | None]:
    if ordinal := ORDINAL.fullmatch(spelt):
        return ordinal[1], None
    if money := _MONEY.fullmatch(spelt):
        return money["before"] + money["after"], unit_named(money["unit"])
    if measure := _MEASURE.fullmatch(spelt):
        # The "in" of a stem is a word, but after an answer's number it can only be inches.
        unit = unit_named(re.sub(r"^(sq\w* |cu\w* )?in\b\.?(?! ?[a-z])", r"\1inch", measure["unit"]), like)
        if _is_a_unit(measure["unit"], unit, letter_units):
            return measure["amount"], unit
    if (measure := _ALGEBRAIC_MEASURE.fullmatch(spelt)) and not (unit := unit_named(measure["unit"], like)).is_noun:
        return measure["amount"], unit
    return spelt, None


def _is_a_unit(text: str, unit: Unit, letter_units: str) -> bool:
    """Whether the letters after a number are its unit, and not a product of unknowns."""
    if re.fullmatch(rf"[A-Za-z]{_POWER}?", text):
        return text[0].lower() in letter_units
    if text in CAPITAL_SYMBOLS:
        return True
    if re.fullmatch(rf"[a-z] ?/ ?[a-z]{_POWER}?", text) and not re.match("m ?/ ?s", text):
        return bool(letter_units) and not unit.is_noun
    return not unit.is_noun or bool(re.search(r"^[^A-Za-z]|[A-Za-z]{4}|[a-z][aeiou][a-z]", text))


def _mixed_measure(spelt: str, like: Unit | None) -> Answer | None:
    """A measure such as `1 hour 35 minutes`, `1m35` or `5'5"`, in its smallest unit."""
    match = _MIXED_MEASURE.fullmatch(_FEET_AND_INCHES.sub(r"\1 ft \2 inch", spelt))
    if not match:
        return None
    parts = [(amount, name) for amount, name in zip(match.groups()[::2], match.groups()[1::2], strict=True) if amount]
    units: list[Unit] = []
    for _, name in parts:
        unit = known_unit(name, units[-1] if units else like) if name else NEXT_SMALLER.get(units[-1])
        if unit is None or (units and (unit.kind != units[-1].kind or unit.size >= units[-1].size)):
            return None
        units.append(unit)
    total = sum(Fraction(amount) * unit.size for (amount, _), unit in zip(parts, units, strict=True))
    return Answer(as_decimal(total / units[-1].size), units[-1], units[-2])


def same_answer(first: str, second: str) -> bool:
    """Whether two answers are equal, strictly: the whole text parses or the comparison is textual."""
    return read_answer(first).fingerprint == read_answer(second).fingerprint
