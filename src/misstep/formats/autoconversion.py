"""Detects answers that a spreadsheet has converted to a date, a time or an error, and recovers them where it can.

A spreadsheet saves `1/2` as 1 February, `3:4` as four minutes past three, and `15:35` with seconds added.
"""

import re
from collections.abc import Iterable

from misstep.formats.cells import MONTHS
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions

_MONTH = "|".join(MONTHS)
_ERROR = r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|ERROR!|#{3,})"
_TIME = r"\d{1,4}:[0-5]\d:[0-5]\d(?: [AP]M)?"
_DATE = (
    rf"(?:19|20)\d\d-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]20\d\d|\d\d?-(?:{_MONTH})(?:-\d\d)?|(?:{_MONTH})-\d\d"
)
AUTOCONVERTED = rf"^(?:{_DATE}|{_TIME}|{_ERROR})$"
_AUTOCONVERTED = re.compile(AUTOCONVERTED)

_EXAMPLES = {"dmy": "1 February as 1/2", "mdy": "1 February as 2/1"}
_ASKS_FOR_A_DATE = re.compile(r"\b(dates?|days?|weeks?|months?|when|birthday)\b", re.IGNORECASE)
_ASKS_FOR_A_FRACTION = re.compile(r"fraction|probabilit", re.IGNORECASE)
_ASKS_FOR_A_TIME = re.compile(r"\b(time|clock|when|hours?|min(ute)?s?)\b|\d ?[ap]\.?m\b|\d:[0-5]\d", re.IGNORECASE)
_ASKS_FOR_A_RATIO = re.compile(r"\bratio|simpl|\bscale\b", re.IGNORECASE)
_HAS_SECONDS = re.compile(r"\bseconds\b|:ss\b|\d:[0-5]\d:(?!00)[0-5]\d", re.IGNORECASE)


def as_typed(text: str, question: RawQuestion, options: ReadOptions, import_log: ImportLog) -> str | None:
    """What was typed into a cell that holds an answer to a question, or None if that cannot be known.

    A date shows which fraction it was only if one option fits it, or if the user gives the spreadsheet's date order.
    """
    if not _AUTOCONVERTED.match(text):
        return text
    if text[0] == "#":
        return None
    if re.fullmatch(_TIME, text):
        return _time_as_typed(text, question)
    if _may_be_a_date(question):
        return text
    if option := _only_option(_fractions(text).values(), question.options):
        return option
    if options.date_order is None:
        return None
    import_log.note("", f"dates among its answers were read as fractions, with {_EXAMPLES[options.date_order]}.")
    return _fractions(text)[options.date_order]


def with_texts_as_typed(question: RawQuestion, options: ReadOptions, import_log: ImportLog) -> RawQuestion:
    """The question with its key and options as they were typed, or with a fault if one cannot be recovered.

    An answer that earned full marks is forgotten if it cannot be recovered, so that it does not become the key.
    """
    if any(map(_AUTOCONVERTED.match, question.accepted)):
        accepted = (as_typed(text, question, options, import_log) for text in question.accepted)
        question = question._replace(accepted=tuple(filter(None, accepted)))
    typed = {
        text: as_typed(text, question, options, import_log)
        for text in (question.key, *question.options)
        if len(text) > 3 and _AUTOCONVERTED.match(text)
    }
    if not typed:
        return question
    if lost := [text for text, original in typed.items() if original is None]:
        return question._replace(fault=question.fault or message_for(lost[0]))
    return question.with_texts_rewritten(lambda text: typed.get(text) or text)


def message_for(text: str) -> str:
    """What to tell the user about a cell that cannot be recovered."""
    cause = f"a spreadsheet seems to have turned an answer into {quoted(text)}."
    if text[0] == "#":
        return f"{cause} Format the cell as text and retype it."
    return f"{cause} Pass --date-order dmy or --date-order mdy to read such dates as fractions, or retype it as text."


def is_a_date(text: str) -> bool:
    """Whether a text is a date as a spreadsheet writes one."""
    return bool(re.fullmatch(_DATE, text))


def _may_be_a_date(question: RawQuestion) -> bool:
    key_is_a_number = re.fullmatch(r"[-−]?[\d. ]+(/\d+)?", _without_latex(question.key))
    is_about_dates = _ASKS_FOR_A_DATE.search(question.stem) and not _ASKS_FOR_A_FRACTION.search(question.stem)
    return bool(is_about_dates and not key_is_a_number)


def _fractions(date: str) -> dict[str, str]:
    """The fraction that a spreadsheet turns into this date, for each order of day and month."""
    parts = re.findall(r"\w+", date)
    numbers = [MONTHS.index(part) + 1 if part in MONTHS else int(part) for part in parts]
    if numbers[0] > 99:
        day, month = numbers[2], numbers[1]
    elif parts[1] in MONTHS:
        day, month = numbers[:2]
    else:  # A date in figures keeps the order in which it was typed. So does 2/15, which may become February 2015.
        return dict.fromkeys(("dmy", "mdy"), f"{numbers[0]}/{numbers[1]}")
    return {"dmy": f"{day}/{month}", "mdy": f"{month}/{day}"}


def _time_as_typed(text: str, question: RawQuestion) -> str:
    """A time without the seconds that were added to it, or a ratio without its zeros too."""
    time, _, am_or_pm = text.partition(" ")
    ratio = ":".join(str(int(part)) for part in time.removesuffix(":00").split(":"))
    if option := _only_option([ratio], question.options):
        return option
    wording = f"{question.stem} {question.key}"
    key_is_a_time = re.match(r"0\d:\d\d$|\d+:0\d$|.*\d ?[ap]m$", question.key, re.IGNORECASE)
    is_a_time = key_is_a_time or (_ASKS_FOR_A_TIME.search(question.stem) and not _ASKS_FOR_A_RATIO.search(wording))
    if not (am_or_pm or is_a_time):
        return ratio
    if _HAS_SECONDS.search(wording):
        return text
    return f"{time.removesuffix(':00').removeprefix('0')} {am_or_pm}" if am_or_pm else time.removesuffix(":00")


def _only_option(originals: Iterable[str], options: Iterable[str]) -> str | None:
    """The option that is one of the `originals`, or None unless exactly one is."""
    spellings = set(originals)
    fitting = {option for option in options if _without_latex(option) in spellings}
    return fitting.pop() if len(fitting) == 1 else None


def _without_latex(option: str) -> str:
    with_slashes = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", option)
    return re.sub(r"\\[()]|\s", "", with_slashes)
