"""Typed answers are marked as a teacher would mark them."""

import csv
from collections import Counter
from pathlib import Path

import pytest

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
    ],
)
def test_an_answer_that_cannot_be_judged_is_unsure(stem, key, response):
    assert verdict(stem, key, response) is Verdict.UNSURE


@pytest.mark.parametrize("response", ["idk", "I don’t know", "?", "no idea!", "None of the above", "keine Ahnung"])
def test_an_abstention_is_no_answer(response):
    assert verdict("Work out 8 + 9", "17", response) is Verdict.ABSTAINED


def test_the_teachers_own_option_is_wrong_unless_it_is_shown_to_be_right():
    stem, options = "Which of these is a palindrome?", ("123", "121.0")
    assert [verdict(stem, "121", text, distractors=options) for text in (*options, "343")] == [
        "wrong",
        "right",
        "unsure",
    ]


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
