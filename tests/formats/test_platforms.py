"""Each platform's export, recognised by its header. Those with no sample file follow the layout in docs/files.md."""

from datetime import datetime

import pytest

from misstep import InputError
from misstep.formats.history import read_history
from misstep.formats.read_options import ReadOptions


def chosen(files, history, stem):
    return [response for _, asked, _, response in files.answers(history) if asked.startswith(stem)]


def test_moodle_gives_first_finished_attempts_and_their_options(files):
    history = read_history([files.samples / "moodle_responses.csv"])
    assert history.receipts[0].layout == "Moodle"
    assert history.students.row(0) == ("s01@example.invalid", "First01 Last01", "")
    assert chosen(files, history, "Work out 3 - 8") == ["-5", "5", "+11", "1/2"]
    assert {q.key: set(q.distractors) for q in history.questions}["0; 2"] == {"0; -2", "2", "=2"}
    assert set(history.responses["options"]) == {4}
    assert set(history.responses["time"]) == {datetime(2027, 1, 2, 7, 5)}
    assert "row 4: not the student's first attempt" in files.said(*history.receipts)
    assert "row 7: the attempt was not finished" in files.said(*history.receipts)
    assert history.responses.height + sum(notice.count for notice in history.receipts[0].left_out) == 6 * 9


@pytest.mark.parametrize("stem", ["Simplify x2", "Solve: -2x", "Which is true", "Work out 34"])
def test_what_moodle_damaged_is_left_out_visibly(files, stem):
    history = read_history([files.samples / "moodle_responses.csv"])
    assert chosen(files, history, stem) == []
    assert any(stem in n.reason and "--bank" in n.reason for n in history.receipts[0].left_out)


def test_moodle_without_question_text_asks_for_a_bank(files):
    with pytest.raises(InputError, match="--bank"):
        read_history([files.samples / "moodle_responses_bare.csv"])


def test_a_newer_moodle_with_guarded_cells_and_written_answers(files):
    log = """
        Last name,First name,ID number,Status,Started,Completed,Duration,"Grade/2,00",Question 1,Response 1,Question 2,Response 2
        L,A,01,Finished,-,-,-,"2,00",Work out: 3 - 8,'-5,Simplify 6 : 8: 3 : 4; 4 : 3,3 : 4
        L,B,02,Finished,-,-,-,"0,00",Work out: 3 - 8,5,Simplify 6 : 8: 4 : 3; 3 : 4,4 : 3
    """
    history = read_history([files.text(log)])
    assert files.answers(history)[2:] == [
        ("02", "Simplify 6 : 8", "3 : 4", "4 : 3"),
        ("02", "Work out: 3 - 8", "-5", "5"),
    ]
    assert sorted(history.responses["options"]) == [0, 0, 2, 2]


def test_canvas_classic_takes_keys_from_a_later_attempt(files):
    history = read_history([files.samples / "canvas_classic.csv"])
    assert files.answers(history) == [("1", "Solve\n2x = 6", "x = 3", "x = 12"), ("1", "Work out 3 - 8", "-5", "5")]
    assert history.students.rows() == [("1", "Pupil 01", "7A"), ("2", "Pupil 02", "7A, 7B")]


def test_an_answer_marked_both_right_and_wrong_gives_no_key(files):
    log = "name,id,submitted,7: Simplify it,1.0,8: 1+1,1.0\nA,1,,ab,1.0,2,1.0\nB,2,,ab,0.0,3,0.0"
    history = read_history([files.text(log)])
    assert [question.id for question in history.questions] == ["8"]
    assert "both right and wrong" in files.said(*history.receipts)


def test_a_canvas_question_whose_header_lost_its_id_is_still_read(files):
    log = "name,id,submitted,7: 1+1,1.0,Work out 2 + 3,1.0\nA,1,,2,1.0,5,1.0\nB,2,,3,0.0,6,0.0"
    assert ("2", "Work out 2 + 3", "5", "6") in files.answers(read_history([files.text(log)]))


