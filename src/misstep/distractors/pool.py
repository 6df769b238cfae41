"""A new question's candidates: the wrong answers that its paths reach, the teacher wrote or classmates gave."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from misstep.maths import number
from misstep.problems import RIGHT, Marker, Notation
from misstep.problems.abstaining import abstains
from misstep.prototypes.matching import CachedMarker
from misstep.records import Path, Reasoning
from misstep.records.reasoning import TRUSTED

MOST_CANDIDATES = 100
"""From paths, and as many again from classmates."""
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
    question, marks = reasoning.question, CachedMarker(reasoning)
    found: dict[Hashable, Candidate] = {}
    for text in question.distractors:
        found.setdefault(marks.identity(text), Candidate(text, teachers=True))
    for path in reasoning.paths:
        identity = marks.identity_of(path)
        # The printed text is what students see, so it is marked again as they would read it.
        if identity in found or (len(found) < MOST_CANDIDATES and marks.identity(path.answer) == identity):
            paths = found.setdefault(identity, Candidate(path.answer)).paths
            paths += [path][: MOST_PATHS - len(paths)]
    # Only where the key is known to be the one right answer can a classmate's other answer be trusted to be wrong.
    settled = RIGHT in found and any(path.confidence >= TRUSTED for path in found[RIGHT].paths)
    for answer, response, chosen, weight in classmates:
        identity = marks.identity(response)
        if identity not in found and len(found) < 2 * MOST_CANDIDATES:
            if chosen and not question.distractors:
                found[identity] = Candidate(response)
            elif settled and (rewritten := _in_the_keys_look(response, question.key, marks.marker)):
                found[identity] = Candidate(rewritten, given=0 if chosen else -STRAY * min(weight, 1))
        if identity in found:
            found[identity].given += weight
            found[identity].answers.append(answer)
    barred = {RIGHT, *map(marks.identity, vetoed)}
    return [each for identity, each in found.items() if identity not in barred and not abstains(each.text)]


def marked_ahead(reasoning: Reasoning) -> Reasoning:
    """The same reasoning, with the marking done that `candidates_for` will need. Any process can do this part."""
    marks = CachedMarker(reasoning)
    firsts: dict[Hashable, str] = {}
    for path in reasoning.paths:
        firsts.setdefault(marks.identity_of(path), path.answer)
    texts = [*reasoning.question.distractors, *[*firsts.values()][:MOST_CANDIDATES]]
    return replace(reasoning, identities={text: marks.identity(text) for text in texts})


def _in_the_keys_look(response: str, key: str, marker: Marker) -> str | None:
    """A response as an option, if it is a number in the key's unit."""
    answer = marker.read(response)
    if answer.unit != marker.key.unit or number(term := marker.bare(answer.term)) is None:
        return None
    text = Notation(key, marker)(term)
    return text if marker.identity(text) == marker.identity(response) else None
