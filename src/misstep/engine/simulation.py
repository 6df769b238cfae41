"""Simulated students, for the demo, tests and benchmarks. They exercise plumbing, and say nothing of accuracy."""

from collections.abc import Collection
from random import Random

from misstep.records import CORRECT, Reasoning


def simulated_response(reasoning: Reasoning, holds: Collection[str], random: Random, slips: float = 0.1) -> str:
    """The answer of a student who takes the misconceptions that they hold, but now and then any other wrong path."""
    if random.random() < slips:
        others = [path for path in reasoning.paths if path.misconceptions]
        return random.choices(others, [path.weight for path in others])[0].answer if others else reasoning.question.key
    for path in reasoning.paths:
        if all(
            choice.taken in holds or (choice.taken == CORRECT and not any(id_ in holds for id_ in choice.offered))
            for choice in path.choices
        ):
            return path.answer if path.misconceptions else reasoning.question.key
    return reasoning.question.key
