"""Results joined to question banks and to a roster."""

import polars as pl
import pytest

from misstep import InputError, Question
from misstep.formats.history import read_history
from misstep.formats.roster import Roster, RosterStudent, read_roster

CHOSEN = {
    "w1-sup": ["x⁶", "2x⁵"],
    "w1-bold": ["2a + 2b", "2a + b", "a + 2b", "2ab"],
    "w1-ineq": ["x < -3", "x > -3", "x < 3", "-3<x<3"],
    "w1-rawlt": ["a<c", "a>c", "a=c", "c<a"],
    "w1-semi": ["0; 2", "0; -2", "2", "=2"],
    "w1-mathml": ["6", r"\(\frac{32}{3}\)", "2", "24"],
}


@pytest.mark.parametrize("bank", ["moodle_bank.xml", "moodle_export.xml", "moodle_export.gift"])
@pytest.mark.parametrize("results", ["moodle_responses.csv", "moodle_responses_bare.csv"])
def test_a_bank_restores_what_moodle_stripped(files, results, bank):
    history = read_history([files.samples / results], banks=[files.samples / bank])
    chosen = {q.id: history.responses.filter(question=n)["response"].to_list() for n, q in enumerate(history.questions)}
    assert {name: chosen[name] for name in CHOSEN} == CHOSEN
    assert "rows 2, 6: the export does not show which option" in files.said(history.receipts[0])  # x⁵ or x₅
    assert [len(question.pictures) for question in history.questions if question.id == "w1-img"] == [1]
    assert [(receipt.questions, receipt.responses) for receipt in history.receipts] == [(9, 33), (9, 0)]


def test_a_bank_restores_inequalities_that_moodle_cut_short(files):
    history = read_history(
        [files.samples / "moodle_inequalities.csv"], banks=[files.samples / "moodle_inequalities.xml"]
    )
    cut = [row[3] for row in files.answers(history) if row[1] == r"Solve \(x^{2}<9\)"]
    assert cut == [r"\(-3<x<3\)", r"\(x<3\)", r"\(x>3\)", r"\(0<x\)"]
    assert history.responses.height == 12


def test_a_formula_that_canvas_dropped_comes_from_the_package(files):
    log = files.text("name,id,submitted,103: Work out ,1.0,104: 1+1,1.0\nStudent A,1,,2/5,0.0,2,1.0")
    assert len(read_history([log]).questions) == 1
    history = read_history([log], banks=[files.samples / "qti12.zip"])
    assert files.answers(history)[1][1:] == (r"Work out \(\frac{1}{2}+\frac{1}{3}\)", r"\(\frac{5}{6}\)", "2/5")


AIKEN = "1 + 1\nA. 2\nB. 11\nC. 1\nANSWER: A\n\n2 × 3\nA. 5\nB. 23\nC. 6\nANSWER: C"


@pytest.mark.parametrize("key_row", ["Key,A,C\n", ""])
def test_letters_become_a_banks_options(files, key_row):
    history = read_history([files.text(f"Name,Q1,Q2\n{key_row}Student A,B,a")], banks=[files.text(AIKEN, "quiz.txt")])
    assert files.answers(history) == [("Student A", "1 + 1", "2", "11"), ("Student A", "2 × 3", "6", "5")]
    assert history.responses["options"].to_list() == [3, 3]


def test_letters_stay_letters_if_the_bank_is_another_version_or_has_no_order(files):
    sheet = files.text("Name,Q1,Q2\nKey,C,A\nStudent A,B,B")
    for bank in (files.text(AIKEN, "quiz.txt"), files.text("question,answer,distractor_1\n1 + 1,2,11\n2 × 3,6,5")):
        history = read_history([sheet], banks=[bank])
        assert history.responses["response"].to_list() == ["B", "B"]
        assert "2 of its questions matched none in the bank" in files.said(*history.receipts)


def test_written_answers_under_numbers_take_their_stems_from_a_list(files):
    sheet = files.text("Name,Q1,Q2\nKey,2,6\nStudent A,11,5")
    history = read_history([sheet], banks=[files.text("1 + 1\n2 × 3", "homework.txt")])
    assert files.answers(history) == [("Student A", "1 + 1", "2", "11"), ("Student A", "2 × 3", "6", "5")]
    assert history.responses["options"].to_list() == [0, 0]


