"""Files that were pasted, annotated or saved again give the same answers as clean ones."""

import pytest

from misstep.formats.history import read_history
from misstep.formats.questions import read_questions


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pasted.csv", "```csv\nquestion,answer\n2 + 3,5\n```\n"),
        ("pasted.csv", "```\r\nquestion,answer\r\n2 + 3,5\r\n```\r\n\r\n"),
        ("pasted.json", '```json\n[{"question": "2 + 3", "answer": 5}]\n```'),
        ("pasted.jsonl", '```\n{"question": "2 + 3", "answer": 5}\n```'),
        ("pasted.csv", "| question | answer |\n|---|---|\n| 2 + 3 | 5 |"),
    ],
)
def test_a_table_that_was_copied_from_a_chatbot_has_only_its_questions(files, name, text):
    questions, _ = read_questions(files.text(text, name))
    assert [(question.stem, question.key) for question in questions] == [("2 + 3", "5")]


def test_a_row_of_dashes_is_not_part_of_the_header(files):
    history = read_history([files.text("Name,1 + 1,3 - 8\n,,-\nKey,2,-5\nAnn,3,5")])
    assert files.answers(history) == [("Ann", "1 + 1", "2", "3"), ("Ann", "3 - 8", "-5", "5")]


@pytest.mark.parametrize("cell", ["#NAME?", "01-Feb"])
def test_a_mangled_cell_that_earned_full_marks_is_not_the_key(files, cell):
    form = files.text(f"Name,1/4 + 1/4,1/4 + 1/4 [Score]\nAnn,{cell},1.00 / 1\nBo,2/8,0.00 / 1")
    history = read_history([form])
    assert files.answers(history) == [("Bo", "1/4 + 1/4", "", "2/8")]
    assert "row 2: a spreadsheet seems" in files.said(*history.receipts)


def test_an_eedi_log_may_have_been_through_pandas(files):
    log = "QuestionId,UserId,CorrectAnswer,AnswerValue\n10{0},20{0},4{0},2{0}"
    plain, floats = (files.answers(read_history([files.text(log.format(end))])) for end in ("", ".0"))
    assert plain == floats == [("20", "Item 10", "D", "B")]


def test_a_note_above_the_first_row_of_a_moodle_report_costs_no_student_their_answers(files):
    log = """
        Last name,First name,State,Grade/1.00,Question 1,Response 1,Right answer 1
        ,,,,,typed,
        Lee,Ann,Finished,0.00,Work out 3 - 8,5,-5
    """
    assert files.answers(read_history([files.text(log)])) == [("Ann Lee", "Work out 3 - 8", "-5", "5")]
