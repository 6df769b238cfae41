"""Converting units."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Number, method, misconception
from misstep.engine.rules.digits import split_at_the_point
from misstep.engine.rules.families import BORROWED_PROCEDURE, ONE_PART_ONLY, PLACE_VALUE, REVERSED, STOPS_EARLY
from misstep.maths import MathsError, value
from misstep.maths.terms import Dec, Mul, Operand, Term, as_decimal
from misstep.maths.units import UNITS, known_unit

_UNIT_NAMES = {"h": "hour", "min": "minute", "s": "second", "l": "litre", "ft": "foot", "yd": "yard"}
_UNIT_NAMES |= {"p": "penny", "£": "pound", "¢": "cent", "$": "dollar", "€": "euro", "°": "degree"}
_PLURALS = {"inch": "inches", "foot": "feet", "century": "centuries", "penny": "pence"}


def _factor(old: str, new: str) -> Fraction:
    first, second = known_unit(old), known_unit(new)
    if not (first and second and first.kind == second.kind):
        raise MathsError(f"{old} cannot be converted to {new}")
    return first.size / second.size


def _is_metric(factor: Fraction) -> bool:
    return str(max(factor, 1 / factor)).rstrip("0") == "1"


def _scaled(amount: Term, factor: Fraction, sentence: str = "", *operands: "Operand | str") -> Term:
    """The amount times a factor. One below 1 is shown as a division."""
    calculation = amount * as_decimal(factor) if factor >= 1 else amount / as_decimal(1 / factor)
    return calculated(calculation, sentence, *operands)


def _named(unit: str, *, plural: bool = False) -> str:
    """A unit as it stands in a sentence. A symbol has no plural."""
    name = _UNIT_NAMES.get(unit, unit).replace("^2", "²").replace("^3", "³")
    is_a_word = name.isalpha() and len(name) > 2
    return _PLURALS.get(name, f"{name}s") if plural and is_a_word else name


@method(
    concept="converting units", shape=lambda _, old, new: "metric" if _is_metric(_factor(old[1], new[1])) else "other"
)
def convert(amount: Number, old: str, new: str) -> Term:
    """Scale by how many of the one unit make the other."""
    factor = _factor(old, new)
    large, small, size, verb = (old, new, factor, "multiply") if factor >= 1 else (new, old, 1 / factor, "divide")
    fact = _named(large), as_decimal(size), _named(small, plural=True)
    return _scaled(amount, factor, "One {} is {} {}, so " + verb, *fact)


@misconception(convert, ("Convert 3000 g to kg", "3000000"), odds=0.25, family=REVERSED)
def converts_the_wrong_way(amount: Number, old: str, new: str) -> Term:
    """Multiplies instead of dividing to convert, or the reverse.

    Reteach: it takes fewer of a larger unit to make the same amount.
    """
    factor = _factor(old, new)
    return _scaled(
        amount, 1 / factor, "Divided instead of multiplying" if factor > 1 else "Multiplied instead of dividing"
    )


@misconception(convert, ("Convert 3000 g to kg", "30"), odds=0.9, family=PLACE_VALUE)
def uses_the_wrong_power_of_ten_to_convert(amount: Number, old: str, new: str) -> Iterator[Term]:
    """Mixes up 10, 100 and 1,000 between metric units.

    Reteach: kilo means a thousand, centi a hundredth and milli a thousandth.
    """
    if _is_metric(factor := _factor(old, new)):
        for scale in map(Fraction, (10, 100, 1000)):
            used = scale if factor > 1 else 1 / scale
            yield _scaled(amount, used, "Converted with {} instead of {}", scale, max(factor, 1 / factor))


@misconception(convert, ("Convert 3 m² to cm²", "300"), odds=0.9, family=BORROWED_PROCEDURE)
def converts_area_as_length(amount: Number, old: str, new: str) -> Term | None:
    """Converts an area or a volume by the factor for lengths.

    Reteach: draw a square metre, and mark 100 cm along both sides.
    """
    return _scaled(amount, _factor(old.split("^")[0], new.split("^")[0])) if "^" in old else None


@misconception(convert, ("Convert 3 hours to minutes", "300"), odds=0.45, family=BORROWED_PROCEDURE)
def takes_every_unit_as_decimal(amount: Number, old: str, new: str) -> Term | None:
    """Counts in tens or hundreds between units that do not, such as hours and minutes.

    Reteach: half an hour is 30 minutes, not 50.
    """
    if _is_metric(factor := _factor(old, new)):
        return None
    step = Fraction(100 if max(factor, 1 / factor) > 20 else 10)
    return _scaled(
        amount,
        step if factor > 1 else 1 / step,
        "Converted with {} instead of {}",
        step,
        as_decimal(max(factor, 1 / factor)),
    )


@misconception(convert, ("Convert 3 m to cm", "3"), odds=0.12, family=ONE_PART_ONLY)
def does_not_convert(amount: Number, old: str, new: str) -> Term:
    """Uses a measure without converting its unit.

    Reteach: write the unit beside every number, and make them match first.
    """
    return noted(
        amount, "Used the number of {} as the number of {}", _named(old, plural=True), _named(new, plural=True)
    )


@misconception(convert, ("Convert 2.25 hours into minutes", "145"), key="135", odds=0.6, family=PLACE_VALUE)
def reads_a_decimal_as_smaller_units(amount: Dec, old: str, new: str) -> Iterator[Term]:
    """Reads the digits after the point as a number of the smaller unit, as 2.25 hours for 2 hours 25 minutes.

    Reteach: ask what 0.5 of the larger unit is.
    """
    whole, after = split_at_the_point(amount)
    if (factor := _factor(old, new)) > 1:
        yield calculated(Mul(whole, as_decimal(factor)) + after)
        if amount.places == 1 and factor == 60:  # 2.5 hours is also read as 2 hours 50 minutes.
            yield calculated(Mul(whole, factor) + after * 10)


@method(concept="converting units")
def in_two_units(amount: Number, scale: int) -> Term:
    """Count the larger units, and keep what is left in the smaller."""
    return amount


@misconception(
    in_two_units,
    ("Write 200 minutes in hours and minutes", "2 hours 0 minutes"),
    key="3 hours 20 minutes",
    odds=0.8,
    family=BORROWED_PROCEDURE,
)
def regroups_units_in_hundreds(amount: Number, scale: int) -> Iterator[Term]:
    """Takes a hundred of the smaller unit to make the larger, or reads a calculator's decimal as the remainder.

    Reteach: count up in the larger unit first.
    """
    if scale and not _is_metric(Fraction(scale)):
        splits = (divmod(value(amount), 100), divmod(round(100 * value(amount) / scale), 100))
        yield from (as_decimal(Fraction(large * scale + small)) for large, small in splits if small < scale)


@misconception(convert, ("How many seconds are there in 2 hours?", "120"), key="7200", odds=0.3, family=STOPS_EARLY)
def converts_only_part_of_the_way(amount: Number, old: str, new: str) -> Iterator[Term]:
    """Converts into a unit that lies between the two, and stops there.

    Reteach: write the whole chain of units first.
    """
    if old not in UNITS or new not in UNITS or _is_metric(_factor(old, new)):
        return
    first, last = UNITS[old], UNITS[new]
    for unit in dict.fromkeys(UNITS.values()):
        if unit.kind == first.kind and (unit.size - first.size) * (unit.size - last.size) < 0:
            yield _scaled(
                amount, _factor(old, unit.name), "Converted only as far as {}", _named(unit.name, plural=True)
            )