def test_ids_join_to_records_and_a_response_outside_the_options_is_kept(files):
    question = Question("1 + 1", "2", "q1", ("11", "1"))
    history = read_history([files.text("student,question_id,response\nA,q1,0")], banks=[[question]])
    assert (history.questions, history.responses["response"].to_list()) == ((question,), ["0"])


def test_a_key_corrected_in_the_bank_wins(files):
    log = files.text("student,question,answer,response\nA,2/3 + 1/4,3/7,11/12")
    history = read_history([log], banks=[[Question("2/3 + 1/4", "11/12", distractors=("3/7",))]])
    assert history.questions[0].key == "11/12"
    assert 'the bank\'s "11/12", not "3/7"' in files.said(*history.receipts)


def test_one_stem_twice_is_told_apart_by_its_key_or_else_listed(files):
    bank = [Question("Find x.", "2", "a"), Question("Find x.", "5", "b")]
    log = files.text("student,question,answer,response\nA,Find x.,5,3\nB,Find x.,,3\nC,Find x.,9,3")
    history = read_history([log], banks=[bank])
    assert [row[:3] for row in files.answers(history)] == [("A", "Find x.", "5"), ("C", "Find x.", "9")]
    assert "could be any of several questions" in files.said(*history.receipts)


def test_a_mixed_number_is_not_the_option_with_the_same_digits(files):
    bank = [Question("Half of 5/2", "1 1/4", distractors=("5",))]
    history = read_history([files.text("student,question,response\nA,Half of 5/2,11/4")], banks=[bank])
    assert history.responses["response"].to_list() == ["11/4"]


ROSTER = """
    ID,Name,Class,Email,Other spellings
    01,Zoë Student,7A,z@example.invalid,Zed; ZS
    02,Student B,7A,,
    03,Student B,7B,,
    04,Student Absent,7A,,
"""


def typed(*names, column="name"):
    return [{column: name, "question": f"{n} + 1", "answer": n + 1, "response": 99} for n, name in enumerate(names)]


@pytest.mark.parametrize("column", ["name", "student"])
def test_a_roster_gathers_spellings_and_keeps_absent_students(files, column):
    names = ["Zoë Student", " zoe  student", "Student, Zoe", "ZED", "Z@example.invalid", "01"]
    history = read_history([typed(*names, column=column)], roster=files.text(ROSTER))
    assert history.students["student"].to_list() == ["01", "02", "03", "04"]
    assert history.students.row(0) == ("01", "Zoë Student", "7A")
    assert history.responses["student"].to_list() == [0] * 6
    assert history.receipts[-1].students == 4


def test_namesakes_and_strangers_are_listed(files):
    rows = [*typed("Student B", "Stranger", "1"), {**typed("Student B")[0], "class": "7b"}]
    history = read_history([rows], roster=files.text(ROSTER))
    assert [row[0] for row in files.answers(history)] == ["03", "1", "Stranger"]
    assert 'row 1: several students are called "Student B"' in files.said(*history.receipts)
    assert 'not on the roster, and kept under their own names: "1", "Stranger"' in files.said(*history.receipts)


def test_two_ids_with_one_name_never_merge_into_one_roster_student(files):
    rows = [{**typed("Zoë Student")[0], "student_id": number} for number in ("01", "77")]
    assert [row[0] for row in files.answers(read_history([rows], roster=files.text(ROSTER)))] == ["01", "77"]


def test_files_share_students_by_name_and_address_without_a_roster(files):
    by_id = [{**typed("Student A")[0], "student_id": "7", "email": "a@example.invalid"}]
    history = read_history([by_id, typed("x", "student a")[1:], typed("", "", "A@example.invalid", column="email")[2:]])
    assert history.students.rows() == [("7", "Student A", "")]
    assert history.responses.height == 3


def test_a_roster_alone_gives_students():
    roster = pl.DataFrame({"student": ["b", "a"], "name": ["Student B", ""], "class": ["7A", None]})
    assert read_history([], roster=roster).students.rows() == [("a", "a", ""), ("b", "Student B", "7A")]


def test_a_roster_may_be_given_ready_made():
    history = read_history([typed("sa")], roster=Roster([RosterStudent("1", "Student A", aliases=("SA",))]))
    assert (history.students.rows(), len(history.receipts)) == ([("1", "Student A", "")], 1)


def test_a_roster_with_one_id_for_two_students_is_refused(files):
    with pytest.raises(InputError, match='row 3: two students share "1"'):
        read_roster(files.text("id,name\n1,Student A\n1,Student B"))
