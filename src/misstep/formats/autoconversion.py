"""Answers that a spreadsheet took for dates or times: `1/2` saved as 1 February, `3:4` as four minutes past three."""

import re
from collections.abc import Iterable

from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = "|".join(_MONTHS)
_ERROR = r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|ERROR!|#{3,})"
MANGLED = (
    rf"^(?:(?:19|20)\d\d-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]20\d\d|\d\d?-(?:{_MONTH})(?:-\d\d)?"
    rf"|(?:{_MONTH})-\d\d|\d\d:\d\d:00|{_ERROR})$"
)
_MANGLED = re.compile(MANGLED)
_ABOUT_TIME = re.compile(r"\b(date|day|week|month|time|clock|when|hour|minute)s?\b", re.IGNORECASE)


def is_mangled(text: str, stem: str) -> bool:
    """Whether an answer is a formula's error, or a date or time though its question asks for none."""
    return bool(_MANGLED.match(text)) and (text[0] == "#" or not _ABOUT_TIME.search(stem))


def recover(text: str, options: Iterable[str]) -> str | None:
    """The one option that a spreadsheet would have turned into this text."""
    if text[0] == "#":
        return None
    numbers = [_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in re.findall(r"\w+", text)]
    if re.match(r"\d\d:", text):
        typed = {f"{numbers[0]}:{numbers[1]}"}
    else:
        first, second = numbers[1:3] if numbers[0] > 99 else numbers[:2]
        typed = {f"{first}/{second}", f"{second}/{first}"}
    found = {option for option in options if _bare(option) in typed}
    return found.pop() if len(found) == 1 else None


def complaint(text: str) -> str:
    """What to tell the user about a cell that cannot be recovered."""
    return f"a spreadsheet seems to have turned an answer into {quoted(text)}. Format the cell as text and retype it."


def fault_in(item: RawQuestion) -> str:
    """The complaint, if an item's key or one of its options was mangled."""
    for text in (item.key, *item.options):
        if len(text) > 3 and is_mangled(text, item.stem):
            return complaint(text)
    return ""


def _bare(option: str) -> str:
    return re.sub(r"\\[()]|\s", "", re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", option))
