"""How much an option appeals to teachers: a small log-linear model over the way to it and its look beside the key.

`scripts/fit_ranker.py` refits the weights. None belongs to any one question.
"""

import json
from collections.abc import Mapping
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

from misstep.distractors.features import Look, Way

WEIGHTS = Path(__file__).with_name("ranker_weights.json")


class Route(NamedTuple):
    """One way to an option. `labels` name its misconceptions or its edit, each of which has an appeal of its own."""

    way: Way
    look: Look
    labels: tuple[str, ...] = ()


class Weights(NamedTuple):
    """A near miss has nothing but its look to recommend it, so there its look has weights of its own."""

    way: Way
    look: Look
    look_of_a_near_miss: Look
    labels: Mapping[str, float]


@cache
def weights() -> Weights:
    fitted = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return Weights(
        Way(**fitted["way"]), Look(**fitted["look"]), Look(**fitted["look_of_a_near_miss"]), fitted["labels"]
    )


def score(route: Route) -> float:
    """The logarithm of how often teachers write such an option."""
    fitted = weights()
    of_the_look = fitted.look_of_a_near_miss if route.way.near_miss else fitted.look
    total: float = sum(map(mul, fitted.way, route.way)) + sum(map(mul, of_the_look, route.look))
    return total + sum(fitted.labels.get(label, 0.0) for label in route.labels)
