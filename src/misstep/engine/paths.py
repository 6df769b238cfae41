"""From a problem to its paths: the ways of working it out, right and wrong."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from misstep.engine.calculation import plain_calculation
from misstep.engine.errors import names_the_question_on_error
from misstep.engine.outcomes import is_mistaken, outcomes_of, route_order
from misstep.engine.plans.turns import with_turns, worked_turns
from misstep.engine.polynomials import tidy
from misstep.engine.registry import RULES
from misstep.engine.tree import EXACT_NOTATIONS, Listing, State, finish, list_paths, retraced, stuck_heads
from misstep.engine.working import Working
from misstep.maths import Term, show
from misstep.maths.terms import Dec
from misstep.maths.values import roughly
from misstep.problems import RIGHT, Marker, Problem, Reading, verdict_of
from misstep.records import Choice, Misconception, Path, Question, Reasoning, Settings, Verdict

FLOOR = 2.5e-4
"""The odds of the rarest path that is listed."""
BUDGET = 2_500
"""How many moves are spent on listing one reading."""
ROUNDING = 0.11
"""The largest relative error of two roundings to two figures: one to write a result like the key, one to mark it."""
_DEFAULTS = Settings()


@names_the_question_on_error
def reason(
    problem: Problem, responses: Sequence[str] = (), settings: Settings = _DEFAULTS, *, only_to_responses: bool = False
) -> Reasoning:
    """A problem's paths, likeliest first.

    Where a tree is too large to list whole, the tree search looks for each wrong response that was not reached.
    With `only_to_responses`, just the correct path and the paths that match a response are kept, which is much quicker.
    """
    identities = {response: problem.marker.identity(response) for response in responses}
    turns = list(worked_turns(problem))
    # A turn gives way to a rule with its answer. Unless it is the library's, its label is checked against every rule.
    wanted = {turn.answer: turn.identity for turn in turns} | identities
    lists_all = not only_to_responses or (problem.plan is not None and not problem.plan.name)
    paths: list[Path] = []
    for reading in problem.readings:
        listing = listing_of(reading) if lists_all else _listing_to(wanted, problem, reading)
        listed_paths = [as_path(problem, reading, end, "listing") for end in listing.ends]
        paths += listed_paths
        if not listing.complete:
            reached = {path.identity for path in listed_paths}
            unreached = [response for response, identity in identities.items() if identity not in reached]
            paths += _searched_paths(problem, reading, unreached, settings)
    reasoning = with_turns(problem, as_reasoning(problem, paths), turns)
    return replace(reasoning, identities=identities)


@names_the_question_on_error
def reason_by_search(problem: Problem, responses: Sequence[str], settings: Settings) -> Reasoning:
    """The paper's first stage: the correct path, and the best path that a search finds to each wrong response."""
    if not problem.readings:
        return as_reasoning(problem, ())
    reading = problem.readings[0]
    correct_path = as_path(problem, reading, finish(State(reading.term)), "search")
    return as_reasoning(problem, [correct_path, *_searched_paths(problem, reading, responses, settings)])


def listing_of(reading: Reading, compound_floor: float = 0.0, most_compound: float = math.inf) -> Listing:
    """The ends of a reading's paths, the correct one first."""
    floor, compound_floor = FLOOR / reading.weight, compound_floor / reading.weight
    return list_paths(
        reading.term, floor=floor, budget=BUDGET, compound_floor=compound_floor, most_compound=most_compound
    )


def seeded_random(settings: Settings, question: Question, response: str) -> Random:
    """A generator for one search alone, so that its result does not depend on what else was searched."""
    return Random(repr((settings.seed, question.stem, question.key, response)))


def as_path(problem: Problem, reading: Reading, end: State, found_by: str) -> Path:
    """The record of the path that finishes at `end`."""
    return Path(
        answer=problem.notation(end.result),
        choices=end.choices,
        weight=end.weight * reading.weight,
        steps=Working(reading.term, end.moves, problem.notation),
        confidence=problem.confidence_in(reading),
        found_by=found_by,
        identity=identity_of_result(problem, end.result, is_mistaken=bool(end.held)),
    )


