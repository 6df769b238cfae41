"""An arithmetic reading is reported as plain arithmetic on the stem's own numbers."""

import pytest

from misstep.distractors.candidates import foresee
from misstep.reading import read_problem
from misstep.records import Question


def calculation(stem, key):
    return foresee(read_problem(Question(stem, key))).calculation


@pytest.mark.parametrize(
    ("stem", "key", "expected"),
    [
        ("Sam has 12 apples and eats 5. How many are left?", "7", "12 - 5"),
        ("Find 25% of 80", "20", "25 / 100 * 80"),
        ("Increase 80 by 15%", "92", "80 + 15 / 100 * 80"),
        ("Find the mean of 2, 3, 7", "4", "(2 + 3 + 7) / 3"),
        ("Find the area of a triangle with base 2 and height 5", "5", "2 * 5 / 2"),
        ("3 pens cost 12. How much do 5 pens cost?", "20", "12 / 3 * 5"),
        ("Work out 2/3 + 1 1/4", "23/12", "2 / 3 + (1 + 1 / 4)"),
        ("Work out 3² - (-0.50)", "9.5", "3 * 3 - -0.50"),
        ("Work out 1.5 kg - 600 g", "0.9 kg", "1.5 - 600 / 1000"),
    ],
)
def test_an_arithmetic_reading_is_written_out(stem, key, expected):
    assert calculation(stem, key) == expected


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("Solve 2x + 1 = 7", "3"),
        ("Work out √49 + 1", "8"),
        ("Round 3.46 to 1 decimal place", "3.5"),
        ("Find the highest common factor of 12 and 18", "6"),
        ("Expand 3(x + 1)", "3x + 3"),
        ("Blip 12 glorp 5 wug.", "60"),
    ],
)
def test_any_other_reading_and_a_mere_guess_have_no_calculation(stem, key):
    assert calculation(stem, key) is None
