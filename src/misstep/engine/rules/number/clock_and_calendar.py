"""Times on the clock, and the days of the calendar."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import calculated, noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Op, as_given, head_of, method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, OFF_BY_ONE, PLACE_VALUE, REGROUPING, REVERSED
from misstep.engine.rules.general.multi_step import word_problem
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Call, Mul, Rel, Sub, Term, Word, as_decimal

TOPIC = "units and time"

_DAY = 24 * 60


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


@misconception((time_after, time_before), (_FILM, "15:05"), key="15:15", odds=0.25, family=REGROUPING, slip=True)
def slips_when_counting_on_in_time(op: Op, time: Call, minutes: int) -> Iterator[Term]:
    """Loses or gains ten minutes when crossing the hour.

    Reteach: jump to the hour first, and write down how many minutes that used.
    """
    return (_clock(_minutes(time) + _direction(op) * minutes + step) for step in (-10, 10))
