"""A new question's candidates: the wrong answers that its paths reach, the teacher wrote or classmates gave."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from misstep.engine.working.endings import ending_on
from misstep.maths import number
from misstep.maths.caching import recalled
from misstep.problems import RIGHT, Problem, verdict_of
from misstep.prototypes.matching import CachedMarker
from misstep.reading import read_problem
from misstep.records import Path, Question, Reasoning, Step, Verdict
from misstep.records.reasoning import TRUSTED

MOST_CANDIDATES = 100
"""This many come from paths, and as many again from classmates."""
MOST_PATHS = 8
MARKED_AT_ONCE = 8
"""The texts of this many of the likeliest candidates are marked at once. Any other is marked before it is shown."""

STRAY = 0.9
"""How much of the first sighting of a written answer that no path reaches is put down to chance."""


class PastAnswer(NamedTuple):
    """A distinct answer to the very question: its row, the response, whether it was chosen, and its total weight."""

    answer: int
    response: str
    chosen: bool
    weight: float


class Printed(NamedTuple):
    """A candidate as students would see it, and the identity of the answer that it is meant to be."""

    text: str
    identity: Hashable
    marker: CachedMarker

    def reads_as_meant(self) -> bool:
        """Whether the text is marked as that answer. Only then may it be shown."""
        return self.marker.identity(self.text) == self.identity


@dataclass
class Candidate:
    """A wrong answer, with the paths to it, likeliest first, and the class's `answers` that were this one."""

    printed: Printed
    paths: list[Path] = field(default_factory=list)
    teachers: bool = False
    given: float = 0.0
    answers: list[int] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.printed.text


def candidates_for(reasoning: Reasoning, classmates: Iterable[PastAnswer], vetoed: Iterable[str]) -> list[Candidate]:
    """No candidate is right, vetoed or an abstention, and no two are equal. `classmates` come commonest first."""
    if reasoning.fault:
        return []
    question, marker = reasoning.question, CachedMarker(reasoning)
    candidates: dict[Hashable, Candidate] = {}
    for text in question.distractors:
        identity = marker.identity(text)
        candidates.setdefault(identity, Candidate(Printed(text, identity, marker), teachers=True))
    for path in reasoning.paths:
        identity = marker.identity_of(path)
        if (candidate := candidates.get(identity)) is None:
            printed, can_wait = Printed(path.answer, identity, marker), len(candidates) >= MARKED_AT_ONCE
            if len(candidates) < MOST_CANDIDATES and ((can_wait and identity != RIGHT) or printed.reads_as_meant()):
                candidates[identity] = Candidate(printed, [path])
        elif len(candidate.paths) < MOST_PATHS:
            candidate.paths.append(path)
    # Only where the key is known to be right can a classmate's written answer be trusted to be wrong.
    is_settled = RIGHT in candidates and any(path.confidence >= TRUSTED for path in candidates[RIGHT].paths)
    for answer, response, chosen, weight in classmates:
        identity, problem = marker.identity(response), read_problem(question)
        if identity in candidates and not candidates[identity].printed.reads_as_meant():
            del candidates[identity]
        if identity not in candidates and len(candidates) < 2 * MOST_CANDIDATES and problem.is_safe_to_offer(identity):
            if chosen and not question.distractors:
                candidates[identity] = Candidate(Printed(response, identity, marker))
            elif is_settled and (rewritten := _in_the_keys_notation(response, problem)):
                given = 0 if chosen else -STRAY * min(weight, 1)
                candidates[identity] = Candidate(Printed(rewritten, identity, marker), given=given)
        if identity in candidates:
            candidates[identity].given += weight
            candidates[identity].answers.append(answer)
    barred = {RIGHT, *map(marker.identity, vetoed)}
    return [
        candidate
        for identity, candidate in candidates.items()
        if identity not in barred and verdict_of(identity) is not Verdict.ABSTAINED
    ]


def written_ahead(reasoning: Reasoning, count: int) -> Reasoning:
    """The same reasoning, with the teacher's options and the likeliest `count` others marked and their working written.

    It can then be sent to a process that has not read the question.
    """
    identities: dict[str, Hashable] = {}
    identify_and_record = partial(recalled, identities, make=CachedMarker(reasoning).identity)
    candidates = candidates_for(replace(reasoning, identify=identify_and_record), classmates=(), vetoed=())
    likeliest_first = sorted(candidates, key=lambda candidate: -sum(path.appeal for path in candidate.paths))
    others = (other for other in likeliest_first if not other.teachers and other.printed.reads_as_meant())
    shown = [*(candidate for candidate in candidates if candidate.teachers), *islice(others, count)]
    best_paths = [(candidate.paths[0], candidate.text) for candidate in shown if candidate.paths]
    written = {id(path): path._replace(steps=working_to(text, path, reasoning.question)) for path, text in best_paths}
    paths = tuple(written.get(id(path), path) for path in reasoning.paths)
    return replace(reasoning, paths=paths, identities=identities)


def working_to(text: str, path: Path, question: Question) -> tuple[Step, ...]:
    """A path's steps, carried on to an option's text if that has the same value in another form, as 3/9 is for 6/18."""
    steps = tuple(path.steps)
    if not steps or path.answer == text or steps[-1].result != path.answer:
        return steps
    return ending_on(steps, text, read_problem(question).marker)


def _in_the_keys_notation(response: str, problem: Problem) -> str | None:
    """A response as an option, if it is a number in the key's unit."""
    answer = problem.marker.read(response)
    if answer.unit != problem.key.unit or number(term := problem.key.bare(answer.term)) is None:
        return None
    text = problem.notation(term)
    return text if problem.marker.identity(text) == problem.marker.identity(response) else None
