"""A model's routes as paths, so that they enter the same prototypes as the exact reasoner's."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from math import prod

from misstep.llm.auto.exploring import Route, Survey
from misstep.problems import RIGHT
from misstep.records import CORRECT, Choice, Misconception, Path, Reasoning, Step

FOUND_BY = "model search"
CONFIDENCE = 0.7
"""The trust in a model that reached the key unaided."""


def with_routes(
    reasoning: Reasoning, survey: Survey, meanings: Mapping[str, Misconception], *, only: Collection[str] | None = None
) -> Reasoning:
    """Reasoning with a survey's paths added. Where the rules have read it already, `only` names the answers wanted.

    A model's working has no forks to tell apart, so the question is one fork, which offers every mistake found on it.
    """
    identity = survey.marker.identity
    kept: dict[tuple[object, tuple[str, ...]], Route] = {}
    for route in sorted(survey.routes, key=lambda route: -route.plausibility):
        if only is None or identity(route.answer) in map(identity, only):
            kept.setdefault((identity(route.answer), tuple(meanings[name].id for name in route.mistakes)), route)
    if not kept:
        return reasoning
    found = {meanings[name].id: meanings[name] for route in kept.values() for name in route.mistakes}
    odds = {CORRECT: 1.0} | {id_: each.odds for id_, each in found.items()}
    total, ways = sum(odds.values()), Counter(ids for _, ids in kept)

    def choice(taken: str) -> Choice:
        return Choice((survey.concept, ""), tuple(sorted(found)), taken)

    paths = []
    for (reached, ids), route in kept.items():
        weight = route.plausibility * prod(odds[id_] / total for id_ in ids) / ways[ids]
        steps = working(route, meanings)
        paths.append(Path(route.answer, tuple(map(choice, ids)), weight, steps, CONFIDENCE, FOUND_BY, reached))
    # Every right answer must pass the fork too, so that it counts against these misconceptions.
    if only is None:
        steps = tuple(line.step() for line in survey.right)
        right = Path(reasoning.question.key, (choice(CORRECT),), 1 / total, steps, CONFIDENCE, FOUND_BY, RIGHT)
        reasoning = replace(reasoning, paths=(right, *reasoning.paths), reader=FOUND_BY, reading="")
        paths += reasoning.paths
    else:
        paths += [
            path._replace(choices=(*path.choices, choice(CORRECT))) if path.identity == RIGHT else path
            for path in reasoning.paths
        ]
    ordered = tuple(sorted(paths, key=lambda path: -path.weight))
    return replace(reasoning, paths=ordered, misconceptions={**reasoning.misconceptions, **found})


def working(route: Route, meanings: Mapping[str, Misconception]) -> tuple[Step, ...]:
    steps = [move.line.step(meanings[move.mistake].id if move.mistake else None) for move in route.moves]
    if route.moves[-1].rest:
        steps.append(Step("Stop here.", route.answer, meanings[route.mistakes[-1]].id))
    return tuple(steps)
