import csv
from dataclasses import replace
from datetime import datetime
from io import StringIO

import pytest
from made_up_class import made_up_run, run_of

from misstep.formats.exports.answers import read_answers
from misstep.formats.exports.forms import choices_of
from misstep.formats.exports.workbook import answer_sheet
from misstep.formats.roster import Roster, RosterStudent
from misstep.formats.sources import Upload
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.records import InputError, Question

RUN = made_up_run(5, 3, names=["Zoë Zed", "Twin", "Twin"])
PAPER = replace(lay_out(RUN, LayoutSettings()), formats=("pdf",))
ONLINE = replace(lay_out(RUN, LayoutSettings(versions=2), earlier=[PAPER]), formats=("moodle",))
CODE = {seat.student: seat.sheet for seat in PAPER.seats}


def table(*rows):
    csv.writer(text := StringIO()).writerows(rows)
    return Upload("answers.csv", text.getvalue().encode())


def read(source, handouts=(PAPER, ONLINE), **options):
    returned = read_answers(source, handouts, **options)
    scripts = {script.student: script for found in returned.scripts.values() for script in found}
    return scripts, " ".join(map(str, (*returned.receipt.left_out, *returned.receipt.notes)))


def behind(student, letters):
    items = zip(PAPER.sheets[CODE[student]].options, letters, strict=True)
    return tuple("" if letter == "-" else options["ABCD".index(letter)].text for options, letter in items)


@pytest.mark.parametrize(
    "rows",
    [
        [("Student", "Name", "Version", "Sheet", "Q1", "Q2", "Q3"), ("s01", "Zoë Zed", 1, CODE["s01"], "B", "", "D")],
        [("Week 3",), ("Pupil", "1", "2", "3"), ("zed, zoe", "b", "-", "(d)")],
        [("Sheet code", "Answers"), (CODE["s01"].lower(), "B-D")],
        [("student", "question_id", "response"), ("s01", "q3", "D"), ("s01", "q1", "B")],
        [("student", "question", "response"), ("s01", "Work out 2/9 + 1/11", "D"), ("s01", "1", "B")],
        [
            ("FirstName", "LastName", "StudentID", "Key Version", "Stu1", "PriKey1", "Stu2", "PriKey2", "Stu3", "Stu4"),
            ("Zoë", "Zed", "", "A", "B", "A", "", "A", "D", ""),
        ],
    ],
)
def test_letters_are_read_against_the_students_own_sheet_however_they_are_laid_out(rows):
    assert read(table(*rows))[0]["s01"].responses == behind("s01", "B-D")


def test_a_student_who_took_anothers_sheet_is_marked_on_that_sheet():
    scripts, said = read(table(("Student", "Sheet", "Q1", "Q2", "Q3"), ("s01", CODE["s05"], *"ABC")))
    assert scripts["s01"].responses == behind("s05", "ABC")
    assert "meant for another" in said


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (("Nobody", "", "A", "A", "A"), '"Nobody" was not given this quiz'),
        (("Twin", "", "A", "A", "A"), 'several students are called "Twin"'),
        (("s04", "ZZZZZ", "A", "A", "A"), 'the code "ZZZZZ"'),
        (("s04", "", "AB", "", ""), 'Q1 is "AB", which is more than one letter'),
        (("s04", "", "", "E", ""), 'Q2 is "E", which is not a letter from A to D'),
        (("s01", "", "C", "", ""), "Q1 has different letters in two rows"),
    ],
)
def test_whatever_cannot_be_marked_is_listed_with_its_row(row, reason):
    scripts, said = read(table(("Student", "Sheet", "Q1", "Q2", "Q3"), ("s01", "", *"ABC"), row))
    assert reason in said
    assert "3: " in said
    assert [student for student, script in scripts.items() if any(script.responses)] == ["s01"]


