"""Units of measure: their symbols, their sizes, and compound units such as g/cm³."""

import re
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from misstep.language.files import any_phrase, section


class Unit(NamedTuple):
    """A unit's symbol, what it measures, and its size in that kind's base unit.

    Anything that is not a known unit, such as "sweets", `is_noun`, and is a kind of its own.
    """

    name: str
    kind: str
    size: Fraction = Fraction(1)
    is_noun: bool = False

    def in_base_units(self) -> tuple[str, Fraction]:
        """The kind and the size by which measures are compared. A litre is a thousandth of a cubic metre."""
        return ("length^3", self.size / 1000) if self.kind == "capacity" else (self.kind, self.size)


_SIZES = {
    "length": {"mm": "1/1000", "cm": "1/100", "dm": "1/10", "m": "1", "km": "1000"},
    "imperial length": {"inch": "1", "ft": "12", "yd": "36", "mile": "63360"},
    "mass": {"mg": "1/1000", "g": "1", "kg": "1000", "tonne": "1000000"},
    "imperial mass": {"oz": "1", "lb": "16", "stone": "224", "ton": "32000"},
    "capacity": {"ml": "1/1000", "cl": "1/100", "l": "1", "kl": "1000"},
    "imperial capacity": {"cup": "1", "pint": "2", "quart": "4", "gallon": "16"},
    "time": {"s": "1", "min": "60", "h": "3600", "day": "86400", "week": "604800"},
    "calendar": {"month": "1", "year": "12", "decade": "120", "century": "1200"},
    "sterling": {"p": "1/100", "£": "1"},
    "dollars": {"¢": "1/100", "$": "1"},
    "euros": {"euro cent": "1/100", "€": "1"},
    "yen": {"¥": "1"},
    "rupees": {"₹": "1"},
    "angle": {"°": "1", "turn": "360"},
    "celsius": {"°C": "1"},
    "fahrenheit": {"°F": "1"},
    "force": {"newton": "1", "kilonewton": "1000"},
    "force^1 length^-2": {"pascal": "1", "kilopascal": "1000"},
    "energy": {"joule": "1", "kilojoule": "1000"},
    "power": {"watt": "1", "kilowatt": "1000"},
    "voltage": {"volt": "1"},
    "current": {"amp": "1"},
    "resistance": {"ohm": "1"},
    "frequency": {"hertz": "1"},
}
_BY_SYMBOL = {name: Unit(name, kind, Fraction(size)) for kind, sizes in _SIZES.items() for name, size in sizes.items()}
UNITS = {
    spelling.lower(): unit for name, unit in _BY_SYMBOL.items() for spelling in [name, *section("units").get(name, ())]
}
"""Each unit under its symbol and under each of its names, in lower case."""

CURRENCIES = "£$€¥₹"
TEMPERATURES = ("celsius", "fahrenheit")
NEXT_SMALLER = {
    UNITS[larger]: UNITS[smaller]
    for larger, smaller in [
        ("m", "cm"), ("ft", "inch"), ("stone", "lb"), ("lb", "oz"), ("h", "min"), ("min", "s"),
        ("£", "p"), ("$", "¢"), ("€", "euro cent"),
    ]
}  # fmt: skip
"""The unit that goes without saying after another, as in 1m35 and 2h30."""

CAPITAL_SYMBOLS = {
    "N": "newton", "kN": "kilonewton", "Pa": "pascal", "kPa": "kilopascal", "J": "joule", "kJ": "kilojoule",
    "W": "watt", "kW": "kilowatt", "V": "volt", "A": "amp", "Ω": "ohm", "Hz": "hertz",
    "Nm": "newton metre", "Ns": "newton second", "kWh": "kilowatt hour",
}  # fmt: skip
"""The symbols whose letter case matters, since kn and PA are algebra and geometry."""

_POWER = re.compile(r"(.*?) ?\^ ?[{(]? ?(-?[123]) ?[})]?")


def known_unit(text: str, like: Unit | None = None) -> Unit | None:
    """The simple unit with this spelling, such as `litres`, `cm^2` or `square feet`.

    A spelling that can mean two things, as "pounds" can, is taken to be of the same kind as `like`.
    """
    name, power = _name_and_power(text)
    unit = _simple_unit(name, like)
    if unit is None or power == 1:
        return unit
    return Unit(f"{unit.name}^{power}", f"{unit.kind}^{power}", unit.size**power)


@lru_cache(maxsize=1 << 10)
def unit_named(text: str, like: Unit | None = None) -> Unit:
    """The unit with this spelling, simple or compound. Anything unknown is a noun."""
    text = re.sub(r"^[^\W\d_]+", lambda symbol: CAPITAL_SYMBOLS.get(symbol[0], symbol[0]), text.strip())
    noun = " ".join(text.lower().translate(str.maketrans("", "", "{}.")).split())
    return (
        known_unit(text, like)
        or _compound_unit(text)
        or Unit(noun, noun.replace(" ", "").removesuffix("s"), is_noun=True)
    )


@lru_cache(maxsize=1 << 12)
def _name_and_power(text: str) -> tuple[str, int]:
    text = text.lower().strip()
    if raised := _POWER.fullmatch(text):
        return raised[1], int(raised[2])
    words = text.split()
    for power in (2, 3):
        rest = [word for word in words if word.rstrip(".") not in section("compound_units")[f"^{power}"]]
        if rest != words:
            return " ".join(rest), power
    return " ".join(words), 1


def _simple_unit(name: str, like: Unit | None) -> Unit | None:
    name = name.rstrip(".").replace("° ", "°")
    spellings = [name, name.removesuffix("s")] if len(name) > 2 else [name]
    if like is not None:
        for symbol, names in section("units_in_context").items():
            is_alike = _BY_SYMBOL[symbol].in_base_units()[0] == like.in_base_units()[0]
            if is_alike and any(spelling in names for spelling in spellings):
                return _BY_SYMBOL[symbol]
    return next((UNITS[spelling] for spelling in spellings if spelling in UNITS), None)


def _compound_unit(text: str) -> Unit | None:
    """A rate such as `km/h`, `mph`, `grams per cubic centimetre` or `m s^-1`."""
    text = re.sub(r"^(k?m)(?=[sh] ?\^)", r"\1 ", text.lower().strip())
    text = next((rate for rate, names in section("compound_units").items() if text.replace(".", "") in names), text)
    sides = re.split(rf" ?/ ?| {any_phrase('compound_units', '/')} ", text)
    if len(sides) == 3 and sides[1] == sides[2]:  # m/s/s
        sides = [sides[0], f"{sides[1]}^2"]
    if len(sides) == 2:
        factors = [_name_and_power(sides[0]), (_name_and_power(sides[1])[0], -_name_and_power(sides[1])[1])]
    else:
        factors = [_name_and_power(factor) for factor in re.findall(r"[a-z]+(?: ?\^ ?[{(]?-?\d[})]?)?", text)]
    if len(factors) != 2 or factors[1][1] > 0:
        return None
    dimensions: Counter[str] = Counter()
    size, names = Fraction(1), []
    for name, power in factors:
        if (unit := _simple_unit(name, None)) is None:
            return None
        kind, _, own_power = unit.in_base_units()[0].partition("^")
        dimensions[kind] += power * int(own_power or 1)
        size *= unit.in_base_units()[1] ** power
        names.append(unit.name if abs(power) == 1 else f"{unit.name}^{abs(power)}")
    return Unit("/".join(names), " ".join(f"{kind}^{power}" for kind, power in sorted(dimensions.items())), size)
