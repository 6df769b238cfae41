"""Reads a teacher's own sheet, with a row for each student, a column for each question and a row for the keys."""

import re
from collections.abc import Mapping, Sequence

from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, fold
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion, quiz_name_from_keys, without_label
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse, is_full_marks
from misstep.formats.results.sheet_results import SheetResults

# A row that is not a student's has one of these labels in place of a name.
_ROW_LABELS = {
    "key": r"(the)?(answerkey|key|keys|(correct|right|model)?answers?|correct|markscheme|solutions?)",
    "stem": r"(questions?|questiontext|stem)",
    "concept": r"(topics?|concepts?|skills?)",
    "summary": r"(class|overall)?(totals?|average|mean|median|max(imum)?(marks?)?|outof"
    r"|marks(available)?|points|(number|no)correct)",
}
# The groups are the question's number and the letter of its part, as in `Q3b`.
_NUMBERED = re.compile(r"(?:q|qu|qn|question|item|problem|#)?\s*\.?\s*(\d{1,3})\s*(\(?[a-z]\)?)?[.):]?", re.IGNORECASE)
_MATHEMATICAL = re.compile(r"[\w)²³%]\s*[+×÷*=<>^]\s*[-−(\w]|\d\s*[-−–/x:]\s*[-−(\d]|\\\(|[√¼-¾]|^\D*\d.*\?$")
_NOT_A_QUESTION = re.compile(r"(total|score|marks?|grade|percent(age)?|comments?|remarks?|notes?|feedback)(outof)?\d*|")
_ABSENT = ("abs", "absent", "-", "–", "—", "n/a", "blank")

_LabelledRows = Mapping[str, Sequence[GridRow]]
"""The rows of each kind in `_ROW_LABELS`."""


def read(table: AttemptTable) -> SheetResults | None:
    """The results, if the sheet has a key row, or has names and columns that are obviously questions."""
    if table.headed.roles.get("question", 0) != 0:  # Its questions are in rows, not in columns.
        return None
    obvious = [
        column for column, cell in enumerate(table.header) if _NUMBERED.fullmatch(cell) or _MATHEMATICAL.search(cell)
    ]
    student_columns = table.student_columns()
    if not student_columns.keys() & set(STUDENT_ROLES):
        name_column = _unheaded_name_column(table, obvious)
        if name_column is None or not obvious:
            return None
        student_columns["name"] = name_column
    rows = list(table.rows())
    labelled: dict[str, list[GridRow]] = {kind: [] for kind in _ROW_LABELS}
    for row in (*_rows_above_header(table), *rows):
        if kind := _kind_of_row(row, student_columns):
            labelled[kind].append(row)
    if not (labelled["key"] or obvious):
        return None
    questions = _questions(table, _question_columns(table, student_columns, labelled, obvious), labelled)
    if not questions:
        return None
    table.import_log.leave_out_rows((row.number for row in labelled["summary"]), "a summary, not a student.")
    attempts = (_attempt(table, row, questions) for row in rows if not _kind_of_row(row, student_columns))
    return table.results("mark sheet", attempts, student_columns=student_columns)


def _attempt(table: AttemptTable, row: GridRow, questions: Mapping[int, RawQuestion]) -> QuizAttempt:
    # A form's linked sheet has only the total score, so responses are only known to be right if that is perfect.
    earned, _, possible = table.cell(row, "score").partition(" / ")
    right = True if is_full_marks(earned, possible) else None
    responses = []
    for column, question in questions.items():
        text = "" if row.cells[column].casefold() in _ABSENT else row.cells[column]
        responses.append(RawResponse(question, text, right=right))
    return QuizAttempt(row, responses, time=table.headed.cell(row, "time"))


def _unheaded_name_column(table: AttemptTable, obvious: Sequence[int]) -> int | None:
    """The cell above the names is often blank. They are then in whichever of the first three columns says "Key"."""
    if len(table.header) < 3:
        return None
    for column in range(3):
        if column not in obvious and any(_kind_of_row(row, {"name": column}) == "key" for row in table.headed.rows()):
            return column
    return None


def _rows_above_header(table: AttemptTable) -> list[GridRow]:
    """The rows above the header, padded so that each has a cell in every column."""
    above = (row for row in table.headed.grid.top if row.number < table.headed.header_row)
    return [row._replace(cells=row.cells + [""] * len(table.header)) for row in above]


def _kind_of_row(row: GridRow, student_columns: Mapping[str, int]) -> str:
    """The kind of a labelled row, or "" for a student's row.

    The label is all of the row's name and id cells together. So a student whose surname is Key is still a student, as
    long as they have a first name or an id.
    """
    cells = (row.cells[column] for role, column in student_columns.items() if role != "class")
    label = fold("".join(dict.fromkeys(cells)))
    return next((kind for kind, pattern in _ROW_LABELS.items() if re.fullmatch(pattern, label)), "")


def _values(rows: Sequence[GridRow], column: int) -> list[str]:
    """The distinct values that some rows have in a column, sorted and without blanks."""
    return sorted({row.cells[column] for row in rows} - {""})


def _question_columns(
    table: AttemptTable, student_columns: Mapping[str, int], labelled: _LabelledRows, obvious: Sequence[int]
) -> list[int]:
    """The columns that are questions: the `obvious` ones, and those that have a key or a header like a stem."""
    columns = []
    for column, header in enumerate(table.header):
        if column in student_columns.values() or column == table.headed.roles.get("time"):
            continue
        words = len(header.split())
        if labelled["key"]:
            # Beside obvious questions, a header of one word and no digits, such as "Effort", names something else.
            is_one_word = words == 1 and not any(map(str.isdigit, header))
            names_something_else = is_one_word and obvious and not _values(labelled["stem"], column)
            is_likely = bool(_values(labelled["key"], column)) and not names_something_else
        else:
            is_likely = words > 2
        is_excluded = header and _NOT_A_QUESTION.fullmatch(fold(header))
        if (column in obvious or is_likely) and not is_excluded:
            columns.append(column)
        elif header:
            table.import_log.note(f"column {quoted(header)}", "not read, since it does not seem to be a question.")
    return columns


def _questions(table: AttemptTable, columns: Sequence[int], labelled: _LabelledRows) -> dict[int, RawQuestion]:
    """The question in each of the columns."""
    quiz = quiz_name_from_keys(key for column in columns for key in _values(labelled["key"], column))
    headers = [table.header[column] for column in columns]
    questions = {}
    for column, header, number in zip(columns, headers, _question_numbers(headers), strict=True):
        keys = _values(labelled["key"], column)
        stem_in_header = "" if _NUMBERED.fullmatch(header) else without_label(header)
        questions[column] = RawQuestion(
            stem=max(_values(labelled["stem"], column), default=stem_in_header),
            key=max(keys, default=""),
            concept=max(_values(labelled["concept"], column), default=""),
            quiz=quiz,
            number=number,
            hidden_options="timestamp" in table.folded_header,  # A sheet with a timestamp is linked to a form.
            fault="the key rows disagree. Put each version on a sheet of its own." if len(keys) > 1 else "",
        )
    return questions


def _question_numbers(headers: Sequence[str]) -> Sequence[int]:
    """The headers' own numbers, if each has a different one and none has a part letter. Otherwise 1, 2, 3 and so on."""
    numbers = [match[1] for header in headers if (match := _NUMBERED.fullmatch(header)) and not match[2]]
    return [int(number) for number in numbers] if len(set(numbers)) == len(headers) else range(1, len(headers) + 1)
