"""Which changed procedures a student really follows. Among hundreds, one reproduces almost any answer by luck."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from misstep.engine.patterns.paths import Pattern, scopes_of
from misstep.engine.patterns.procedures import follow, procedures_by_answer
from misstep.engine.registry import RULES
from misstep.problems import Problem

CONSISTENCY = 0.6
"""How often a student who has a pattern follows it."""
COINCIDENCE = 0.01
"""The chance that any other student gives its answer, beyond the chance that the catalogue gives that answer."""
PRIOR_ODDS = 0.002
"""The prior odds of one change to the right method. They are multiplied by the odds of each misconception beside it."""
LEAST_REPRODUCED = 2
MOST_PATTERNS = 30


class Attempt(NamedTuple):
    """One of a student's responses."""

    lesson: int
    problem: Problem
    identity: Hashable
    chance: float  # of this response from the catalogue's paths, or from choosing among options
    is_searched: bool  # whether it is a wrong answer that the catalogue misses, and its procedures are to be looked up


def find_patterns(students: Iterable[Sequence[Attempt]]) -> list[Pattern]:
    """The patterns that are likelier than not for some student. Each student's attempts are in order of time."""
    patterns: list[Pattern] = []
    for attempts in students:
        while len(patterns) < MOST_PATTERNS and (best := _likeliest(attempts, patterns)):
            patterns += [best] * (best not in patterns)
            attempts = [attempt for attempt in attempts if not _reproduces(best, attempt)]
    return patterns


def _likeliest(attempts: Sequence[Attempt], known: Sequence[Pattern]) -> Pattern | None:
    """A pattern that a classmate has already shown comes first, so that one habit does not get two descriptions."""
    searched = [attempt for attempt in attempts if attempt.is_searched]
    shared = [pattern for pattern in known if any(_reproduces(pattern, attempt) for attempt in searched)]
    for patterns in (shared, dict.fromkeys(_candidates(searched))):
        log_odds = {pattern: _log_odds(pattern, attempts) for pattern in patterns}
        if max(log_odds.values(), default=0) > 0:
            return max(log_odds, key=log_odds.__getitem__)
    return None


def _candidates(attempts: Iterable[Attempt]) -> Iterator[Pattern]:
    for attempt in attempts:
        for procedure in procedures_by_answer(attempt.problem).get(attempt.identity, ()):
            yield from (Pattern(procedure, scope) for scope in scopes_of(attempt.problem))


def _reproduces(pattern: Pattern, attempt: Attempt) -> bool | None:
    """None if the attempt does not test the pattern."""
    followed = pattern.scope in scopes_of(attempt.problem) and follow(attempt.problem, pattern.procedure)
    return followed.identity == attempt.identity if followed else None


def _log_odds(pattern: Pattern, attempts: Sequence[Attempt]) -> float:
    """The posterior log odds that the student had the pattern, over the run of lessons that best supports it."""
    tested = [attempt for attempt in attempts if _reproduces(pattern, attempt) is not None]
    if len({attempt.problem.readings[0].term for attempt in tested if _reproduces(pattern, attempt)}) < LEAST_REPRODUCED:
        return -math.inf

    def log_ratio(attempt: Attempt) -> float:
        fit = 1 / (attempt.chance + COINCIDENCE) if _reproduces(pattern, attempt) else 0
        return math.log(1 - CONSISTENCY + CONSISTENCY * fit)

    by_lesson = (sum(map(log_ratio, lesson)) for _, lesson in groupby(tested, key=attrgetter("lesson")))
    best_run = max(accumulate(by_lesson, lambda run, lesson: max(run, 0) + lesson))
    rule_odds = (min(RULES[id_].misconception.odds, 1) for id_ in pattern.procedure.rules)
    return best_run + math.log(PRIOR_ODDS * math.prod(rule_odds))
