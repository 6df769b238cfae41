"""Rewrites a file's numbers with decimal points, and decides whether its commas are decimal marks.

One cell cannot show whether `1,271` is more than a thousand or less than two, so the whole file is examined.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import polars as pl

from misstep.compiled import lazy_regex
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.records import InputError

# A number has only one comma between its digits, since `2,3,5` is a list. Points may group its thousands.
_COMMA_NUMBER = lazy_regex(r"(?<![\d.])(?<!\d,)(\d{1,3}(?:\.\d{3})+|\d+)(?:,|\{,\})(\d+)(?!\d|[,.]\d)")
_COMMA_THOUSANDS = lazy_regex(r"[1-9]\d{0,2}(?:,|\{,\})\d{3}")
_POINT_NUMBER = lazy_regex(r"\d\.\d+(?![\d,])")
_POINT_THOUSANDS = lazy_regex(r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3})+(?![\d.]\d|\d)")
_E_NOTATION = lazy_regex(r"-?[1-9](?:\.[0-9]+)?[Ee][-+][0-9][0-9]")  # A spreadsheet saves 0.0000002 as 2E-07.
_PAIR = lazy_regex(r"[(\[{]\s*[-−]?\d+,\d+\s*\\?[)\]}]")
_OPERATOR = lazy_regex(r"[+×÷*·%€;]|\\times|\\div|\\cdot")


def with_plain_numbers(
    questions: Sequence[RawQuestion], responses: pl.Series, *, decimal_commas: bool
) -> tuple[list[RawQuestion], pl.Series]:
    """A file's questions and responses, with numbers as the grammar reads them: `(1,5; 2)` becomes `(1.5; 2)`.

    In a file with decimal commas, `1.271` is read as 1271 if the keys use points for thousands and for nothing else.
    """
    keys_with_points = [question.key for question in questions if decimal_commas and _POINT_NUMBER.search(question.key)]
    points_group_thousands = bool(keys_with_points) and _points_only_group_thousands(keys_with_points)

    def rewrite(text: str) -> str:
        if points_group_thousands:
            text = _POINT_THOUSANDS.sub(lambda number: number[0].replace(".", ""), text)
        if decimal_commas:
            text = _COMMA_NUMBER.sub(lambda number: f"{number[1].replace('.', '')}.{number[2]}", text)
        return format(Decimal(text).normalize(), "f") if _E_NOTATION.fullmatch(text) else text

    answers = (answer for question in questions for answer in question.options or (question.key,))
    if decimal_commas or any(map(_E_NOTATION.fullmatch, answers)):
        questions = [question.with_texts_rewritten(rewrite) for question in questions]
    may_change = r"\d(?:[,.]|\{,\})\d|\d[Ee][-+]" if decimal_commas else r"\d[Ee][-+]"
    changes = {text: rewrite(text) for text in responses.filter(responses.str.contains(may_change))}
    return list(questions), responses.replace(changes)


def has_decimal_commas(
    questions: Sequence[RawQuestion],
    responses: pl.Series | None,
    separator: str,
    options: ReadOptions,
    import_log: ImportLog,
) -> bool:
    """Whether a file's commas are decimal marks. What the teacher wrote counts for more than what students typed."""
    if options.decimal:
        return options.decimal == "comma"
    answers = [question.key for question in questions]
    answers += [text for question in questions for text in question.options + question.accepted]
    stems = [question.stem for question in questions]
    by_teacher = [text for text in (*answers, *stems) if "," in text]
    by_students = [] if responses is None else responses.filter(responses.str.contains(r"\d,\d")).to_list()
    if not (by_teacher or by_students):
        return False
    decimals = _likely_decimals(by_teacher)
    for_commas, doubtful = _count_questions(questions)
    # Only a number such as 1,250 depends on the verdict, and one stray cell must not settle it for the whole file.
    could_be_thousands = doubtful + (separator != ";" and any(map(_COMMA_THOUSANDS.fullmatch, by_students)))
    if decimals and _is_outweighed(for_commas, could_be_thousands):
        if not any(map(_POINT_NUMBER.search, answers)):
            _query_thousands(by_teacher, by_students, separator, import_log)
        return False
    answers_with_points = list(filter(_POINT_NUMBER.search, answers))
    # Spreadsheets separate cells with semicolons in countries where the comma is the decimal mark.
    if separator != ";":
        return not answers_with_points and _cannot_be_lists(decimals, answers, import_log)
    if answers_with_points:
        return bool(_likely_decimals(answers) or (decimals and _points_only_group_thousands(answers_with_points)))
    if decimals or any(map(_POINT_NUMBER.search, stems)):
        return bool(decimals)
    typed_decimals = {number.string for number in _likely_decimals(by_students)}
    typed_thousands = set(filter(_COMMA_THOUSANDS.fullmatch, by_students))
    if typed_decimals and not _is_outweighed(len(typed_decimals), doubtful + len(typed_thousands)):
        return True
    _query_thousands(by_teacher, by_students, separator, import_log)
    return False


