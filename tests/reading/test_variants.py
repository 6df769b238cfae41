"""A variant that is read from its shape is the problem that a full reading gives."""

from fractions import Fraction
from random import Random

import pytest

from misstep.reading import read_problem
from misstep.reading.variants import sample_of, shared_reading
from misstep.records import Question

TEMPLATES = {
    "Work out {a}/{b} + {c}/{d}": lambda a, b, c, d: Fraction(a, b) + Fraction(c, d),
    "{a} - {b} × {c}": lambda a, b, c, d: a - b * c,
    "Calculate -{a} - -{b}": lambda a, b, c, d: b - a,
    "What is {a}.{b} × {c}?": lambda a, b, c, d: float(Fraction(f"{a}.{b}") * c),
    "Solve {a}x + {b} = {c}": lambda a, b, c, d: Fraction(c - b, a),
    "Find {a}% of {b}": lambda a, b, c, d: a * b / 100,
    "Write {a}5/{b}0 in its simplest form.": lambda a, b, c, d: Fraction(10 * a + 5, 10 * b),
    "Sam has {a} pens and buys {b} more. How many has he now?": lambda a, b, c, d: a + b,
    "A box holds {a} eggs. A farmer fills {b} boxes and has {c} left over. How many in all?": lambda a, b, c, d: (
        a * b + c
    ),
    "Work out {a} 1/{b} + {c} 1/{d}": lambda a, b, c, d: a + c + Fraction(1, b) + Fraction(1, d),
    "Round {a}{b}.{c} to the nearest 1,000": lambda a, b, c, d: (int(f"{a}{b}") + 500) // 1000 * 1000,
    "Expand {a}(x + {b})": lambda a, b, c, d: f"{a}x + {a * b}",
}


def questions_from(template, count):
    random = Random(template)
    for _ in range(count):
        numbers = dict(zip("abcd", (random.randint(1, 30) for _ in range(4)), strict=True))
        yield Question(template.format(**numbers), str(TEMPLATES[template](**numbers)))


def account_of(problem):
    terms = [reading.term for reading in problem.readings]
    return problem.key, terms, problem.plan, problem.right_answers, problem.is_understood, problem.fault


@pytest.mark.parametrize("template", TEMPLATES)
def test_most_variants_are_read_from_their_shape_as_they_would_be_alone(template):
    questions = list(questions_from(template, 50))
    shared = shared_reading(sample_of(questions))
    problems = [problem for question in questions if (problem := shared.read(question))]
    assert len(problems) > 35
    for problem in problems:
        assert account_of(problem) == account_of(read_problem(problem.question)), problem.question


def test_a_variant_with_a_wrong_key_is_left_to_a_full_reading():
    shared = shared_reading(
        sample_of([Question(f"Evaluate {number} + 8", str(number + 8)) for number in range(11, 60)])
    )
    assert shared.read(Question("Evaluate 71 + 8", "79")).is_understood
    assert shared.read(Question("Evaluate 71 + 8", "78")) is None


def test_a_variant_that_changes_a_number_which_the_others_share_is_left_to_a_full_reading():
    shared = shared_reading(sample_of([Question(f"Evaluate {number} × 1", str(number)) for number in range(11, 60)]))
    assert shared.read(Question("Evaluate 71 × 1", "71")).is_understood
    assert shared.read(Question("Evaluate 71 × 2", "142")) is None


def test_copies_of_one_question_do_not_settle_how_its_shape_is_read():
    assert shared_reading(sample_of([Question("Evaluate 71 + 8", "79", id=f"q{copy}") for copy in range(60)])) is None


def test_a_shape_whose_keys_are_reached_only_by_chance_has_no_shared_reading():
    random = Random(0)
    stems = (f"Sam has {pens} pens, 4 bags and {pens % 7 + 5} boxes. What is his score?" for pens in range(20, 80))
    assert shared_reading(sample_of([Question(stem, str(random.randint(2, 90))) for stem in stems])) is None


def read_from_their_shape(questions):
    shared = shared_reading(sample_of(questions))
    return [problem for question in questions if shared and (problem := shared.read(question))]


def test_a_numeral_that_is_part_of_a_unit_is_not_taken_from_another_variant():
    questions = [
        Question(f"Work out {number} × 7. Give your answer in cm^{3 if number % 11 == 0 else 2}.", str(number * 7))
        for number in range(20, 80)
    ]
    problems = read_from_their_shape(questions)
    assert len(problems) > 50
    for problem in problems:
        right = f"{problem.question.key} {problem.question.stem[-5:-1]}"
        assert problem.marker.is_right(right), problem.question


def test_a_questions_number_on_the_sheet_may_vary():
    questions = [
        Question(f"Question {number}. Work out {number + 60} × 7", str(number * 7 + 420)) for number in range(8, 50)
    ]
    assert len(read_from_their_shape(questions)) == len(questions)


@pytest.mark.parametrize(
    ("stem", "usual_key", "rare_key"),
    [
        ("Work out {}m + 90m", lambda number: f"{number + 90} metres", lambda number: f"{number + 90}m"),
        ("{}/100 =", "{}%".format, "0.{}".format),
    ],
)
def test_a_variant_whose_key_is_written_another_way_keeps_its_own_reading(stem, usual_key, rare_key):
    questions = [
        Question(stem.format(number), (usual_key if number % 13 else rare_key)(number)) for number in range(20, 80)
    ]
    problems = read_from_their_shape(questions)
    assert len(problems) > 50
    for problem in problems:
        assert account_of(problem) == account_of(read_problem(problem.question)), problem.question


def test_a_rare_form_of_key_shares_the_reading_if_that_suits_it():
    questions = [Question(f"Work out {top}/97 + 5/97", str(Fraction(top + 5, 97))) for top in range(6, 95)]
    assert "1" in [problem.question.key for problem in read_from_their_shape(questions)]


def test_a_shape_whose_words_depend_on_its_numbers_has_no_shared_reading():
    """Only a number of up to three digits is taken for the question's number on the sheet."""
    labels = [1000, *range(500, 511)]
    sample = [
        Question(f"Question {label}. Work out {20 + place} × 7", str(140 + 7 * place))
        for place, label in enumerate(labels)
    ]
    assert shared_reading(sample[1:])
    assert shared_reading(sample) is None
