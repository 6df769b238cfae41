"""SymPy is the oracle."""

import operator

import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy.parsing.sympy_parser import (
    convert_xor,
    implicit_multiplication,
    parse_expr,
    rationalize,
    standard_transformations,
)

from misstep.distractors.candidates import foresee
from misstep.engine.registry import fork_at
from misstep.engine.tree import State, finish, replaced, result_of
from misstep.maths import fingerprint, show
from misstep.maths import terms as t
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Question

x = sympy.Symbol("x")


def oracle(text):
    ways = (*standard_transformations, convert_xor, implicit_multiplication, rationalize)
    return parse_expr(text.replace("×", "*"), transformations=ways)


MEANINGS = {"+": operator.add, "-": operator.sub, "×": operator.mul, "÷": operator.truediv, "/": operator.truediv}
MEANINGS |= {"^": operator.pow, "negative": operator.neg, "mixed": lambda a, b: a - b if a < 0 else a + b}


def in_sympy(term):
    if isinstance(term, t.Atom):
        return sympy.Rational(term.digits, 10**term.places) if isinstance(term, t.Num) else sympy.Symbol(term.name)
    return MEANINGS[term.head](*map(in_sympy, term.parts))


small = st.integers(-9, 9).filter(bool)
numbers = st.one_of(
    st.integers(-20, 400).map(t.Whole),
    st.builds(t.Dec, st.integers(1, 999), st.integers(1, 2)),
    st.builds(t.Frac, st.integers(1, 9), st.integers(2, 12)),
    st.builds(t.Mixed, st.integers(1, 5), st.builds(t.Frac, st.integers(1, 3), st.integers(4, 8))),
)
operations = st.sampled_from([t.Add, t.Sub, t.Mul, t.Div])
calculations = st.builds(lambda op, a, b: op(a, b), operations, numbers, numbers)
calculations |= st.builds(lambda op, a, b: op(a, b), operations, calculations, numbers)
linear = st.builds(lambda a, b: t.Mul(a, t.Sym("x")) + b, small, small)
algebra = st.one_of(
    st.builds(lambda k, a, b: k * a - b, small, linear, linear),
    st.builds(t.Mul, linear, linear),
    st.builds(lambda a: a**2, linear),
)


def no_option_is_right(question, truth):
    reasoning = foresee(read_problem(question))
    assert not reasoning.fault
    marker = read_problem(question).marker
    for path in reasoning.paths[:25]:
        option = marker.bare(marker.read(path.answer).term)
        if path.identity != RIGHT and not isinstance(option, t.Word | t.Either):
            assert sympy.expand(in_sympy(option) - truth) != 0


@settings(max_examples=40)
@given(calculations)
def test_arithmetic_reaches_the_true_value_and_offers_nothing_equal_to_it(term):
    truth = in_sympy(term)
    assume(truth.is_finite)
    assert in_sympy(result_of(term)) == truth
    no_option_is_right(Question(f"Work out {show(term)}", str(truth)), truth)


@settings(max_examples=40)
@given(calculations)
def test_each_correct_step_keeps_the_value_and_follows_from_the_last(term):
    assume(in_sympy(term).is_finite)
    now = term
    for move in finish(State(term)).moves:
        before = now
        for place in move.place:
            before = before[place]
        assert fork_at(before).right == move.result
        now = replaced(now, move.place, move.result)
        if not any(isinstance(node, t.Call) for node in now.walk()):
            assert fingerprint(now) == fingerprint(term)


@settings(max_examples=20)
@given(algebra)
def test_expanding_agrees_with_sympy(term):
    truth = sympy.expand(in_sympy(term))
    question = read_problem(Question(f"Expand and simplify {show(term)}", "")).question
    assert sympy.expand(oracle(question.key)) == truth
    no_option_is_right(question, truth)


@given(small, small, small, small)
def test_factorising_agrees_with_sympy(a, b, c, d):
    expanded = sympy.expand((abs(a) * x + b) * (abs(c) * x + d))
    key = read_problem(Question(f"Factorise {expanded}".replace("**", "^").replace("*", ""), "")).question.key
    assert sympy.expand(oracle(key)) == expanded
    assert "(" in key


@settings(max_examples=15)
@given(linear, linear)
def test_equations_agree_with_sympy(left, right):
    roots = sympy.solve(in_sympy(left) - in_sympy(right), x)
    assume(len(roots) == 1)
    question = Question(f"Solve {show(left)} = {show(right)}", str(roots[0]))
    assert read_problem(question).readings[0].reader == "mathematics"
    no_option_is_right(question, roots[0])


@settings(max_examples=15)
@given(linear, st.sampled_from(["<", ">", "≤", "≥"]), small)
def test_inequalities_agree_with_sympy(left, sign, right):
    def solutions(text):
        return sympy.solveset(parse_expr(text.replace("≤", "<=").replace("≥", ">=")), x, sympy.S.Reals)

    solved = result_of(t.Call("solve", t.Rel(left, sign, right), t.Sym("x")))
    assert solutions(f"x {solved.head} {in_sympy(solved.right)}") == solutions(f"{in_sympy(left)} {sign} {right}")
