"""Every built-in rule either gives the same results on columns as on plain numbers, or refuses them."""

from random import Random

import numpy as np
import pytest

from misstep.engine.operands import RuleFunction
from misstep.engine.registry import fork_at
from misstep.maths.caching import NeedsPlainNumbers
from misstep.maths.terms import Add, Whole
from misstep.variants.columns import Column
from misstep.variants.skeletons import put_together, taken_apart
from tests.engine.test_awkward_operands import HEADS, example_nodes


def on_columns(function, node):
    """The function's result with a column of one row for each number, or None if it refuses those."""
    skeleton, numbers = taken_apart(node)
    try:
        result = function(put_together(skeleton, [Column(np.array([number], object)) for number in numbers]))
        skeleton, numbers = taken_apart(result)
    except (NeedsPlainNumbers, Exception):
        return None
    return put_together(skeleton, map(int, numbers))


def near(node, random):
    skeleton, numbers = taken_apart(node)
    changes = [0, 0, 0, 1, -1, 2, 10]
    return put_together(skeleton, [number + random.choice(changes) for number in numbers])


@pytest.mark.parametrize("topic", sorted({method.topic for method in example_nodes()}))
def test_no_rule_tells_a_column_from_a_number(topic):
    random, compared = Random(topic), 0
    for method in dict.fromkeys(method for _, method in HEADS if method.topic == topic):
        examples = example_nodes().get(method, [])
        examples = random.sample(examples, min(len(examples), 4))
        for node in [*examples, *(near(example, random) for example in examples * 2)]:
            fork = fork_at(node)
            for rule in [None, *fork.rules] if fork is not None else ():
                results = on_columns(lambda own, rule=rule: fork_at(own).apply(rule), node)
                assert results in (None, fork.apply(rule)), (rule and rule.id, node)
                compared += 1
    assert compared


def test_a_users_rule_is_given_only_plain_numbers():
    def doubles_a_plain_number(a: int, b: int):
        return 2 * a if isinstance(a, int) else a

    assert RuleFunction(doubles_a_plain_number)(Add(3, 4)) == (Whole(6),)
    assert on_columns(RuleFunction(doubles_a_plain_number), Add(3, 4)) is None
