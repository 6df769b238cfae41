"""A teacher's own sheet is read as the teacher means it."""

from datetime import datetime

import pytest

from misstep import InputError
from misstep.formats.history import read_history

HEADER, KEY = "Name,1/2 + 1/4,3 - 8", "Key,3/4,-5"
ROWS = "Ann,2/6,5\nBo,3/4,-5"
EXPECTED = [
    ("Ann", "1/2 + 1/4", "3/4", "2/6"),
    ("Ann", "3 - 8", "-5", "5"),
    ("Bo", "1/2 + 1/4", "3/4", "3/4"),
    ("Bo", "3 - 8", "-5", "-5"),
]


def sheet(files, *rows):
    return read_history([files.text("\n".join(rows))])


@pytest.mark.parametrize("tick", ["✓", "✔️", "✅", "√"])
def test_a_tick_is_the_right_answer_and_a_mark_beside_an_answer_is_ignored(files, tick):
    assert files.answers(sheet(files, HEADER, KEY, "Ann,2/6 ✗,✘5", f"Bo,{tick},-5 ✓")) == EXPECTED
    assert files.answers(sheet(files, HEADER, "Ann,2/6,5", f"Bo,{tick},-5"))[2][3] == "3/4"


def test_a_cross_alone_is_listed(files):
    history = sheet(files, HEADER, KEY, ROWS, "Cy,✗,❌")
    assert files.answers(history) == EXPECTED
    assert "row 5: it has a cross" in files.said(*history.receipts)


def test_ticks_among_letters_are_the_right_option(files):
    bank = files.text("question,answer,A,B,C\n1 + 1,B,11,2,1", "bank.csv")
    history = read_history([files.text("Name,Q1\nAnn,✓\nBo,✓\nCy,A")], banks=[bank])
    assert [row[3] for row in files.answers(history)] == ["2", "2", "11"]


def test_a_sheet_of_nothing_but_ticks_and_crosses_is_refused(files):
    with pytest.raises(InputError, match="marks, not answers"):
        sheet(files, HEADER, KEY, "Ann,✓,✗", "Bo,✅,✓", "Cy,✗,✓")


@pytest.mark.parametrize(
    "header",
    [
        ["Name,Q1,Q2", ",1/2 + 1/4,3 - 8"],
        ["Name,Q1,Q2", HEADER],
        [",Q1,Q2", HEADER],
        [HEADER, ",Q1,Q2"],
        [HEADER, "Name,1,2"],
        [",1/2 + 1/4,3 - 8", "Name,Q1,Q2"],
        ["Name,Number work,", ",1/2 + 1/4,3 - 8"],
        ["Pupil,Number work,", HEADER],
        ["Year 7 quiz,,", "Name,Q1,Q2", ",1/2 + 1/4,3 - 8"],
        [HEADER, HEADER],
    ],
)
def test_a_header_may_have_two_rows(files, header):
    history = sheet(files, *header, KEY, ROWS)
    assert files.answers(history) == EXPECTED
    assert history.students["name"].to_list() == ["Ann", "Bo"]


def test_topics_above_the_questions_reach_across_them(files):
    history = sheet(files, "Name,Number work,", ",1/2 + 1/4,3 - 8", KEY, ROWS)
    assert [question.concept for question in history.questions] == ["Number work"] * 2


def test_columns_of_marks_under_each_question_are_not_questions(files):
    history = sheet(
        files, "Name,1/2 + 1/4,,3 - 8,", ",Answer,Mark,Answer,Mark", "Key,3/4,2,-5,1", "Ann,2/6,0,5,0", "Bo,3/4,2,-5,1"
    )
    assert files.answers(history) == EXPECTED


def test_answers_with_no_name_below_the_header_are_listed_and_not_taken_for_stems(files):
    history = sheet(
        files, "Name,Q1,Q2", ",2x + 6,x + 1", "Question,Expand 2(x + 3),Add 1 to x", "Key,2x + 6,x + 1", "Ann,2x + 6,x"
    )
    assert "row 2: no student is named" in files.said(*history.receipts)


@pytest.mark.parametrize(
    "row",
    ["% correct,50%,50%", "Percentage right,50,50", "Correct,1,1", "No. correct,1,1", "Facility,0.5,0.5", "Max,2,1", "Marks available,2,1", "Class average:,0.5,0.5", "Success rate,0.5,0.5"],
)  # fmt: skip
def test_a_summary_row_is_neither_a_student_nor_a_key(files, row):
    history = sheet(files, HEADER, KEY, ROWS, row)
    assert files.answers(history) == EXPECTED
    assert "row 5: a summary" in files.said(*history.receipts)


@pytest.mark.parametrize("name", ["Max", "Min", "Mark", "Max Mean-Jones"])
@pytest.mark.parametrize("answers", ["2/6,5", "3/4,", "1,5", "24,11"])
def test_a_child_whose_name_is_a_summarys_word_is_a_student(files, name, answers):
    assert name in sheet(files, HEADER, KEY, ROWS, f"{name},{answers}").students["name"]


@pytest.mark.parametrize(
    ("rows", "days"),
    [
        ([HEADER, "Date,2026-03-02,2026-03-09"], [2, 9]),
        (["Date,2 March 2026,", HEADER], [2, 2]),
        ([HEADER, ",2026-03-02,2026-03-09"], [2, 9]),
    ],
)
def test_a_row_of_dates_dates_each_question(files, rows, days):
    history = sheet(files, *rows, KEY, ROWS)
    assert files.answers(history) == EXPECTED
    dated = {
        history.questions[question].stem: when for question, when in history.responses.select("question", "time").rows()
    }
    assert [dated["1/2 + 1/4"], dated["3 - 8"]] == [datetime(2026, 3, day) for day in days]


def class_sheet(header, stem, *names):
    return [[header, stem], ["Key", "2"], *([name, "3"] for name in names)]


def class_table(header, stem, *names):
    return [[header, "question", "answer", "response"], *([name, stem, "2", "3"] for name in names)]


@pytest.mark.parametrize("layout", [class_sheet, class_table])
@pytest.mark.parametrize("header", ["Name", "Student"])
def test_namesakes_on_two_classes_sheets_are_two_students(files, layout, header):
    book = files.workbook(
        **{"7A": layout(header, "1 + 1", "Sam Young", "Ann"), "7B": layout(header, "1 + 1", "Sam Young", "Bo")}
    )
    history = read_history([book])
    assert sorted(history.students.select("name", "class").rows()) == [
        ("Ann", "7A"),
        ("Bo", "7B"),
        ("Sam Young", "7A"),
        ("Sam Young", "7B"),
    ]
    assert history.responses.height == 4


@pytest.mark.parametrize("titles", [("Week 1", "Week 2"), ("Ex 1a", "Ex 1b"), ("1a", "1b")])
def test_one_class_on_several_sheets_stays_one_class(files, titles):
    names = ["Sam Young", "Ann", "Bo"]
    book = files.workbook(
        **{titles[0]: class_sheet("Name", "1 + 1", *names), titles[1]: class_sheet("Name", "3 - 1", *names, "Cy")}
    )
    assert read_history([book]).students.height == 4