def test_a_string_that_is_a_letter_short_is_not_guessed_at():
    scripts, said = read(table(("Student", "Answers"), ("s01", "AB")))
    assert not scripts
    assert "2 letters for 3 questions" in said


def test_a_code_tells_namesakes_apart():
    assert list(read(table(("Name", "Sheet", "Answers"), ("Twin", CODE["s03"], "ABC")))[0]) == ["s03"]


def test_a_roster_supplies_other_spellings():
    roster = Roster([RosterStudent("s01", "Zoë Zed", aliases=("Zozo",))])
    assert list(read(table(("Name", "Answers"), ("Zozo", "ABC")), roster=roster)[0]) == ["s01"]


def test_letters_with_no_code_are_refused_when_two_sets_of_papers_went_out():
    second = replace(lay_out(RUN, LayoutSettings(), earlier=[PAPER], fresh=True), formats=("pdf",))
    with pytest.raises(InputError, match="no sheet codes, and 2 quizzes"):
        read(table(("Student", "Answers"), ("s01", "ABC")), [PAPER, second])


def test_an_untouched_answer_sheet_is_refused():
    with pytest.raises(InputError, match="no letters have been typed"):
        read(Upload("answers.xlsx", answer_sheet(PAPER).data))


def test_a_sheet_of_marks_is_refused():
    with pytest.raises(InputError, match="marks, not answers"):
        read(table(("Student", "Q1", "Q2", "Q3"), ("s01", 1, 0, 1), ("s04", 0, 0, 1), ("s05", 1, 1, 1)))


def test_with_no_class_list_whoever_is_named_is_marked():
    handout = lay_out(made_up_run(0, 3), LayoutSettings())
    assert list(read(table(("Name", "Answers"), ("Student 09", "ABC")), [handout])[0]) == ["Student 09"]


INEQUALITY = Question("Solve $2x<6$", r"\(x<3\)", "one", (r"\(x>3\)", "-3<x<3"))
HALF = Question(r"What is \(\frac{1}{2}\) of \(x^2\)?", r"\(\frac{x^2}{2}\)", "two", (r"\(x\)", "-5"))
SPELT = lay_out(run_of(INEQUALITY, HALF, students=2), LayoutSettings(versions=1))


def test_moodles_results_come_back_as_the_options_were_stored():
    header = ("Surname", "First name", "State", "Completed", "Grade/2.00", "Question 1", "Response 1")
    first = r"Solve \(2x \lt 6\): \(x \lt 3\); \(x \gt 3\); -3 < x < 3"
    second = rf"{HALF.stem}: -5; \(x\); \(\frac{{x^2}}{{2}}\)"
    when = "14 January 2026 9:30 AM"
    scripts, said = read(
        table(
            (*header, "Question 2", "Response 2"),
            ("01", "Student", "Finished", when, "0", first, "-3 < x < 3", second, "'-5"),
            ("02", "Student", "Finished", when, "1", first, r"\(x \lt 3\)", second, "-"),
            ("99", "Student", "Finished", when, "1", first, r"\(x \lt 3\)", second, "-"),
        ),
        [SPELT],
    )
    assert {student: script.responses for student, script in scripts.items()} == {
        "s01": ("-3<x<3", "-5"),
        "s02": (INEQUALITY.key, ""),
    }
    assert scripts["s01"].time == datetime(2026, 1, 14, 9, 30)
    assert '"Student 99" was not given this quiz' in said


def test_google_forms_results_come_back_from_unicode():
    titles = ("Your name", "Q1. Solve 2x < 6", "Q2. What is 1/2 of x²?")
    header = ["Timestamp", "Total score", *(title + end for title in titles for end in ("", " [Score]", " [Feedback]"))]
    cells = ("student 02", "-- / 0", "", "x > 3", "0.00 / 1", "", "x²/2", "1.00 / 1", "")
    scripts, _ = read(table(header, ("2026/01/14 9:30:00 AM GMT", "1.00 / 2", *cells)), [SPELT])
    assert scripts["s02"].responses == (r"\(x>3\)", HALF.key)


