import contextlib
import pickle
from fractions import Fraction

import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from misstep.maths import MathsError, fingerprint, parse, same_answer, show, value
from misstep.maths import terms as t

numbers = st.integers(-30, 30).map(t.Whole) | st.builds(t.Dec, st.integers(-999, 999), st.integers(1, 3))
mixed = st.builds(t.Mixed, st.integers(1, 9), st.builds(t.Frac, st.integers(1, 4), st.integers(5, 9)))
terms = st.recursive(
    numbers | mixed | st.sampled_from("xy").map(t.Sym),
    lambda inner: st.one_of(
        *(st.builds(kind, inner, inner) for kind in (t.Add, t.Sub, t.Mul, t.Div, t.Frac)),
        st.builds(t.Neg, inner),
        st.builds(t.Pow, inner, st.integers(-2, 3)),
    ),
    max_leaves=6,
)
AT = {"x": Fraction(17, 7), "y": Fraction(-5, 13)}


def in_sympy(term):
    if isinstance(term, t.Num):
        return sympy.Rational(term.digits, 10**term.places)
    if isinstance(term, t.Sym):
        return sympy.Rational(AT[term.name])
    a, b = [*map(in_sympy, term.parts), None][:2]
    return {
        t.Add: lambda: a + b,
        t.Mixed: lambda: a + b,
        t.Sub: lambda: a - b,
        t.Mul: lambda: a * b,
        t.Div: lambda: a / b,
        t.Frac: lambda: a / b,
        t.Pow: lambda: a**b,
        t.Neg: lambda: -a,
    }[type(term)]()


def worth(term):
    try:
        return value(term, AT)
    except MathsError:
        assume(False)


@given(terms)
def test_values_agree_with_sympy(term):
    assert sympy.Rational(worth(term)) == in_sympy(term)


@settings(max_examples=400)
@given(terms, st.booleans())
def test_what_is_printed_reads_back_to_the_same_value(term, latex):
    expected = worth(term)
    assert value(parse(show(term, latex=latex)), AT) == expected


@given(terms, terms)
def test_equal_fingerprints_mean_equal_values(first, second):
    a, b = worth(first), worth(second)
    assert fingerprint(first + second) == fingerprint(second + first)
    assert a == b or fingerprint(first) != fingerprint(second)


@given(terms)
def test_terms_survive_pickling(term):
    assert pickle.loads(pickle.dumps(term)) == term


@settings(max_examples=300)
@given(st.text("0123456789.,/ +-×÷^()xy=<%!√{}|:\\frac£", max_size=14))
def test_any_text_equals_itself_and_fails_only_as_mathematics(text):
    assert same_answer(text, text)
    with contextlib.suppress(MathsError):
        value(parse(text))
