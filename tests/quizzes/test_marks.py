from dataclasses import replace

import pytest
from made_up_class import made_up_run, run_of, wrong_answers

from misstep.quizzes.corrections import keys_in, with_key
from misstep.quizzes.evidence import responses_table
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.quizzes.marks import Script, mark_scripts
from misstep.records import InputError, Question

NONE = "None of the above"
HANDOUT = lay_out(made_up_run(), LayoutSettings(none_of_the_above=True))
KEYS = ["19/35", "25/63", "31/99", "37/143"]


def marked(*responses, student=0, handout=HANDOUT, corrections=None):
    seat = handout.seats[student]
    return mark_scripts(handout, [Script(seat.student, seat.sheet, responses)], corrections=corrections)[0]


def test_blanks_and_abstentions_score_nothing_and_are_no_evidence():
    result = marked(KEYS[0], wrong_answers(2)["both"], "", NONE)
    assert [mark.verdict for mark in result.marks] == ["right", "wrong", "blank", "abstained"]
    assert (result.score, result.out_of) == (1, 4)
    assert responses_table([result]).select("response", "option_count").rows() == [("19/35", "5"), ("3/16", "5")]


def test_a_written_answer_is_marked_by_its_value():
    result = marked("38/70", "1/2", "", "")
    assert [mark.verdict for mark in result.marks[:2]] == ["right", "wrong"]
    assert responses_table([result])["option_count"].to_list() == ["0", "0"]


def test_a_void_question_leaves_the_marks_and_the_evidence():
    result = marked(wrong_answers(1)["both"], *KEYS[1:], corrections={0: None})
    assert (result.score, result.out_of) == (3, 3)
    assert "q1" not in responses_table([result])["question_id"]


def test_a_corrected_key_changes_marks():
    corrections = {0: with_key(HANDOUT, 0, "1/4")}  # equal to the option 3/12
    result = marked("3/12", "", "", "", corrections=corrections)
    assert (result.score, result.marks[0].misconceptions) == (1, ())
    assert marked(KEYS[0], "", "", "", corrections=corrections).score == 0


def test_a_new_key_that_a_student_was_not_offered_makes_none_of_the_above_right_or_else_voids():
    corrections = {0: with_key(HANDOUT, 0, "99")}
    assert marked(NONE, "", "", "", corrections=corrections).score == 1
    result = marked(*KEYS, handout=lay_out(made_up_run(), LayoutSettings()), corrections=corrections)
    assert (result.score, result.out_of) == (3, 3)


def test_a_letter_is_a_key_only_where_it_means_one_thing():
    shared = lay_out(made_up_run(), LayoutSettings(versions=1))
    assert with_key(shared, 0, "B").key == shared.sheets[shared.code].options[0][1].text
    with pytest.raises(InputError, match="different option on each sheet"):
        with_key(HANDOUT, 0, "B")


def test_a_key_changed_in_a_later_run_is_noticed_but_next_weeks_look_alike_is_not():
    first, *rest = HANDOUT.questions
    assert keys_in(HANDOUT, [replace(first, key="1/4", id="renamed"), *rest])[0] == "1/4"
    assert keys_in(HANDOUT, [replace(first, key="1/4"), Question("Other", "1")]) == {}
    prime = lay_out(run_of(Question("Which is prime?", "7", "q1", ("9", "15"))), LayoutSettings())
    assert keys_in(prime, [Question("Which is prime?", "11", "q1", ("21", "27"))]) == {}
