"""Picks the variants that tell misconceptions apart best, and makes a quiz of them."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from misstep.engine.patterns.paths import Pattern
from misstep.engine.registry import Rule
from misstep.quizzes.writing.analysis import AnalysedQuestion
from misstep.quizzes.writing.plan_misconceptions import (
    revealed_without_rules,
)
from misstep.quizzes.writing.plan_templates import PlanTemplate
from misstep.quizzes.writing.uncertainty import Uncertainty
from misstep.quizzes.writing.variant_pool import VariantPool
from misstep.quizzes.writing.written_quiz import WrittenQuiz, about_questions, shortfall
from misstep.records import InputError, Progress, silent

MAX_COMPARED = 40
"""At most this many questions of a bank, or misconceptions of a run, are compared when a question is chosen."""
REPEAT_DISCOUNT = 0.7
"""A variant's score is multiplied by this for each variant of the same question that the quiz already has."""
RIVAL_WEIGHT = 0.05
"""A rival is a misconception that is not asked about, but whose answers could be mistaken for those of one that is.
It has this share of the smallest weight."""
_CHECK_KEYS = "the key comes from a plan that was checked only on the old numbers. Check it."


class Pick(NamedTuple):
    pool: VariantPool
    variant: AnalysedQuestion


def choose(
    pools: Sequence[VariantPool],
    weights: Mapping[Rule, float],
    count: int,
    *,
    old_stems: Collection[str] = (),
    in_turn: bool = False,
    once: bool = False,
    progress: Progress = silent,
) -> list[Pick]:
    """Picks variants greedily: each pick is the one that lowers the uncertainty most.

    With `in_turn`, every pool is used once before any is used twice. With `once`, no pool is used twice.
    """
    for done, pool in enumerate(pools):
        progress("Trying numbers", done, len(pools))
        pool.fill(math.ceil(count / len(pools)), old_stems)
    uncertainty = Uncertainty(_with_rivals(weights, pools))
    picks: list[Pick] = []
    uses: Counter[VariantPool] = Counter()
    stems = set(old_stems)
    while len(picks) < count:
        available = [pool for pool in pools if pool.variants and not (once and uses[pool])]
        if not available:
            break
        if in_turn:
            fewest_uses = min(uses[pool] for pool in available)
            available = [pool for pool in available if uses[pool] == fewest_uses]
            if len(pools) > MAX_COMPARED and len(available) <= count - len(picks):
                available = available[:1]  # All of these will be asked, so only their numbers need choosing.
        pool, variant = pick = _best_pick(available[:MAX_COMPARED], uncertainty, uses)
        pool.variants.remove(variant)
        # Reading a stem is slow, so only a variant that has been picked is read back.
        if pool.template.reads_back(variant.question, variant.solution) and variant.question.stem not in stems:
            picks.append(pick)
            stems.add(variant.question.stem)
            uses[pool] += 1
            uncertainty.ask(variant)
    return picks


def as_quiz(
    picks: Sequence[Pick], weights: Mapping[Rule, float], count: int, patterns: Sequence[Pattern] = ()
) -> WrittenQuiz:
    if not picks:
        raise InputError("No question could be written for these misconceptions. Check that their examples are read.")
    reveals = {}
    for _, variant in picks:
        rules = sorted((rule for rule in variant.revealed if rule in weights), key=lambda rule: -weights[rule])
        revealed = (*revealed_without_rules(variant.question, patterns), *(rule.misconception for rule in rules))
        reveals[variant.question.id] = tuple(dict.fromkeys(revealed))
    tested = {misconception for misconceptions in reveals.values() for misconception in misconceptions}
    from_plans = [number for number, pick in enumerate(picks, 1) if isinstance(pick.pool.template, PlanTemplate)]
    return WrittenQuiz(
        questions=tuple(variant.question for _, variant in picks),
        reveals=reveals,
        untested=tuple(rule.misconception for rule in weights if rule.misconception not in tested),
        notes=(*shortfall(len(picks), count), *about_questions(from_plans, _CHECK_KEYS)),
    )


def _with_rivals(weights: Mapping[Rule, float], pools: Iterable[VariantPool]) -> dict[Rule, float]:
    """The weights, with a small one for every other misconception that affects a variant."""
    rules = (rule for pool in pools for variant in pool.variants for rule in variant.answers)
    rival_weight = RIVAL_WEIGHT * min(weights.values(), default=1)
    return {**weights, **{rule: rival_weight for rule in rules if rule not in weights}}


def _best_pick(pools: Iterable[VariantPool], uncertainty: Uncertainty, uses: Counter[VariantPool]) -> Pick:
    bits_now = uncertainty.bits

    def score(pick: Pick) -> float:
        gain = bits_now - uncertainty.bits_after(pick.variant)
        # The score is rounded so that floating-point noise does not break ties.
        return round(gain * pick.pool.preference(pick.variant) * REPEAT_DISCOUNT ** uses[pick.pool], 12)

    return max((Pick(pool, variant) for pool in pools for variant in pool.best_variants()), key=score)
