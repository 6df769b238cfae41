"""The options with which a user says how to read files whose content does not make it clear."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from misstep.formats.headers import ROLES
from misstep.records import InputError


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """How to read a file. An option that is None is worked out from the file.

    `columns` gives the header of a role's column, as in `{"student": "Learner"}`. `dates` gives a date to the
    responses of a results file that have none, by the file's name or path.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: Mapping[str, date] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise InputError(f"Misstep has no column called {role!r}. Choose from {', '.join(ROLES)}.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f"There is no date order {self.date_order!r}. Choose dmy or mdy.")
        if self.decimal not in (None, "point", "comma"):
            raise InputError(f"There is no decimal mark {self.decimal!r}. Choose point or comma.")


AUTOMATIC = ReadOptions()


def day_from(text: str) -> date:
    """A date that a user typed for some answers."""
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write it like 2026-09-30.") from None
    if not date(1900, 1, 1) <= day <= date.today():
        raise InputError(f"Students cannot have answered on {day}. Check the year.")
    return day
