import pytest

from misstep.engine.paths import reason
from misstep.engine.registry import RULES, tasks
from misstep.reading import read_problem
from misstep.records import Question


@pytest.mark.parametrize("rule", RULES.values(), ids=list(RULES))
def test_each_misconception_gives_the_wrong_answer_of_its_example(rule):
    stem, wrong = rule.example
    reasoning = reason(read_problem(Question(stem, rule.example_key)))
    assert not reasoning.fault
    marker = read_problem(reasoning.question).marker
    own = [path.answer for path in reasoning.paths if rule.id in path.misconceptions]
    assert not marker.is_right(wrong)
    assert marker.identity(wrong) in [
        marker.identity(path.answer) for path in reasoning.paths if rule.id in path.misconceptions
    ], own[:5]
    assert rule.misconception.name.endswith(".")
    assert rule.misconception.hint


def test_tasks_that_share_a_name_take_the_same_operands():
    """The reader knows a task by its name alone."""
    operands = {}
    for task in tasks():
        assert operands.setdefault(task.name, task.apply.names) == task.apply.names, task.name
