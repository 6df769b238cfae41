"""A stem as a task of the engine or a plan of the library, found by its wording and confirmed by its key."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from misstep.engine.rules.general.working_backwards import UNKNOWN, work_backwards
from misstep.maths import Term, fingerprint, number
from misstep.maths import terms as t
from misstep.problems import Problem, Reading
from misstep.problems.key import Kind
from misstep.reading.clues import Clues
from misstep.reading.kinds.kind import LibraryPlan, Task
from misstep.reading.kinds.matching import ANY_ROLE, STORY, KindMatch, KindMatcher, Models, left_out
from misstep.reading.kinds.plain_wordings import is_plainly_worded
from misstep.reading.learned.calibration import belief, significant_figures
from misstep.reading.learned.linear import SparseLinear
from misstep.reading.learned.weights import load_weights
from misstep.reading.mentions import Quantity
from misstep.reading.plans import reading_of_a_plan
from misstep.reading.readers.reading import GUESSED, confidence_from

LEAST_CHANCE = 5e-4
"""A match with less probability than this, before the key is looked at, is not tried."""
LEAST_CHANCE_UNCONFIRMED = 0.005
"""The same where the key confirms little: it is one of many right answers, or is a word such as "Yes"."""
NEGLIGIBLE = 2e-4
"""What the calibrators are told in place of a chance of nothing."""
MOST_TRIED = 40
MOST_KINDS_READ = 3
LEAST_CHANCE_BACKWARDS = 0.02
BACKWARDS = 0.8
"""The confidence in a likely formula, used backwards on all of the stem's quantities."""
PLAIN = 0.99
"""The confidence in a plainly worded task."""


class Tried(NamedTuple):
    match: KindMatch
    result: Term


@lru_cache(maxsize=4)
def matcher_of(clues: Clues, problem: Problem) -> KindMatcher:
    """It is remembered because several readers use it in turn."""
    return KindMatcher(clues, problem, _models())


@cache
def _models() -> Models:
    weights = load_weights("kinds")
    return Models(SparseLinear(weights, "kinds"), SparseLinear(weights, "roles"))


def kind_readings(matcher: KindMatcher) -> Iterator[Reading]:
    """The tasks and plans that the stem may set. A plan that misses the key is given as its result alone."""
    problem, weights = matcher.problem, load_weights("kinds")
    tried = tried_matches(matcher)
    reaching = reaching_by_kind(tried, problem)[:MOST_KINDS_READ]
    confidences = {
        matches[0].kind: confidence_from(belief(signs(matches, reaching, tried, matcher), weights))
        for matches in reaching
    }
    for match, result in tried:
        kind, confidence = match.kind, confidences.get(match.kind, GUESSED * match.chance)
        if isinstance(kind, Task):
            is_plain = is_plainly_worded(match, matcher.clues, weights["plain phrases"])
            is_plain = is_plain and _is_in_the_asked_unit(match, matcher)
            confidence = PLAIN if is_plain else confidence
            yield Reading(kind.term(match.used), "vocabulary", match.chance, confidence, literal=is_plain)
        elif any(match is matches[0] for matches in reaching):
            reading = reading_of_a_plan(kind.plan(match.used, problem), problem)
            yield reading._replace(reader="library", weight=match.chance, confidence=confidence)
        elif not problem.marker.reaches(result):
            yield Reading(result, "library", match.chance, GUESSED)


@lru_cache(maxsize=4)
def tried_matches(matcher: KindMatcher) -> list[Tried]:
    """The likeliest matches that come to a result, best first."""
    instruction, key = matcher.problem.instruction, matcher.problem.key
    is_in_words = key.kind is Kind.WORDS and not any(map(str.isdigit, key.text))
    least_chance = LEAST_CHANCE_UNCONFIRMED if instruction.has_an_arbitrary_key or is_in_words else LEAST_CHANCE
    has_a_key = bool(matcher.problem.question.key)
    matches = [
        match
        for kind, chance in matcher.likeliest_kinds(least_chance)
        if has_a_key or isinstance(kind, Task)
        for match in matcher.matches(kind, chance)
        if match.chance >= least_chance
    ]
    best = heapq.nlargest(MOST_TRIED, matches, key=lambda match: match.chance)
    results = (match.kind.result(match.used, matcher.problem) for match in best)
    tried = (Tried(match, result) for match, result in zip(best, results, strict=True) if result is not None)
    return [attempt for attempt in tried if not _is_padded(attempt, matcher.problem)]


