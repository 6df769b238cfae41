"""How many wrong answers the tree search explains, beside a best-first listing of paths on the same budget.

    python benchmarks/search_or_listing.py RESPONSES.csv

An expansion makes the children of a node that offers a choice. The search makes B of them, and listing makes all that
are not too rare. A move is one rewrite of a term. Listing is given three budgets:

- the expansions of the search for one wrong answer;
- the moves of that search, which is fairer, because a search's rollouts cost it moves but no expansions;
- the expansions of all the question's searches, because one listing serves all of a question's wrong answers.
"""

import math
import sys
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple
from unittest.mock import patch

from misstep.engine import tree, tree_search
from misstep.engine.paths import as_path, listing_of, seeded_random
from misstep.engine.tree import children
from misstep.formats.history import read_history
from misstep.problems import Problem
from misstep.reading import read_problem
from misstep.records import SearchSettings, Settings

ITERATIONS = (5, 10, 20, 50)


class Work(NamedTuple):
    expansions: float
    moves: float


NEVER = Work(math.inf, math.inf)


class Meter:
    """Stands in for `children`, and counts its work. `work_by_state` has the total at each state, by its `id`."""

    def __init__(self) -> None:
        self.moves = self.expansions = 0
        self.work_by_state: dict[int, Work] = {}

    def __call__(self, state: tree.State, *arguments, **options) -> list[tree.State]:
        states = children(state, *arguments, **options)
        self.moves += bool(states)
        self.expansions += len(states) > 1
        self.work_by_state[id(state)] = Work(self.expansions, self.moves)
        return states


def listing_work(problem: Problem) -> dict[Hashable, Work]:
    """The work that listing has done by the time that it first reaches each answer."""
    reading, meter = problem.readings[0], Meter()
    with patch.object(tree, "children", meter):
        ends = listing_of(reading).ends
    return {as_path(problem, reading, end, "listing").identity: meter.work_by_state[id(end)] for end in reversed(ends)}


def search(problem: Problem, response: str, settings: Settings) -> tuple[bool, Work]:
    """Whether a search explains a response, and the work that it does."""
    meter, random = Meter(), seeded_random(settings, problem.question, response)
    with patch.object(tree, "children", meter), patch.object(tree_search, "children", meter):
        result = tree_search.search_for(problem, problem.readings[0].term, response, settings.search, random)
    return result.end is not None, Work(result.expansions, meter.moves)


def wrong_answers(problem: Problem, responses: list[str]) -> Counter[str]:
    """How often each wrong answer was given. Equal answers are counted under the spelling that sorts first."""
    spellings: dict[Hashable, str] = {}
    return Counter(
        spellings.setdefault(problem.marker.identity(response), response)
        for response in sorted(responses)
        if not problem.marker.is_right(response)
    )


def main(file: str) -> None:
    history = read_history([file])
    totals = {iterations: Counter() for iterations in ITERATIONS}
    explained = {iterations: Counter() for iterations in ITERATIONS}
    for index, question in enumerate(history.questions):
        if not (problem := read_problem(question)).readings:
            continue
        wrong = wrong_answers(problem, history.responses.filter(question=index)["response"].to_list())
        work_to_list = listing_work(problem)
        for iterations in ITERATIONS:
            settings = Settings(search=SearchSettings(iterations=iterations))
            searches = {response: search(problem, response, settings) for response in wrong}
            all_expansions = sum(work.expansions for _, work in searches.values())
            totals[iterations].update(searches=len(searches), expansions=all_expansions, answers=wrong.total())
            for response, (by_search, work) in searches.items():
                needed = work_to_list.get(problem.marker.identity(response), NEVER)
                for method, is_explained in {
                    "search": by_search,
                    "listing with one search's expansions": needed.expansions <= work.expansions,
                    "with one search's moves": needed.moves <= work.moves,
                    "with the question's expansions": needed.expansions <= all_expansions,
                }.items():
                    explained[iterations][method] += wrong[response] * is_explained
    for iterations, total in totals.items():
        shares = "; ".join(
            f"{method} {count / total['answers']:.1%}" for method, count in explained[iterations].items()
        )
        print(f"L = {iterations}: {total['expansions'] / total['searches']:.1f} expansions a search; {shares}")


if __name__ == "__main__":
    main(sys.argv[1])
