"""Simulated students, for the demo, tests and benchmarks. They exercise plumbing, and say nothing of accuracy."""

from collections.abc import Collection
from random import Random

from misstep.records import CORRECT, Choice, Reasoning


def simulated_response(reasoning: Reasoning, holds: Collection[str], random: Random, slips: float = 0.1) -> str:
    """The response of a student who takes every misconception whose id is in `holds`.

    With probability `slips`, the student takes a random wrong path instead.
    """
    key = reasoning.question.key
    if random.random() < slips:
        wrong_paths = [path for path in reasoning.paths if path.misconceptions]
        return random.choices(wrong_paths, [path.weight for path in wrong_paths])[0].answer if wrong_paths else key
    for path in reasoning.paths:
        if all(_would_make(choice, holds) for choice in path.choices):
            return path.answer if path.misconceptions else key
    return key


def _would_make(choice: Choice, holds: Collection[str]) -> bool:
    return choice.taken in holds or (choice.taken == CORRECT and not any(id_ in holds for id_ in choice.offered))
