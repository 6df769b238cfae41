"""Which changed procedures a student really follows. Among hundreds, one reproduces almost any answer by luck."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice
from operator import attrgetter
from typing import NamedTuple

from misstep.engine.patterns.paths import Pattern, scopes_of
from misstep.engine.patterns.procedures import procedures_reaching
from misstep.engine.registry import RULES
from misstep.problems import RIGHT, Problem

CONSISTENCY = 0.6
"""How often a student who has a pattern follows it."""
COINCIDENCE = 0.01
"""The chance that any other student gives its answer, beyond the chance that the catalogue gives that answer."""
PRIOR_ODDS = 0.002
"""The prior odds of one change to the right method. They are multiplied by the odds of each misconception beside it."""

MOST_ANSWERS_SEARCHED = 8
MOST_PROCEDURES = 6
"""The candidates for a student are the first few procedures that reach each of their latest missed answers."""
MOST_PATTERNS = 30


class Support(NamedTuple):
    """How well a student's answers bear a pattern out."""

    log_odds: float
    questions: int  # how many different ones it reproduces their answer to

    def reaches(self, least: "Support") -> bool:
        return self.log_odds >= least.log_odds and self.questions >= least.questions


TENTATIVE = Support(log_odds=math.log(0.1), questions=2)
"""With this much support, a pattern may suggest options."""
ESTABLISHED = Support(log_odds=math.log(4), questions=3)
"""With this much from some student, it can also be diagnosed."""


class Attempt(NamedTuple):
    """One of a student's responses."""

    lesson: int
    problem: Problem
    response: str
    identity: Hashable
    chance: float  # of this response by the catalogue's paths, or by choosing among options
    is_searched: bool  # whether it is a wrong answer that the catalogue misses, whose procedures are to be looked up


def find_patterns(students: Iterable[Sequence[Attempt]]) -> list[Pattern]:
    """The patterns of some students, established ones first. Each student's attempts are in order of time."""
    followers: Counter[Pattern] = Counter()
    established: set[Pattern] = set()
    for attempts in students:
        while best := _likeliest(attempts, established):
            pattern, support = best
            followers[pattern] += 1
            if support.reaches(ESTABLISHED):
                established.add(pattern)
            attempts = [attempt for attempt in attempts if not _reproduces(pattern, attempt)]
    ranked = sorted(followers, key=lambda pattern: (pattern not in established, -followers[pattern]))
    return [pattern._replace(is_tentative=pattern not in established) for pattern in ranked[:MOST_PATTERNS]]


def _likeliest(attempts: Sequence[Attempt], established: set[Pattern]) -> tuple[Pattern, Support] | None:
    """A classmate's pattern comes before any other, so that one habit does not get two descriptions."""
    wrong = [attempt for attempt in attempts if attempt.identity != RIGHT]
    mistakes = Counter(scope for attempt in wrong for scope in scopes_of(attempt.problem))
    searched = [
        attempt
        for attempt in reversed(attempts)
        if attempt.is_searched and any(mistakes[scope] >= TENTATIVE.questions for scope in scopes_of(attempt.problem))
    ][:MOST_ANSWERS_SEARCHED]
    shared = [pattern for pattern in sorted(established) if any(_reproduces(pattern, attempt) for attempt in searched)]
    for candidates in (shared, dict.fromkeys(_candidates(searched))):
        supports = ((pattern, _support(pattern, attempts, wrong)) for pattern in candidates)
        if supported := [(pattern, support) for pattern, support in supports if support.reaches(TENTATIVE)]:
            return max(supported, key=lambda pair: pair[1].log_odds)
    return None


def _candidates(attempts: Iterable[Attempt]) -> Iterator[Pattern]:
    for attempt in attempts:
        for procedure in islice(procedures_reaching(attempt.problem, attempt.response), MOST_PROCEDURES):
            yield from (Pattern(procedure, scope) for scope in scopes_of(attempt.problem))


def _reproduces(pattern: Pattern, attempt: Attempt) -> bool | None:
    """None if the attempt does not test the pattern."""
    followed = pattern.way_through(attempt.problem)
    return followed.identity == attempt.identity if followed else None


def _support(pattern: Pattern, attempts: Sequence[Attempt], wrong: Sequence[Attempt]) -> Support:
    """The odds are those of the best run of lessons, so that a pattern that was dropped is still found, and cleared."""
    questions = len({attempt.problem.readings[0].term for attempt in wrong if _reproduces(pattern, attempt)})
    if questions < TENTATIVE.questions:
        return Support(-math.inf, questions)

    def log_ratio(attempt: Attempt) -> float:
        if (is_reproduced := _reproduces(pattern, attempt)) is None:
            return 0
        return math.log(1 - CONSISTENCY + CONSISTENCY * is_reproduced / (attempt.chance + COINCIDENCE))

    by_lesson = (sum(map(log_ratio, lesson)) for _, lesson in groupby(attempts, key=attrgetter("lesson")))
    best_run = max(accumulate(by_lesson, lambda run, lesson: max(run, 0) + lesson))
    rule_odds = (min(RULES[id_].misconception.odds, 1) for id_ in pattern.procedure.rules)
    return Support(best_run + math.log(PRIOR_ODDS * math.prod(rule_odds)), questions)
