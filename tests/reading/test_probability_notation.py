"""P(A) is a probability where the stem gives one so."""

import pytest

from misstep.reading import read_problem
from misstep.reading.probability_notation import with_probabilities_in_words
from misstep.records import Question


@pytest.mark.parametrize(
    ("stem", "key", "task"),
    [
        ("P(A) = 0.35. Find P(A').", "0.65", "chance_of_not"),
        (r"Given \(P\left(B\right)=\frac{2}{7}\), work out \(P(\overline{B})\)", "5/7", "chance_of_not"),
        ("A and B are independent, with P(A) = 0.3 and P(B) = 0.6. Find P(A ∩ B).", "0.18", "chance_of_both"),
        ("A and B are mutually exclusive. P(A) = 0.25 and P(B) = 0.4. Find P(A ∪ B).", "0.65", "chance_of_either"),
    ],
)
def test_the_notation_is_read_as_its_words_would_be(stem, key, task):
    problem = read_problem(Question(stem, key))
    assert problem.is_understood
    assert problem.readings[0].term.head == task


@pytest.mark.parametrize("stem", ["P(x) = 0.5x + 2. Find P(4).", "Reflect P(3, 5).", "A = {1, 2}. Find |P(A)|."])
def test_a_polynomial_a_point_and_a_power_set_are_left_alone(stem):
    assert with_probabilities_in_words(stem) == stem
