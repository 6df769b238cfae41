import pytest
from hypothesis import given
from hypothesis import strategies as st

from misstep.llm.auto.arithmetic import checked
from misstep.llm.roles import Line


def lines(*pairs):
    return tuple(Line(work=work, result=result) for work, result in pairs)


@pytest.mark.parametrize(
    "line",
    [
        ("(3 + 1)/(5 + 4)", "4/9"),
        ("3/5 + 1/4 = (3 + 1)/(5 + 4) = 4/9", "4/9"),
        ("area = 3 × 4", "12 cm²"),
        ("20 / 15", "$1.33"),
        ("1/4 × 100", "25%"),
        ("17 ÷ 5", "3 r 2"),
        ("3.46", "3.5"),
        ("2x = 14 + 6", "2x = 20"),
        ("count the outer face too", "5"),
        ("9^9^9^9", "1"),
    ],
)
def test_true_or_uncheckable_working_is_left_alone(line):
    assert checked(lines(line)) == lines(line)


@pytest.mark.parametrize(
    ("work", "claimed", "true"),
    [("20 - 3.0 * 0.15", "17.1", "19.55"), ("2/3 × 3", "2/5", "2"), ("x = 20 ÷ 2", "x = 9", "10")],
)
def test_a_miscalculated_last_line_is_put_right(work, claimed, true):
    assert checked(lines((work, claimed)))[0].result == true


def test_working_built_on_a_false_sum_is_dropped():
    assert checked(lines(("2 × 3", "7"), ("7 + 1", "8"))) is None


@given(st.integers(-99, 99), st.integers(1, 99), st.integers(-9999, 9999))
def test_a_checked_product_is_always_true(a, b, claimed):
    assert checked(lines((f"{a} × {b}", str(claimed))))[0].result.replace("−", "-") == str(a * b)
