"""Explaining one response, by a student about whom nothing else is known."""

from misstep.prototypes.matching import SIMPLIFIED, Matcher, guess_likelihood
from misstep.records import Explanation, Path, Reasoning, Step

BELIEVABLE = 0.08
"""The least probability, against the other paths and a guess, at which an explanation is given."""


def explanations_of(reasoning: Reasoning, response: str) -> list[tuple[Path, Explanation]]:
    """The believable paths to a wrong response, best first. Paths with the same misconceptions count as one."""
    matcher = Matcher(reasoning)
    if matcher.marker.is_right(response):
        return []
    rivals: dict[frozenset[str], list[tuple[Path, float, float]]] = {}
    for path, fit in matcher.matches(response, written=True, trusted=False):
        rivals.setdefault(frozenset(path.misconceptions), []).append((path, fit, path.weight * fit))
    total = guess_likelihood(0) + sum(chance for paths in rivals.values() for *_, chance in paths)
    found = []
    for paths in rivals.values():
        path, fit, _ = paths[0]
        probability = round(path.confidence * sum(chance for *_, chance in paths) / total, 3)
        if probability >= BELIEVABLE and path.misconceptions:
            steps = (*path.steps, *([Step(f"Simplify to {response}.", response)] if fit == SIMPLIFIED else []))
            taken = tuple(reasoning.misconceptions[id_] for id_ in path.misconceptions)
            found.append((path, Explanation(probability, taken, steps, path.found_by)))
    return sorted(found, key=lambda each: -(each[1].probability or 0))
