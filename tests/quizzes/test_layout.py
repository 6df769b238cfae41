from collections import Counter
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_class import belief, made_up_run, run_of, wrong_answers

from misstep.quizzes.handout import LayoutSettings, OptionRole, letter_for
from misstep.quizzes.layout import first_choices_kept, lay_out
from misstep.records import InputError, Question, Settings
from misstep.reports.wording import how_personal


def texts(handout, student="s01", question=0):
    seat = next(seat for seat in handout.seats if seat.student == student)
    return [option.text for option in handout.sheets[seat.sheet].options[question]]


def without_own_evidence(run):
    from_the_class = pl.element().struct.with_fields(source=pl.lit("class"))
    return replace(run, personal=run.personal.with_columns(pl.col("distractors").list.eval(from_the_class)))


def test_a_student_whose_answers_bear_on_a_question_gets_their_own_three_likeliest():
    assert sorted(texts(lay_out(made_up_run(), LayoutSettings()), "s03")) == sorted(["19/35", "2/35", "3/35", "9/6"])


def test_any_other_student_gets_their_likeliest_and_the_two_most_frequent():
    handout = lay_out(without_own_evidence(made_up_run()), LayoutSettings())
    assert sorted(texts(handout, "s03")) == sorted(["19/35", "2/35", "3/12", "3/7"])


def test_sheets_with_the_same_options_count_as_one_version():
    assert how_personal(lay_out(made_up_run(28), LayoutSettings())) == (
        "4 questions in 5 versions for 28 students. There are 28 sheets, but those of one version have the same "
        "options. 100% of a student's questions, on average, have an option from their own past answers."
    )
    assert "0% of a student's" in how_personal(lay_out(without_own_evidence(made_up_run()), LayoutSettings()))


def test_every_wrong_option_can_be_the_students_own():
    assert sorted(texts(lay_out(without_own_evidence(made_up_run()), LayoutSettings(all_personal=True)), "s03")) == [
        "19/35",
        "2/35",
        "3/35",
        "9/6",
    ]


@pytest.mark.parametrize("role", [OptionRole.KEY, OptionRole.PERSONAL])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_letters_are_spread_evenly_over_a_class_and_within_each_question(role, seed):
    handout = lay_out(replace(made_up_run(30, 10), settings=Settings(seed=seed)), LayoutSettings())
    letters = [[letter_for(role, item) for item in sheet.options] for sheet in handout.sheets.values()]
    assert Counter(letter for row in letters for letter in row) == dict.fromkeys("ABCD", 75)
    for column in zip(*letters, strict=True):
        assert all(6 <= column.count(letter) <= 9 for letter in "ABCD")


def test_the_personal_option_does_not_point_to_the_key():
    items = [item for sheet in lay_out(made_up_run(30, 10), LayoutSettings()).sheets.values() for item in sheet.options]
    assert set(
        Counter((letter_for(OptionRole.KEY, item), letter_for(OptionRole.PERSONAL, item)) for item in items).values()
    ) == {25}


def test_one_shared_sheet_spreads_its_keys_too():
    (sheet,) = lay_out(made_up_run(5, 12), LayoutSettings(versions=1)).sheets.values()
    assert Counter(letter_for(OptionRole.KEY, item) for item in sheet.options) == dict.fromkeys("ABCD", 3)


def test_the_seed_decides_the_layout():
    run = made_up_run()
    assert lay_out(run, LayoutSettings()) == lay_out(run, LayoutSettings())
    assert (
        lay_out(run, LayoutSettings()).sheets
        != lay_out(replace(run, settings=Settings(seed=1)), LayoutSettings()).sheets
    )


@given(st.integers(1, 12), st.one_of(st.none(), st.integers(1, 15)), st.booleans(), st.integers(-5, 99))
def test_every_student_has_a_sheet_with_one_key_and_no_repeats(students, versions, none, seed):
    run = replace(made_up_run(students, 2), settings=Settings(seed=seed))
    handout = lay_out(run, LayoutSettings(versions=versions, none_of_the_above=none))
    assert {seat.sheet for seat in handout.seats} == set(handout.sheets)
    assert len(handout.seats) == students
    assert len(handout.sheets) <= (versions or students)
    for item in (item for sheet in handout.sheets.values() for item in sheet.options):
        assert len({option.text for option in item}) == 4 + none
        assert [option.role for option in item].count(OptionRole.KEY) == 1
        assert (item[-1].text == "None of the above") == none


