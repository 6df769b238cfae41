"""Writes a quiz on some rules, like a teacher's own questions, or to follow up a run."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from misstep.engine.patterns.paths import Pattern
from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.texts import Plans, read_plans
from misstep.engine.registry import RULES, Rule
from misstep.quizzes.curriculum import Topic
from misstep.quizzes.writing.analysis import AnalysedQuestion
from misstep.quizzes.writing.examples import example_of, is_trivial
from misstep.quizzes.writing.plan_misconceptions import (
    has_a_plan,
    patterns_among,
    revealed_without_rules,
    variants_testing,
)
from misstep.quizzes.writing.plan_templates import PlanTemplate, template_of
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.quizzes.writing.uncertainty import Uncertainty, default_weight
from misstep.quizzes.writing.variant_pool import VariantPool
from misstep.reading import read_problem
from misstep.records import InputError, Misconception, Notice, Progress, Question, silent
from misstep.records.receipt import question_name
from misstep.records.settings import within

if TYPE_CHECKING:
    from misstep.records.run import Run

USUAL_COUNT = 10
MAX_COUNT = 500
MAX_COMPARED = 40
"""At most this many questions of a bank, or misconceptions of a run, are compared when a question is chosen."""
REPEAT_DISCOUNT = 0.7
"""A variant's score is multiplied by this for each variant of the same question that the quiz already has."""
RIVAL_WEIGHT = 0.05
"""A rival is a misconception that is not asked about, but whose answers could be mistaken for those of one that is.
It has this share of the smallest weight."""

_UNTESTABLE = "no rule or plan gives the wrong answers for other numbers."
_CHECK_KEYS = "the key comes from a plan that was checked only on the old numbers. Check it."
_NO_VARIANTS = "no other numbers were found that make the same kind of question"


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenQuiz:
    """New questions with their keys.

    `reveals` gives, by question id, the misconceptions that a question would reveal. `untested` lists the
    misconceptions that were asked about and that no question reveals. `left_out` lists what could not be used, and
    `notes` has anything else that the teacher should know. A quiz on a topic has the curriculum's `topics` that it was
    written from, and by question id the wrong `options` that a class with no history would get.
    """

    questions: tuple[Question, ...]
    reveals: Mapping[str, tuple[Misconception, ...]] = field(default_factory=dict)
    untested: tuple[Misconception, ...] = ()
    left_out: tuple[Notice, ...] = ()
    notes: tuple[Notice, ...] = ()
    topics: tuple[Topic, ...] = ()
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


class _Pick(NamedTuple):
    pool: VariantPool
    variant: AnalysedQuestion


def on_rules(rules: Sequence[Rule], *, count: int | None = None, seed: int = 0) -> WrittenQuiz:
    """A diagnostic quiz made from the examples of some rules. The most informative question comes first."""
    count = checked_count(count)
    weights = {rule: default_weight(rule) for rule in rules}
    return _as_quiz(_choose(example_pools(rules, seed), weights, count), weights, count)


