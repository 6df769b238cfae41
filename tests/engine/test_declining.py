"""A method gives no answer to a question that it only resembles."""

import pytest

from misstep.engine.tree import result_of
from misstep.maths import parse


@pytest.mark.parametrize(
    ("answerable", "answer", "lookalike"),
    [
        ('sum_of_first("even", 100)', "10100", 'sum_of_first("even", 300)'),
    ],
)
def test_a_method_answers_only_what_it_can(answerable, answer, lookalike):
    assert result_of(parse(answerable)) == parse(answer)
    assert result_of(parse(lookalike)) is None
