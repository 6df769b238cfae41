"""Reads scanned bubble sheets from ZipGrade and Gradescope. They hold letters, and each version has its own key."""

import re

from misstep.formats.grid import GridRow
from misstep.formats.raw_question import RawQuestion, quiz_name_from_keys
from misstep.formats.results.attempts import AttemptTable, QuizAttempt, RawResponse
from misstep.formats.results.sheet_results import SheetResults


def read_zipgrade(table: AttemptTable) -> SheetResults | None:
    """The results, if this is ZipGrade's Full Format export."""
    numbers = [int(number) for number in table.question_numbers(r"stu(\d{1,4})")]
    if not numbers or table.column(f"prikey{numbers[0]}", f"key{numbers[0]}") is None:
        return None

    def attempt(row: GridRow) -> QuizAttempt:
        quiz = table.cell(row, "quizname") or "the quiz"
        if version := table.cell(row, "keyversion"):
            quiz += f", version {version}"
        responses = []
        for number in numbers:
            key, text = table.cell(row, f"prikey{number}", f"key{number}"), table.cell(row, f"stu{number}")
            if key or text:
                right = {"C": True, "X": False}.get(table.cell(row, f"mark{number}"))
                responses.append(RawResponse(_question(quiz, number, key), text, right=right))
        return QuizAttempt(row, responses)

    student_columns = table.student_columns()
    for role, name in (("alias", "customid"), ("class", "quizclass")):
        if (column := table.column(name)) is not None:
            student_columns[role] = column
    return table.results("ZipGrade", map(attempt, table.rows()), student_columns=student_columns)


def read_gradescope(table: AttemptTable) -> SheetResults | None:
    """The results, if this is the student responses file of a Gradescope bubble sheet assignment."""
    numbers = [int(number) for number in table.question_numbers(r"question(\d{1,4})studentresponses?")]
    if not numbers:
        return None

    def attempt(row: GridRow) -> QuizAttempt:
        keys = [table.cell(row, f"question{number}correctresponse") for number in numbers]
        quiz = quiz_name_from_keys(keys)
        responses = []
        for number, key in zip(numbers, keys, strict=True):
            text = table.cell(row, f"question{number}studentresponses", f"question{number}studentresponse")
            responses.append(RawResponse(_question(quiz, number, key), text.strip("-")))
        is_missing = table.cell(row, "status") == "Missing"
        return QuizAttempt(row, responses, fault="no sheet was handed in." if is_missing else "")

    return table.results("Gradescope", map(attempt, table.rows()))


def _question(quiz: str, number: int, key: str) -> RawQuestion:
    has_several_keys = re.fullmatch(r"[A-H](\W*[A-H])+", key)
    fault = "it has several right answers." if has_several_keys else ""
    return RawQuestion(key=key, quiz=quiz, number=number, fault=fault)
