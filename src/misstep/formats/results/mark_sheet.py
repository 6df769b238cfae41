"""Reads a teacher's own sheet, with a row for each student, a column for each question and a row for the keys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from misstep.compiled import lazy_regex
from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, fold
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion, label_numbers, quiz_name_from_keys, without_label
from misstep.formats.results import forms
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse, is_full_marks
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.sheet_rows import (
    NOT_A_QUESTION,
    NUMBERED,
    RowKind,
    RowsByKind,
    is_in_header,
    kind_by_label,
    numbers_questions,
    rows_by_kind,
)

_MATHEMATICAL = lazy_regex(r"[\w)²³%]\s*[+×÷*=<>^]\s*[-−(\w]|\d\s*[-−–/x:]\s*[-−(\d]|\\\(|[√¼-¾]|^\D*\d.*\?$")
_LABELLED_STEM = lazy_regex(r"Q\d+\. \S")  # Misstep's own forms have such titles.
_ABSENT = ("abs", "absent", "-", "–", "—", "n/a", "blank")


def read(table: AttemptTable) -> SheetResults | None:
    """The results, if the sheet has a key row, or has names and columns that are obviously questions."""
    if table.headed.roles.get("question", 0) != 0:  # Its questions are in rows, not in columns.
        return None
    table = _with_second_header_row(table)
    obvious = [column for column, cell in enumerate(table.header) if _is_obviously_a_question(cell)]
    student_columns = forms.find_student_columns(table)
    if not student_columns.keys() & set(STUDENT_ROLES):
        name_column = _unheaded_name_column(table, obvious)
        if name_column is None or not obvious:
            return None
        student_columns["name"] = name_column
    rows = rows_by_kind(table, list(table.rows()), student_columns)
    if not (rows[RowKind.KEY] or obvious):
        return None
    questions = _questions(table, _question_columns(table, student_columns, rows, obvious), rows)
    if not questions:
        return None
    table.import_log.leave_out_rows((row.number for row in rows[RowKind.SUMMARY]), "a summary, not a student.")
    dates = _carried_across(table, rows[RowKind.DATE], last_label=min(student_columns.values()))
    attempts = (_attempt(table, row, questions, dates) for row in rows[RowKind.STUDENT])
    return table.results("mark sheet", attempts, student_columns=student_columns)


def _is_obviously_a_question(header: str) -> bool:
    return bool(NUMBERED.fullmatch(header) or _MATHEMATICAL.search(header) or _LABELLED_STEM.match(header))


def _with_second_header_row(table: AttemptTable) -> AttemptTable:
    """The table headed by its next row, if that one numbers or states the questions and this one only groups them."""
    student_columns = table.student_columns()
    below = next((row for row in table.headed.grid.top if row.number > table.headed.header_row), None)
    if below is None or not student_columns:
        return table
    width = max(len(table.header), len(below.cells))
    upper, lower = ([*cells, *[""] * (width - len(cells))] for cells in (table.header, below.cells))
    if not is_in_header(below._replace(cells=lower), table, student_columns):
        return table
    has_headings = any(lower[column] not in ("", upper[column]) for column in student_columns.values())
    asks_more = sum(map(_is_obviously_a_question, lower)) > sum(map(_is_obviously_a_question, upper))
    states_questions = any(_MATHEMATICAL.search(cell) and not header for header, cell in zip(upper, lower, strict=True))
    if not (has_headings or (asks_more and (numbers_questions(below) or states_questions))):
        return table
    header = [
        heading if NUMBERED.fullmatch(heading) and not _is_obviously_a_question(cell) else cell or heading
        for heading, cell in zip(upper, lower, strict=True)
    ]
    return table.headed_by(replace(table.headed, header=header, header_row=below.number))


def _carried_across(table: AttemptTable, rows: Sequence[GridRow], *, last_label: int) -> list[str]:
    """Each column's value in some rows. A value also holds for the empty cells to its right, as a merged cell does."""
    values = [""] * len(table.header)
    for column in range(last_label + 1, len(values)):
        values[column] = max(_values(rows, column), default=values[column - 1])
    return values