def test_canvas_new_quizzes_lists_essays(files):
    log = """
        Name,ID,SISID,SectionNames,Submitted,Attempt,ItemID,ItemType,2 + 3,EarnedPoints,Status,ItemID,ItemType,Why?,EarnedPoints,Status
        Student A,1,S1,7A,2026-09-10 14:00:00 UTC,1,11,choice,5,2.0,Graded,12,essay,<p>So.</p>,3.0,Graded
        Student B,2,S2,7A,2026-09-10 14:00:00 UTC,1,11,choice,6,0.0,Graded,12,essay,<p>As.</p>,1.0,Graded
        Total,,,,,,,,,4.0,,,,,4.0,
    """
    history = read_history([files.text(log)])
    assert files.answers(history) == [("1", "2 + 3", "5", "5"), ("2", "2 + 3", "5", "6")]
    assert history.responses["options"].to_list() == [4, 4]
    assert "does not handle essay" in files.said(*history.receipts)


GOOGLE = (
    "Timestamp,Total score,Your name,Your name [Score],Your name [Feedback],Find x. ,Find x.  [Score],Find x.  [Feedback],"
    "Find x.,Find x. [Score],Find x. [Feedback],How was it?,How was it? [Score],How was it? [Feedback]\n"
    "2026/11/24 7:05:52 PM PST,1.00 / 2,Student A,-- / 0,,3,0.00 / 1,,4,0.00 / 1,,Fine,-- / 0,\n"
    "2026/11/24 7:06:52 PM PST,0.00 / 2,Student B,-- / 0,,5,0.00 / 1,,5,0.00 / 1,,Hard,-- / 0,\n"
)


def test_google_forms_zipped_with_a_name_question_and_a_repeated_title(files):
    history = read_history([files.zip({"Quiz.csv": GOOGLE})])
    assert history.receipts[0].layout == "Google Forms"
    assert len({question.id for question in history.questions}) == 2
    assert [(row[0], row[3]) for row in files.answers(history)] == [
        ("Student A", "3"),
        ("Student A", "4"),
        ("Student B", "5"),
        ("Student B", "5"),
    ]
    assert '"How was it?": it carries no marks' in files.said(*history.receipts)


def test_an_anonymous_form_is_refused(files):
    with pytest.raises(InputError, match="no column says who answered"):
        read_history([files.text(GOOGLE.replace("Your name", "Favourite colour"))])


def test_a_google_forms_linked_sheet_takes_keys_from_a_perfect_score(files):
    log = """
        Timestamp,Email Address,Score,What is 2 + 3?,Write a half as a decimal
        11/24/2026 19:05:52,a@example.invalid,2 / 2,5,0.5
        11/24/2026 19:06:52,b@example.invalid,0 / 2,6,1.2
    """
    assert [row[2:] for row in files.answers(read_history([files.text(log)]))[2:]] == [("5", "6"), ("0.5", "1.2")]


def test_microsoft_forms_counts_responses_not_students(files):
    log = """
        ID,Start time,Completion time,Email,Name,Total points,Name2,Points - Name2,1. ½ + ¼,Points - 1. ½ + ¼
        1,3/4/26 9:00:00,3/4/26 9:05:00,anonymous,,0,Student A,,2/6,0
        2,3/4/26 9:00:00,3/4/26 9:06:00,anonymous,,1,student a,,3/4,1
    """
    history = read_history([files.text(log, encoding="cp1252")])
    assert files.answers(history) == [("Student A", "½ + ¼", "3/4", "2/6")]
    assert "--date-order" in files.said(*history.receipts)


def test_kahoot_reads_only_its_raw_sheet(files):
    header = ["Question Number", "Question", "Answer 1", "Answer 2", "Answer 3", "Correct Answers", "Player", "Answer"]
    rows = [
        ["1 Quiz", "2<sup>3</sup>", 8, 6, "-", 8, "Player A", 6],
        ["1 Quiz", "2<sup>3</sup>", 8, 6, "-", 8, "Player B", ""],
        ["2 Poll", "Fun?", "Yes", "No", "-", "", "Player A", "No"],
        [3, "Even?", 2, 4, 5, "2, 4", "Player A", 2],
    ]
    summary = [["Player", "Q1"], ["Player A", 0]]
    history = read_history([files.workbook(Summary=summary, Raw=[header, *rows])])
    assert files.answers(history) == [("Player A", "2³", "8", "6")]
    assert history.responses["options"].to_list() == [2]
    assert {notice.place[-5:] for notice in history.receipts[0].left_out} == {"row 3", "row 4", "row 5", "mmary"}


