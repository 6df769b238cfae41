"""A method gives no answer to a question that it only resembles."""

import pytest

from misstep.engine.registry import fork_at
from misstep.engine.tree import result_of
from misstep.maths import parse


@pytest.mark.parametrize(
    ("answerable", "answer", "lookalike"),
    [
        ('sum_of_first("even", 100)', "10100", 'sum_of_first("even", 300)'),
        ("gradient_of(2y = 6x + 1)", "3", "gradient_of(y = x^2 + 3x)"),
        ("intercept_of(y = x^2 + 3x + 2)", "2", "intercept_of(y^2 + y = x + 6)"),
        ("radius_of(x^2 + y^2 = 36)", "6", "radius_of(4x^2 + 4y^2 = 36)"),
        ("radius_of((x - 2)^2 + y^2 = 9)", "3", "radius_of(x^2 + y^2 - 4x = 5)"),
        ("reflect_in_x((1, 2))", "(1, -2)", "reflect_in_x((1, 2, 3))"),
        ("rotate((1, 2), 90)", "(-2, 1)", "rotate((1, 2, 3), 90)"),
        ("common_multiple_of(4x, 6x)", "12x", "common_multiple_of(0.5x, 2x)"),
    ],
)
def test_a_method_answers_only_what_it_can(answerable, answer, lookalike):
    assert result_of(parse(answerable)) == parse(answer)
    assert result_of(parse(lookalike)) is None


@pytest.mark.parametrize(
    ("task", "wrong"),
    [("common_step(4, 0, -4)", "4"), ("solve_together(x = 3, x + y = 5)", "x = 3 and y = -2")],
)
def test_a_misconception_keeps_its_other_results_where_one_would_divide_by_zero(task, wrong):
    assert parse(wrong) in [result for _, results in fork_at(parse(task)).wrong for result in results]
