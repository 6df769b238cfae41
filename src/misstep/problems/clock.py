"""Times of day, as people write them: 14:30, 2.30pm, 1430, half past two."""

import re
from typing import NamedTuple

from misstep.language.files import any_phrase
from misstep.maths import show
from misstep.maths import terms as t

HALF_DAY = 12 * 60


class Time(NamedTuple):
    """Minutes after midnight, and how the time was written.

    A time `is_ambiguous` if nothing shows which half of the day it is in. Its `minutes` are then those of the morning.
    """

    minutes: int
    has_am_or_pm: bool = False
    is_ambiguous: bool = False

    @property
    def term(self) -> t.Term:
        return t.Call("clock", *divmod(self.minutes, 60))

    def may_equal(self, other: "Time") -> bool:
        period = HALF_DAY if self.is_ambiguous or other.is_ambiguous else 2 * HALF_DAY
        return (self.minutes - other.minutes) % period == 0


def as_written(clock: t.Term) -> str:
    """A time that the engine has worked out, on the 24-hour clock."""
    return ":".join(show(part).zfill(2) for part in clock.parts)


def _word(name: str) -> str:
    return any_phrase("times", name)


def read_time(text: str, *, loosely: bool = False) -> Time | None:
    """The time in some text whose numbers are in figures, or None.

    `loosely` also takes what is a time only where one is expected, such as 15.35 and 1535.
    """
    text = re.sub(rf"(?:12(?:[:.]00)? ?)?{_word('noon')}", "12 pm", text.strip(" ."))
    text = re.sub(rf"(?:12(?:[:.]00)? ?)?{_word('midnight')}", "12 am", text)
    text = re.sub(rf" ?{_word('on_the_hour')}", ":00", text)
    offset = re.match(rf"(?:a )?(\d\d?|1/2|1/4) ?(?:min[a-z]* )?(?:({_word('past')})|{_word('to')}) ", text)
    match = re.fullmatch(
        rf"([012]?\d)(?:( ?: ?|[.h]|)(\d\d))? ?(?:({_word('am')})|({_word('pm')})|h[a-z]*)?\.?",
        text[offset.end() :] if offset else text,
    )
    if not match:
        return None
    hour, separator, minute, am, pm = match.groups()
    is_marked = bool(am or pm)
    is_plainly_a_time = is_marked or ":" in (separator or "") or bool(offset and offset[2])
    if not (is_plainly_a_time or (loosely and (minute or offset))):
        return None
    if int(minute or 0) >= 60 or int(hour) > (12 if am else 24):
        return None
    is_ambiguous = not is_marked and 1 <= int(hour) <= 12 and not hour.startswith("0")
    minutes = 60 * (int(hour) % 12 + 12 * bool(pm) if is_marked else int(hour)) + int(minute or 0)
    if offset:
        minutes += ({"1/2": 30, "1/4": 15}.get(offset[1]) or int(offset[1])) * (1 if offset[2] else -1)
    return Time(minutes % (2 * HALF_DAY), is_marked, is_ambiguous)
