"""Explaining one response, from a student about whom nothing else is known."""

from misstep.problems import RIGHT
from misstep.prototypes.matching import SIMPLIFIED, Match, Matcher, guess_likelihood
from misstep.records import Explanation, Path, Reasoning, Step
from misstep.records.reasoning import TRUSTED

BELIEVABLE = 0.08
"""The least probability at which an explanation is given. Its rivals are the other paths and a guess."""


def explanations_of(reasoning: Reasoning, response: str) -> list[tuple[Path, Explanation]]:
    """The believable paths to a wrong response, best first. Paths with the same misconceptions count as one."""
    matcher = Matcher(reasoning)
    if matcher.identity(response) == RIGHT:
        return []
    rivals: dict[frozenset[str], list[Match]] = {}
    for match in matcher.matches(response, written=True, only_trusted=False):
        rivals.setdefault(frozenset(match.path.misconceptions), []).append(match)
    total = guess_likelihood(options=0) + sum(match.chance for matches in rivals.values() for match in matches)
    explanations = []
    for matches in rivals.values():
        path, fit = matches[0]
        probability = round(path.confidence * sum(match.chance for match in matches) / total, 3)
        if probability >= BELIEVABLE and path.misconceptions and path.confidence >= TRUSTED:
            steps = (*path.steps, *([Step(f"Simplify to {response}.", response)] if fit == SIMPLIFIED else []))
            misconceptions = tuple(reasoning.misconceptions[id_] for id_ in path.misconceptions)
            explanations.append((path, Explanation(probability, misconceptions, steps, path.found_by)))
    return sorted(explanations, key=lambda pair: -(pair[1].probability or 0))
