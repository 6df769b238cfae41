"""Reasoning about thousands of variants of a question at once, with arrays in place of their numbers.

This is not a second engine. The same reader, rules and marker run here as for one question, on numbers that are
columns. `columns`, `skeletons` and `lockstep` make that possible. `problems`, `walk` and `marking` are the three
stages, and `paths` joins them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from misstep.engine.outcomes import outcomes_of
from misstep.engine.paths import FLOOR
from misstep.reading.variants import SharedReading, shape_of
from misstep.records import Question, Reasoning
from misstep.variants.paths import paths_to_responses

MOST_BRANCHES = 500_000
"""About this many paths are followed at once, which takes a few hundred megabytes."""


def reason_about_variants(
    answered: Sequence[tuple[Question, Sequence[str]]], shared: Mapping[str, SharedReading]
) -> Iterator[tuple[int, Reasoning]]:
    """Each question's place, with its correct path and the paths to its responses, as `engine.paths.reason` finds.

    The paths have no steps, and their identities can be compared only with each other and with those of the responses.
    `shared` has the reading of each shape. A question that has to be reasoned about on its own is left out.
    """
    path_count = cache(lambda shape: _path_count(shared.get(shape)))
    batches: dict[int, list[int]] = defaultdict(list)
    paths_so_far = 0
    for place, (question, _) in enumerate(answered):
        if count := path_count(shape_of(question)):
            paths_so_far += count
            batches[paths_so_far // MOST_BRANCHES].append(place)
    for places in batches.values():
        questions, responses = zip(*(answered[place] for place in places), strict=True)
        yield from ((places[row], reasoning) for row, reasoning in paths_to_responses(questions, responses, shared))


def _path_count(shared: SharedReading | None) -> int:
    """How many paths a shape's example has, or 0 if the shape cannot be worked out as arrays."""
    outcomes = outcomes_of(shared.readings[0].term, FLOOR) if shared and shared.is_one_calculation else None
    return sum(map(len, outcomes.values())) if outcomes else 0
