"""A new question's candidates: the wrong answers that its paths reach, the teacher wrote or classmates gave."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from misstep.maths import number
from misstep.problems import RIGHT, Problem
from misstep.problems.words import abstains
from misstep.prototypes.matching import CachedMarker
from misstep.reading import read_problem
from misstep.records import Path, Reasoning
from misstep.records.reasoning import TRUSTED

MOST_CANDIDATES = 100
"""This many come from paths, and as many again from classmates."""
MOST_PATHS = 8

STRAY = 0.9
"""How much of the first sighting of a written answer that no path reaches is put down to chance."""


class PastAnswer(NamedTuple):
    """A distinct answer to the very question: its row, the response, whether it was chosen, and its total weight."""

    answer: int
    response: str
    chosen: bool
    weight: float


@dataclass
class Candidate:
    """A wrong answer, with the paths to it, likeliest first, and the class's `answers` that were this one."""

    text: str
    paths: list[Path] = field(default_factory=list)
    teachers: bool = False
    given: float = 0.0
    answers: list[int] = field(default_factory=list)


def candidates_for(reasoning: Reasoning, classmates: Iterable[PastAnswer], vetoed: Iterable[str]) -> list[Candidate]:
    """No candidate is right, vetoed or an abstention, and no two are equal. `classmates` come commonest first."""
    if reasoning.fault:
        return []
    question, marker = reasoning.question, CachedMarker(reasoning)
    candidates: dict[Hashable, Candidate] = {}
    for text in question.distractors:
        candidates.setdefault(marker.identity(text), Candidate(text, teachers=True))
    for path in reasoning.paths:
        identity = marker.identity_of(path)
        # The printed text is what students see, so it is marked again as they would read it.
        if identity in candidates or (len(candidates) < MOST_CANDIDATES and marker.identity(path.answer) == identity):
            paths = candidates.setdefault(identity, Candidate(path.answer)).paths
            paths += [path][: MOST_PATHS - len(paths)]
    # Only where the key is known to be right can a classmate's written answer be trusted to be wrong.
    is_settled = RIGHT in candidates and any(path.confidence >= TRUSTED for path in candidates[RIGHT].paths)
    for answer, response, chosen, weight in classmates:
        identity, problem = marker.identity(response), read_problem(question)
        if identity not in candidates and len(candidates) < 2 * MOST_CANDIDATES and problem.is_safe_to_offer(identity):
            if chosen and not question.distractors:
                candidates[identity] = Candidate(response)
            elif is_settled and (rewritten := _in_the_keys_notation(response, problem)):
                candidates[identity] = Candidate(rewritten, given=0 if chosen else -STRAY * min(weight, 1))
        if identity in candidates:
            candidates[identity].given += weight
            candidates[identity].answers.append(answer)
    barred = {RIGHT, *map(marker.identity, vetoed)}
    return [
        candidate
        for identity, candidate in candidates.items()
        if identity not in barred and not abstains(candidate.text)
    ]


def marked_ahead(reasoning: Reasoning) -> Reasoning:
    """The same reasoning, with the marking done that `candidates_for` will need. Any process can do this part."""
    marker = CachedMarker(reasoning)
    firsts: dict[Hashable, str] = {}
    for path in reasoning.paths:
        firsts.setdefault(marker.identity_of(path), path.answer)
    texts = [*reasoning.question.distractors, *[*firsts.values()][:MOST_CANDIDATES]]
    return replace(reasoning, identities={text: marker.identity(text) for text in texts})


def _in_the_keys_notation(response: str, problem: Problem) -> str | None:
    """A response as an option, if it is a number in the key's unit."""
    answer = problem.marker.read(response)
    if answer.unit != problem.key.unit or number(term := problem.key.bare(answer.term)) is None:
        return None
    text = problem.notation(term)
    return text if problem.marker.identity(text) == problem.marker.identity(response) else None
