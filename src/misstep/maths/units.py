"""Units of measure: their spellings, and their sizes within each kind."""

import re
from fractions import Fraction
from typing import NamedTuple


class Unit(NamedTuple):
    """A unit's short name, what it measures, and its size in that kind's base unit. A counted noun is its own kind."""

    name: str
    kind: str
    size: Fraction = Fraction(1)


_KINDS = {
    "length": {
        "mm millimetre millimeter": "1/1000",
        "cm centimetre centimeter": "1/100",
        "dm decimetre decimeter": "1/10",
        "m metre meter": "1",
        "km kilometre kilometer": "1000",
    },
    "imperial length": {"inch inches": "1", "ft foot feet": "12", "yd yard": "36", "mile mi": "63360"},
    "mass": {"mg milligram": "1/1000", "g gram gramme": "1", "kg kilogram kilo": "1000", "tonne": "1000000"},
    "imperial mass": {"oz ounce": "1", "lb pound": "16", "stone": "224", "ton": "32000"},
    "capacity": {
        "ml millilitre milliliter": "1/1000",
        "cl centilitre centiliter": "1/100",
        "l litre liter": "1",
        "kl kilolitre kiloliter": "1000",
    },
    "imperial capacity": {"cup": "1", "pint pt": "2", "quart qt": "4", "gallon gal": "16"},
    "time": {"s second sec": "1", "min minute": "60", "h hour hr": "3600", "day": "86400", "week": "604800"},
    "calendar": {"month": "1", "year yr": "12", "decade": "120", "century centuries": "1200"},
    "sterling": {"p pence penny": "1/100", "£": "1"},
    "dollars": {"¢ cent": "1/100", "$ dollar": "1"},
    "euros": {"€ euro": "1"},
    "angle": {"° degree deg": "1", "turn revolution": "360"},
}
UNITS = {
    spelling: Unit(spellings.split()[0], kind, Fraction(size))
    for kind, sizes in _KINDS.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
}
CURRENCIES = "£$€¥₹"
_LETTER_UNITS = {
    letter: re.compile(words, re.IGNORECASE)
    for letter, words in {
        "m": r"met(re|er)|(?<![a-z])[ckm]m(?![a-z])|length|height|width|distance|perimeter|area|volume"
        r"|\bfar\b|\blong\b|\btall\b",
        "g": r"gram|(?<![a-z])[km]g\b|tonne|mass|weigh",
        "l": r"lit(re|er)|(?<![a-z])[mc]l\b|capacity",
        "p": r"pence|£|cost|price|change\b|spend|money",
        "s": r"seconds|minutes",
        "h": r"hours|minutes",
    }.items()
}
_NAME = r"(?:square |cubic )?[^\W\d_]+(?: ?\^\{?[23]\}?)?"
_ASKING = re.compile(
    rf"\b(?:how many (?:more )?|(?:in|to|into) (?=(?:\w+ )?[\w^{{}}]+ ?(?:[.?]|$)))({_NAME})", re.IGNORECASE
)
_POWERS = {"area": 2, "volume": 3}
_ALGEBRA = re.compile(r"expression|in terms of|formula for|simplif|factori|expand", re.IGNORECASE)


def letter_units(text: str, stem: str) -> str:
    """The single letters that are units in `text`, not algebra, as the m of 5m is when the stem speaks of lengths."""
    return "".join(
        letter
        for letter in set(re.findall(r"(?<![a-z\\])[mglpsh](?![a-z])", text.lower()))
        if re.search(rf"(mathrm|text) ?\{{[~ ]*{letter} ?\}}", text)
        or (re.search(rf"\d {letter} (of|long|wide)\b", stem) and letter != "p")
        or (_LETTER_UNITS[letter].search(stem) and not _ALGEBRA.search(stem))
    )


def unit_asked_for(stem: str) -> Unit | None:
    """The unit in "How many weeks?" or "Convert 2 km to metres"."""
    units = {known_unit(name) for name in _ASKING.findall(stem)} - {None}
    return units.pop() if len(units) == 1 else None


def units_for(stem: str) -> set[Unit]:
    """The units that an answer could be in: the one asked for, or else those that the stem names or implies."""
    if asked := unit_asked_for(stem):
        return {asked}
    named = {unit_named(name) for name in re.findall(rf"[£$€°]|{_NAME}", stem)}
    lengths = {unit for unit in named if unit.kind.endswith("length")}
    asks = re.findall(r"\b(?:find|what is|work out|calculate) (?:the|its) (?:\w+ )?(area|volume)\b", stem.lower())
    implied = {
        unit_named(f"{unit.name}^{_POWERS[word]}")
        for unit in lengths
        for word in re.findall("area|volume", stem.lower())
    }
    return (named - lengths if asks else named) | implied


def known_unit(text: str) -> Unit | None:
    """The unit of measure with this spelling, such as `litres`, `cm^2` or `square feet`."""
    words = text.lower().replace("^{", "^").replace("}", "").replace("^", " ^").split()
    power = 1
    for exponent, markers in ((2, {"^2", "square", "squared", "sq"}), (3, {"^3", "cubic", "cubed"})):
        if markers.intersection(words):
            power, words = exponent, [word for word in words if word not in markers]
    word = " ".join(words).rstrip(".")
    unit = UNITS.get(word) or (UNITS.get(word.removesuffix("s")) if len(word) > 2 else None)
    if unit is None or power == 1:
        return unit
    return Unit(f"{unit.name}^{power}", f"{unit.kind}^{power}", unit.size**power)


def unit_named(text: str) -> Unit:
    """The unit with this spelling. Anything unknown, such as `sweets` or `km/h`, is a kind of its own."""
    noun = "".join(text.lower().translate(str.maketrans("", "", "{}.")).split()).removesuffix("s")
    return known_unit(text) or Unit(noun, noun)
