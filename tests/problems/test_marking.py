"""Typed answers are marked as a teacher would mark them."""

import csv
from collections import Counter
from pathlib import Path

import pytest

from misstep.maths import parse
from misstep.reading import read_problem
from misstep.records import Question, Verdict


def verdict(stem, key, response, **fields):
    return read_problem(Question(stem, key, **fields)).marker.verdict(response)


def rows_of(name):
    with Path(__file__).with_name(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("stem", "key", "response"),
    [
        ("Circle the answer: 1250 + 1348", "2598", "2600"),
        ("Write these integers from least to greatest: 3, −5, −1", "-5, -1, 3", "-1, -5, 3"),
        ("Complete the square for x² + 6x + 2", "(x + 3)² - 7", "x² + 6x + 2"),
        ("Rationalise 1/√2", "√2/2", "1/√2"),
        ("Find the area of a circle of radius 3, in terms of π", "9π", "28.27"),
        ("Write 15:20 using the 12-hour clock", "3:20 pm", "15:20"),
        ("12 + 9", "21", "12 + 9"),
        ("Give the domain as an interval", "(2, 5)", "[2,5]"),
        ("Solve x² > 9", "x < -3 or x > 3", "x < -3 and x > 3"),
        ("When does the bus leave?", "10:20", "1:2"),
        ("Simplify sqrt(x^2)", "|x|", "x"),
        ("Integrate 1/x", "ln|x| + C", "ln(x) + C"),
        ("Integrate 2x", "x² + C", "x²"),
        ("Tidy this up: 2a + 3b + 4a", "6a + 3b", "2a + 4a + 3b"),
        ("Give a multiple of 6", "12", "16"),
        ("Write 23/5 as a mixed number", "4 3/5", "3 8/5"),
        ("Find the area of a circle of radius 5. Leave π in your answer.", "25π", "78.54"),
        ("Find the general solution of dy/dx = 3y", "y = Ae^(3x)", "y = e^(3x) + C"),
        ("Find the general solution of dy/dx = 3y", "y = Ae^(3x)", "y = e^(3x)"),
        ("Is 91 prime?", "No, because 7 × 13 = 91", "yes"),
        ("Describe the change from 50 to 45.", "10% decrease", "10% increase"),
        ("Find the modal class.", "10-20", "20 - 30"),
        ("Find the modal class.", "10 - 20", "30–40"),
        ("How tall are most of them?", "10–20 cm", "20–30 cm"),
        ("Find two primes with a sum of 24", "5 and 19", "9 + 15"),
        ("Solve |x| > 4", "x < -4 or x > 4", "|x| > 4"),
        ("Find integers a and b with 3a + 4b = 29", "a = 3, b = 5", "a = 5, b = 3"),
        ("Name the distance round a circle.", "circumference", "diameter"),
        ("Is the tram or the ferry faster?", "the tram", "the ferry"),
        ("Factorise x² + 1", "Cannot be factorised", "(x + 1)(x - 1)"),
        ("What is a polygon with 9 sides called?", "nonagon", "decagon"),
        ("Simplify 3N + 4N", "7N", "7"),
        ("Integrate 2x", "x²", "2x² + C"),
    ],
)
def test_a_wrong_answer_that_looks_like_the_key_is_wrong(stem, key, response):
    assert verdict(stem, key, response) is Verdict.WRONG