def _attempt(
    table: AttemptTable, row: GridRow, questions: Mapping[int, RawQuestion], dates: Sequence[str]
) -> QuizAttempt:
    # A form's linked sheet has only the total score, so responses are only known to be right if that is perfect.
    earned, _, possible = table.cell(row, "score").partition(" / ")
    right = True if is_full_marks(earned, possible) else None
    responses = []
    for column, question in questions.items():
        text = "" if row.cells[column].casefold() in _ABSENT else row.cells[column]
        responses.append(RawResponse(question, text, right=right, time=dates[column]))
    return QuizAttempt(row, responses, time=table.headed.cell(row, "time"))


def _unheaded_name_column(table: AttemptTable, obvious: Sequence[int]) -> int | None:
    """The cell above the names is often blank. They are then in whichever of the first three columns says "Key"."""
    if len(table.header) < 3:
        return None
    for column in range(3):
        kinds = (kind_by_label(row, {"name": column}) for row in table.headed.rows())
        if column not in obvious and RowKind.KEY in kinds:
            return column
    return None


def _values(rows: Sequence[GridRow], column: int) -> list[str]:
    """The distinct values that some rows have in a column, sorted and without blanks."""
    return sorted({row.cells[column] for row in rows} - {""})


def _question_columns(
    table: AttemptTable, student_columns: Mapping[str, int], labelled: RowsByKind, obvious: Sequence[int]
) -> list[int]:
    """The columns that are questions: the `obvious` ones, and those that have a key or a header like a stem."""
    columns = []
    for column, header in enumerate(table.header):
        if column in student_columns.values() or column == table.headed.roles.get("time"):
            continue
        words = len(header.split())
        if labelled[RowKind.KEY]:
            # Beside obvious questions, a header of one word and no digits, such as "Effort", names something else.
            is_one_word = words == 1 and not any(map(str.isdigit, header))
            names_something_else = is_one_word and obvious and not _values(labelled[RowKind.STEM], column)
            is_likely = bool(_values(labelled[RowKind.KEY], column)) and not names_something_else
        else:
            is_likely = words > 2
        headings = [header, *_values(labelled[RowKind.HEADER], column)]
        is_excluded = any(heading and NOT_A_QUESTION.fullmatch(fold(heading)) for heading in headings)
        if (column in obvious or is_likely) and not is_excluded:
            columns.append(column)
        elif header:
            table.import_log.note(f"column {quoted(header)}", "not read, since it does not seem to be a question.")
    return columns


def _questions(table: AttemptTable, columns: Sequence[int], labelled: RowsByKind) -> dict[int, RawQuestion]:
    """The question in each of the columns."""
    if not columns:
        return {}
    quiz = quiz_name_from_keys(key for column in columns for key in _values(labelled[RowKind.KEY], column))
    headers = [table.header[column] for column in columns]
    topics = labelled[RowKind.CONCEPT]
    is_header = any(row.number < table.headed.header_row for row in topics)
    concepts = [max(_values(topics, column), default="") for column in range(len(table.header))]
    concepts = _carried_across(table, topics, last_label=columns[0] - 1) if is_header else concepts
    questions = {}
    for column, header, number in zip(columns, headers, _question_numbers(headers), strict=True):
        keys = _values(labelled[RowKind.KEY], column)
        stem_in_header = "" if NUMBERED.fullmatch(header) else without_label(header)
        questions[column] = RawQuestion(
            stem=max(_values(labelled[RowKind.STEM], column), default=stem_in_header),
            key=max(keys, default=""),
            concept=concepts[column],
            quiz=quiz,
            number=number,
            hidden_options="timestamp" in table.folded_header,  # A sheet with a timestamp is linked to a form.
            fault="the key rows disagree. Put each version on a sheet of its own." if len(keys) > 1 else "",
        )
    return questions


def _question_numbers(headers: Sequence[str]) -> Sequence[int]:
    """The headers' own numbers, if each has a different one and none has a part letter. Otherwise 1, 2, 3 and so on."""
    numbers = [match[1] for header in headers if (match := NUMBERED.fullmatch(header)) and not match[2]]
    return [int(number) for number in numbers] if len(set(numbers)) == len(headers) else label_numbers(headers)
