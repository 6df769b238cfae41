"""Detects answers that a spreadsheet has converted to a date, a time or an error, and recovers them where it can.

A spreadsheet saves `1/2` as 1 February, and `3:4` as four minutes past three.
"""

import re
from collections.abc import Iterable

from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = "|".join(_MONTHS)
_ERROR = r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|ERROR!|#{3,})"
AUTOCONVERTED = (
    rf"^(?:(?:19|20)\d\d-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]20\d\d|\d\d?-(?:{_MONTH})(?:-\d\d)?"
    rf"|(?:{_MONTH})-\d\d|\d\d:\d\d:00|{_ERROR})$"
)
_AUTOCONVERTED = re.compile(AUTOCONVERTED)
_ABOUT_TIME = re.compile(r"\b(date|day|week|month|time|clock|when|hour|minute)s?\b", re.IGNORECASE)


def is_autoconverted(text: str, stem: str) -> bool:
    """Whether an answer is a formula's error, or is a date or a time although its question does not ask for one."""
    return bool(_AUTOCONVERTED.match(text)) and (text[0] == "#" or not _ABOUT_TIME.search(stem))


def recover(text: str, options: Iterable[str]) -> str | None:
    """The option that a spreadsheet would have turned into this text, or None unless exactly one option fits."""
    if text[0] == "#":
        return None
    numbers = [_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in re.findall(r"\w+", text)]
    if re.match(r"\d\d:", text):
        originals = {f"{numbers[0]}:{numbers[1]}"}
    else:
        starts_with_year = numbers[0] > 99
        first, second = numbers[1:3] if starts_with_year else numbers[:2]
        originals = {f"{first}/{second}", f"{second}/{first}"}
    fitting = {option for option in options if _without_latex(option) in originals}
    return fitting.pop() if len(fitting) == 1 else None


def message_for(text: str) -> str:
    """What to tell the user about a cell that cannot be recovered."""
    return f"a spreadsheet seems to have turned an answer into {quoted(text)}. Format the cell as text and retype it."


def fault_in(question: RawQuestion) -> str:
    """The question's fault if its key or one of its options was converted, or else the empty string."""
    for text in (question.key, *question.options):
        if len(text) > 3 and is_autoconverted(text, question.stem):
            return message_for(text)
    return ""


def _without_latex(option: str) -> str:
    with_slashes = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", option)
    return re.sub(r"\\[()]|\s", "", with_slashes)
