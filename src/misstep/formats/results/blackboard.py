"""Reads Blackboard's Download Results, in either of its layouts: by user, or by question and user."""

from collections.abc import Iterable

from misstep.formats.grid import GridRow
from misstep.formats.markup import plain_text
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse, is_full_marks
from misstep.formats.results.sheet_results import SheetResults

_COLUMNS = ("question", "answer", "possiblepoints", "autoscore", "manualscore")


def read(table: AttemptTable) -> SheetResults | None:
    """The results, if each question has an Auto Score column."""
    numbers = table.question_numbers(r"autoscore(\d{0,4})")
    if not numbers or table.column(f"answer{numbers[0]}") is None:
        return None
    is_by_question = numbers == [""]  # That layout has a row for each response, so its columns have no numbers.
    users = table.rows_grouped_by("username") if is_by_question else [[row] for row in table.rows()]
    attempts = [QuizAttempt(rows[0], _responses(table, rows, numbers)) for rows in users]
    return table.results("Blackboard", attempts, stripping="tags")


def _responses(table: AttemptTable, rows: Iterable[GridRow], numbers: list[str]) -> list[RawResponse]:
    """One user's responses. Questions may be shuffled, so a column's number does not say which question it holds."""
    responses = []
    for row in rows:
        for number in numbers:
            stem, text, possible, auto_score, manual_score = (table.cell(row, name + number) for name in _COLUMNS)
            if stem:
                question = RawQuestion(stem=plain_text(stem), hidden_options=True)
                text = "" if text == "<Unanswered>" else plain_text(text)
                right = is_full_marks(manual_score or auto_score, possible)
                responses.append(RawResponse(question, text, right=right, row=row.number))
    return responses
