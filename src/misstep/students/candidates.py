"""A new question's candidates: the wrong answers that its paths reach, the teacher wrote or classmates gave."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from misstep.maths import RIGHT, Marker, Notation, number
from misstep.records import Path, Reasoning
from misstep.records.reasoning import TRUSTED
from misstep.students.matching import identity_of

MOST_CANDIDATES = 100
MOST_PATHS = 8


@dataclass
class Candidate:
    """A wrong answer, with the paths to it, likeliest first, and how often classmates gave it to this very question."""

    text: str
    paths: list[Path] = field(default_factory=list)
    teachers: bool = False
    given: float = 0.0


def candidates_for(
    reasoning: Reasoning, classmates: Iterable[tuple[str, bool, float]], vetoed: Iterable[str]
) -> list[Candidate]:
    """`classmates` has each response to the very question, whether it was a chosen option, and its count.

    No candidate is right or vetoed, and no two are equal.
    """
    if reasoning.fault:
        return []
    question, marker = reasoning.question, Marker(reasoning.question)
    found: dict[Hashable, Candidate] = {}
    for text in question.distractors:
        found.setdefault(marker.identity(text), Candidate(text, teachers=True))
    for path in reasoning.paths:
        identity = identity_of(path, marker)
        # The printed text is what students see, so it is marked again as they would read it.
        if identity in found or (len(found) < MOST_CANDIDATES and marker.identity(path.answer) == identity):
            paths = found.setdefault(identity, Candidate(path.answer)).paths
            paths += [path][: MOST_PATHS - len(paths)]
    # Only where the key is known to be the one right answer can a classmate's other answer be trusted to be wrong.
    settled = RIGHT in found and any(path.confidence >= TRUSTED for path in found[RIGHT].paths)
    for response, chosen, count in classmates:
        identity, answer = marker.identity(response), marker.read(response)
        if identity not in found and chosen and not question.distractors:
            found[identity] = Candidate(response)
        elif identity not in found and settled and count > 1 and answer.unit == marker.key.unit:
            text = Notation(question.key, marker)(marker.bare(answer.term))
            if number(marker.bare(answer.term)) is not None and marker.identity(text) == identity:
                found[identity] = Candidate(text)
        if identity in found:
            found[identity].given += count
    barred = {RIGHT, *map(marker.identity, vetoed)}
    return [candidate for identity, candidate in found.items() if identity not in barred]
