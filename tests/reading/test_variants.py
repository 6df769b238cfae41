"""A variant that is read from its shape is the problem that a full reading gives."""

from fractions import Fraction
from random import Random

import pytest

from misstep.reading import read_problem, variants
from misstep.reading.variants import read_variant
from misstep.records import Question

TEMPLATES = {
    "Work out {a}/{b} + {c}/{d}": lambda a, b, c, d: Fraction(a, b) + Fraction(c, d),
    "{a} - {b} × {c}": lambda a, b, c, d: a - b * c,
    "Calculate -{a} - -{b}": lambda a, b, c, d: b - a,
    "What is {a}.{b} × {c}?": lambda a, b, c, d: float(Fraction(f"{a}.{b}") * c),
    "Solve {a}x + {b} = {c}": lambda a, b, c, d: Fraction(c - b, a),
    "Find {a}% of {b}": lambda a, b, c, d: a * b / 100,
    "Write {a}/{b} in its simplest form.": lambda a, b, c, d: Fraction(a, b),
    "Sam has {a} pens and buys {b} more. How many has he now?": lambda a, b, c, d: a + b,
}


def questions_from(template, count):
    random = Random(template)
    for _ in range(count):
        numbers = dict(zip("abcd", (random.randint(1, 30) for _ in range(4)), strict=True))
        yield Question(template.format(**numbers), str(TEMPLATES[template](**numbers)))


def account_of(problem):
    return problem.key, problem.readings, problem.right_answers, problem.is_understood, problem.fault


@pytest.mark.parametrize("template", TEMPLATES)
def test_variants_are_read_as_they_would_be_alone(template):
    for question in questions_from(template, 70):
        assert account_of(read_variant(question)) == account_of(read_problem(question)), question


def test_most_variants_of_a_common_shape_need_no_full_reading(monkeypatch):
    read_in_full = []
    monkeypatch.setattr(variants, "read_problem", lambda each: read_in_full.append(each) or read_problem(each))
    for number in range(11, 99):
        assert read_variant(Question(f"Please work out {number} × 7", str(number * 7))).is_understood
    assert len(read_in_full) < 20


def test_a_wrong_key_is_noticed_in_a_common_shape():
    for number in range(11, 60):
        read_variant(Question(f"Evaluate {number} + 8", str(number + 8)))
    assert read_variant(Question("Evaluate 71 + 8", "78")).fault
