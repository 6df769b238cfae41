"""What the rows of a response table mean."""

from datetime import datetime

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misstep import InputError, Question
from misstep.formats.history import read_history
from misstep.formats.read_options import ReadOptions
from misstep.records.history import RESPONSES, STUDENTS

HEADER = "student,question,answer,response"


def test_no_sources_give_an_empty_history():
    history = read_history([])
    assert (history.students.schema, history.responses.schema, history.questions) == (STUDENTS, RESPONSES, ())


def test_whatever_children_type_is_kept(files):
    typed = ["1,271", ".1271", "3/-25", "1/0", "1", "0", "1.3/5", "9^9^9^9", "=1+1", "<script>", "NA", "a"]
    rows = [{"student": n, "question": "0.41 × 0.31", "answer": "0.1271", "response": t} for n, t in enumerate(typed)]
    history = read_history([rows])
    assert sorted(history.responses["response"]) == sorted(typed)
    assert (history.students.schema, history.responses.schema) == (STUDENTS, RESPONSES)
    assert set(history.responses["options"]) == {0}


def test_every_row_is_read_or_left_out_with_its_reason(files):
    log = f"{HEADER}\nA,1+1,2,3\nB,1+1,2,\n,1+1,2,3\nC,,2,3\nD,1+1,2,1,271\n{HEADER}\nA,1+1,2,3\n"
    history = read_history([files.text(log)])
    (receipt,) = history.receipts
    assert (receipt.students, receipt.questions, receipt.responses) == (1, 1, 1)
    assert {notice.place[-1]: notice.reason[:10] for notice in receipt.left_out} == {
        "3": "blank, whi",
        "4": "no student",
        "5": "no questio",
        "6": "more cells",
        "7": "repeats th",
        "8": "repeats a ",
    }
    assert history.students["student"].to_list() == ["A", "B", "C", "D"]


def test_one_stem_with_two_keys_or_sets_of_options_is_two_questions(files):
    log = f"{HEADER},distractor_1,distractor_2\nA,Find x.,2,3,3,4\nB,Find x.,2,3,4,3\nA,Find x.,5,3,3,4\nC,Find x.,2,7,7,8"
    history = read_history([files.text(log)])
    assert len({question.id for question in history.questions}) == 3
    assert history.responses["options"].to_list() == [3] * 4


def test_variants_share_their_id(files):
    history = read_history([files.text(f"question_id,{HEADER}\nq1,A,2+2,4,5\nq1,B,1+1,2,3")])
    assert history.questions == (Question("1+1", "2", "q1"), Question("2+2", "4", "q1"))


def test_a_key_or_concept_on_one_row_serves_the_others(files):
    history = read_history([files.text(f"{HEADER},topic\nA,1+1,2,3,\nB,1+1,,4,adding")])
    assert [(question.key, question.concept) for question in history.questions] == [("2", "adding")]


def test_two_students_with_one_name_and_different_ids_are_two(files):
    history = read_history([files.text(f"student id,{HEADER}\n1,Student A,1+1,2,3\n2,Student A,1+1,2,3")])
    assert history.students.rows() == [("1", "Student A", ""), ("2", "Student A", "")]


def test_overlapping_exports_and_saves_give_one_piece_of_evidence(files):
    first = files.text(f"{HEADER},time\nA,1+1,2,3,2026-09-01 09:00:00\nA,1+1,2,3,2026-09-01 09:05:00")
    second = files.text(f"{HEADER},time\nA,1+1,2,3,2026-09-01T10:00+01:00\nA,1+1,2,3,\nA,1+1,2,3,2026-09-08")
    history = read_history([first, second])
    assert history.responses["time"].to_list() == [datetime(2026, 9, 1, 9), datetime(2026, 9, 8)]
    assert [receipt.responses for receipt in history.receipts] == [1, 1]