@pytest.mark.parametrize("number", [" 1", ""])
def test_blackboard_in_utf16_with_html(files, number):
    columns = ["Question ID", "Question", "Answer", "Possible Points", "Auto Score", "Manual Score"]
    rows = [
        ["Username", "Last Name", "First Name", *(column + number for column in columns)],
        ["u1", "L", "A", "Question ID 1", "<p>x &times;&nbsp;x", "x<sup>2</sup>", "4", "", "4"],
        ["u2", "L", "B", "Question ID 1", "<p>x &times;&nbsp;x", "2x", "4", "0", ""],
        ["u3", "L", "C", "Question ID 1", "<p>x &times;&nbsp;x", "<Unanswered>", "4", "0", ""],
    ]
    history = read_history([files.text("\n".join("\t".join(row) for row in rows), "results.xls", "utf-16")])
    assert files.answers(history) == [("u1", "x × x", "x²", "x²"), ("u2", "x × x", "x²", "2x")]


def test_zipgrade_keeps_versions_apart_and_lists_double_marks(files):
    log = """
        QuizName,QuizClass,FirstName,LastName,StudentID,CustomID,Key Version,Stu1,PriKey1,Points1,Mark1
        Week 1,7A,Student,A,11,,A,C,B,0,X
        Week 1,7A,Student,B,12,,B,D,D,1,C
        Week 1,7A,Student,C,13,,A,BD,B,0,X
    """
    history = read_history([files.text(log)])
    assert files.answers(history) == [
        ("11", "Question 1 of Week 1, version A", "B", "C"),
        ("12", "Question 1 of Week 1, version B", "D", "D"),
    ]
    assert "row 4: more than one option" in files.said(*history.receipts)


def test_gradescope_lists_missing_sheets(files):
    log = """
        First Name,Last Name,Student ID,Status,Question 1 Score,Question 1 Student Response(s),Question 1 Correct Response
        Student,A,11,Graded,0,C,B
        Student,B,12,Missing,,,
        Student,C,13,Graded,0,--,B
    """
    history = read_history([files.text(log)])
    assert [(row[0], *row[2:]) for row in files.answers(history)] == [("11", "B", "C")]
    assert "row 3: no sheet was handed in" in files.said(*history.receipts)


SHEET = [
    ("Student A", "1/2 + 1/4", "3/4", "2/6"),
    ("Student A", "Half of ten", "5", "20"),
    ("Student B", "Half of ten", "5", "5"),
]


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,1/2 + 1/4,Half of ten,Total\nKey,3/4,5,2\nStudent A,2/6,20,0\nStudent B,abs,5,1\nAverage,,,0.5",
        "7A homework\n\n,Q1: 1/2 + 1/4,Q2: Half of ten\nStudent A,2/6,20\nStudent B,,5\nCorrect answer:,3/4,5",
        "ANSWERS,3/4,5\nPupil,1/2 + 1/4,Half of ten\nStudent A,2/6,20\nStudent B,-,5",
        "First name,Surname,Q1,Q2\nQuestion,,1/2 + 1/4,Half of ten\nKey,,3/4,5\nStudent,A,2/6,20\nStudent,B,,5",
        "Question,1/2 + 1/4,Half of ten\nAnswer,3/4,5\nStudent A,2/6,20\nStudent B,,5",
    ],
)
def test_a_teachers_own_sheet(files, sheet):
    history = read_history([files.text(sheet)])
    assert files.answers(history) == SHEET
    assert history.receipts[0].layout == "mark sheet"


def test_a_student_called_key_is_a_student(files):
    history = read_history([files.text("First name,Surname,1 + 1\nKey,,2\nStudent,Key,3")])
    assert files.answers(history) == [("Student Key", "1 + 1", "2", "3")]


def test_two_letter_sheets_are_two_quizzes(files):
    sheets = [files.text(f"Name,Q1,Q2\nKey,A,{key}\nStudent A,b,d") for key in "BC"]
    history = read_history(sheets)
    assert (len(history.questions), history.responses["options"].to_list()) == (4, [4] * 4)


