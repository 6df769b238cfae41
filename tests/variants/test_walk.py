"""Walking many trees at once finds the paths that listing each one finds."""

from collections import defaultdict
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from misstep.engine.outcomes import outcomes_of
from misstep.engine.paths import FLOOR
from misstep.engine.tree import PackedMoves, list_paths
from misstep.maths import terms as t
from misstep.variants.lockstep import tables_of
from misstep.variants.skeletons import put_together, taken_apart
from misstep.variants.walk import Walk
from tests.engine.test_outcomes import equations
from tests.engine.test_properties import algebra, calculations


def account_of(result, state):
    return result, PackedMoves.of(result, state.moves).packed, state.weight, state.choices


def walked(terms, floor):
    walk, accounts = Walk(tables_of(enumerate(terms)), len(terms), floor), defaultdict(set)
    for ends in walk.ends():
        states, state_of_end = walk.trails.states_after(ends.steps)
        for row, result, index in zip(ends.results.rows, ends.results.values(), state_of_end, strict=True):
            accounts[row].add(account_of(result, states[index]))
    return accounts


@settings(max_examples=15)
@given(calculations | algebra | equations, st.sampled_from([0.002, 0.02]), st.integers(0, 99))
def test_each_variant_has_the_listed_paths_with_their_weights_and_choices(term, floor, seed):
    random, (skeleton, numbers) = Random(seed), taken_apart(term)
    terms = [put_together(skeleton, [number + random.randint(-1, 9) for number in numbers]) for _ in range(40)]
    accounts = walked(terms, floor)
    for row, own in enumerate(terms[:3]):
        outcomes = outcomes_of(own, floor)
        assert (row in accounts) == (outcomes is not None)
        if outcomes:
            assert {account[:2] for account in accounts[row]} == {
                (result, route) for result, routes in outcomes.items() for route in routes
            }
            assert accounts[row] >= {
                account_of(end.term, end) for end in list_paths(own, floor=floor, budget=10**6).ends
            }


def test_a_tree_or_a_number_that_is_too_large_is_abandoned_and_the_rest_go_on():
    long_sum = sum((t.Frac(1, denominator) for denominator in range(3, 40)), t.Frac(1, 2))
    assert set(walked([long_sum, t.Mul(10**12, 10**12), t.Mul(7, 8)], FLOOR)) == {2}
