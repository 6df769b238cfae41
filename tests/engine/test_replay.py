import pytest

from misstep.engine.paths import reason
from misstep.engine.replay import paths_making
from misstep.reading import read_problem
from misstep.records import Choice, Question


@pytest.mark.parametrize(
    ("stem", "key"),
    [("2/3 + 1/4", "11/12"), ("Work out 502 - 137", "365"), ("Solve 3x + 4 = 19", "5"), ("What is 15% of 80?", "12")],
)
def test_each_listed_path_is_found_again_from_its_choices(stem, key):
    problem = read_problem(Question(stem, key))
    listed = reason(problem).paths
    assert len(listed) > 3
    for path in listed:
        again = paths_making(problem, path.choices)
        assert all(other.choices == path.choices for other in again)
        assert (path.answer, path.weight, [*path.steps]) in [(p.answer, p.weight, [*p.steps]) for p in again]


def test_choices_from_another_question_give_no_path():
    problem = read_problem(Question("2/3 + 1/4", "11/12"))
    assert paths_making(problem, (Choice(("round",), ("rounds_down",), "rounds_down"),)) == []
