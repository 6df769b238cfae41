"""Tells the students' rows of a teacher's own sheet from the others: keys, stems, topics, dates and summaries."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum, auto

from misstep.compiled import lazy_regex
from misstep.formats.autoconversion import is_a_date
from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, find_roles, fold
from misstep.formats.results.attempts import AttemptTable, points


class RowKind(Enum):
    STUDENT = auto()
    KEY = auto()
    STEM = auto()
    CONCEPT = auto()
    DATE = auto()
    SUMMARY = auto()
    HEADER = auto()  # A further row of the header, which says nothing new.


NUMBERED = lazy_regex(r"(?:q|qu|qn|question|item|problem|#)?\s*\.?\s*(\d{1,3})\s*(\(?[a-z]\)?)?[.):]?", re.IGNORECASE)
"""This pattern matches a question's number. Its groups are the number and the letter of its part, as in `Q3b`."""
NOT_A_QUESTION = lazy_regex(r"(total|score|marks?|grade|percent(age)?|comments?|remarks?|notes?|feedback)(outof)?\d*|")
"""This pattern matches the folded header of a column that holds no answers."""

_LABELS = {
    RowKind.KEY: r"(the)?(answerkey|key|keys|(correct|right|model)?answers?|correct|markscheme|solutions?)",
    RowKind.STEM: r"(questions?|questiontext|stem)",
    RowKind.CONCEPT: r"(topics?|concepts?|skills?|objectives?)",
    RowKind.DATE: r"dates?(set|sat|taken|given|done|of(test|quiz))?|(test|quiz)date",
}
# A summary's label has at least one of the first of these words, and may have any of the second.
_SUMMARY_WORDS = lazy_regex(
    r"%|#|totals?|sum|average|avg|mean|median|mode|maximum|minimum|highest|lowest|count|marks|points|pts|out"
    r"|percent(age)?|facility|difficulty|rate|accuracy|correct|incorrect|wrong|errors?|attempt(s|ed)|scores?|stdev"
)
_OTHER_SUMMARY_WORDS = lazy_regex(
    r"class|group|overall|grand|of|no|num|number|max|min|mark|available|possible|per|question|q|students?|pupils?"
    r"|who|got|getting|it|right|success|answer(s|ed)|\d+"
)
_STEM = lazy_regex(r"\d.*[^\W\d_]{3}|[^\W\d_]{3}.*\d|[\w)]\s*[+×÷*]\s*[-−(\w]|\d [-−–x/] [-−(\d]|\\\(|[?=]$", re.DOTALL)
_MOST_MARKS = 10

RowsByKind = Mapping[RowKind, Sequence[GridRow]]


def rows_by_kind(table: AttemptTable, rows: Sequence[GridRow], student_columns: Mapping[str, int]) -> RowsByKind:
    """The `rows` below a table's header, and those above it that say something about the questions."""
    above = _rows_above_header(table)
    columns = [column for column in range(len(table.header)) if column not in student_columns.values()]
    kinds = {row.number: kind_by_label(row, student_columns) for row in (*above, *rows)}
    others = [row for row in rows if kinds[row.number] is RowKind.STUDENT]
    for row in (*above[-1:], *rows[:1]):
        if is_in_header(row, table, student_columns):
            kinds[row.number] = _kind_of_header_row(row, [other for other in others if other is not row], columns)
    keys = [row for row in (*above, *rows) if kinds[row.number] is RowKind.KEY]
    for row in keys:
        if len(keys) > 1 and fold(_label(row, student_columns)) == "correct":  # It counts those who were.
            kinds[row.number] = RowKind.SUMMARY
    has_summaries = RowKind.SUMMARY in kinds.values()
    for row in others:
        if kinds[row.number] is RowKind.STUDENT and fold(label := _label(row, student_columns)) in ("max", "min"):
            rest = [other for other in (*keys, *others) if other is not row]
            if _is_about_marks(row, rest, columns) or (has_summaries and _is_extreme(row, others, columns, label)):
                kinds[row.number] = RowKind.SUMMARY
    by_kind = defaultdict(list)
    for row in (*(row for row in above if kinds[row.number] is not RowKind.STUDENT), *rows):
        by_kind[kinds[row.number]].append(row)
    return by_kind


