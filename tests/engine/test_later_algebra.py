"""Choosing and ordering, the algebra of later courses, matrices, sets and logic."""

import cmath
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from misstep.engine.paths import reason
from misstep.engine.radicals import in_complex_form, in_radical_form
from misstep.engine.tree import result_of
from misstep.maths import parse, value
from misstep.maths import terms as t
from misstep.reading import read_problem
from misstep.records import Question, Verdict

SETS = "Let U = {1, 2, ..., 8}, A = {1, 2, 3, 4} and B = {3, 4, 7}. "
MATRICES = "Let A = [[2, 1], [3, 4]] and B = [[0, 1], [5, -2]]. "
# Each row has a stem, its key, and a wrong answer that a misconception gives.
QUESTIONS = [
    ("Circle the biggest of 4.8, 4.75, 4.125", "4.8", "4.125"),
    ("Which is smaller, 1/4 or 1/6?", "1/6", "1/4"),
    ("Which is colder, -2°C or -9°C?", "-9°C", "-2°C"),
    ("Which is heaviest: 1.5 kg, 900 g, 1200 g?", "1.5 kg", "1200 g"),
    ("Write in order of size. Start with the largest. -3, 5, -7, 0", "5, 0, -3, -7", "-7, 5, -3, 0"),
    ("Put in order, shortest first: 1.2 m, 95 cm, 1100 mm", "95 cm, 1100 mm, 1.2 m", "1.2 m, 95 cm, 1100 mm"),
    ("Order from largest to smallest: 0.5, 0.25, 0.125", "0.5 > 0.25 > 0.125", "0.125 > 0.25 > 0.5"),
    ("Simplify (3/(x² - 4))/(5/(x + 2))", "3/(5(x - 2))", "15/((x² - 4)(x + 2))"),
    ("Divide x² + 4x + 7 by x + 1", "x + 3 + 4/(x + 1)", "x + 3"),
    ("Factor 8x³ + 1", "(2x + 1)(4x² - 2x + 1)", "(2x + 1)³"),
    (r"Simplify \(\sqrt{50a^3}\)", r"\(5a\sqrt{2a}\)", "25a²√(2a)"),
    ("Simplify √(9y²)", "3|y|", "3y"),
    ("Solve √(x + 6) = x", "3", "3 or -2"),
    (r"Solve \(\frac{x}{x-2}\) + \(1\) \(=\) \(\frac{2}{x-2}\)", "No solution", "2"),
    ("Solve |3x + 1| = 10", "3 or -11/3", "3"),
    ("Solve |x + 2| ≥ 5", "(-∞, -7] ∪ [3, ∞)", "[-7, 3]"),
    ("Solve (x - 4)/(x + 1) ≤ 0", "(-1, 4]", "[-1, 4]"),
    ("Solve x² - 4x + 13 = 0", "2 ± 3i", "-2 ± 3i"),
    ("Find the zeros of f(x) = x³ - 9x", "-3, 0, 3", "3, -3"),
    ("Solve y = x² and y = x + 6", "(3, 9) and (-2, 4)", "(3, 4) and (-2, 9)"),
    ("Find the coefficient of x² in (3x + 1)^4", "54", "18"),
    ("Work out 8C3", "56", "336"),
    ("Multiply (1 + 2i)(3 + i)", "1 + 7i", "5 + 7i"),
    (MATRICES + "Find AB.", "[[5, 0], [20, -5]]", "[[0, 1], [15, -8]]"),
    (MATRICES + "Find det(A).", "5", "11"),
    ("Given u = 2i - j and v = i + 3j, find u · v", "-1", "5"),
    (SETS + r"Find A \ B.", "{1, 2}", "{7}"),
    (SETS + "Find (A ∪ B)'.", "{5, 6, 8}", "{1, 2, 5, 6, 7, 8}"),
    ("How many arrangements are there of the letters of LETTER?", "180", "720"),
    ("Negate ∀x (P(x) ∨ Q(x))", "∃x (¬P(x) ∧ ¬Q(x))", "∃x (¬P(x) ∨ ¬Q(x))"),
]


@pytest.mark.parametrize(("stem", "key", "wrong"), QUESTIONS)
def test_a_question_is_understood_and_its_classic_mistake_is_explained(stem, key, wrong):
    problem = read_problem(Question(stem, key))
    assert problem.is_understood
    assert problem.marker.verdict(wrong) is Verdict.WRONG
    assert problem.marker.identity(wrong) in [path.identity for path in reason(problem).paths if path.misconceptions]


@pytest.mark.parametrize(("stem", "wrong"), [(stem, wrong) for stem, _, wrong in QUESTIONS if wrong != "3y"])
def test_a_mistaken_key_is_not_understood(stem, wrong):
    assert not read_problem(Question(stem, wrong)).is_understood


def test_the_choices_are_the_listed_values():
    problem = read_problem(Question("Which is the largest: 0.4, 1/4, 35%?", "0.4"))
    assert problem.choices == parse("0.4, 1/4, 35%").parts


@pytest.mark.parametrize(
    ("response", "verdict"),
    [
        ("~q & ~p", Verdict.RIGHT),
        (r"\neg p \land \neg q", Verdict.RIGHT),
        ("¬p ∨ ¬q", Verdict.WRONG),
        ("¬(q ∨ p)", Verdict.UNSURE),
        ("¬a ∧ ¬b", Verdict.UNSURE),
    ],
)
def test_a_formula_of_logic_is_wrong_only_if_it_means_something_else(response, verdict):
    assert read_problem(Question("Negate p ∨ q", "¬p ∧ ¬q")).marker.verdict(response) is verdict


@pytest.mark.parametrize("seed", range(30))
def test_simplifying_radicals_keeps_their_value(seed):
    random = Random(seed)
    a, b, c, m, n = (random.randint(1, 40) for _ in range(5))
    degree = random.choice([2, 3, 4])
    simplified = in_radical_form(parse(f"({a} + √({b}x^{m}))/√[{degree}]({c}x^{n})"))
    expected = (a + (b * 1.5**m) ** 0.5) / (c * 1.5**n) ** (1 / degree)
    assert float(value(simplified, {"x": Fraction(3, 2)})) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(30))
def test_complex_arithmetic_agrees_with_pythons(seed):
    a, b, c, d = Random(seed).choices(range(1, 10), k=4)
    result = in_complex_form(parse(f"({a} + {b}i)^3/({c} - {d}i)"))
    real, both = (value(result, {"i": Fraction(amount)}) for amount in (0, 1))
    assert cmath.isclose(complex(real, both - real), complex(a, b) ** 3 / complex(c, -d))


@pytest.mark.parametrize("seed", range(20))
def test_a_determinant_agrees_with_leibnizs_formula(seed):
    random = Random(seed)
    rows = [random.choices(range(-5, 6), k=3) for _ in range(3)]
    expected = sum(
        (j - i) * (k - i) * (k - j) // 2 * rows[0][i] * rows[1][j] * rows[2][k] for i, j, k in permutations(range(3))
    )
    assert value(result_of(t.Call("determinant", parse(str(rows))))) == expected
