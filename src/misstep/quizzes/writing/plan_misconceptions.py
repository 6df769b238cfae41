"""The misconceptions that only a plan's turns act out, and questions that test them."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import islice, zip_longest

from misstep.engine.paths import reason
from misstep.engine.plans.turns import FOUND_BY, LIBRARY
from misstep.quizzes.writing.analysis import AnalysedQuestion
from misstep.quizzes.writing.plan_templates import template_of
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.quizzes.writing.variant_pool import VariantPool
from misstep.reading import read_problem
from misstep.records import Misconception, Question

QUESTIONS_TRIED = 3
"""For each misconception, at most this many of the questions that showed it are tried."""


def has_a_plan(question: Question) -> bool:
    """Whether it has a plan of its own, or is read by one from the library."""
    return bool(question.plan or read_problem(question).plan)


def revealed_by_plan(question: Question) -> list[Misconception]:
    """The misconceptions whose turns give a wrong answer to a question, likeliest first."""
    if not has_a_plan(question):
        return []
    reasoning = reason(read_problem(question))
    ids = (id_ for path in reasoning.paths if path.found_by in (FOUND_BY, LIBRARY) for id_ in path.misconceptions)
    return [reasoning.misconceptions[id_] for id_ in dict.fromkeys(ids)]


def variants_testing(
    evidence: Mapping[str, Sequence[Question]], *, count: int, seed: int, old_stems: Collection[str]
) -> list[tuple[VariantPool, AnalysedQuestion]]:
    """Up to `count` variants of the questions that showed some misconceptions, which are given by id, weightiest first.

    Each such question is used once before any is used twice.
    """
    pools: list[VariantPool] = []
    targets: dict[VariantPool, str] = {}
    covered: set[str] = set()
    for id_, questions in evidence.items():
        if id_ not in covered and len(pools) < count and (pool := _pool_for(id_, questions, seed)):
            pools.append(pool)
            targets[pool] = id_
            covered |= _revealed_ids(pool.template.question)
    seen, by_pool = set(old_stems), []
    for pool in pools:
        pool.fill(math.ceil(count / len(pools)), seen)
        seen |= {variant.question.stem for variant in pool.variants}
        usable = (
            (pool, variant)
            for variant in sorted(pool.variants, key=pool.preference, reverse=True)
            if pool.template.reads_back(variant.question, variant.solution)
            and targets[pool] in _revealed_ids(variant.question)
        )
        by_pool.append(usable)
    return list(islice((pick for picks in zip_longest(*by_pool) for pick in picks if pick), count))


def _pool_for(id_: str, questions: Sequence[Question], seed: int) -> VariantPool | None:
    for question in islice(filter(has_a_plan, questions), QUESTIONS_TRIED):
        try:
            template = template_of(read_problem(question))
        except CannotVaryError:
            continue
        if not template.why_fixed and id_ in _revealed_ids(question):
            return VariantPool(template, seed)
    return None


def _revealed_ids(question: Question) -> set[str]:
    return {misconception.id for misconception in revealed_by_plan(question)}
