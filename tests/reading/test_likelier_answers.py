"""A wrong key that some reading reaches is reported where the words point elsewhere, and so is not a coincidence."""

import pytest

import misstep
from misstep.maths import show
from misstep.reading import read_problem
from misstep.records import Question

SALE = "After a 20% reduction a bike costs £240. What was its original price?"
# Each has its key, and then the key that a classic mistake gives.
MISKEYED = [
    ("Increase 80 by 35%.", "108", "28"),
    ("After a 25% reduction a coat costs £90. What was its original price?", "£120", "£112.50"),
    ("A square has an area of 81 cm². How long is each side?", "9 cm", "20.25 cm"),
    ("A stone has mass 180 g and volume 20 cm³. What is its density in g/cm³?", "9", "3600"),
    ("The legs of a right triangle measure 9 and 40. Find the hypotenuse.", "41", "49"),
]


@pytest.mark.parametrize(("stem", "key", "wrong_key"), MISKEYED)
def test_a_wrong_key_is_reported_and_the_right_answer_is_not_offered(stem, key, wrong_key):
    rightly, wrongly = misstep.generate([Question(stem, key), Question(stem, wrong_key)]).outcomes
    assert rightly.understood
    assert not rightly.check
    assert wrongly.check
    assert key not in [option.text for option in wrongly.offered]


def test_the_report_names_the_likelier_answer():
    (check, *_) = read_problem(Question(SALE, "£288")).checks
    assert check == "It could be read as coming to £300, but its key is £288. Check the key."


def test_a_student_who_gives_the_likelier_answer_is_not_marked_wrong():
    marker = read_problem(Question(SALE, "£288")).marker
    assert [marker.verdict(response) for response in ("300", "260", "288")] == ["unsure", "wrong", "right"]


def test_a_plan_that_reaches_the_key_ends_the_doubt():
    problem = read_problem(Question(SALE, "£288", plan="given a = #1, b = #2\nanswer = b * (100 + a) / 100"))
    assert not problem.checks


@pytest.mark.parametrize(
    ("stem", "key", "coincidence"),
    [
        ("A field is 80 m by 60 m. Find the diagonal to the nearest metre.", "100 m", "1^2"),
        ("A pitch is 120 m by 90 m. Jo runs from one corner to the opposite one. How far is that?", "150 m", "÷ 2"),
        ("A cube has a volume of 27 cm³. Jo paints all its faces. What area does she paint?", "54", "27 × 2"),
    ],
)
def test_a_calculation_that_makes_up_a_number_to_reach_the_key_is_not_vouched_for(stem, key, coincidence):
    problem = read_problem(Question(stem, key))
    assert not problem.is_understood or coincidence not in show(problem.readings[0].term)
