"""Stems that do not say what to do in so many words, so that the key has to point the way."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import misstep
from misstep.distractors.candidates import foresee
from misstep.maths import same_answer
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Question


def offered(stem, key):
    return [path.answer for path in foresee(read_problem(Question(stem, key))).paths if path.identity != RIGHT]


def explained_by(stem, key, response):
    return [each.id for found in misstep.explain(stem, key, response).explanations for each in found.misconceptions]


@pytest.mark.parametrize(
    ("stem", "key", "response", "misconception"),
    [
        (
            "A triangle has area 24 cm² and base 8 cm. Find its height.",
            "6 cm",
            "3 cm",
            "does_not_double_a_triangles_area",
        ),
        ("A circle has area 25π. Find its radius.", "5", "12.5", "swaps_the_circle_formulae"),
        ("A rectangle is x + 2 long and 5 wide. Find its area.", "5x + 10", "5x + 2", "multiplies_only_the_first_term"),
        ("A rectangle is x + 2 long and 5 wide. Find its area.", "5x + 10", "2x + 14", "swaps_area_and_perimeter"),
        (
            "I think of a number, add 4, then double it. I get 30. What was it?",
            "11",
            "13",
            "undoes_the_first_step_first",
        ),
        ("5^4 × 5^□ = 5^12", "8", "3", "applies_the_operation_to_the_exponents"),
        ("What goes in the box? 6x + 15 = 3(□)", "2x + 5", "2x + 15", "divides_only_the_first_term"),
        ("Which line comes next? 5x - 3 = 17", "5x = 20", "5x = 14", "does_the_inverse_to_the_other_side"),
        ("How many vertices does a triangular prism have?", "6", "9", "confuses_faces_edges_and_vertices"),
        ("Write XCIV as an ordinary number", "94", "116", "adds_every_roman_symbol"),
        ("u_{n+1} = 3u_n - 1 and u_1 = 2. Find u_3.", "14", "41", "miscounts_the_uses_of_a_rule"),
    ],
)
def test_a_task_keeps_its_mistakes_backwards_on_letters_and_inside_others(stem, key, response, misconception):
    assert misconception in explained_by(stem, key, response)


@settings(max_examples=25)
@given(st.integers(2, 9), st.integers(1, 30), st.integers(11, 40))
def test_a_think_of_a_number_puzzle_is_undone_and_its_answer_never_offered(factor, added, start):
    result = start * factor + added
    stem = f"I think of a number, multiply it by {factor} and add {added}. The answer is {result}. What was my number?"
    assert read_problem(Question(stem, str(start))).readings[0].reader == "vocabulary"
    assert not any(same_answer(text, str(start)) for text in offered(stem, str(start)))


@settings(max_examples=15)
@given(st.integers(2, 9), st.integers(2, 9), st.integers(2, 12))
def test_no_option_completes_an_identity(outside, coefficient, constant):
    x = sympy.Symbol("x")
    expanded = sympy.expand(outside * (coefficient * x + constant))
    stem = f"{outside}({coefficient}x + □) = {expanded.coeff(x)}x + {expanded.coeff(x, 0)}"
    options = offered(stem, str(constant))
    assert len(options) >= 3
    assert all(sympy.expand(outside * (coefficient * x + sympy.Rational(text))) != expanded for text in options)


@pytest.mark.parametrize(("sides", "name"), [(3, "triangular"), (5, "pentagonal"), (6, "hexagonal")])
@pytest.mark.parametrize("solid", ["prism", "pyramid"])
def test_the_counts_of_a_solid_obey_eulers_formula(sides, name, solid):
    faces, edges, vertices = (
        int(read_problem(Question(f"How many {part} does a {name} {solid} have?", "")).question.key)
        for part in ("faces", "edges", "vertices")
    )
    assert faces - edges + vertices == 2
    assert faces == sides + (2 if solid == "prism" else 1)


@pytest.mark.parametrize("angle", [30, 45, 60])
@pytest.mark.parametrize("ratio", [sympy.sin, sympy.cos, sympy.tan])
def test_exact_trigonometric_values_agree_with_sympy(ratio, angle):
    key = read_problem(Question(f"What is {ratio.__name__} {angle}°?", "")).question.key
    assert same_answer(key, str(ratio(sympy.rad(angle))))


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("What is the smallest odd prime?", "3"),
        ("What is the first digit of 3142?", "3"),
        ("What is the value of the tens digit in 472?", "70"),
        ("What is 20% as a percentage of 50%?", "40%"),
        ("Write 3/4 as a ratio", "3 : 4"),
        ("Increase 60 by 1/4", "75"),
        ("How many solutions does x² + 6x + 9 = 0 have?", "1"),
        ("A circle has area 49π. What is its diameter?", "14"),
        ("What is 3 more than double y?", "2y + 3"),
        ("19/4 = □ 3/4", "4"),
        ("Complete the sequence 2, □, 18", "6"),
        ("3 × 1 hour 20 minutes = □ minutes", "240"),
        ("Complete: □ + □ = 10", "4 + 6"),
        ("The circumference of a circle is 18π cm. What is its radius?", "9 cm"),
        ("How many digits are in 10^5?", "6"),
        ("What is the exponent in 5^3?", "3"),
        ("List the prime factors of 12.", "2, 3"),
        ("Find a root of x² − x − 6 = 0.", "3"),
    ],
)
def test_words_that_only_resemble_a_task_do_not_contradict_the_key(stem, key):
    assert read_problem(Question(stem, key)).fault == ""


@pytest.mark.parametrize(
    "stem",
    [
        "Find 200 after an 8% increase",
        "The mean of 3, 5 and x is 6. Find x.",
        "What is the translation from (1, 2) to (4, 8)?",
        "What is the term-to-term rule of 5, 8, 11, 14?",
        "Write 25% as a percentage",
        "What is the last digit of 3142?",
        "Rotate (2, 3) by 90°",
    ],
)
def test_a_loose_task_supplies_no_key(stem):
    assert "no key" in read_problem(Question(stem, "")).fault


def test_what_a_loose_task_comes_to_is_not_offered_beside_a_mistyped_key():
    assert "11" not in offered("What is the fifth prime number?", "13")


@pytest.mark.parametrize(
    ("stem", "key", "also_right"),
    [
        ("Solve sin x = 0.5", "30°", ["150°"]),
        ("Share 45 in the ratio 4:5.", "20 : 25", ["20, 25"]),
        ("Pick any multiple of 5.", "15", ["5", "10", "30"]),
        ("□ is a factor of 15", "3", ["1", "5", "15"]),
        ("What number is 3 away from 10?", "13", ["7"]),
        ("The HCF of 12 and x is 4. Find x.", "8", ["4", "16"]),
        ("Two numbers multiply to make 24. What are they?", "4 and 6", ["-4 and -6", "2 and 12"]),
        ("Write an inequality that x = 3 satisfies", "x > 1", ["x > 2", "x ≥ 1"]),
        ("Find x if x is between 3 and 9", "5", ["4", "6", "7"]),
        ("What is an angle bigger than 90°?", "120°", ["180°", "130°"]),
        ("A hall has 38 rows of 21 seats. About how many seats are there?", "800", ["798", "760", "840"]),
    ],
)
def test_another_right_answer_is_never_offered(stem, key, also_right):
    assert not [text for text in offered(stem, key) if any(same_answer(text, right) for right in also_right)]


@pytest.mark.parametrize(
    ("stem", "key", "option"),
    [
        ("What is the position of the median of 41 values?", "21st", "22nd"),
        ("Find the area of a circle with radius 2x.", "4πx²", "4πx"),
        ("Solve 3x² = 75", "x = ±5", "x = ±25/2"),
        ("What is 53 divided by 4?", "13 r 1", "12 r 5"),
        ("Share £45 in the ratio 2 : 7", "£10 : £35", "£35 : £10"),
        ("How many hours are there in 120 minutes?", "2 hours", "1 hour"),
        ("x_{n+1} = 2/x_n + 1 and x_1 = 3. Find x_2.", "1.666…", "0.666…"),
    ],
)
def test_options_are_in_the_manner_of_the_key(stem, key, option):
    assert option in offered(stem, key)


@pytest.mark.parametrize(
    ("stem", "key", "response", "is_right"),
    [
        ("Round 3.996 to 2 decimal places", "4.00", "4", False),
        ("Work out 1.5 + 2.5", "4.00", "4", True),
        ("Solve 2 < 2x < 6", "1 < x < 3", "x > 1 or x < 3", False),
        ("Solve 2 < 2x < 6", "1 < x < 3", "x > 1 and x < 3", True),
        ("Share £60 in the ratio 2:3.", "£24 : £36", "£24 and £36", True),
        ("Write 7:30 pm in 24-hour time.", "19:30", "7:30 pm", False),
        ("Write the first three terms of 2n².", "2, 8, 18", "2, 8 and 18", True),
        ("What is the position of the median of 11 values?", "6th", "6", True),
        ("Write 4 : 10 in the form 1 : n", "1 : 2.5", "2 : 5", False),
    ],
)
def test_marking_follows_what_the_stem_asks_for(stem, key, response, is_right):
    assert misstep.explain(stem, key, response).correct is is_right


@pytest.mark.parametrize(
    ("stem", "mistyped", "right"),
    [
        ("A shop had 325 apples and sold 148. How many apples are left?", "187", "177"),
        ("Find the area of a triangle with base 8 cm and height 5 cm", "40 cm²", "20 cm²"),
        ("Try this one: √3 + √3", "√6", "2√3"),
    ],
)
def test_the_likeliest_answer_is_not_offered_beside_a_doubtful_key(stem, mistyped, right):
    assert not any(same_answer(text, right) for text in offered(stem, mistyped))


def test_a_true_statement_is_not_offered_beside_another():
    options = offered("Put < or > in the gap: 0.04 __ 0.5", "0.04 < 0.5")
    assert "0.04 > 0.5" in options
    assert not {"0.04 ≤ 0.5", "0.04 < 0.6"} & set(options)


@pytest.mark.parametrize(
    ("stem", "key"),
    [("√50 = □√2", "5"), ("What is the second significant figure of 3,472?", "4"), (r"Find $\cos 60^\circ$", "1/2")],
)
def test_a_key_that_is_worked_out_answers_what_was_asked(stem, key):
    assert read_problem(Question(stem, "")).question.key == key


TWISTED = [
    ("What do you add to 7 to make 12?", "5"),
    ("8 times what is 24?", "3"),
    ("What is 49 the square of?", "7"),
    ("Find the sum of 1 to 10.", "55"),
    ("What is the discount on £60 with 10% off?", "£6"),
    ("What term is 50 in the sequence 2, 6, 10, 14?", "13"),
    ("Is 12 a square?", "No"),
    ("Reduce 50 by 10.", "40"),
    ("What is the square root of the square root of 81?", "3"),
    ("What is in the second decimal place of 3.476?", "7"),
    ("Find the range of these 3 values: 10, 14, 19.", "9"),
    ("Find the area of a 6 cm square.", "36"),
]


@pytest.mark.parametrize(("stem", "key"), TWISTED)
def test_familiar_words_in_another_order_neither_contradict_the_key_nor_supply_a_wrong_one(stem, key):
    assert read_problem(Question(stem, key)).fault == ""
    assert read_problem(Question(stem, "")).question.key in ("", key)


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("Find a line that never meets y = 2x + 1.", "y = 2x + 3"),
        ("Find the coordinates of any point in the first quadrant.", "(1, 2)"),
        ("The range of 2, 9, x is 7. Find x.", "5"),
        ("Is 51 prime?", "No"),
    ],
)
def test_an_unread_question_that_may_have_many_answers_gets_no_new_options(stem, key):
    assert offered(stem, key) == []


@pytest.mark.parametrize(
    "question",
    [
        Question("47 + 39 = □ + □", "43"),
        Question("See the diagram.", "", expression="shift(3, 999999999999)"),
        Question("See the diagram.", "", expression="lower_bound_of_figures(3, 999999999999)"),
    ],
)
def test_odd_operands_end_in_options_or_a_notice(question):
    reasoning = foresee(read_problem(question))
    assert reasoning.paths or reasoning.fault
