"""Calculus, logarithms, trigonometric values and functions, as teachers type them."""

from random import Random

import pytest
import sympy

from misstep.engine.paths import reason
from misstep.engine.rules.algebra.exact_answers import tidy_up
from misstep.engine.rules.calculus.differentiation import differentiate
from misstep.engine.rules.calculus.integration import integrate
from misstep.engine.tree import result_of
from misstep.maths import parse, show
from misstep.maths.terms import Sym
from misstep.reading import read_problem
from misstep.records import Question, Verdict

QUESTIONS = [
    ("Differentiate y = 2x⁵ − 3x + 7 with respect to x.", "10x⁴ − 3", "10x⁴ − 4"),
    ("Find dy/dx when y = 4√x + 1/x.", "dy/dx = 2/√x - 1/x^2", "2/√x + 1/x^2"),
    ("f(t) = t^3 - 2t. Find f'(3).", "25", "21"),
    ("Find d²y/dx² for y = x^3 + x^2", "6x + 2", "3x² + 2x"),
    ("Differentiate xe^2x", "(2x + 1)e^(2x)", "2e^(2x)"),
    (r"Find \(\frac{d}{dx}\left(\frac{\sin x}{x}\right)\)", "(x cos x - sin x)/x²", "cos x"),
    ("Find the equation of the normal to y = x² at the point (2, 4).", "x + 4y = 18", "x + 4y = 19"),
    ("Find the stationary points of y = x^3 - 12x.", "(2, -16) and (-2, 16)", "(2, 0) and (-2, 0)"),
    ("Find the gradient of the curve x² + xy + y² = 7 at (1, 2).", "-4/5", "4/5"),
    ("f'(x) = 3x² + 2 and f(1) = 7. Find f(x).", "x³ + 2x + 4", "x³ + 2x + 7"),
    ("Find the exact value of sin(π/12).", "(√6 - √2)/4", "(√6 + √2)/4"),
    ("Integrate 9x² - 4x with respect to x.", "3x³ - 2x² + c", "18x - 4 + c"),
    (r"Find \(\int \frac{dx}{3x+1}\)", "ln|3x + 1|/3 + C", "ln|3x + 1| + C"),
    ("Find ∫ 2x(x² + 1)^4 dx", "(x² + 1)^5/5 + C", "(x² + 1)^5 + C"),
    (r"Evaluate \(\int_0^1 e^{2x}\,dx\) to 2 d.p.", "3.19", "6.39"),
    ("Find the area under y = x² between x = 1 and x = 4.", "21", "22"),
    (r"Find \(\lim_{x\to0} \frac{\sin 5x}{x}\)", "5", "1"),
    ("Find the limit of (2x + 1)/(x - 5) as x tends to infinity.", "2", "3"),
    (r"Evaluate \(\sum_{k=1}^{20} (3k-1)\)", "610", "611"),
    ("What is log base 3 of 81?", "4", "27"),
    ("Expand log_2(8x^3/y)", "3 + 3log_2(x) - log_2(y)", "3 + 3log_2(x) + log_2(y)"),
    ("Write 2 log x + log 5 as a single logarithm.", "log(5x²)", "log(10x)"),
    ("Write 5² = 25 in logarithmic form.", "log₅ 25 = 2", "log₂ 25 = 5"),
    ("Solve 3^(x + 1) = 20, to 3 s.f.", "1.73", "2.73"),
    ("Solve log₃ x + log₃(x + 6) = 3.", "x = 3", "x = -9"),
    ("Solve e^(2x) - 5e^x + 6 = 0", "x = ln 2 or x = ln 3", "x = 2 or x = 3"),
    ("Find the exact value of tan(-60 degrees).", "-√3", "√3"),
    ("Find cosec(7π/6).", "-2", "2"),
    ("Find sin⁻¹(√3/2).", "60°", "30°"),
    ("p(x) = x² + 1. Find p(a + 1).", "a² + 2a + 2", "a² + 2"),
    ("f(x) = 2x + 1 and g(x) = x². Find (f∘g)(x).", "(f∘g)(x) = 2x² + 1", "(2x + 1)²"),
    ("f(x) = 2x + 1 and g(x) = x². Find (f/g)(3).", "7/9", "9/7"),
    ("f(x) = x² + 3x. Find (f(x + h) - f(x))/h.", "2x + h + 3", "2x + 3"),
    ("Find the inverse of f(x) = e^(2x) + 1.", "ln(x - 1)/2", "ln(x + 1)/2"),
    ("Find the domain of f(x) = √(6 - 2x).", "(-∞, 3]", "(-∞, 3)"),
    ("For what values is (x + 1)/(x² - 5x + 6) undefined?", "x = 2, x = 3", "x = -2, x = -3"),
    ("Find the asymptotes of y = (2x + 1)/(x - 1).", "x = 1, y = 2", "x = 2, y = 1"),
]


