"""Converting units, and the clock."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import calculated, noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Number, Op, as_given, head_of, method, misconception
from misstep.engine.rules.digits import split_at_the_point
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    OFF_BY_ONE,
    ONE_PART_ONLY,
    PLACE_VALUE,
    REGROUPING,
    REVERSED,
    STOPS_EARLY,
)
from misstep.engine.rules.general.multi_step import word_problem
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Call, Dec, Mul, Operand, Rel, Sub, Term, Word, as_decimal
from misstep.maths.units import UNITS, known_unit

_DAY = 24 * 60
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


def _minutes(time: Term) -> int:
    if time.head != "clock" or len(time.parts) != 2:
        raise MathsError("it is not a time of day")
    return int(value(time.parts[0] * 60 + time.parts[1]))


def _clock(minutes: int | Fraction) -> Term:
    return Call("clock", *divmod(int(minutes) % _DAY, 60))


def _direction(op: Op) -> int:
    return 1 if head_of(op) == time_after.name else -1


def _counted(time: Term, minutes: Fraction, direction: int) -> Term:
    """The time so many minutes later or earlier, noted as a jump to the hour and a jump beyond it."""
    start, way = _minutes(time), "on" if direction > 0 else "back"
    end, to_the_hour = _clock(start + direction * minutes), -direction * start % 60
    if not 0 < to_the_hour < minutes:
        return noted(end, "Count {} {} minutes", way, as_decimal(minutes))
    hour, rest = _clock(start + direction * to_the_hour), as_decimal(minutes - to_the_hour)
    return noted(end, "Count {} {} minutes to {}, and then the other {}", way, to_the_hour, hour, rest)


@method(concept="time", written=as_given)
def time_after(start: Call, minutes: Fraction) -> Term:
    """Count on to the hour, and then beyond it."""
    return _counted(start, minutes, 1)


@method(concept="time", written=as_given)
def time_before(end: Call, minutes: Fraction) -> Term:
    """Count back to the hour, and then beyond it."""
    return _counted(end, minutes, -1)


_FILM = "A film starts at 14:40 and lasts 35 minutes. What time does it end?"


@misconception((time_after, time_before), (_FILM, "14:75"), key="15:15", odds=0.4, family=BORROWED_PROCEDURE)
def counts_a_hundred_minutes_to_the_hour(op: Op, time: Call, minutes: int) -> Term:
    """Adds or subtracts times as if an hour had 100 minutes.

    Reteach: use a time line, and stop at each whole hour.
    """
    written = [100 * (span // 60) + span % 60 for span in (_minutes(time), minutes)]
    return Call("clock", *divmod((written[0] + _direction(op) * written[1]) % 2400, 100))


@misconception((time_after, time_before), (_FILM, "14:15"), key="15:15", odds=0.4, family=OFF_BY_ONE)
def misses_the_change_of_hour(op: Op, time: Call, minutes: int) -> Term:
    """Is an hour out after crossing the hour.

    Reteach: use a time line, and mark each whole hour that is passed.
    """
    return _clock(_minutes(time) + _direction(op) * (minutes - 60))


@misconception((time_after, time_before), (_FILM, "14:05"), key="15:15", odds=0.3, family=REVERSED)
def counts_time_the_wrong_way(op: Op, time: Call, minutes: int) -> Term:
    """Counts back instead of on, or on instead of back.

    Reteach: ask first whether the answer is earlier or later.
    """
    sentence = (
        "Counted back {} minutes instead of on" if _direction(op) > 0 else "Counted on {} minutes instead of back"
    )
    return noted(_clock(_minutes(time) - _direction(op) * minutes), sentence, minutes)


@method(concept="time")
def time_between(start: Call, end: Call) -> int:
    """Count on from the start, in minutes."""
    gap, to_the_hour = (_minutes(end) - _minutes(start)) % _DAY, -_minutes(start) % 60
    hours, rest = divmod(gap - to_the_hour, 60)
    if hours < 0:
        return noted(gap, "Count on the minutes", by=end.parts[1] - start.parts[1])
    jumps = total(filter(None, [to_the_hour, 60 * hours, rest]))
    return noted(gap, "Count on from {} to {} in minutes, stopping at the hours", start, end, by=jumps)


@misconception(
    time_between,
    ("How many minutes are there from 9:40 to 10:15?", "75"),
    key="35",
    odds=0.7,
    family=BORROWED_PROCEDURE,
)
def subtracts_times_in_columns(start: Call, end: Call) -> int:
    """Subtracts clock times as if they were ordinary numbers.

    Reteach: count on along a time line.
    """
    first, last = (int(value(time.parts[0] * 100 + time.parts[1])) for time in (start, end))
    return noted((last - first) % 2400, by=Sub(last if last >= first else last + 2400, first))


@method(concept="time")
def on_the_other_clock(time: Call) -> Term:
    """Afternoon hours are twelve more on the 24-hour clock."""
    hour = _minutes(time) // 60
    sentence = "After noon, the 24-hour clock is 12 ahead. {} in the afternoon or evening goes with {}"
    return noted(_clock(_minutes(time)), sentence * (12 < hour < 24), hour - 12, Rel(Add(hour - 12, 12), "=", hour))


@misconception(
    on_the_other_clock, ("Write 3:40 pm on the 24 hour clock", "13:40"), key="15:40", odds=1.2, family=PLACE_VALUE
)
def changes_the_hour_by_ten(time: Call) -> Iterator[Term]:
    """Changes the hour by ten, or not at all, between the two clocks.

    Reteach: label a clock face with both sets of hours.
    """
    return (_clock(_minutes(time) + 60 * hours) for hours in (-2, 2, 12))


_MONTHS = {"january": 31, "march": 31, "april": 30, "may": 31, "june": 30, "july": 31, "august": 31}
_MONTHS |= {"september": 30, "october": 31, "november": 30, "december": 31}
_YEARS = {"year": 365, "leap_year": 366}


@method(concept="the calendar")
def days_in(period: str) -> int | None:
    """Recall how many days it has."""
    return (_MONTHS | _YEARS).get(period)


@method(concept="the calendar")
def days_in_years(many: int, period: str) -> Term | None:
    """Multiply by the days in one."""
    return word_problem(many * days_in(Word(period))) if many > 1 and period in _YEARS else None


@misconception(days_in, ("How many days are there in a leap year?", "365"), key="366", odds=1.5, family=OFF_BY_ONE)
def misremembers_the_calendar(period: str) -> tuple[int, ...]:
    """Gives a month or a year the length of another.

    Reteach: count the months on the knuckles, and find the extra day on a calendar.
    """
    return (364, 365, 366) if period in _YEARS else (28, 30, 31)


@misconception(
    time_between, ("How many minutes is it from 10:45 to 13:20?", "205"), key="155", odds=0.5, family=REGROUPING
)
def subtracts_the_smaller_minutes(start: Call, end: Call) -> Iterator[Term]:
    """Finds the gap in hours and the gap in minutes separately.

    Reteach: count on to the next hour, along a number line.
    """
    hours, minutes = (int(value(b - a)) for a, b in zip(start.parts, end.parts, strict=True))
    return (calculated(Mul(hours % 24, 60) + extra) for extra in (abs(minutes), minutes % 60))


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


@misconception((time_after, time_before), (_FILM, "15:05"), key="15:15", odds=0.25, family=REGROUPING, slip=True)
def slips_when_counting_on_in_time(op: Op, time: Call, minutes: int) -> Iterator[Term]:
    """Loses or gains ten minutes when crossing the hour.

    Reteach: jump to the hour first, and write down how many minutes that used.
    """
    return (_clock(_minutes(time) + _direction(op) * minutes + step) for step in (-10, 10))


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
