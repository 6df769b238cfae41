"""A respelling of the key is never marked wrong, and is never offered. SymPy says what is equal."""

import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import misstep
from misstep.distractors.candidates import foresee
from misstep.maths import parse, show
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Question, Verdict

x = sympy.Symbol("x", real=True)
small = st.integers(-6, 6).filter(bool)
linear = st.builds(lambda a, b: a * x + b, small, small)
atoms = st.one_of(
    linear,
    st.builds(lambda f, a: f(a * x), st.sampled_from([sympy.sin, sympy.cos, sympy.tan]), st.integers(1, 3)),
    st.builds(lambda a: sympy.exp(a * x), small),
    st.builds(lambda a: sympy.Abs(x + a), small),
    st.builds(lambda n: x**n, st.integers(2, 4)),
)
expressions = st.builds(lambda a, b, c: a * b + c, atoms, atoms, atoms).filter(lambda term: term.has(x))
REWRITES = [sympy.expand, sympy.factor, sympy.expand_trig, lambda term: term]


def typed(expression):
    return str(expression).replace("**", "^").replace("Abs", "abs")


def options_for(question):
    return [path.answer for path in foresee(read_problem(question)).paths if path.identity != RIGHT]


@settings(max_examples=60)
@given(expressions, st.sampled_from(REWRITES), st.booleans())
def test_an_equal_expression_is_right_and_an_unequal_one_is_wrong(expression, rewrite, as_latex):
    marker = read_problem(Question("Find the derivative shown in the diagram.", typed(expression))).marker
    response = typed(rewrite(expression))
    assert marker.verdict(rf"\({show(parse(response), latex=True)}\)" if as_latex else response) is Verdict.RIGHT
    assert marker.verdict(typed(rewrite(expression + 1))) is Verdict.WRONG


@settings(max_examples=25)
@given(expressions)
def test_no_option_equals_an_expression_that_is_the_key(expression):
    for option in options_for(Question("Find the derivative shown in the diagram.", typed(expression))):
        text = show(parse(option)).replace("×", "*")
        if "|" not in text:
            read = sympy.parse_expr(text, {"x": x, "e": sympy.E}, transformations=sympy.parsing.sympy_parser.T[:7])
            assert any(abs((read - expression).subs(x, point).evalf()) > 1e-9 for point in (0.3, -1.7, 7.1)), option


@given(st.integers(-400, 400).filter(bool), st.sampled_from([1, 2, 4, 5, 8, 10, 20, 25]), st.integers(2, 5), st.data())
def test_a_number_is_right_in_any_spelling_and_is_not_kept_as_an_option(top, bottom, factor, data):
    amount = sympy.Rational(top, bottom)
    decimal = f"{float(amount):g}"
    spellings = [decimal, f"{top * factor}/{bottom * factor}", f"${sympy.latex(amount)}$", f"The answer is {decimal}."]
    spellings += [f"{float(amount):.4E}", f"= {decimal}", f"n = {amount}", decimal.replace("-", "−")]
    response = data.draw(st.sampled_from(spellings))
    question = Question("See the diagram.", str(amount), distractors=(response,))
    assert read_problem(question).marker.verdict(response) is Verdict.RIGHT
    assert response not in [option.text for option in misstep.generate([question]).outcomes[0].offered]


@given(st.integers(-9, 9), st.integers(1, 9), st.booleans(), st.booleans(), st.booleans(), st.booleans())
def test_intervals_and_inequalities_agree_with_sympy(low, width, left_open, right_open, other_left, other_right):
    high = low + width
    key = f"{low} {'<' if left_open else '≤'} x {'<' if right_open else '≤'} {high}"
    response = f"{'(' if other_left else '['}{low}, {high}{')' if other_right else ']'}"
    is_equal = sympy.Interval(low, high, left_open, right_open) == sympy.Interval(low, high, other_left, other_right)
    assert read_problem(Question("Solve the inequality.", key)).marker.is_right(response) == is_equal


@given(small, small, small, small)
def test_a_product_of_complex_numbers_agrees_with_sympy(a, b, c, d):
    product = sympy.expand((a + b * sympy.I) * (c + d * sympy.I))
    marker = read_problem(Question("Find z.", str(product).replace("I", "i"))).marker
    assert marker.verdict(f"({a} + {b}i)({c} + {d}i)") is not Verdict.WRONG
    assert marker.verdict(str(product + sympy.I).replace("I", "i")) is Verdict.WRONG
