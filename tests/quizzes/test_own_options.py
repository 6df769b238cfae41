"""The options that a teacher wrote are on every sheet."""

import pytest

import misstep
from misstep.quizzes.edits import edited
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.records import Question
from misstep.records.decisions import Edit

OWN = ("1/9", "2/9", "4/9")
QUESTION = Question("Work out 2/3 + 1/4", "11/12", "Q1", OWN)
SUMS = [("1/2 + 1/3", "2/5", "5/6"), ("2/5 + 1/3", "3/8", "11/15"), ("1/4 + 1/5", "2/9", "9/20")]
HISTORY = [{"student": "Ann", "question": stem, "answer": key, "response": wrong} for stem, wrong, key in SUMS]


def wrong_options(run, **settings):
    (sheet,) = lay_out(run, LayoutSettings(**settings)).sheets.values()
    return {option.text for option in sheet.options[0]} - {"11/12"}


def test_with_no_evidence_a_full_set_is_left_as_it_is():
    assert wrong_options(misstep.generate([QUESTION])) == {*OWN}


@pytest.mark.parametrize("versions", [None, 1, 2])
def test_a_students_own_mistake_joins_a_full_set(versions):
    assert wrong_options(misstep.generate([QUESTION], HISTORY), versions=versions) == {*OWN, "3/7"}


def test_a_reworded_option_is_still_the_teachers_and_a_right_one_is_dropped():
    question = Question(QUESTION.stem, "11/12", "Q1", (*OWN, "22/24"))
    run = edited(misstep.generate([question], HISTORY), {"Q1": [Edit("1/9", "5/9")]})
    assert wrong_options(run) == {"5/9", "2/9", "4/9", "3/7"}


def test_three_added_options_leave_room_for_the_students_own():
    run = misstep.generate([Question(QUESTION.stem, "11/12", "Q1")], HISTORY)
    assert wrong_options(edited(run, {"Q1": [Edit("", text) for text in OWN]})) == {*OWN, "3/7"}


def test_a_teacher_who_asks_for_fewer_options_gets_that_many():
    assert len(wrong_options(misstep.generate([QUESTION], HISTORY, distractors=2))) == 2