ROW = st.fixed_dictionaries(
    {
        "student": st.sampled_from(["a", "a ", "B", "007", "7", ""]),
        "name": st.sampled_from(["", "Student A", "student a"]),
        "question_id": st.sampled_from(["", "q1"]),
        "question": st.sampled_from(["1+1", "Find x.", ""]),
        "answer": st.sampled_from(["2", "", "B"]),
        "distractor_1": st.sampled_from(["", "3", "4"]),
        "distractor_2": st.sampled_from(["", "3", "4"]),
        "concept": st.sampled_from(["", "adding"]),
        "response": st.sampled_from(["2", "3", "", "b", "C"]),
        "time": st.sampled_from(["", "2026-09-01 09:00:00", "2026-09-01 09:05:00", "13/9/2026"]),
    }
)


@settings(max_examples=40)
@given(st.lists(ROW, min_size=1, max_size=12), st.randoms())
def test_the_order_of_rows_does_not_matter_and_none_vanishes(rows, random):
    history, shuffled = read_history([rows]), read_history([random.sample(rows, len(rows))])
    assert history.students.equals(shuffled.students)
    assert history.questions == shuffled.questions
    assert history.responses.equals(shuffled.responses)
    (receipt,) = history.receipts
    assert receipt.responses + sum(notice.count for notice in receipt.left_out) == sum(any(r.values()) for r in rows)


def test_letters_stay_letters_with_their_count(files):
    history = read_history(
        [files.text(f"question_id,{HEADER}\n1,s1,,B,d\n1,s2,,B,(A)\n1,s3,,B,BD\n2,s1,,c,C\n1,s4,,B,?")]
    )
    assert history.questions == (
        Question("Item 1", "B", "1", ("A", "C", "D")),
        Question("Item 2", "C", "2", ("A", "B", "D")),
    )
    assert history.responses.select("response", "options").rows() == [("D", 4), ("C", 4), ("A", 4)]
    assert "row 4: more than one option" in files.said(*history.receipts)
    assert "row 6: not one of the question's letters" in files.said(*history.receipts)


def test_letters_become_the_options_in_their_columns(files):
    history = read_history([files.text(f"{HEADER},A,B,C\ns1,1+1,B,c,1,2,11\ns2,1+1,B,B,1,2,11\ns3,1+1,B,11,1,2,11")])
    assert [row[2:] for row in files.answers(history)] == [("2", "11"), ("2", "2"), ("2", "11")]
    assert history.questions[0].key_place == 1


def test_a_letter_in_algebra_is_not_a_label(files):
    history = read_history([files.text(f"{HEADER}\ns1,2a - a,a,a\ns2,2a - a,a,b\ns1,1+1,2,2")])
    assert ("s2", "2a - a", "a", "b") in files.answers(history)


def test_a_count_of_options_may_be_given(files):
    history = read_history([files.text(f"{HEADER},option_count\nA,1+1,2,3,5\nB,1+1,2,3,")])
    assert history.responses["options"].to_list() == [5, 0]


def test_a_table_of_marks_is_refused():
    rows = [
        {"student": s, "question": f"{q} + 5", "answer": q + 5, "response": (s + q) % 2}
        for s in range(3)
        for q in range(3)
    ]
    with pytest.raises(InputError, match="holds marks, not answers"):
        read_history([rows])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("A;7 : 2;3,5;1,271", ("7 : 2", "3.5", "1.271")),
        ("A;7 : 2;4;3,5", ("7 : 2", "4", "3.5")),
        ('A;"Halve (3; 4)";"(1,5; 2)";1.234,5', ("Halve (3; 4)", "(1.5; 2)", "1234.5")),
        (r"A;\(1{,}5 + 2\);3,5;2,3,5", (r"\(1.5 + 2\)", "3.5", "2,3,5")),
        ("A;0.41 × 0.31;0.1271;1,271", ("0.41 × 0.31", "0.1271", "1,271")),
        ("A;Reflect (2,3);(2,-3);(3,2)", ("Reflect (2,3)", "(2,-3)", "(3,2)")),
    ],
)
def test_a_semicolon_file_tells_its_decimal_mark(files, rows, expected):
    assert files.answers(read_history([files.text(f"{HEADER.replace(',', ';')}\n{rows}")]))[0][1:] == expected