def as_reasoning(problem: Problem, paths: Sequence[Path]) -> Reasoning:
    """The record of a problem with these paths."""
    return Reasoning(
        problem.question,
        tuple(sorted(paths, key=lambda path: -path.appeal)),
        misconceptions_offered(path.choices for path in paths),
        reader=problem.readings[0].reader if problem.readings else "unread",
        fault=problem.fault,
        note=problem.note,
    )


def misconceptions_offered(paths: Iterable[Sequence[Choice]]) -> dict[str, Misconception]:
    """Every misconception that is on offer among some paths' choices, by its id."""
    ids = {id_ for choices in paths for choice in choices for id_ in choice.offered}
    return {id_: RULES[id_].misconception for id_ in sorted(ids)}


def described(problem: Problem, reasoning: Reasoning) -> Reasoning:
    """The reasoning with what a teacher is told of a new question: how it was read, and what to check."""
    return replace(
        reasoning,
        reading=show(problem.readings[0].term) if problem.readings else "",
        calculation=plain_calculation(problem.readings[0].term) if problem.is_understood else None,
        check=problem.checks,
    )


def identity_of_result(problem: Problem, result: Term, *, is_mistaken: bool) -> Hashable:
    """The marker's identity for what a path comes to, as a student would write it."""
    if not is_mistaken and problem.marker.reaches(result):
        return RIGHT
    return problem.marker.identity(problem.notation.shaped(result))


def _listing_to(identities: Mapping[str, Hashable], problem: Problem, reading: Reading) -> Listing:
    """The correct end, and the ends that match a response. Only these are followed move by move."""
    outcomes = outcomes_of(reading.term, FLOOR / reading.weight)
    if outcomes is None:
        return listing_of(reading)
    wanted, is_far = set(identities.values()), _far_from(problem.marker, identities)
    correct_route = next(iter(outcomes.values()))[0]
    routes = [
        route
        for result, routes_to_result in outcomes.items()
        if not is_far(result) and stuck_heads(result) <= EXACT_NOTATIONS
        for route in routes_to_result
        if route != correct_route
        and identity_of_result(problem, tidy(result), is_mistaken=is_mistaken(route)) in wanted
    ]
    ends = retraced(reading.term, [correct_route, *sorted(routes, key=route_order)])
    return Listing([end for end in ends if end.answered], complete=True)


def _far_from(marker: Marker, identities: Mapping[str, Hashable]) -> Callable[[Term], bool]:
    """A quick test for results that no rounding could turn into the key or a response. They need not be marked."""
    key = marker.bare(marker.key.term)
    wrong = [marker.bare(marker.read(response).term) for response, identity in identities.items() if identity != RIGHT]
    if marker.key.unit or any(math.isnan(roughly(term)) for term in (key, *wrong)):
        return lambda _: False
    # A wrong result is rounded only to look like a decimal key.
    wrong_tolerance = ROUNDING if isinstance(key, Dec) else 1e-9
    targets = [(roughly(key), ROUNDING), *((roughly(term), wrong_tolerance) for term in wrong)]
    lows = sorted(target - tolerance * abs(target) for target, tolerance in targets)
    highs = sorted(target + tolerance * abs(target) for target, tolerance in targets)

    def is_far(result: Term) -> bool:
        # A value is outside every interval if as many have closed below it as have opened. For NaN, bisection finds
        # all of them opened and none closed, so a result with no value is never far.
        value = roughly(result)
        return bisect_right(lows, value) == bisect_left(highs, value)

    return is_far


def _searched_paths(problem: Problem, reading: Reading, responses: Iterable[str], settings: Settings) -> Iterator[Path]:
    from misstep.engine.tree_search import search_for  # Most runs list every tree whole.

    # Equal responses share one search, which is seeded by the spelling that sorts first.
    spellings = {problem.marker.identity(response): response for response in sorted(responses, reverse=True)}
    for identity, response in spellings.items():
        if verdict_of(identity) is Verdict.WRONG:
            random = seeded_random(settings, problem.question, response)
            if end := search_for(problem, reading.term, response, settings.search, random).end:
                yield as_path(problem, reading, end, "search")
