"""An option is offered only if it is shown to be wrong, and could be mistaken for the key."""

import csv
import re
from pathlib import Path

import pytest
import sympy

import misstep
from misstep.distractors.candidates import foresee
from misstep.maths import same_answer
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Question


def outcome_for(stem, key, *, responses=None, count=50, **fields):
    return misstep.generate([Question(stem, key, **fields)], responses, distractors=count).outcomes[0]


def options(stem, key, **more):
    return [option.text for option in outcome_for(stem, key, **more).group]


def numbers_in(text):
    return sorted(float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text))


def test_a_list_in_free_order_is_not_offered_in_another():
    offered = options("List the prime numbers less than 10", "2, 3, 5, 7")
    assert offered
    assert [2, 3, 5, 7] not in map(numbers_in, offered)


@pytest.mark.parametrize(
    ("stem", "key", "is_right"),
    [
        ("Write a composite number", "12", lambda n: n > 1 and not sympy.isprime(n)),
        ("Write a proper fraction", "3/4", lambda n: abs(n) < 1 and not n.is_integer),
        ("Write a power of 10", "100", lambda n: n > 0 and sympy.log(n, 10).is_integer),
        ("Name an even number that is not a multiple of 4", "6", lambda n: n % 4 == 2),
    ],
)
def test_an_open_question_gets_options_that_fail_its_condition(stem, key, is_right):
    offered = options(stem, key)
    assert offered
    assert not [text for text in offered if is_right(sympy.Rational(text))]


def test_no_right_answer_to_a_model_labelled_open_question_is_offered():
    file = Path(__file__).parents[1] / "problems" / "model_labelled_open_questions.csv"
    for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines()):
        paths = foresee(read_problem(Question(row["question"], row["answer"]))).paths
        offered, right = [path.answer for path in paths if path.identity != RIGHT], row["other_right"].split(" | ")
        assert not [text for text in offered if any(same_answer(text, answer) for answer in right)], row


def test_where_other_answers_cannot_be_checked_only_the_teachers_options_are_kept_and_that_is_said():
    outcome = outcome_for("Write a palindromic number", "121", distractors=("123", "112"))
    assert sorted(option.text for option in outcome.group) == ["112", "123"]
    assert "cannot check" in " ".join(outcome.check)


def test_a_function_of_the_opposite_angle_is_not_offered_where_it_is_equal():
    assert "cos(-x)" not in options("Differentiate sin(x)", "cos(x)")


def test_a_classmates_more_accurate_answer_is_not_offered():
    stem = "A right-angled triangle has shorter sides 2 and 3. Find the hypotenuse."
    responses = [{"student": f"s{n}", "question": stem, "answer": "3.6", "response": "3.61"} for n in range(5)]
    assert "3.61" not in options(stem, "3.6", responses=responses)


@pytest.mark.parametrize(("key", "option"), [("£1.35", "135p"), ("3/4", "three quarters")])
def test_a_teachers_option_that_is_right_is_dropped_and_the_teacher_is_told(key, option):
    outcome = outcome_for("See the diagram.", key, distractors=(option,))
    assert option not in [offered.text for offered in outcome.group]
    assert f'"{option}" is a right answer' in " ".join(outcome.check)


@pytest.mark.parametrize(
    ("stem", "key", "look"),
    [
        ("Solve e^x = 5", "ln 5", r"-?([1-9]/(?!ln\(1\)))?ln\([\d.]+\)"),
        ("A block of 3 cm³ has a mass of 24 g. Find its density.", "8 g/cm³", r"[\d./]+ g/cm³"),
    ],
)
def test_functions_and_units_are_never_taken_for_letters(stem, key, look):
    offered = options(stem, key)
    assert len(offered) >= 3
    assert [text for text in offered if not re.fullmatch(look, text)] == []


def test_a_question_that_picks_from_a_list_gets_the_rest_of_that_list():
    assert sorted(options("Circle the biggest of 2.7, 2.68, 2.195", "2.7")) == ["2.195", "2.68"]


def test_an_ordering_gets_other_orders_of_the_same_numbers():
    offered = options("Put in order, smallest first: 0.5, 0.45, 0.405, 0.54", "0.405, 0.45, 0.5, 0.54")
    assert len(offered) >= 3
    assert all(numbers_in(text) == [0.405, 0.45, 0.5, 0.54] for text in offered)


def test_a_set_has_no_member_twice():
    offered = options("A = {1, 2, 3} and B = {2, 3, 4}. Find A ∩ B.", "{2, 3}")
    assert len(offered) >= 3
    assert all(len(set(numbers_in(text))) == len(numbers_in(text)) for text in offered)


@pytest.mark.parametrize("key", ["£27 : £45", "£27 and £45"])
def test_the_key_is_not_the_only_share_that_adds_up(key):
    assert 72 in [sum(numbers_in(text)) for text in options("Share £72 in the ratio 3 : 5", key, count=3)]


@pytest.mark.parametrize(
    ("stem", "key", "answer", "verdict"),
    [
        ("Find the integral of 6x^2 with respect to x.", "2x^3 + C", "2x^3 - C", "right"),
        ("Find the integral of 6x^2 with respect to x.", "2x^3 + C", "2x^3 + Cx", "wrong"),
        ("A lift carries at most 520 kg. Ann loads n boxes of 40 kg. Solve for n.", "n ≤ 13", "n < 14", "unsure"),
        ("A lift carries at most 520 kg. Ann loads n boxes of 40 kg. Solve for n.", "n ≤ 13", "n < 13", "wrong"),
        ("Solve 40n ≤ 520", "n ≤ 13", "n < 14", "wrong"),
    ],
)
def test_an_answer_that_says_the_same_in_another_way_is_not_wrong(stem, key, answer, verdict):
    assert read_problem(Question(stem, key)).marker.verdict(answer) == verdict


@pytest.mark.parametrize(
    ("stem", "key"),
    [("Work out 1 1/2 × 2 1/3. Give a mixed number.", "3 1/2"), ("Calculate 3/4 + 1/2. Write a decimal.", "1.25")],
)
def test_a_sentence_that_only_names_the_form_leaves_a_calculation_its_options(stem, key):
    assert len(options(stem, key)) >= 3


def test_a_linear_sequence_gets_the_mistakes_of_linear_sequences():
    assert "n + 4" in options("Find the nth term of 6, 10, 14, 18, ...", "4n + 2")


def test_options_put_their_number_first_where_the_key_does():
    offered = options("Expand and simplify 11 - 3(x - 2)", "17 - 3x", count=6)
    assert "5 - 3x" in offered
    assert not [text for text in offered if re.search(r"x \+ \d", text)]