@pytest.mark.parametrize(("stem", "key", "false_key"), QUESTIONS)
def test_a_question_is_understood_only_with_its_true_key(stem, key, false_key):
    problem = read_problem(Question(stem, key))
    assert problem.is_understood
    assert len({path.identity for path in reason(problem).paths if problem.is_safe_to_offer(path.identity)}) >= 3
    assert not read_problem(Question(stem, false_key)).is_understood


@pytest.mark.parametrize(
    ("stem", "key", "response", "verdict"),
    [
        ("Write log₂ 8 = 3 in exponential form.", "2³ = 8", "8 = 2^3", Verdict.RIGHT),
        ("Write log₂ 8 = 3 in exponential form.", "2³ = 8", "3^2 = 8", Verdict.WRONG),
        ("Find the tangent to y = x² at x = 1.", "2x - y = 1", "y = 2x - 1", Verdict.RIGHT),
        ("Solve ln x = 2, to 2 d.p.", "7.39", "7.38", Verdict.WRONG),
    ],
)
def test_responses_are_marked(stem, key, response, verdict):
    assert read_problem(Question(stem, key)).marker.verdict(response) is verdict


def test_working_is_in_the_notation_of_calculus():
    reasoning = reason(read_problem(Question("Find ∫ 6x² dx.", "2x³ + C")))
    assert r"\int 6x^{2} \, dx = 2x^{3}" in reasoning.paths[0].steps[0].text


def test_derivatives_and_integrals_agree_with_sympy():
    random, x = Random(0), sympy.Symbol("x")
    shapes = ["x^{n}", "1/x^{n}", "sqrt(x)", "sin({n}x)", "cos({n}x + 1)", "exp({n}x)", "({n}x + 1)^3", "1/({n}x + 2)"]

    def drawn():
        return f"{random.randint(2, 9)}({random.choice(shapes).format(n=random.randint(2, 5))})"

    def in_sympy(term):
        from sympy.parsing.sympy_parser import parse_expr

        text = show(term).replace("√x", " sqrt(x)").replace("×", "*").replace("^", "**")
        text = text.replace("ln|", "log(").replace("|", ")")
        return parse_expr(text, {"e": sympy.E}, transformations="all")

    for _ in range(25):
        expression = parse(f"({drawn()}) {random.choice('+-×/')} ({drawn()})")
        derivative = result_of(tidy_up(differentiate(expression, Sym("x"))))
        expected = in_sympy(expression).diff(x).subs(x, 0.7)
        assert float(in_sympy(derivative).subs(x, 0.7)) == pytest.approx(float(expected)), show(expression)

        integrand = parse(f"{drawn()} - {drawn()}")
        integral = result_of(tidy_up(integrate(integrand, Sym("x"))))
        expected = in_sympy(integrand).subs(x, 0.7)
        assert float(in_sympy(integral).diff(x).subs(x, 0.7)) == pytest.approx(float(expected)), show(integrand)
