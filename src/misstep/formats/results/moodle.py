"""Reads Moodle's Responses report."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from misstep.formats.grid import GridRow
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse, is_full_marks
from misstep.formats.results.moodle_columns import MoodleColumns, Slot, find_columns, student_columns
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.stripped_markup import STRIPPED, looks_stripped, without_italics

_UNFINISHED = "the attempt was not finished."


def read(table: AttemptTable) -> SheetResults | None:
    """The results, if the table has numbered responses and Moodle's own grade or state column."""
    if (columns := find_columns(table)) is None:
        return None
    rows = list(table.rows())
    who = student_columns(table, columns, rows)
    by_slot = [_questions_and_responses(rows, number, slot) for number, slot in columns.slots.items()]
    responses = {row.number: own for row, own in zip(rows, zip(*by_slot, strict=True), strict=True)}
    attempts = (
        attempt
        for tries in _tries_by_attempt(rows, columns, who)
        for attempt in _attempts(table, columns, tries, [responses[row.number] for row in tries])
    )
    return table.results("Moodle", attempts, student_columns=who, stripping="moodle")


def _cell(row: GridRow, column: int | None) -> str:
    return "" if column is None else row.cells[column]


def _tries_by_attempt(rows: Sequence[GridRow], columns: MoodleColumns, who: Mapping[str, int]) -> list[list[GridRow]]:
    """The rows of each attempt.

    The report "All tries" has a row for each try at the questions. Only an attempt's first row has the email address,
    and only its last has the state and the grade.
    """
    outcome = columns.grade if columns.state is None else columns.state
    shared = [*who.values(), columns.started, columns.completed]
    attempts: list[list[GridRow]] = []

    def continues(tries: list[GridRow], row: GridRow) -> bool:
        merged = _merged(tries)
        if not any(_cell(merged, column) for column in who.values()):  # A row with no name is no one's first try.
            return False
        if _cell(merged, outcome) and (_cell(row, outcome) or _cell(row, who.get("email"))):
            return False
        return all(len({_cell(merged, column), _cell(row, column)} - {""}) < 2 for column in shared)

    has_outcomes = any(_cell(row, outcome) for row in rows)
    for row in rows:
        if has_outcomes and attempts and continues(attempts[-1], row):
            attempts[-1].append(row)
        else:
            attempts.append([row])
    return attempts


def _merged(tries: Sequence[GridRow]) -> GridRow:
    """The first try's row, with each of its empty cells filled from a later one."""
    if len(tries) == 1:
        return tries[0]
    columns = zip(*(row.cells for row in tries), strict=False)
    return tries[0]._replace(cells=[next(filter(None, cells), "") for cells in columns])


def _attempts(
    table: AttemptTable,
    columns: MoodleColumns,
    tries: Sequence[GridRow],
    responses: Sequence[Sequence[tuple[RawQuestion, str]]],
) -> Iterator[QuizAttempt]:
    """An attempt's first tries, and then its later ones, which are left out but may show the keys."""
    whole = _merged(tries)
    # The report has only the total grade, so responses are only known to be right if that is perfect.
    possible = "" if columns.grade is None else table.header[columns.grade].rpartition("/")[2].strip()
    is_perfect = is_full_marks(_cell(whole, columns.grade), possible)
    completed = _cell(whole, columns.completed)
    if columns.is_english:
        is_finished = _cell(whole, columns.state).casefold() in ("", "finished", "submitted")
    else:
        is_finished = any(map(str.isdigit, completed))
    for number, (row, own) in enumerate(zip(tries, responses, strict=True)):
        given = []
        for slot, (question, text) in enumerate(own):
            is_last_try = not any(later[slot][1] for later in responses[number + 1 :])
            if text or not number:
                asked = question if question.stem else responses[0][slot][0]
                given.append(RawResponse(asked, text, right=(is_perfect and is_last_try) or None))
        fault = "not the first try at its question." if number else "" if is_finished else _UNFINISHED
        yield QuizAttempt(whole._replace(number=row.number), given, time=completed, fault=fault)


def _questions_and_responses(rows: Sequence[GridRow], number: int, slot: Slot) -> list[tuple[RawQuestion, str]]:
    """Each row's question and response under one number. If Moodle drew it at random, the question varies by row."""

    def text(row: GridRow, column: int | None) -> str:
        cell = _cell(row, column)
        return "" if cell == "-" else without_italics(cell)

    responses = [text(row, slot.response) for row in rows]
    option_lists: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)  # By stem and key, and then by row.
    for index, row in enumerate(rows):
        key = text(row, slot.right_answer)
        stem, option_list = _stem_and_option_list(text(row, slot.question), key)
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
