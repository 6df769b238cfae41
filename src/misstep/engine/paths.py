"""The exact reasoner's part in a run: from a question to its table of paths."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

from misstep.engine.registry import RULES
from misstep.engine.tree import Listing, State, finish, list_paths, retraced
from misstep.engine.tree_search import search_for
from misstep.engine.working import Working
from misstep.maths import Term, show
from misstep.maths.terms import Dec
from misstep.maths.values import roughly
from misstep.problems import RIGHT, Marker, Problem, Reading
from misstep.records import Path, Question, Reasoning, Settings

FLOOR = 4e-4
"""The rarest path that is listed, as a share of the correct one's weight."""
BUDGET = 2_500
"""Moves spent on listing one reading. Past it, responses still unexplained are searched for."""
ROUNDING = 0.11
"""The most that writing a result like the key, and then marking it, can move it by: two roundings to two figures."""
_DEFAULTS = Settings()


def reason(problem: Problem, responses: Sequence[str] = (), settings: Settings = _DEFAULTS) -> Reasoning:
    """List a question's paths, likeliest first. A tree too large to list is also searched for each of `responses`."""
    paths: list[Path] = []
    for reading in problem.readings:
        ends, complete, _ = listed(reading)
        paths += [as_path(problem, reading, end, "listing") for end in ends]
        if not complete:
            reached = {path.identity for path in paths}
            missing = [response for response in responses if problem.marker.identity(response) not in reached]
            paths += _searched(problem, reading, missing, settings)
    return as_reasoning(problem, paths)


def listed(reading: Reading, *, approximate: bool = False) -> Listing:
    """A reading's paths, the correct one first."""
    return list_paths(reading.term, floor=FLOOR / reading.weight, budget=BUDGET, approximate=approximate)


def reconstruct(problem: Problem, responses: Sequence[str], settings: Settings = _DEFAULTS) -> Reasoning:
    """The part of `reason` that a past question needs: the paths to `responses`, and the correct one."""
    surveys = _surveyed(problem)
    marked = {response: problem.marker.identity(response) for response in responses}
    wanted, is_far = set(marked.values()), _far_from(problem.marker, marked)
    paths: list[Path] = []
    for reading, (ends, complete, floor) in surveys:
        near = [(end, _identity(problem, end)) for end in ends if not (end.held and is_far(end.term))]
        for end, identity in near:
            if (identity in wanted or end is ends[0]) and (traced := retraced(reading.term, end.moves, floor)):
                paths.append(as_path(problem, reading, traced, "listing"))
        if not complete:
            reached = {identity for _, identity in near}
            paths += _searched(problem, reading, [each for each in responses if marked[each] not in reached], settings)
    return replace(as_reasoning(problem, paths), marked=marked)


def _far_from(marker: Marker, responses: Mapping[str, Hashable]) -> Callable[[Term], bool]:
    """A quick test for the many results that no rounding could make into the key or one of the responses."""
    key = marker.bare(marker.key.term)
    wrong = [marker.bare(marker.read(response).term) for response, identity in responses.items() if identity != RIGHT]
    if marker.key.unit or any(math.isnan(roughly(each)) for each in (key, *wrong)):
        return lambda _: False
    leeway = ROUNDING if isinstance(key, Dec) else 1e-9  # a wrong result is rounded only to look like a decimal key
    bands = [(roughly(key), ROUNDING), *((roughly(each), leeway) for each in wrong)]
    starts, ends = (sorted(size + side * share * abs(size) for size, share in bands) for side in (-1, 1))

    def is_far(result: Term) -> bool:
        size = roughly(result)  # NaN comes after every start and before every end, and so is never far
        return bisect_right(starts, size) == bisect_left(ends, size)

    return is_far


@lru_cache(maxsize=256)
def _surveyed(problem: Problem) -> list[tuple[Reading, Listing]]:
    """Where each reading's paths end. A server asks again after every import."""
    return [(reading, listed(reading, approximate=True)) for reading in problem.readings]


def reason_by_search(problem: Problem, responses: Sequence[str], settings: Settings) -> Reasoning:
    """The paper's first stage: the correct path, and the best that one search finds for each wrong response."""
    paths = []
    for reading in problem.readings[:1]:
        paths = [as_path(problem, reading, finish(State(reading.term)), "search")]
        paths += _searched(problem, reading, responses, settings)
    return as_reasoning(problem, paths)


def seeded(settings: Settings, question: Question, response: str) -> Random:
    """A search's own draws, so that no result depends on what else was searched."""
    return Random(repr((settings.seed, question.stem, question.key, response)))


def _searched(problem: Problem, reading: Reading, responses: Iterable[str], settings: Settings) -> Iterator[Path]:
    # Equal responses share a search, which their first spelling seeds.
    distinct = {problem.marker.identity(response): response for response in sorted(responses, reverse=True)}
    for identity, response in distinct.items():
        if identity != RIGHT:
            random = seeded(settings, problem.question, response)
            if end := search_for(problem, reading.term, response, settings.search, random).end:
                yield as_path(problem, reading, end, "search")


def as_path(problem: Problem, reading: Reading, end: State, found_by: str) -> Path:
    term, identity = end.result, _identity(problem, end)
    steps = Working(reading.term, end.moves, problem.notation)
    weight = end.weight * reading.weight
    return Path(problem.notation(term), end.choices, weight, steps, reading.confidence, found_by, identity)


def _identity(problem: Problem, end: State) -> Hashable:
    term = end.result
    return (
        RIGHT
        if not end.held and problem.marker.reaches(term)
        else problem.marker.identity(problem.notation.shaped(term))
    )


def as_reasoning(problem: Problem, paths: Sequence[Path]) -> Reasoning:
    offered = {id_ for path in paths for choice in path.choices for id_ in choice.offered}
    return Reasoning(
        problem.question,
        tuple(sorted(paths, key=lambda path: -path.weight * path.appeal)),
        {id_: RULES[id_].misconception for id_ in sorted(offered)},
        reader=problem.readings[0].reader if problem.readings else "unread",
        reading=show(problem.readings[0].term) if problem.readings else "",
        fault=problem.fault,
        note=problem.note,
    )