def _is_padded(tried: Tried, problem: Problem) -> bool:
    """Whether a match comes near the key only because a number that the stem merely implies is lost in the rounding.

    The diagonal of a cuboid of 80 by 60 by 1 rounds to that of a rectangle of 80 by 60.
    """
    match, result = tried
    implied = [quantity for quantity in match.used if quantity.spare and t.is_number(quantity.term)]
    if not implied or number(result) == number(problem.key.value) or not problem.marker.reaches(result):
        return False
    for idle in implied:
        without = [quantity._replace(term=t.Whole(0)) if quantity is idle else quantity for quantity in match.used]
        if (rest := match.kind.result(without, problem)) is not None and problem.marker.reaches(rest):
            return True
    return False


def reaching_by_kind(tried: Sequence[Tried], problem: Problem) -> list[list[KindMatch]]:
    """The matches that reach the key, with a list for each kind, likeliest first."""
    by_kind = defaultdict(list)
    for match, result in tried if problem.question.key else ():
        if problem.marker.reaches(result):
            by_kind[match.kind].append(match)
    return sorted(by_kind.values(), key=_chance, reverse=True)


def signs(
    matches: list[KindMatch], reaching: list[list[KindMatch]], tried: Sequence[Tried], matcher: KindMatcher
) -> list[float]:
    """What the calibrators are told of one kind's matches."""
    best, key = matches[0], number(matcher.problem.key.value)
    reached = {id(match) for others in reaching for match in others}
    missing = [match.chance for match, _ in tried if id(match) not in reached]
    return [
        math.log(best.kind_chance),
        matcher.score_of(best.kind.name),
        math.log(best.kind_chance / matcher.highest_chance),
        math.log(sum(match.fit for match in matches)),
        math.log(_chance(matches) / sum(map(_chance, reaching))),
        math.log(max(missing, default=NEGLIGIBLE)),
        math.log(matcher.chance_of(STORY) + NEGLIGIBLE),
        *matcher.familiarity(best.kind.name),
        min(len(best.left_out), 4),
        max((matcher.role_score(given, best.pool, [ANY_ROLE]) for given in best.left_out), default=-2),
        min(len(best.used), 5),
        sum(quantity.spare for quantity in best.used),
        isinstance(best.kind, LibraryPlan),
        math.log(len(matcher.clues.tokens)),
        5 if key is None else significant_figures(key),
        any(quantity.term == matcher.problem.key.value for quantity in best.pool),
        len(best.used) == 1,
        len(best.used) > 2,
        len(reaching),
    ]


def backward_readings(matcher: KindMatcher) -> Iterator[Reading]:
    """Formulae that give one of the stem's quantities when the key is put into them."""
    problem = matcher.problem
    key = Quantity(problem.key.value, None, range(-1, 0), spare=True)
    for task, chance in matcher.likeliest_kinds(LEAST_CHANCE_BACKWARDS) if t.is_number(key.term) else ():
        if not (isinstance(task, Task) and task.is_formula):
            continue
        pool = matcher.pools(task)[0]
        for _, used in matcher.fillings(task, [key, *pool], MOST_TRIED):
            result = task.result(used, problem) if key in used else None
            for given in left_out(used, pool) if result is not None else ():
                if fingerprint(result) == fingerprint(task.operand(given)):
                    formula = task.method(*(UNKNOWN if quantity is key else quantity.term for quantity in used))
                    confidence = GUESSED if left_out([*used, given], pool) else BACKWARDS
                    yield Reading(work_backwards(formula, given.term), "vocabulary", chance, confidence)


def _chance(matches: list[KindMatch]) -> float:
    return sum(match.chance for match in matches)


def _is_in_the_asked_unit(match: KindMatch, matcher: KindMatcher) -> bool:
    """Where the stem mixes units and the key has none, the answer's unit is in doubt."""
    pools = matcher.pools(match.kind)
    return match.pool == pools[0] and (len(pools) == 1 or matcher.problem.key.unit is not None)
