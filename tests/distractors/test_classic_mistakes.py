"""Ordinary quiz questions, which are model-written, get their classic wrong answer and printable options."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

import misstep
from misstep.reading import read_problem
from misstep.records import Question

with Path(__file__).with_name("ordinary_questions.csv").open(encoding="utf-8", newline="") as file:
    ROWS = list(csv.DictReader(file))

SWEETS = Question("Priya has 24 sweets. She gives 1/3 of them away and then eats 5. How many sweets are left?", "11")


def options_of(question, responses=None):
    return misstep.generate([question], responses).outcomes[0].group[:3]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["question"][:40])
def test_the_classic_wrong_answer_is_offered_with_its_reason(row):
    question = Question(row["question"], row["answer"])
    identity = read_problem(question).marker.identity
    offered = {identity(option.text): option for option in options_of(question)}
    classic = offered.get(identity(row["expected_wrong"]))
    assert classic, [option.text for option in offered.values()]
    assert classic.misconception
    assert classic.steps[-1].result == classic.text


def test_a_class_that_is_weak_at_fractions_is_still_offered_counts_of_sweets():
    sums = [(1, 2, 1, 3), (2, 3, 1, 4), (3, 5, 1, 2), (1, 4, 2, 5)]
    responses = [
        {"student": f"s{student}", "question": question, "answer": str(answer), "response": response}
        for student in range(12)
        for a, b, c, d in sums
        for question, answer, response in [
            (f"{a}/{b} + {c}/{d}", Fraction(a, b) + Fraction(c, d), f"{a + c}/{b + d}"),
            (f"{a}/{b} of {6 * b}", 6 * a, f"{6 * a * b}/{6 * b * b}"),
            (f"{d + 3} - {a}/{b}", d + 3 - Fraction(a, b), f"{d + 3 - a}/{b}"),
        ]
    ]
    texts = [option.text for option in options_of(SWEETS, responses)]
    assert len(texts) == 3
    assert all(text.isdigit() and int(text) > 0 for text in texts), texts


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("A tank is 1/4 full. Then another 2/5 of the tank is filled. What fraction of the tank is full now?", "13/20"),
        ("A bag holds 4 red and 7 blue beads. What is the probability of picking a blue bead?", "7/11"),
    ],
)
def test_a_share_or_a_chance_lies_between_nothing_and_the_whole(stem, key):
    texts = [option.text for option in options_of(Question(stem, key))]
    assert len(texts) == 3
    assert all(0 < Fraction(text) <= 1 for text in texts), texts


@pytest.mark.parametrize(
    ("stem", "key", "option"),
    [
        ("Expand (x + 5)²", "x² + 10x + 25", "x² + 25"),
        ("Write 0.00052 in standard form.", "5.2 × 10^-4", "5.2 × 10^-3"),
        ("Write 0.00052 in standard form.", "5.2 × 10⁻⁴", "5.2 × 10⁴"),
        ("Find the area of a circle of radius 6 cm. Use 3.14 for π.", "113.04 cm²", "37.68 cm²"),
        ("Find the area of a circle of radius 7. Take π = 22/7.", "154", "44"),
        ("Find the perimeter of a square of side 3x cm", "12x cm", "6x cm"),
        ("A film starts at 6:45 pm and lasts 35 minutes. What time does it end?", "7:20 pm", "6:80 pm"),
    ],
)
def test_an_option_is_written_as_the_question_and_its_key_are(stem, key, option):
    (outcome,) = misstep.generate([Question(stem, key)]).outcomes
    assert option in [distractor.text for distractor in outcome.group]