def like(
    questions: Sequence[Question], *, count: int | None = None, seed: int = 0, progress: Progress = silent
) -> WrittenQuiz:
    """The questions with new numbers, in their order.

    Without a `count`, each question is used once. With one, every question is used once before any is used twice.
    """
    pools, left_out = _teachers_pools(questions, seed, progress)
    wanted = min(len(pools), MAX_COUNT) if count is None and pools else checked_count(count)
    sample_size = min(len(pools), max(wanted + wanted // 4, MAX_COMPARED))
    sampled = set(Random(seed).sample(pools, sample_size))
    pools = [pool for pool in pools if pool in sampled]

    weights = {rule: default_weight(rule) for pool in pools for rule in pool.template.solution.pitfalls}
    old_stems = {question.stem for question in questions}
    picks = _choose(pools, weights, wanted, old_stems=old_stems, in_turn=True, once=count is None, progress=progress)
    used = {pick.pool for pick in picks}
    left_out += [_notice(pool.template.question, _NO_VARIANTS) for pool in pools if not (pool.variants or pool in used)]
    if not picks:
        raise InputError(f"No question can be given new numbers. {left_out[0]}")
    quiz = _as_quiz(_in_pool_order(picks, pools), weights, count or len(picks))
    return replace(quiz, untested=(), left_out=tuple(left_out))


def following_up(run: "Run", *, count: int | None = None, seed: int = 0, plans: Plans | None = None) -> WrittenQuiz:
    """New questions on the misconceptions that a run diagnosed or suspects.

    Where possible, each is worded like a question that showed the misconception. `plans` add to the run's own.
    """
    count = checked_count(count)
    weights_by_id, evidence = _findings(run, {**read_plans(run.plans), **(plans or {})})
    if not weights_by_id:
        raise InputError("The run found no misconception to follow up. Use --topic for a first diagnostic quiz.")
    weights = {RULES[id_]: weight for id_, weight in weights_by_id.items() if id_ in RULES}
    old_stems = {outcome.question.stem for outcome in run.outcomes}
    old_stems |= {question.stem for questions in evidence.values() for question in questions}

    # The misconceptions that no rule acts out get their share of the questions, by weight.
    others = {id_: evidence[id_] for id_ in weights_by_id if id_ not in RULES}
    share = round(count * sum(weights_by_id[id_] for id_ in others) / (sum(weights_by_id.values()) or 1))
    patterns = patterns_among(others)
    variants = variants_testing(others, patterns, count=max(share, 1), seed=seed, old_stems=old_stems)
    picks = [_Pick(*pick) for pick in variants]
    if not (weights or picks):
        raise InputError(f"The run's misconceptions cannot be followed up: {_UNTESTABLE} Use --like.")
    if weights and len(picks) < count:
        old_stems |= {pick.variant.question.stem for pick in picks}
        pools = _follow_up_pools(weights, evidence, seed)
        picks = [*_choose(pools, weights, count - len(picks), old_stems=old_stems), *picks]
    quiz = _as_quiz(picks, weights, count, patterns)
    tested = {misconception.id for revealed in quiz.reveals.values() for misconception in revealed}
    missed = [run.misconceptions[id_] for id_ in others if id_ not in tested]
    testable = {id_ for id_, questions in others.items() if any(map(has_a_plan, questions))}
    testable |= {pattern.id for pattern in patterns}
    return replace(
        quiz,
        untested=(*quiz.untested, *(other for other in missed if other.id in testable)),
        left_out=tuple(Notice(f'"{other.name}"', _UNTESTABLE) for other in missed if other.id not in testable),
    )


def example_pools(rules: Sequence[Rule], seed: int) -> list[VariantPool]:
    """A pool for each distinct example among the rules. Its targets are the rules that share that example."""
    rules_by_stem = defaultdict(list)
    for rule in rules:
        rules_by_stem[rule.example[0]].append(rule)
    pools = (_pool(example_of(targets[0]), seed, rules, targets) for targets in rules_by_stem.values())
    return [pool for pool in pools if pool]


def _teachers_pools(
    questions: Sequence[Question], seed: int, progress: Progress
) -> tuple[list[VariantPool], list[Notice]]:
    """A pool for each question whose numbers can change, and a notice for each of the others."""
    pools, left_out = [], []
    for done, question in enumerate(questions):
        progress("Reading", done, len(questions))
        try:
            template = template_of(read_problem(question))
        except CannotVaryError as reason:
            left_out.append(_notice(question, str(reason)))
            continue
        if template.why_fixed:
            left_out.append(_notice(question, template.why_fixed))
        else:
            pools.append(VariantPool(template, seed))
    return pools, left_out


def _follow_up_pools(rules: Collection[Rule], evidence: Mapping[str, list[Question]], seed: int) -> list[VariantPool]:
    """Makes each rule a target of one pool: that of a question that showed it, or else that of its own example."""
    pools: dict[str, VariantPool] = {}
    for rule in islice(rules, MAX_COMPARED):
        example = example_of(rule)
        # A slip in dividing by 1 is made inside a harder question. "4 ÷ 1" by itself would test nothing.
        for question in (*evidence[rule.id][:3], *[example] * (not is_trivial(example))):
            pool = pools.get(question.stem) or _pool(question, seed, rules)
            if pool is None or not pool.template.solution.is_affected_by(rule):
                continue
            if question is example or not pool.template.why_fixed:
                pools[question.stem] = pool
                pool.targets.append(rule)
                break
    return list(pools.values())


def _pool(question: Question, seed: int, rules: Iterable[Rule], targets: Iterable[Rule] = ()) -> VariantPool | None:
    try:
        return VariantPool(template_of(read_problem(question)), seed, targets=targets, extra_rules=rules)
    except CannotVaryError:
        return None


def _findings(run: "Run", plans: Plans) -> tuple[dict[str, float], dict[str, list[Question]]]:
    """Each misconception's weight, from the largest down, and the distinct questions that showed it, both by its id.

    A student who holds it with probability p adds p to its weight, and p(1 - p) more for the uncertainty about that.
    """
    import polars as pl

    from misstep.records.diagnoses import diagnosis_table

    probability = pl.col("probability").fill_null(0.5)
    responses = pl.col("evidence").list.explode(keep_nulls=False, empty_as_null=False)
    findings = (
        diagnosis_table(run)
        .group_by("id")
        .agg(weight=(probability * (2 - probability)).sum().round(6), evidence=responses.head(200))
        .sort("weight", "id", descending=[True, False])
        .collect()
    )
    weights, evidence = {}, {}
    for id_, weight, rows in findings.iter_rows():
        questions = (Question(row["question"], row["answer"], concept=run.misconceptions[id_].concept) for row in rows)
        weights[id_] = weight
        evidence[id_] = [replace(asked, plan=plans.get(shape_code(asked), "")) for asked in dict.fromkeys(questions)]
    return weights, evidence


def _choose(
    pools: Sequence[VariantPool],
    weights: Mapping[Rule, float],
    count: int,
    *,
    old_stems: Collection[str] = (),
    in_turn: bool = False,
    once: bool = False,
    progress: Progress = silent,
) -> list[_Pick]:
    """Picks variants greedily: each pick is the one that lowers the uncertainty most.

    With `in_turn`, every pool is used once before any is used twice. With `once`, no pool is used twice.
    """
    for done, pool in enumerate(pools):
        progress("Trying numbers", done, len(pools))
        pool.fill(math.ceil(count / len(pools)), old_stems)
    uncertainty = Uncertainty(_with_rivals(weights, pools))
    picks: list[_Pick] = []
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


def _with_rivals(weights: Mapping[Rule, float], pools: Iterable[VariantPool]) -> dict[Rule, float]:
    """The weights, with a small one for every other misconception that affects a variant."""
    rules = (rule for pool in pools for variant in pool.variants for rule in variant.answers)
    rival_weight = RIVAL_WEIGHT * min(weights.values(), default=1)
    return {**weights, **{rule: rival_weight for rule in rules if rule not in weights}}


def _best_pick(pools: Iterable[VariantPool], uncertainty: Uncertainty, uses: Counter[VariantPool]) -> _Pick:
    bits_now = uncertainty.bits

    def score(pick: _Pick) -> float:
        gain = bits_now - uncertainty.bits_after(pick.variant)
        # The score is rounded so that floating-point noise does not break ties.
        return round(gain * pick.pool.preference(pick.variant) * REPEAT_DISCOUNT ** uses[pick.pool], 12)

    return max((_Pick(pool, variant) for pool in pools for variant in pool.best_variants()), key=score)


def _in_pool_order(picks: Sequence[_Pick], pools: Sequence[VariantPool]) -> list[_Pick]:
    """Every pool's first pick in the order of the pools, then every pool's second pick, and so on."""
    uses: Counter[VariantPool] = Counter()
    positions = {}
    for pick in picks:
        uses[pick.pool] += 1
        positions[pick] = uses[pick.pool], pools.index(pick.pool)
    return sorted(picks, key=positions.__getitem__)


def _as_quiz(
    picks: Sequence[_Pick], weights: Mapping[Rule, float], count: int, patterns: Sequence[Pattern] = ()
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


def shortfall(found: int, count: int) -> list[Notice]:
    """A notice if fewer questions were found than were asked for."""
    reason = f"only {found} different questions were found, of the {count} asked for."
    return [Notice("the quiz", reason)] if found < count else []


def about_questions(numbers: Sequence[int], reason: str) -> list[Notice]:
    """One notice for the questions with these numbers, if there are any."""
    return [Notice(f"question{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}", reason)] if numbers else []


def checked_count(count: int | None) -> int:
    count = USUAL_COUNT if count is None else count
    within("count", count, 1, MAX_COUNT)
    return count


def _notice(question: Question, reason: str) -> Notice:
    return Notice(question_name(question), f"{reason}.")