def test_a_comma_file_has_decimal_commas_only_if_it_calculates_with_them(files):
    sums = read_history([files.text(f'{HEADER}\nA,"1,5 + 2","3,5","1,7"')])
    roots = read_history([files.text(f'{HEADER}\nA,Solve (x-2)(x-3)=0,"2,3","-2,-3"')])
    assert files.answers(sums)[0][1:] == ("1.5 + 2", "3.5", "1.7")
    assert files.answers(roots)[0][2] == "2,3"
    assert "--decimal comma" in files.said(*roots.receipts)


def test_a_comma_that_could_be_either_is_asked_about(files):
    log = files.text("student;question;answer;response\nA;Double 1,271;2,542;2,442")
    with pytest.raises(InputError, match=r'"1,271".*--decimal'):
        read_history([log])
    assert files.answers(read_history([log], options=ReadOptions(decimal="comma")))[0][2] == "2.542"
    assert files.answers(read_history([log], options=ReadOptions(decimal="point")))[0][2] == "2,542"


def timed(*times, **options):
    rows = [{"student": n, "question": "1+1", "answer": 2, "response": 3, "time": t} for n, t in enumerate(times)]
    return read_history([rows], options=ReadOptions(**options))


@pytest.mark.parametrize(
    "written",
    [
        "2026-09-13 14:05:00",
        "2026-09-13T14:05:00.000Z",
        "2026-09-13T16:05:00+02:00",
        "2026-09-13 14:05:00 UTC",
        "2026/09/13 3:05:00 pm GMT+1",
        "13 September 2026  2:05 PM",
        "Sunday, 13 September 2026, 2:05 PM",
        "Sep 13, 2026 14:05",
        "9/13/26 14:05",
        "13-09-26 14:05:00",
        "13.9.2026 14:05",
        "46278.586805556",
        "1789308300",
        1789308300000,
        datetime(2026, 9, 13, 14, 5),
    ],
)
def test_times_are_read_as_people_and_platforms_write_them(written):
    assert timed(written).responses["time"].to_list() == [datetime(2026, 9, 13, 14, 5)]


def test_a_frames_own_times_become_utc():
    frame = pl.DataFrame({"student": "A", "question": "1+1", "response": "3", "time": datetime(2026, 7, 1, 12)})
    frame = frame.with_columns(pl.col("time").dt.replace_time_zone("Europe/Paris"))
    assert read_history([frame]).responses["time"].to_list() == [datetime(2026, 7, 1, 10)]


def test_the_order_of_day_and_month_comes_from_the_file_or_the_user():
    assert timed("03/04/2026", "13/04/2026").responses["time"][0] == datetime(2026, 4, 3)
    assert timed("03/04/2026", date_order="mdy").responses["time"][0] == datetime(2026, 3, 4)
    with pytest.raises(InputError, match="--date-order"):
        timed("03/04/2026")


def test_what_is_not_a_date_is_noted(files):
    history = timed("week 3", "31/02/2026", "9999-12-31T23:59-05:00", "2026-09-01")
    assert history.responses["time"].to_list() == [None, None, None, datetime(2026, 9, 1)]
    assert "is not a date" in files.said(*history.receipts)


def test_numbers_that_a_spreadsheet_respelt_are_put_back(files):
    log = "student;question;answer;response\nA;1.200 + 71;1.271;1.910\nA;Halve 0,0000004;2E-07;2,5E-07\n1,23457E+11;1+1;2;3"
    history = read_history([files.text(log)])
    assert files.answers(history) == [
        ("A", "1200 + 71", "1271", "1910"),
        ("A", "Halve 0.0000004", "0.0000002", "0.00000025"),
    ]
    assert "row 4: a spreadsheet has rounded the student's id" in files.said(*history.receipts)


def test_a_stem_typed_once_serves_every_row_with_its_id(files):
    history = read_history([files.text(f"question_id,{HEADER}\nq1,A,1+1,2,3\nq1,B,,,4\n,Total,,,\n,---,,,")])
    assert history.questions == (Question("1+1", "2", "q1"),)
    assert history.students["student"].to_list() == ["A", "B"]
