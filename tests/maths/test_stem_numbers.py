import pytest

from misstep.maths import show
from misstep.maths.stem_numbers import figures_in, numbers_in


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("Mia pays £1.20 for -3 pens", ["1.20", "3"]),
        ("A car worth £10 000 loses 20%", ["10000", "20"]),
        ("Count back: 1,250, 1,150, 1,050", ["1250", "1150", "1050"]),
        ("Ein Weg ist 3,5 km lang", ["3.5"]),
        (r"\(\frac34 + 12{,}500\)", ["3", "4", "12500"]),
    ],
)
def test_plans_and_new_questions_see_the_same_numbers(stem, expected):
    assert figures_in(stem) == expected
    assert [show(found.number) for found in numbers_in(stem)] == expected


def test_a_plan_counts_every_figure_and_a_new_question_only_quantities():
    stem = "At 4 pm, u_1 = ¾ and the area is 5²"
    assert figures_in(stem) == ["4", "1", "5"]
    assert [show(found.number) for found in numbers_in(stem)] == ["3", "4", "5", "2"]