def test_a_platforms_results_go_to_the_online_handout_and_the_version_that_was_taken():
    own = next(seat.sheet for seat in ONLINE.seats if seat.student == "s01")
    other = next(sheet for sheet in ONLINE.sheets.values() if sheet.code != own)
    only_there = {option.text for option in other.options[0]} - {
        option.text for option in ONLINE.sheets[own].options[0]
    }
    rows = [("student", "question", "response"), ("s01", "Work out 2/5 + 1/7", min(only_there))]
    assert read(table(*rows))[0]["s01"].sheet == other.code


SQUARE = Question(r"Expand \((x-5)^2 % easy\)", "x² − 10x + 25", "one", ("x^2+25", r"\(x^2/2\)", "2*x"))
COUNT = Question("Work out 125 × 100", "12,500", "two", ("1250", "125000"))
RESPELT = lay_out(run_of(SQUARE, COUNT, students=2), LayoutSettings(versions=1))
CHOSEN = {"s01": ("x^2+25", "1250"), "s02": (r"\(x^2/2\)", "12,500")}


def from_forms(stems, *rows, handout=RESPELT):
    titles = ("Your name", *(f"Q{number}. {stem}" for number, stem in enumerate(stems, 1)))
    header = ["Timestamp", "Total score", *(title + end for title in titles for end in ("", " [Score]"))]
    marked = (
        ["2026/01/14 9:30:00 AM GMT", "0.00 / 2", f"Student 0{number}", "-- / 0"]
        + [cell for text in row for cell in (text, "0.00 / 1")]
        for number, row in enumerate(rows, 1)
    )
    return {student: script.responses for student, script in read(table(header, *marked), [handout])[0].items()}


def from_moodle(stems, *rows):
    header = ("Surname", "First name", "State", "Grade/2.00", "Question 1", "Response 1", "Question 2", "Response 2")
    attempts = (
        (f"0{number}", "Student", "Finished", "0", stems[0], first, stems[1], second)
        for number, (first, second) in enumerate(rows, 1)
    )
    return {student: script.responses for student, script in read(table(header, *attempts), [RESPELT])[0].items()}


def test_answers_in_one_style_come_back_as_the_options_were_stored():
    assert from_forms(("Expand (x − 5)²", COUNT.stem), ("x² + 25", "1,250"), ("x²/2", "12,500")) == CHOSEN
    rows = (r"\(x^{2} + 25\)", "1,250"), (r"\(\frac{x^{2}}{2}\)", "12,500")
    assert from_moodle((r"Expand \((x-5)^2 \)", COUNT.stem), *rows) == CHOSEN


def test_answers_to_a_quiz_that_the_first_release_exported_come_back_too():
    assert from_forms(("Expand (x − 5)²%easy", COUNT.stem), ("x^2+25", "1250"), ("x²/2", "12,500")) == CHOSEN
    assert from_moodle((r"Expand \((x-5)^2 \% easy\)", COUNT.stem), *CHOSEN.values()) == CHOSEN


def test_a_key_that_is_styled_differently_on_two_sheets_comes_back_from_both():
    handout = lay_out(
        run_of(Question("Square x", "x²", "one", ("2x", "x^(1/2)")), students=2), LayoutSettings(versions=1)
    )
    (sheet,) = handout.sheets.values()
    fewer = tuple(option for option in sheet.options[0] if option.text != "x^(1/2)")
    handout = replace(handout, sheets={sheet.code: sheet, "OTHER": replace(sheet, code="OTHER", options=(fewer,))})
    assert "x^2" in choices_of(handout.questions[0], sheet.options[0])
    assert "x²" in choices_of(handout.questions[0], fewer)
    assert from_forms(["Square x"], ["x^2"], ["x²"], handout=handout) == {"s01": ("x²",), "s02": ("x²",)}