def test_two_versions_keep_every_first_choice_that_one_cannot():
    run = made_up_run(30)
    assert first_choices_kept(run, lay_out(run, LayoutSettings(versions=1))) == 3 / 5
    handout = lay_out(run, LayoutSettings(versions=2))
    assert first_choices_kept(run, handout) == 1
    assert all(wrong_answers(1)[belief(seat.student)] in texts(handout, seat.student) for seat in handout.seats)


def test_students_who_think_alike_share_a_version_and_no_version_is_wasted():
    handout = lay_out(made_up_run(30), LayoutSettings(versions=20))
    assert len(handout.sheets) == len({(seat.sheet, belief(seat.student)) for seat in handout.seats}) == 5


def test_the_teachers_none_of_the_above_is_last_once_and_abstains():
    question = Question("2 + 2", "4", distractors=("None of these", "5", "22"))
    for sheet in lay_out(run_of(question, students=8), LayoutSettings(none_of_the_above=True)).sheets.values():
        assert [option.text for option in sheet.options[0][3:]] == ["None of these"]
        assert sheet.options[0][3].role is OptionRole.ABSTAIN


def test_a_key_of_none_of_the_above_is_last_and_is_not_added_again():
    question = Question("Which is prime?", "None of the above", distractors=("9", "15", "21"))
    for sheet in lay_out(run_of(question, students=8), LayoutSettings(none_of_the_above=True)).sheets.values():
        assert (len(sheet.options[0]), letter_for(OptionRole.KEY, sheet.options[0])) == (4, "D")


@pytest.mark.parametrize(
    ("question", "order"),
    [
        (Question("Which is even?", "Both A and B", distractors=("2", "4")), ["2", "4", "Both A and B"]),
        (Question("Which is odd?", "3", distractors=("2", "A or B"), key_place=1), ["2", "3", "A or B"]),
        (Question("Item 1", "C", distractors=("D", "A", "B")), ["A", "B", "C", "D"]),
    ],
)
def test_options_that_name_letters_stay_in_place(question, order):
    handout = lay_out(run_of(question, students=6), LayoutSettings(none_of_the_above=True))
    assert all(texts(handout, seat.student) == order for seat in handout.seats)


def test_a_teachers_option_that_is_right_is_never_offered():
    handout = lay_out(
        run_of(Question("Work out 1/4 + 1/2", "3/4", distractors=("6/8", "2/6")), students=1), LayoutSettings()
    )
    assert sorted(texts(handout)) == ["2/6", "3/4"]


def test_a_question_with_no_options_is_listed_and_a_quiz_of_them_is_refused():
    bare = Question("Prove it.", "proof", "essay")
    handout = lay_out(run_of(bare, Question("2 + 2", "4", distractors=("5",))), LayoutSettings())
    assert [notice.place for notice in handout.left_out] == ['question essay, "Prove it."']
    with pytest.raises(InputError, match="No question has a wrong option"):
        lay_out(run_of(bare), LayoutSettings())


@pytest.mark.parametrize("settings", [LayoutSettings(), LayoutSettings(versions=2)])
def test_sheets_already_laid_out_survive_new_students_and_new_evidence(settings):
    first = lay_out(made_up_run(10), settings)
    later = made_up_run(12)
    later = replace(later, outcomes=tuple(replace(outcome, group=outcome.offered[2:]) for outcome in later.outcomes))
    again = lay_out(later, settings, earlier=[first])
    assert again.seats[:10] == first.seats
    assert all(again.sheets[code] == sheet for code, sheet in first.sheets.items())
    assert wrong_answers(1)[belief("s12")] in texts(again, "s12")


def test_a_fresh_handout_shares_no_code_with_an_earlier_one():
    first = lay_out(made_up_run(), LayoutSettings())
    second = lay_out(made_up_run(), LayoutSettings(), earlier=[first], fresh=True)
    assert (second.number, set(first.sheets) & set(second.sheets)) == (2, set())
    assert lay_out(made_up_run(), LayoutSettings(), earlier=[first, second]) == second


def test_another_class_with_the_same_ids_gets_sheets_of_its_own():
    first = lay_out(made_up_run(2), LayoutSettings())
    assert lay_out(made_up_run(2, names=["Student 51", "Student 52"]), LayoutSettings(), earlier=[first]).number == 2
