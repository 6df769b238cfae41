"""Questions as teachers type them: several right answers, keys in many forms, and some that are merely strange."""

import pytest

from misstep.distractors.candidates import foresee
from misstep.maths import same_answer
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Question


def offered(stem, key):
    return [path.answer for path in foresee(read_problem(Question(stem, key))).paths if path.identity != RIGHT]


@pytest.mark.parametrize(
    ("stem", "key", "also_right"),
    [
        ("Find a common multiple of 4 and 6", "12", ["24", "36", "60"]),
        ("Find a common factor of 12 and 18", "6", ["1", "2", "3"]),
        ("Find a common denominator for 1/4 and 1/6", "12", ["24", "120"]),
        ("What is a square root of 49?", "7", ["-7"]),
        ("Find a value of x such that x > 3", "4", ["5", "6", "7"]),
        ("Give one value of n that satisfies 2n + 1 > 7", "5", ["4", "6", "10"]),
        ("Solve |x| = 3", "3", ["-3"]),
        ("Complete: 3 + □ > 5", "4", ["3", "5", "8"]),
        ("Write the equation of a line parallel to y = 2x + 1", "y = 2x + 3", ["y = 2x - 3", "y = 2x + 4"]),
        ("Draw a rectangle with area 12. What are its sides?", "3 and 4", ["4 and 3", "2 and 6"]),
        ("Escribe un número mayor que 5", "8", ["6", "7", "10"]),
        ("Estimate 49 × 21", "1000", ["1029"]),
        ("Estimate 387 + 214", "600", ["601", "591"]),
        ("Work out 10 ÷ 3", "3.33", ["3.3"]),
        ("What is the mode of 2, 2, 3, 3, 5?", "2", ["3"]),
        ("What is the difference between -3 and 8?", "-11", ["11"]),
        ("Work out 1/4 + 1/4", "1/2 or 0.5", ["1/4 or 0.5"]),
    ],
)
def test_another_right_answer_is_never_offered(stem, key, also_right):
    assert not [text for text in offered(stem, key) if any(same_answer(text, right) for right in also_right)]


def test_the_least_solution_has_larger_ones_among_its_options():
    assert "5" in offered("Find the smallest integer x such that x > 3", "4")


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("Find a solution of x^2 = 9", "3"),
        ("What is a square root of 49?", "7"),
        ("Complete: 3 + □ > 5", "4"),
        ("Work out 2 ÷ 3", "0.7"),
        ("Write 1/3 as a decimal", "0.3..."),
        ("Write 0.35 as a percentage", "35"),
        ("What is 12 as a percentage of 48?", "25"),
        ("Write 2/3 as a percentage", "67%"),
        ("Find the area of a circle of radius 3", "28"),
        ("Solve x² - 5x + 6 = 0", "x = 2, 3"),
        ("Work out 1/4 + 1/2", "3/4, 0.75"),
        ("Solve x² - 2x - 1 = 0", "x = 2.41 or x = -0.41"),
        ("Work out 50 + 10%", "55"),
        ("What is 101 + 11 in binary?", "1000"),
        ("What is 6 × 7?", "B"),
    ],
)
def test_a_right_key_is_not_called_wrong(stem, key):
    assert read_problem(Question(stem, key)).fault == ""


@pytest.mark.parametrize(
    ("stem", "key"), [("Work out 2 ÷ 3", "0.6"), ("Write 0.35 as a percentage", "3.5"), ("What is 7 + 5?", "eleven")]
)
def test_a_wrong_key_in_those_forms_still_is(stem, key):
    assert "works out to" in read_problem(Question(stem, key)).fault


def test_the_is_of_what_is_does_not_make_a_price_the_reduced_one():
    assert read_problem(Question("What is 15% off 80?", "")).question.key == "68"


@pytest.mark.parametrize(
    "stem", ["Solve √x = -2", "Solve x/(x-1) = 1/(x-1)", "Solve x² + 1 = 0", "What is 1/2 of 10 + 2?", "50 + 10%"]
)
def test_no_key_is_worked_out_from_a_false_root_or_a_guess(stem):
    assert "no key" in read_problem(Question(stem, "")).fault


@pytest.mark.parametrize(
    ("stem", "key", "option"),
    [
        ("What is 7 + 5?", "Twelve", "Thirty-five"),
        ("Work out 500000 × 4", "2 million", "20 million"),
        ("Work out 7 - 10", "minus 3", "minus 17"),
        ("What is the probability of rolling a 6?", "1 in 6", "5 in 6"),
        ("Write 0.35 as a percentage", "35", "3.5"),
        ("A bag has 3 red and 5 blue. What is the probability of red?", "37.5%", "60%"),
        ("Berechne 12 : 4", "3", "48"),
    ],
)
def test_options_are_in_the_manner_of_the_key(stem, key, option):
    assert option in offered(stem, key)


@pytest.mark.parametrize(
    "question",
    [
        Question("√7/0", "18"),
        Question("2 + 2", "2^3900"),
        Question("2 π/10^999 + 1 3/□", "4/5"),
        Question("|A| = 10^300, |B| = -1. How many relations are there from A to B?", "32"),
        Question("See the diagram.", "", expression="factorise_quadratic(1 1/2)"),
        Question("See the diagram.", "", expression="take_out_a_factor(3)"),
        Question("See the diagram.", "", expression="about(12, 12)"),
        Question("|" * 9999, "1"),
        Question("Find the median of " + ", ".join(map(str, range(199))), "99"),
        Question("Find the mean of " + ", ".join(map(str, range(199))), "99"),
    ],
    ids=lambda question: question.stem[:20],
)
def test_a_strange_question_stops_nothing(question):
    reasoning = foresee(read_problem(question))
    assert all(list(path.steps) for path in reasoning.paths[:3] if path.choices)


@pytest.mark.parametrize(
    ("stem", "limit"),
    [
        ("Find the mean of " + " and ".join(["7"] * 1400), "200 numbers"),
        (" and ".join(f"{n}x + y = {n}" for n in range(2, 400)), "200 numbers"),
        ("2" + " squared" * 1200, "60 operations"),
    ],
    ids=["numbers", "equations", "operations"],
)
def test_past_a_limit_the_question_is_refused(stem, limit):
    assert limit in foresee(read_problem(Question(stem, "7"))).fault


def test_commas_that_are_calculated_with_are_decimal_marks():
    assert "3,3" in offered("Berechne 1,5 + 2,25", "3,75")
    assert read_problem(Question("Calcule 2,5 × 3", "")).question.key == "7.5"
    assert read_problem(Question("Work out 1,250 + 2,000", "")).question.key == "3250"


@pytest.mark.parametrize(("stem", "expression"), [("2.50 ÷ 10^300", ""), ("?", 'add_algebraic_fractions("cm", 0:0)')])
def test_a_key_is_worked_out_only_if_it_can_be_read_back(stem, expression):
    reasoning = foresee(read_problem(Question(stem, "", expression=expression)))
    assert "too long or too odd" in reasoning.fault
    assert not reasoning.paths


def test_a_key_that_is_not_in_the_form_asked_for_is_still_never_offered():
    assert "-1 × 5^2" not in offered("Write -1^10^999 × 5^2 as a single power", "")
