"""How many wrong answers the tree search explains, beside listing paths best first for as many expansions.

    python benchmarks/search_or_listing.py RESPONSES.csv

An expansion makes the children of one node that offers a choice. The search makes B of them, and listing all that are
not too rare. A search serves one wrong answer and a listing all of a question's, so budgets are matched both ways.
A search’s rollouts cost it no expansions, so budgets are also matched in moves: rewrites of a term, wherever made.
"""

import math
import sys
from collections import Counter
from collections.abc import Hashable
from unittest.mock import patch

from misstep.engine import tree, tree_search
from misstep.engine.paths import as_path, listed, seeded
from misstep.engine.tree import children
from misstep.formats.history import read_history
from misstep.pipeline.routing import responses_given
from misstep.problems import Problem
from misstep.reading import read_problem
from misstep.records import SearchSettings, Settings

ITERATIONS = (5, 10, 20, 50)


class Meter:
    """Stands in for `children`, and counts its work."""

    def __init__(self) -> None:
        self.moves = self.expansions = 0
        self.spent_by: dict[int, tuple[int, int]] = {}

    def __call__(self, state: tree.State, *args, **options):
        made = list(children(state, *args, **options))
        self.moves += bool(made)
        self.expansions += len(made) > 1
        self.spent_by[id(state)] = self.expansions, self.moves
        return iter(made)


def listing_costs(found: Problem) -> dict[Hashable, tuple[int, int]]:
    """The expansions and moves that listing has made by the time that it first reaches each answer."""
    reading, meter = found.readings[0], Meter()
    with patch.object(tree, "children", meter):
        ends = listed(reading).ends
    return {as_path(found, reading, end, "listing").identity: meter.spent_by[id(end)] for end in reversed(ends)}


def searched(found: Problem, response: str, settings: Settings) -> tuple[bool, int, int]:
    """Whether a search explains a response, and its expansions and moves."""
    meter, random = Meter(), seeded(settings, found.question, response)
    with patch.object(tree, "children", meter), patch.object(tree_search, "children", meter):
        result = tree_search.search_for(found, found.readings[0].term, response, settings.search, random)
    return result.end is not None, result.expansions, meter.moves


def main(file: str) -> None:
    history, totals = read_history([file]), {iterations: Counter() for iterations in ITERATIONS}
    for question, given in zip(history.questions, responses_given(history), strict=True):
        if not (found := read_problem(question)).readings:
            continue
        costs, identity = listing_costs(found), found.marker.identity
        wrong = Counter()
        for response, times in given.items():
            if not found.marker.is_right(response):
                wrong[next(first for first in given if identity(first) == identity(response))] += times
        for iterations, total in totals.items():
            settings = Settings(search=SearchSettings(iterations=iterations))
            searches = {response: searched(found, response, settings) for response in wrong}
            spent = sum(expansions for _, expansions, _ in searches.values())
            total.update(searches=len(searches), expansions=spent, answers=wrong.total())
            for response, (explained, expansions, moves) in searches.items():
                needed, work = costs.get(identity(response), (math.inf, math.inf))
                total["search"] += wrong[response] * explained
                total["listing with one search's expansions"] += wrong[response] * (needed <= expansions)
                total["with one search's moves"] += wrong[response] * (work <= moves)
                total["with the question's expansions"] += wrong[response] * (needed <= spent)
    for iterations, total in totals.items():
        shares = (f"{name} {100 * total[name] / total['answers']:.1f}%" for name in list(total)[3:])
        print(
            f"L = {iterations}: {total['expansions'] / total['searches']:.1f} expansions a search;", "; ".join(shares)
        )


if __name__ == "__main__":
    main(sys.argv[1])