def kind_by_label(row: GridRow, student_columns: Mapping[str, int]) -> RowKind:
    """What a row's label says that it is."""
    label = _label(row, student_columns)
    if "%" not in label and "#" not in label:
        for kind, pattern in _LABELS.items():
            if re.fullmatch(pattern, fold(label)):
                return kind
    words = re.findall(r"[^\W_]+|[%#]", label.casefold())
    unknown = [word for word in words if not (_SUMMARY_WORDS.fullmatch(word) or _OTHER_SUMMARY_WORDS.fullmatch(word))]
    is_summary = any(map(_SUMMARY_WORDS.fullmatch, words)) or fold(label) in ("maxmark", "numberright", "noright")
    return RowKind.SUMMARY if (is_summary and not unknown) or "%" in label else RowKind.STUDENT


def is_in_header(row: GridRow, table: AttemptTable, student_columns: Mapping[str, int]) -> bool:
    """Whether a row beside the header could be more of it, since it has blanks or headings where a name would be."""
    return all(
        row.cells[column] in ("", table.header[column]) or find_roles([row.cells[column]], {}, among=STUDENT_ROLES)
        for role, column in student_columns.items()
        if role != "class"
    )


def numbers_questions(row: GridRow) -> bool:
    """Whether a row numbers the questions. A row of the marks available does not, since its numbers repeat."""
    labels = [match for cell in row.cells if (match := NUMBERED.fullmatch(cell))]
    numbers = [(int(match[1]), match[2] or "") for match in labels]
    is_in_order = bool(numbers) and numbers == sorted(set(numbers))
    return is_in_order and (not labels[0][0].isdigit() or (len(numbers) > 1 and numbers[0][0] == 1))


def _label(row: GridRow, student_columns: Mapping[str, int]) -> str:
    """All of a row's name and id cells together, so that a student whose surname is Key is still a student."""
    return " ".join(dict.fromkeys(row.cells[column] for role, column in student_columns.items() if role != "class"))


def _rows_above_header(table: AttemptTable) -> list[GridRow]:
    """The rows above the header, padded so that each has a cell in every column."""
    above = (row for row in table.headed.grid.top if row.number < table.headed.header_row)
    return [row._replace(cells=row.cells + [""] * len(table.header)) for row in above]


def _kind_of_header_row(row: GridRow, students: Sequence[GridRow], columns: Sequence[int]) -> RowKind:
    """What an unlabelled row beside the header holds. If it holds answers, it is a student's row that lacks a name."""
    texts = [row.cells[column] for column in columns if not NOT_A_QUESTION.fullmatch(fold(row.cells[column]))]
    if numbers_questions(row) or all(map(_is_a_heading, texts)):
        return RowKind.HEADER
    if 2 * _count_shared(row, students, columns) >= len(texts):
        return RowKind.STUDENT
    if all(map(is_a_date, texts)):
        return RowKind.DATE
    if not any(re.search(r"[\d?=+]", text) for text in texts) and all(len(text) > 3 for text in texts):
        return RowKind.CONCEPT
    return RowKind.STEM if 2 * sum(bool(_STEM.search(text)) for text in texts) > len(texts) else RowKind.STUDENT


def _is_a_heading(text: str) -> bool:
    return bool(find_roles([text], {}))


def _count_shared(row: GridRow, others: Sequence[GridRow], columns: Sequence[int]) -> int:
    """In how many columns another row has the same text."""
    filled = (column for column in columns if row.cells[column])
    return sum(any(other.cells[column] == row.cells[column] for other in others) for column in filled)


def _is_about_marks(row: GridRow, others: Sequence[GridRow], columns: Sequence[int]) -> bool:
    """Whether a row headed Max gives each question's marks: small whole numbers that are not the class's answers."""
    texts = [row.cells[column] for column in columns if row.cells[column]]
    if not texts or not all(map(str.isdecimal, texts)):
        return False
    marks = [int(text[:9]) for text in texts]
    if len(marks) > 2 and marks[-1] == sum(marks[:-1]):  # The last column is a total.
        marks.pop()
    return max(marks) <= _MOST_MARKS and 2 * _count_shared(row, others, columns) < len(marks)


def _is_extreme(row: GridRow, students: Sequence[GridRow], columns: Sequence[int], label: str) -> bool:
    """Whether a row headed Max or Min repeats the greatest or the least number of every column."""
    pick = max if fold(label) == "max" else min

    def extreme(column: int) -> float | None:
        numbers = (points(other.cells[column]) for other in students if other is not row)
        return pick((number for number in numbers if number is not None), default=None)

    filled = [column for column in columns if row.cells[column]]
    return len(filled) > 2 and all(extreme(column) == points(row.cells[column]) is not None for column in filled)
