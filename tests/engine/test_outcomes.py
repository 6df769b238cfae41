"""Sharing sub-calculations gives the same paths as listing them one move at a time."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from misstep.engine.outcomes import outcomes_of
from misstep.engine.paths import FLOOR, reason
from misstep.engine.tree import PackedMoves, list_paths, retraced
from misstep.maths import show
from misstep.maths import terms as t
from misstep.reading import read_problem
from misstep.records import Question
from tests.engine.test_properties import algebra, calculations, linear

equations = st.builds(lambda left, right: t.Call("solve", t.Rel(left, "=", right), t.Sym("x")), linear, linear)


def account_of(term, end):
    return PackedMoves.of(term, end.moves).packed, end.term, end.weight, end.choices


@settings(max_examples=40)
@given(calculations | algebra | equations, st.sampled_from([FLOOR, 0.01]))
def test_outcomes_are_the_listed_paths_whatever_was_worked_out_before(term, floor):
    outcomes = outcomes_of(term, floor)
    assume(outcomes is not None)
    ends = list(retraced(term, [route for routes in outcomes.values() for route in routes]))
    assert [end.term for end in ends] == [result for result, routes in outcomes.items() for _ in routes]

    listed = list_paths(term, floor=floor, budget=10**6).ends
    assert {account_of(term, end) for end in ends if end.answered} == {account_of(term, end) for end in listed}


@settings(max_examples=25)
@given(calculations, st.data())
def test_the_paths_to_a_response_are_those_of_the_whole_listing(term, data):
    problem = read_problem(Question(f"Work out {show(term)}", ""))
    assume(problem.readings and outcomes_of(problem.readings[0].term, FLOOR))
    every_path = reason(problem).paths
    assume(every_path)
    response = data.draw(st.sampled_from(every_path)).answer
    identity = problem.marker.identity(response)

    paths = reason(problem, [response], only_to_responses=True).paths
    assert {(path.choices, path.weight) for path in paths if path.identity == identity} >= {
        (path.choices, path.weight) for path in every_path if path.identity == identity
    }


def test_a_tree_that_is_too_large_is_left_to_the_listing():
    term = t.Frac(1, 2)
    for denominator in range(3, 40):
        term = t.Add(term, t.Frac(1, denominator))
    assert outcomes_of(term, FLOOR) is None
