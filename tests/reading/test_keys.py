"""A key is worked out only where the stem has one sensible reading, and a right key is never called wrong."""

import pytest

import misstep
from misstep.reading import read_problem
from misstep.records import Question


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("Work out 5 × 6 [2]", "30"),
        ("Work out 2/3 + 1/4 (2 marks)", "11/12"),
        ("Q3. 100 - 37", "63"),
        ("4(b) Solve 5y = 35. (2)", "7"),
        ("Subtract 5 from -2", "-7"),
        ("Divide 1/2 by 4", "1/8"),
        ("Q5 (b) Work out 6 × 7", "42"),
        ("What is 9 less than 40?", "31"),
        ("The difference between 4 and 11", "7"),
        ("Share 84 equally between 7", "12"),
        ("Subtract the equation x + y = 4 from 3x + y = 10", "2x = 6"),
        ("2.5 kg = ___ g", "2500"),
        ("2 kg + 300 g = ___ g", "2300 g"),
        ("Work out £3 + 50p", "£3.50"),
        ("1.5 kg - 600 g", "0.9 kg"),
        ("2 litres ÷ 250 ml", "8"),
        ("Write 0.333... as a fraction", "1/3"),
        ("Write 0.7 recurring as a fraction", "7/9"),
    ],
)
def test_a_key_is_worked_out(stem, key):
    assert read_problem(Question(stem, "")).question.key == key


AMBIGUOUS = [
    ("Solve 2x + 1 = 7 (3)", ["3", "10"]),
    ("Berechne 3 · 1.500", ["4500", "4,5"]),
    ("3·5 × 2", ["7", "30"]),
    ("6 ÷ 2(1 + 2)", ["1", "9"]),
    ("7 + 8 mod 12", ["3", "15"]),
]


@pytest.mark.parametrize(("stem", "keys"), AMBIGUOUS)
def test_the_key_settles_an_ambiguous_stem_and_with_none_the_teacher_is_asked(stem, keys):
    assert all(read_problem(Question(stem, key)).is_understood for key in keys)
    assert "Add its answer" in read_problem(Question(stem, "")).fault


@pytest.mark.parametrize(
    "stem", ["5 kg + 3 m", "£5 + $3", "f(3)", "Work out (3 + 4 × 2", "(1 + i)(1 - i)", "Is 9 a square?"]
)
def test_no_key_is_worked_out_for_a_stem_that_does_not_settle_one(stem):
    assert read_problem(Question(stem, "")).question.key == ""


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("Simplify ln(2) + ln(3)", "ln(6)"),
        ("Simplify i² + 3", "2"),
        ("Work out 0.002 × 0.004", "8.0E-6"),
        ("Work out 1.1 × 1.1", "1.2100000000000002"),
        ("Solve |x - 4| < 3", "(1, 7)"),
        ("Solve 3 < 2x + 1 < 15", "(1, 7)"),
        ("Simplify sqrt(x^2)", "|x|"),
    ],
)
def test_a_right_key_is_accepted(stem, key):
    assert read_problem(Question(stem, key)).fault == ""


def test_a_subtraction_is_not_read_backwards_to_fit_a_false_key():
    assert not read_problem(Question("Ann subtracts 5 from 12. What does she get?", "-7")).is_understood


def test_a_spreadsheets_rounding_error_is_not_printed():
    assert read_problem(Question("Work out 1.1 × 1.1", "1.2100000000000002")).question.key == "1.21"


def test_a_typed_key_may_follow_a_bar_with_no_spaces(tmp_path):
    (tmp_path / "questions.txt").write_text("3 + 4 × 2|11\nWork out |-3| + 1\n", encoding="utf-8")
    outcomes = misstep.generate(tmp_path / "questions.txt").outcomes
    assert [(outcome.question.stem, outcome.question.key) for outcome in outcomes] == [
        ("3 + 4 × 2", "11"),
        ("Work out |-3| + 1", "4"),
    ]
