"""How many wrong answers the tree search explains, beside listing paths best first for as many expansions.

    python benchmarks/search_or_listing.py RESPONSES.csv

An expansion makes the children of one node that offers a choice. The search makes B of them, and listing all that are
not too rare. A search serves one wrong answer and a listing all of a question's, so budgets are matched both ways.
"""

import sys
from collections import Counter
from collections.abc import Hashable
from unittest.mock import patch

from misstep import exact
from misstep.exact import tree
from misstep.exact.interpretation import Interpretation
from misstep.exact.reasoner import as_path, listed, seeded
from misstep.exact.searching import search_for
from misstep.formats.history import read_history
from misstep.records import SearchSettings, Settings
from misstep.routing import responses_given

ITERATIONS = (5, 10, 20, 50)


def listing_costs(found: Interpretation) -> dict[Hashable, int]:
    """The expansions that listing has made by the time that it first reaches each answer."""
    children, spent, reached = tree.children, 0, {}

    def counted(state: tree.State, *args, **options):
        nonlocal spent
        made = list(children(state, *args, **options))
        spent += len(made) > 1
        reached[id(state)] = spent
        return iter(made)

    with patch.object(tree, "children", counted):
        ends = listed(found.readings[0]).ends
    return {as_path(found, found.readings[0], end, "listing").identity: reached[id(end)] for end in reversed(ends)}


def main(file: str) -> None:
    history, totals = read_history([file]), {iterations: Counter() for iterations in ITERATIONS}
    for question, given in zip(history.questions, responses_given(history), strict=True):
        if not (found := exact.interpret(question)).readings:
            continue
        costs, identity = listing_costs(found), found.marker.identity
        wrong = Counter()
        for response, times in given.items():
            if not found.marker.is_right(response):
                wrong[next(first for first in given if identity(first) == identity(response))] += times
        for iterations, total in totals.items():
            settings = Settings(search=SearchSettings(iterations=iterations))
            searches = {
                each: search_for(found, found.readings[0].term, each, settings.search, seeded(settings, question, each))
                for each in wrong
            }
            spent = sum(each.expansions for each in searches.values())
            total.update(searches=len(searches), expansions=spent, answers=wrong.total())
            for response, times in wrong.items():
                cost = costs.get(identity(response), float("inf"))
                total["search"] += times * (searches[response].end is not None)
                total["listing, for each answer"] += times * (cost <= searches[response].expansions)
                total["listing, for each question"] += times * (cost <= spent)
    for iterations, total in totals.items():
        shares = (f"{name} {100 * total[name] / total['answers']:.1f}%" for name in list(total)[3:])
        print(
            f"L = {iterations}: {total['expansions'] / total['searches']:.1f} expansions a search;", "; ".join(shares)
        )


if __name__ == "__main__":
    main(sys.argv[1])
