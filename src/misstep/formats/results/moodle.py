"""Reads Moodle's Responses report."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from misstep.formats.grid import GridRow
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse, is_full_marks
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.stripped_markup import STRIPPED, looks_stripped, without_italics


def read(table: AttemptTable) -> SheetResults | None:
    """The results, if the table has numbered responses and Moodle's own grade or state column."""
    numbers = [int(number) for number in table.question_numbers(r"response(\d{1,4})")]
    grade = next((column for column, name in enumerate(table.folded_header) if re.fullmatch(r"grade\d+", name)), None)
    if not numbers or (grade is None and table.column("state", "status") is None):
        return None
    rows = list(table.rows())
    by_number = [_questions_and_responses(table, rows, number) for number in numbers]

    def attempt(row: GridRow, responses: Sequence[tuple[RawQuestion, str]]) -> QuizAttempt:
        # The report has only the total grade, so responses are only known to be right if that is perfect.
        right = None
        if grade is not None and is_full_marks(row.cells[grade], table.header[grade].rpartition("/")[2].strip()):
            right = True
        is_finished = table.cell(row, "state", "status").casefold() in ("", "finished", "submitted")
        return QuizAttempt(
            row,
            [RawResponse(question, text, right=right) for question, text in responses],
            time=table.cell(row, "completed"),
            fault="" if is_finished else "the attempt was not finished.",
        )

    return table.results("Moodle", map(attempt, rows, zip(*by_number, strict=True)), stripping="moodle")


def _questions_and_responses(
    table: AttemptTable, rows: Sequence[GridRow], number: int
) -> list[tuple[RawQuestion, str]]:
    """Each row's question and response under one number. If Moodle drew it at random, the question varies by row."""

    def text(row: GridRow, name: str) -> str:
        cell = table.cell(row, f"{name}{number}")
        return "" if cell == "-" else without_italics(cell)

    responses = [text(row, "response") for row in rows]
    option_lists: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)  # By stem and key, and then by row.
    for index, row in enumerate(rows):
        key = text(row, "rightanswer")
        stem, option_list = _stem_and_option_list(text(row, "question"), key)
        option_lists[stem, key][index] = option_list
    questions = {}
    for (stem, key), by_row in option_lists.items():
        given = {responses[index] for index in by_row if responses[index]}
        for index, question in zip(by_row, _questions(stem, key, list(by_row.values()), given), strict=True):
            questions[index] = question if stem else question._replace(number=number)
    return [(questions[index], response) for index, response in enumerate(responses)]


def _stem_and_option_list(cell: str, key: str) -> tuple[str, str]:
    """Splits a cell such as `Stem: a; b; c`. The stem and the options may have colons of their own."""
    if match := re.search(r"(?:\s\s|\n):(?: |$)", cell):
        return cell[: match.start()].strip(), cell[match.end() :]
    up_to_first_option, separator, _ = cell.partition("; ")
    colons = [match.start() for match in re.finditer(r"(?<! ): ", up_to_first_option)] if separator else []
    for colon in reversed(colons):
        if not key or _is_listed(key, cell[colon + 2 :]):
            return cell[:colon], cell[colon + 2 :]
    return cell, ""


def _is_listed(answer: str, option_list: str) -> bool:
    return f"; {answer}; " in f"; {option_list}; "


def _questions(stem: str, key: str, option_lists: Sequence[str], responses: set[str]) -> list[RawQuestion]:
    """The question for each list of options. The lists differ, because Moodle shuffles them for every attempt."""
    with_separator = sorted(answer for answer in {key, *responses} if "; " in answer)
    option_sets = [_options(option_list, with_separator) for option_list in option_lists]
    texts = {stem, key, *(option for options in option_sets for option in options)}
    if any(option_lists):
        texts |= responses
    # Moodle strips the text from a `<` to the next `>`, so what is left depends on the order of the options.
    was_cut = any("<" in text or ">" in text for text in texts) and len(set(option_sets)) > 1
    fault = ""
    if was_cut or any(map(looks_stripped, texts)) or any(map(_options_look_stripped, option_sets)):
        fault = STRIPPED
    elif key and any(option_list and not _is_listed(key, option_list) for option_list in option_lists):
        fault = "it has several right answers." if "; " in key else STRIPPED
    if fault:
        return [RawQuestion(stem=stem, key=key, fault=fault)] * len(option_lists)
    return [RawQuestion(stem=stem, key=key, options=options) for options in option_sets]


def _options(option_list: str, with_separator: Sequence[str]) -> tuple[str, ...]:
    """The options in a list, sorted. Those that are known to contain the separator are kept whole."""
    pieces = Counter(piece.strip() for piece in re.split(r";(?: |$)", option_list) if option_list)
    whole = []
    for answer in with_separator:
        if _is_listed(answer, option_list) and (parts := Counter(answer.split("; "))) <= pieces:
            pieces -= parts
            whole.append(answer)
    return tuple(sorted([*whole, *pieces.elements()]))


def _options_look_stripped(options: Sequence[str]) -> bool:
    """Whether two options read the same, or `a>c` stands beside a bare `a` that was probably `a<c`."""
    texts = [option for option in options if option]
    left_sides = {text.partition(">")[0] for text in texts if re.search(r"\S>\S", text)}
    return len(set(texts)) < len(texts) or bool(left_sides & set(texts))
