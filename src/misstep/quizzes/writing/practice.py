"""Practice questions for a student who got one question wrong."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from misstep.engine.registry import RULES, Rule
from misstep.quizzes.writing.examples import example_of
from misstep.quizzes.writing.variant_pool import pool_for
from misstep.records import Question

PRACTICE_QUESTIONS = 2


@lru_cache(maxsize=256)
def practice_after(
    question: Question, misconception: str, old_stems: frozenset[str], seed: int
) -> tuple[Question, ...]:
    """New questions like `question`, if possible ones on which the misconception with this id goes wrong again.

    The misconception's own example serves where the question's numbers cannot be changed. Failing that, there are none.
    """
    sources: list[tuple[Question, Sequence[Rule]]] = [(question, ())]
    if rule := RULES.get(misconception):
        sources = [(question, [rule]), *sources, (example_of(rule), [rule])]
    by_stem: dict[str, Question] = {}
    for source, targets in sources:
        for variant in _variants(source, targets, old_stems, seed):
            by_stem.setdefault(variant.stem, variant)
            if len(by_stem) == PRACTICE_QUESTIONS:
                return tuple(by_stem.values())
    return tuple(by_stem.values())


def _variants(source: Question, targets: Sequence[Rule], old_stems: frozenset[str], seed: int) -> Iterator[Question]:
    pool = pool_for(source, seed, targets=targets, extra_rules=targets)
    if pool and not pool.template.why_fixed and all(map(pool.template.solution.is_affected_by, targets)):
        pool.fill(PRACTICE_QUESTIONS, old_stems)
        yield from (variant.question for variant in pool.sound_variants())
