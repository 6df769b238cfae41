"""Questions that test the misconceptions which no rule acts out: plans' turns, and unnamed patterns."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, zip_longest

from misstep.engine.paths import reason
from misstep.engine.patterns.paths import Pattern, pattern_with_id
from misstep.engine.plans.turns import FOUND_BY, LIBRARY
from misstep.quizzes.writing.analysis import AnalysedQuestion
from misstep.quizzes.writing.variant_pool import VariantPool, pool_for
from misstep.reading import read_problem
from misstep.records import Misconception, Question
from misstep.records.reasoning import PATTERN_PREFIX

QUESTIONS_TRIED = 3
"""For each misconception, at most this many of the questions that showed it are tried."""


def has_a_plan(question: Question) -> bool:
    """Whether it has a plan of its own, or is read by one from the library."""
    return bool(question.plan or read_problem(question).plan)


def patterns_among(evidence: Mapping[str, Sequence[Question]]) -> list[Pattern]:
    """The unnamed patterns among some misconceptions, from the questions that showed each, by its id."""
    patterns = (
        pattern_with_id(id_, map(read_problem, questions[:QUESTIONS_TRIED]))
        for id_, questions in evidence.items()
        if id_.startswith(PATTERN_PREFIX)
    )
    return [pattern for pattern in patterns if pattern]


def revealed_without_rules(question: Question, patterns: Sequence[Pattern]) -> list[Misconception]:
    """The misconceptions whose turns give a wrong answer to a question, likeliest first, then the patterns that do."""
    by_patterns = [pattern.misconception for pattern in patterns if pattern.way_through(read_problem(question))]
    if not has_a_plan(question):
        return by_patterns
    reasoning = reason(read_problem(question))
    ids = (id_ for path in reasoning.paths if path.found_by in (FOUND_BY, LIBRARY) for id_ in path.misconceptions)
    return [reasoning.misconceptions[id_] for id_ in dict.fromkeys(ids)] + by_patterns


def variants_testing(
    evidence: Mapping[str, Sequence[Question]],
    patterns: Sequence[Pattern],
    *,
    count: int,
    seed: int,
    old_stems: Collection[str],
) -> list[tuple[VariantPool, AnalysedQuestion]]:
    """Up to `count` variants of the questions that showed some misconceptions, which are given by id, weightiest first.

    Each such question is used once before any is used twice.
    """
    targets: dict[VariantPool, str] = {}
    covered: set[str] = set()
    for id_, questions in evidence.items():
        if len(targets) == count:
            break
        if id_ not in covered and (pool := _first_pool_revealing(id_, questions, patterns, seed)):
            targets[pool] = id_
            covered |= _revealed_ids(pool.template.question, patterns)
    seen, by_pool = set(old_stems), []
    for pool, id_ in targets.items():
        pool.fill(math.ceil(count / len(targets)), seen)
        seen |= {variant.question.stem for variant in pool.variants}
        by_pool.append(_variants_revealing(id_, pool, patterns))
    return list(islice((pick for picks in zip_longest(*by_pool) for pick in picks if pick), count))


def _variants_revealing(
    id_: str, pool: VariantPool, patterns: Sequence[Pattern]
) -> Iterator[tuple[VariantPool, AnalysedQuestion]]:
    for variant in pool.sound_variants():
        if id_ in _revealed_ids(variant.question, patterns):
            yield pool, variant


def _first_pool_revealing(
    id_: str, questions: Sequence[Question], patterns: Sequence[Pattern], seed: int
) -> VariantPool | None:
    usable = questions if id_.startswith(PATTERN_PREFIX) else filter(has_a_plan, questions)
    for question in islice(usable, QUESTIONS_TRIED):
        pool = pool_for(question, seed)
        if pool and not pool.template.why_fixed and id_ in _revealed_ids(question, patterns):
            return pool
    return None


def _revealed_ids(question: Question, patterns: Sequence[Pattern]) -> set[str]:
    return {misconception.id for misconception in revealed_without_rules(question, patterns)}
