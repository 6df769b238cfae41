"""The listing and the search stop early by the same rule."""

import pickle

import pytest

from misstep.engine.paths import reason, reason_by_search
from misstep.reading import read_problem
from misstep.records import Question, SearchSettings, Settings


def paths_to(response, stem, key, *, terminals=True):
    """The paths to a response that the listing has, and those that a thorough search finds."""
    problem = read_problem(Question(stem, key))
    settings = Settings(search=SearchSettings(iterations=100, breadth=20, terminals=terminals))
    return [
        [path for path in reasoning.paths if path.answer == response]
        for reasoning in (reason(problem), reason_by_search(problem, [response], settings))
    ]


def test_the_search_and_the_listing_give_one_path_for_a_total_that_is_not_divided():
    listed, searched = paths_to("12", "Find the mean of 2, 3, 7", "4")
    assert searched[0].misconceptions == ("stops_early",)
    assert (searched[0].choices, searched[0].weight) == (listed[0].choices, pytest.approx(listed[0].weight))


def test_the_digits_of_a_decimal_sum_are_not_a_place_to_stop():
    assert paths_to("579", "0.456 + 0.123", "0.579") == [[], []]


def test_a_search_without_terminal_nodes_never_stops_early():
    _, searched = paths_to("12", "Find the mean of 2, 3, 7", "4", terminals=False)
    assert "stops_early" not in {id_ for path in searched for id_ in path.misconceptions}


def test_a_searched_path_that_stops_early_passes_between_processes():
    _, (path,) = paths_to("12", "Find the mean of 2, 3, 7", "4")
    assert list(pickle.loads(pickle.dumps(path)).steps) == list(path.steps)