@pytest.mark.parametrize("key_row", ["", "Key,5,7,9\n", "Key,1,1,1\n"])
def test_a_sheet_of_zeros_and_ones_holds_marks(files, key_row):
    with pytest.raises(InputError, match="holds marks, not answers"):
        read_history([files.text(f"Name,Q1,Q2,Q3\n{key_row}Student A,1,0,1\nStudent B,0,0,1")])


def test_two_rows_under_one_name_are_not_guessed_between(files):
    history = read_history([files.text("Name,1 + 1\nKey,2\nStudent A,3\nStudent A,2\nStudent B,1\nStudent B,1")])
    assert files.answers(history) == [("Student B", "1 + 1", "2", "1")]
    assert "rows 3, 4: one student has several rows" in files.said(*history.receipts)


def test_a_forms_columns_may_be_moved_or_recased(files):
    log = "1 + 1 [SCORE],1 + 1,NAME\n1.00 / 1,2,Student A\n0.00 / 1,3,Student B\n1,,Total"
    history = read_history([files.text(log)])
    assert files.answers(history) == [("Student A", "1 + 1", "2", "2"), ("Student B", "1 + 1", "2", "3")]


def test_a_column_of_notes_is_not_a_question(files):
    history = read_history([files.text("Name,1 + 1,Seen\nKey,2,yes\nStudent A,3,yes")])
    assert len(history.questions) == 1
    assert '"Seen": not read' in files.said(*history.receipts)


def test_new_quizzes_columns_that_were_moved_are_refused_for_that(files):
    moved = files.text("Name,ItemID,ItemType,2 + 3,Status,EarnedPoints\nStudent 01,1,choice,5,Graded,1")
    with pytest.raises(InputError, match="have been moved"):
        read_history([moved])


MICROSOFT = "ID,Start time,Completion time,Email,Name,{}\n1,,,anonymous,,{}\n2,,,anonymous,,{}"


@pytest.mark.parametrize(
    "title",
    [
        "What's your full name?",
        "Please type your first and last name:",
        "Student name (as on the register)",
        "Name and surname",
    ],
)
def test_a_microsoft_form_may_ask_for_the_name_in_a_question(files, title):
    quiz = MICROSOFT.format(f"{title},Points - {title},2 + 3,Points - 2 + 3", "Ann Lee,,5,1", "Bo Chen,,6,0")
    survey = MICROSOFT.format(f"{title},2 + 3", "Ann Lee,5", "Bo Chen,6")
    for form in (quiz, survey):
        assert [(row[0], row[3]) for row in files.answers(read_history([files.text(form)]))] == [
            ("Ann Lee", "5"),
            ("Bo Chen", "6"),
        ]


def test_a_microsoft_form_whose_name_question_is_not_recognised_names_the_remedy(files):
    form = files.text(
        MICROSOFT.format(
            "Wie heißt du?,Points - Wie heißt du?,Name the shape,Points - Name the shape", "Ann,,kite,1", "Bo,,dart,0"
        )
    )
    with pytest.raises(InputError, match="--column student=HEADER"):
        read_history([form])
    history = read_history([form], options=ReadOptions(columns={"student": "Wie heißt du?"}))
    assert history.students["name"].to_list() == ["Ann", "Bo"]


def test_signs_that_canvas_deleted_are_restored_from_the_bank_and_the_marks(files):
    log = files.text(
        "name,id,submitted,7: Solve 2x  6,1.0,8: 1 + 1,1.0\nAnn,1,,x  3,1.0,2,1.0\nBo,2,,x  3,0.0,2,1.0\nCy,3,,x  12,0.0,2,1.0"
    )
    bank = files.text("[html]Solve 2x &lt; 6 {=x &lt; 3 ~x &gt; 3 ~x &lt; 12}", "bank.gift")
    assert chosen(files, read_history([log], banks=[bank]), "Solve 2x < 6") == ["x < 3", "x > 3", "x < 12"]
    assert "lost part of its mathematics" in files.said(*read_history([log]).receipts)
