"""A function gives the same results on columns as on each row's own numbers. Python's numbers are the oracle."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misstep import maths
from misstep.maths.terms import Call, Dec, Frac, Neg, Whole, as_decimal, as_term
from misstep.maths.whole_numbers import gcd, lcm, quotient, written_length
from misstep.variants import lockstep
from misstep.variants.lockstep import LARGEST, distinct_lines, map_in_lockstep, tables_of

OPERATIONS = [
    *(operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod, max, min),
    lambda a, b: quotient(a.numerator, b.numerator) / b.denominator,
    lambda a, b: sum(divmod(a, b)),
    lambda a, b: abs(a) - -b,
    lambda a, b: math.floor(a) + math.ceil(b) * math.trunc(a),
    lambda a, b: gcd(a.numerator, b.denominator, 12) + lcm(a.denominator, b.numerator),
    lambda a, b: b * 10 ** written_length(a.numerator),
    lambda a, b: a**3 + (b or 7),
    lambda a, b: (a == b) + 2 * (a <= b) + 4 * (a > b),
    lambda a, b: a + len(f"{b.numerator}") + len({a, b}),
    lambda a, b: int(a) + (float(b) > 0.5),
]
leaves = st.integers(0, 2) | st.sampled_from([Fraction(0), Fraction(-3, 7), Fraction(10), Fraction(10**20)])
programs = st.recursive(leaves, lambda parts: st.tuples(st.sampled_from(OPERATIONS), parts, parts), max_leaves=6)
wholes = st.integers(-12, 12) | st.integers(-(2**32), 2**32) | st.integers(-(2**61), 2**61)


def run(program, numbers):
    """A leaf that is an int picks one of the numbers."""
    if isinstance(program, tuple):
        return program[0](run(program[1], numbers), run(program[2], numbers))
    return numbers[program].digits if isinstance(program, int) else program


def results_of(function, values):
    tables = [result for table in tables_of(enumerate(values)) for result in map_in_lockstep(function, table)]
    return {row: result for table in tables for row, result in zip(table.rows, table.values(), strict=True)}


@pytest.fixture(autouse=True)
def _even_two_rows_in_lockstep(monkeypatch):
    monkeypatch.setattr(lockstep, "FEWEST_IN_LOCKSTEP", 2)


@settings(max_examples=300)
@given(programs, st.lists(st.tuples(*[wholes.map(Whole)] * 3), min_size=2, max_size=12))
def test_each_row_gets_the_result_that_it_would_get_alone(program, rows):
    def function(numbers):
        try:
            return as_term(run(program, numbers))
        except ZeroDivisionError:
            return "it divides by zero"

    def fits(result):
        return isinstance(result, str) or all(abs(node[1]) < LARGEST for node in result.parts or [result])

    assert results_of(function, rows) == {row: own for row, own in enumerate(map(function, rows)) if fits(own)}


def test_a_function_runs_once_for_each_way_through_it_and_once_for_each_branching():
    calls = []

    def eighths(number):
        calls.append(number)
        return as_decimal(quotient(number.digits, 8)) if number.digits > 0 else Frac(number, 8)

    results = results_of(eighths, [Whole(number) for number in range(-500, 500)])
    assert (results[0], results[503], results[504], results[516]) == (Frac(-500, 8), Dec(375, 3), Dec(5, 1), Whole(2))
    assert len(calls) == 5 + 4


@pytest.mark.parametrize(
    "function",
    [
        lambda n: Fraction(1, 100) < Fraction(10) ** (n.digits % 2 - 3),
        lambda n: Fraction(1, 1000) == Fraction(1, 10) ** (n.digits % 2 + 2),
        lambda n: Fraction(1, 100) == quotient(10 + n.digits % 2, 1) ** -2,
        lambda n: maths.number(Neg(Call("recurring", Dec(n.digits, 2), 2))),
    ],
)
def test_a_column_is_not_quietly_made_inexact_or_valueless(function):
    values = [Whole(digits) for digits in range(11, 20)]
    assert results_of(function, values) == dict(enumerate(map(function, values)))


def test_an_error_is_raised_as_it_would_be_for_one_value():
    with pytest.raises(KeyError, match="7") as raised:
        results_of(lambda number: {}[7] if number.digits == 7 else number, [Whole(number) for number in range(20)])
    assert raised.value.__context__ is None


@given(st.lists(st.tuples(wholes, st.integers(0, 1), wholes), min_size=1, max_size=30))
def test_distinct_lines_are_each_found_once(lines):
    matrix = np.array(lines * 2)
    places, inverse = distinct_lines(matrix)
    assert len(places) == len(set(lines))
    assert (matrix[places][inverse] == matrix).all()
