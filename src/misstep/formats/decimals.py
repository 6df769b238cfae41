"""Numbers as files spell them. Only a whole file tells whether `1,271` is above a thousand or below two."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import polars as pl

from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.records import InputError

# One comma between digits, and no further one: `2,3,5` is a list. Points may group the thousands.
_NUMBER = re.compile(r"(?<![\d.])(?<!\d,)(\d{1,3}(?:\.\d{3})+|\d+)(?:,|\{,\})(\d+)(?!\d|[,.]\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,|\{,\})\d{3}")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3})+(?![\d.]\d|\d)")
_EXPONENT = re.compile(r"-?[1-9](?:\.[0-9]+)?[Ee][-+][0-9][0-9]")  # how a spreadsheet saves 0.0000002
_POINT = re.compile(r"\d\.\d+(?![\d,])")
_PAIR = re.compile(r"[(\[{]\s*[-−]?\d+,\d+\s*\\?[)\]}]")
_OPERATOR = re.compile(r"[+×÷*·%€;]|\\times|\\div|\\cdot")


def with_plain_numbers(
    items: Sequence[RawQuestion], responses: pl.Series, *, commas: bool
) -> tuple[list[RawQuestion], pl.Series]:
    """A file's questions and responses with numbers as the grammar reads them: `(1,5; 2)` becomes `(1.5; 2)`.

    Beside decimal commas, `1.271` is above a thousand if the keys use points in that way and in no other.
    """
    pointed = [item.key for item in items if _POINT.search(item.key)] if commas else []
    grouping = bool(pointed) and not any(_POINT.search(_GROUPED.sub("", key)) for key in pointed)

    def respell(text: str) -> str:
        if grouping:
            text = _GROUPED.sub(lambda number: number[0].replace(".", ""), text)
        if commas:
            text = _NUMBER.sub(lambda number: f"{number[1].replace('.', '')}.{number[2]}", text)
        return format(Decimal(text).normalize(), "f") if _EXPONENT.fullmatch(text) else text

    if commas or any(_EXPONENT.fullmatch(text) for item in items for text in item.options or (item.key,)):
        items = [item.respelt(respell) for item in items]
    changed = responses.filter(responses.str.contains(r"\d(?:[,.]|\{,\})\d|\d[Ee][-+]" if commas else r"\d[Ee][-+]"))
    return list(items), responses.replace({text: respell(text) for text in changed})


def has_decimal_commas(
    items: Sequence[RawQuestion], responses: pl.Series | None, separator: str, options: ReadOptions, ledger: ImportLog
) -> bool:
    """Whether a file's commas are decimal marks. The teacher's text outweighs what students typed."""
    if options.decimal:
        return options.decimal == "comma"
    answers = [item.key for item in items] + [text for item in items for text in item.options + item.accepted]
    stems = [item.stem for item in items]
    written = [text for text in (*answers, *stems) if "," in text]
    typed = [] if responses is None else responses.filter(responses.str.contains(r"\d,\d")).to_list()
    if not (written or typed):
        return False
    sure, pointed = _sure(written), list(filter(_POINT.search, answers))
    only_groups = not any(_POINT.search(_GROUPED.sub("", text)) for text in pointed)
    if pointed and not (separator == ";" and (_sure(answers) or (sure and only_groups))):
        return False
    if separator != ";":  # here `2,3` may be two roots, unless it is calculated with or could be nothing else
        if any(_is_calculated(number) for number in sure):
            return True
        if lone := sorted(number[0] for number in sure if number[0] in answers):
            ledger.note("", f"{quoted(lone[0])} was read as two numbers. If it is a decimal, pass --decimal comma.")
        return False
    if sure or any(map(_POINT.search, stems)):
        return bool(sure)
    if _sure(typed):
        return True
    if unsure := sorted(number[0] for text in written for number in _NUMBER.finditer(_PAIR.sub("", text))):
        raise InputError(
            f"{ledger.file}: the comma in {quoted(unsure[0])} could be a decimal mark or could group thousands. "
            "Pass --decimal comma or --decimal point."
        )
    if unsure := sorted(filter(_THOUSANDS.fullmatch, typed)):
        ledger.note("", f"{quoted(unsure[0])} was read as thousands. If it is a decimal, pass --decimal comma.")
    return False


def _sure(texts: Iterable[str]) -> list[re.Match[str]]:
    """The numbers whose comma neither groups thousands nor parts a pair."""
    numbers = (number for text in texts if "," in text for number in _NUMBER.finditer(_PAIR.sub("", text)))
    return [number for number in numbers if not _THOUSANDS.fullmatch(number[0])]


def _is_calculated(number: re.Match[str]) -> bool:
    before, after = number.string[: number.start()].rstrip(), number.string[number.end() :].lstrip()
    odd_as_a_list = "{" in number[0] or (number[1] == "0" and len(number[2]) > 1) or re.match(r"0\d", number[2])
    return bool(odd_as_a_list or _OPERATOR.match(after) or _OPERATOR.match(before[-1:]))