@pytest.mark.parametrize(
    ("stem", "key", "response"),
    [
        ("How much change is there?", "£0.50", "50p"),
        ("Find the mass.", "2.25 kg", "2250 g"),
        ("Find the speed.", "60 km/h", "60 kph"),
        ("Find the speed.", "36 km/h", "10 m/s"),
        ("Find the area.", "21 m²", "21m2"),
        ("Find the force.", "12 N", "12"),
        ("A pressure of 5 N/m² acts on 4 m². Find the force.", "20 N", "20"),
        ("Find the force.", "15N", "15 newtons"),
        ("Find the force.", "1500 N", "1.5 kN"),
        ("Find the force in newtons.", "15", "15 N"),
        ("A force of 20 N acts on 4 m². Find the pressure.", "5 N/m²", "5 Pa"),
        ("A 12 V battery drives a 4 Ω resistor. Find the current.", "3 A", "3 amps"),
        ("What is the raised number in 3² called?", "index", "exponent"),
        ("Integrate 2x", "x²", "x² + c"),
        ("Can you find me a prime above 40?", "41", "43"),
        ("Produce a multiple of 7", "14", "21"),
        ("An even number bigger than 50", "52", "60"),
        ("What number is a factor of both 12 and 18?", "6", "3"),
        ("When does it start?", "14:30", "2.30pm"),
        ("When does it start?", "10:00 am", "10am"),
        ("Solve 2x = 6", "x = 3", "3=x"),
        ("Work out 8 + 9", "17", "The answer is 17"),
        ("Work out 3 ÷ 2", "1 1/2", "1 and a half"),
        ("Work out 47 ÷ 7", "6 5/7", "6 (5/7)"),
        ("Solve 9x = 11", "11/9", "1.(2)"),
        ("Solve 9x = 11", "11/9", "1.2 recurring"),
        ("Work out 2000 × 3000", "6000000", "6e6"),
        ("Work out 3 ÷ 4", "0.75", "0,75"),
        ("Work out 750 × 1000", "750000", "7,50,000"),
        ("Work out 587 ÷ 4", "146 r 3", "146.75"),
        ("Solve 2x ≥ 8", "x ≥ 4", "[4, ∞)"),
        ("Solve x² = 12", "x = ±2√3", "+-2sqrt3"),
        ("Solve x + y = 5 and x - y = 1", "x = 3, y = 2", "(3, 2)"),
        ("Differentiate sin(x^2)", "2x cos(x^2)", "cos(x^2)*2*x"),
        ("Simplify 1 - sin(x)^2", "cos(x)^2", "cos^2(x)"),
        ("Expand 3(x - 4)", "3x - 12", "3x\u200b - 12"),
        ("Expand 3(x - 4)", "3x - 12", "3\u0445 - 12"),
        ("Integrate 1/x for x > 0", "ln(x) + C", "ln|x| + c"),
        ("Give a multiple of 6", "12", "18"),
        ("Find the mode of 3, 8, 8, 5", "8", "i think it is 8"),
        ("How many faces has a cube?", "Answer: 6", "6"),
        ("Find the cost of the trip.", "Total cost = £14", "14"),
        ("Find the length of the side.", "AB = 5 cm", "5"),
        ("Find the magnitude of (3, 4)", "5", "|a| = 5"),
        ("Differentiate y = x³", r"\frac{dy}{dx} = 3x^2", "y' = 3x²"),
        ("Differentiate y = x³", r"\(\frac{dy}{dx} = 3x^2\)", "3x²"),
        ("When does it leave?", "Time: 14:20", "2.20pm"),
        ("Is 91 prime?", "No (7 × 13)", "no"),
        ("Find the general solution of dy/dx = 3y", "y = Ae^(3x)", "y = ke^(3x)"),
        ("Find the acceleration.", "2 m/s²", "2 m/s/s"),
        ("Solve x² ≤ 16", "-4 ≤ x ≤ 4", "|x| ≤ 4"),
        ("Solve z² + 2z + 5 = 0", "z = -1 ± 2i", "-1 + 2j, -1 - 2j"),
        ("Find the vector AB.", "3i + j", "(3, 1, 0)"),
        ("Work out 38 ÷ 5", "7 r 3", "7 with 3 left over"),
        ("Work out 38 ÷ 5", "7 r 3", "7 with a remainder of 3"),
        ("Work out 1 ÷ 6", "1/6", "0.16 (6 recurring)"),
        ("Describe the change from 50 to 45.", "10% decrease", "down by 10%"),
        ("Find the modal class.", "10-20", "10 to 20"),
        ("Find two primes with a sum of 24", "5 and 19", "11 + 13"),
        ("Give a fraction with the same value as 2/5", "4/10", "6/15"),
        ("Give an equation for a line parallel to y = 3x + 1", "y = 3x", "y = 3x - 4"),
        ("Find integers a and b with 3a + 4b = 29", "a = 3, b = 5", "a = 7, b = 2"),
    ],
)
def test_a_right_answer_in_another_spelling_is_right(stem, key, response):
    assert verdict(stem, key, response) is Verdict.RIGHT