def _count_questions(questions: Sequence[RawQuestion]) -> tuple[int, int]:
    """How many questions show a decimal comma, and how many have only commas that could group thousands.

    A question is judged by its stem, or else by its key, or else by its options.
    """
    for_commas = doubtful = 0
    for question in questions:
        parts = ([question.stem], [question.key], question.options + question.accepted)
        if texts := next(filter(_comma_numbers, parts), None):
            shows_decimal = bool(_likely_decimals(texts))
            for_commas, doubtful = for_commas + shows_decimal, doubtful + (not shows_decimal)
    return for_commas, doubtful


def _is_outweighed(decimals: int, could_be_thousands: int) -> bool:
    """Whether so few numbers are surely decimals that they may be slips among numbers with thousands."""
    return could_be_thousands > 0 and (decimals < 2 or 2 * decimals < could_be_thousands)


def _query_thousands(by_teacher: list[str], by_students: list[str], separator: str, import_log: ImportLog) -> None:
    """Notes that commas were read as thousands. For the teacher's own numbers among semicolons, it asks instead."""
    teachers = [number[0] for number in _comma_numbers(by_teacher) if _COMMA_THOUSANDS.fullmatch(number[0])]
    if teachers and separator == ";":
        raise InputError(
            f"{import_log.file}: the comma in {quoted(min(teachers))} could be a decimal mark or could group "
            "thousands. Pass --decimal comma or --decimal point."
        )
    if ambiguous := teachers or list(filter(_COMMA_THOUSANDS.fullmatch, by_students)):
        import_log.note(
            "", f"{quoted(min(ambiguous))} was read as thousands. If it is a decimal, pass --decimal comma."
        )


def _comma_numbers(texts: Iterable[str]) -> list[re.Match[str]]:
    """The numbers that contain a comma, apart from pairs such as `(2,3)`."""
    return [number for text in texts if "," in text for number in _COMMA_NUMBER.finditer(_PAIR.sub("", text))]


def _likely_decimals(texts: Iterable[str]) -> list[re.Match[str]]:
    """The numbers whose comma cannot be grouping thousands."""
    return [number for number in _comma_numbers(texts) if not _COMMA_THOUSANDS.fullmatch(number[0])]


def _points_only_group_thousands(texts: Iterable[str]) -> bool:
    return not any(_POINT_NUMBER.search(_POINT_THOUSANDS.sub("", text)) for text in texts)


def _cannot_be_lists(decimals: Sequence[re.Match[str]], answers: Sequence[str], import_log: ImportLog) -> bool:
    """Whether any of these must be a decimal. Otherwise `2,3` is read as a list, such as two roots, with a note."""
    if any(map(_must_be_one_number, decimals)):
        return True
    if whole_answers := [number[0] for number in decimals if number[0] in answers]:
        example = quoted(min(whole_answers))
        import_log.note("", f"{example} was read as two numbers. If it is a decimal, pass --decimal comma.")
    return False


def _must_be_one_number(number: re.Match[str]) -> bool:
    """Whether a number is beside an operator, or would make an odd list, as `3{,}5`, `0,25` and `1,05` would."""
    before, after = number.string[: number.start()].rstrip(), number.string[number.end() :].lstrip()
    odd_as_a_list = "{" in number[0] or (number[1] == "0" and len(number[2]) > 1) or re.match(r"0\d", number[2])
    return bool(odd_as_a_list or _OPERATOR.match(after) or _OPERATOR.match(before[-1:]))