@pytest.mark.parametrize(
    ("stem", "key", "response"),
    [
        ("Work out 8 + 9", "17", "banana"),
        ("Work out 8 + 9", "17", "17 but I ran out of time"),
        ("Write a palindromic number", "121", "343"),
        ("Give a multiple of 6", "12", "0"),
        ("Estimate 49 × 21", "1000", "980"),
        ("What is the name of a six-sided polygon?", "hexagon", "hexigon"),
        ("Find the two ages.", "12, 30", "30, 12"),
        ("Name the distance round a circle.", "circumference", "perimeter"),
        ("Name a six-faced regular solid.", "cube", "hexahedron"),
        ("How likely is a 7 on a dice?", "impossible", "0"),
        ("Show 1/2 as an equivalent fraction", "2/4", "3/6"),
        ("Solve x = x + 1", "No solution", "inconsistent"),
        ("What shape has four equal sides?", "square", "rhombus"),
        ("Use the digits 1, 2 and 3 to make an odd number.", "123", "321"),
        ("What number has an absolute value of 4?", "4", "-4"),
        ("Work out 8 + 9", "17", "17 qq"),
        ("Describe the correlation.", "No correlation", "none"),
        ("How many came?", "15 ppl", "15"),
        ("Solve x + 1 = x + 2", "No solution", "there is no number that works"),
        ("Which scores were commonest?", "10 - 20", "20 - 30"),
        ("Write a fraction that matches 2/5 in size", "4/10", "6/15"),
        ("Write an equation for a line that goes through the origin", "y = x", "y = 2x"),
    ],
)
def test_an_answer_that_cannot_be_judged_is_unsure(stem, key, response):
    assert verdict(stem, key, response) is Verdict.UNSURE


@pytest.mark.parametrize("response", ["idk", "I don’t know", "?", "no idea!", "None of the above", "keine Ahnung"])
def test_an_abstention_is_no_answer(response):
    assert verdict("Work out 8 + 9", "17", response) is Verdict.ABSTAINED


def test_an_option_carries_the_keys_label_inside_the_same_formula():
    problem = read_problem(Question("Differentiate y = x² + x", r"\(\frac{dy}{dx} = 2x + 1\)"))
    option = problem.notation(parse("2x"))
    assert option == r"\(\frac{dy}{dx} = 2x\)"
    assert problem.marker.verdict(option) is Verdict.WRONG


def test_a_labelled_option_is_marked_by_its_value():
    assert [verdict("Work out 7 + 8", "Result: 15", text) for text in ("Result: 56", "Result: 15.0")] == [
        "wrong",
        "right",
    ]


def test_the_teachers_own_option_is_wrong_unless_it_is_shown_to_be_right():
    stem, options = "Which of these is a palindrome?", ("123", "121.0")
    assert [verdict(stem, "121", text, distractors=options) for text in (*options, "343")] == [
        "wrong",
        "right",
        "unsure",
    ]


def test_a_plan_can_say_that_other_words_are_no_synonym():
    stem, plan = "What is the capital of France?", 'answer = "Paris"\n60% answer = "Lyon" // Names another large city.'
    assert verdict(stem, "Paris", "Lyon") is Verdict.UNSURE
    assert [verdict(stem, "Paris", text, plan=plan) for text in ("lyon", "Lutetia")] == ["wrong", "unsure"]


def test_no_model_labelled_response_gets_the_opposite_verdict_and_few_are_unsure():
    rows = rows_of("model_labelled_responses.csv")
    given = [verdict(row["question"], row["answer"], row["response"]) for row in rows]
    assert [row for row, mark in zip(rows, given, strict=True) if mark not in (row["verdict"], "unsure")] == []
    assert Counter(given)[Verdict.UNSURE] < 0.03 * len(rows)


def test_no_other_right_answer_to_an_open_question_is_marked_wrong_and_no_wrong_one_right():
    for row in rows_of("model_labelled_open_questions.csv"):
        marker = read_problem(Question(row["question"], row["answer"])).marker
        assert Verdict.WRONG not in map(marker.verdict, row["other_right"].split(" | ")), row
        assert Verdict.RIGHT not in map(marker.verdict, row["wrong"].split(" | ")), row
