"""Writes a quiz on some rules, or like a teacher's own questions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from misstep.engine.registry import Rule
from misstep.quizzes.writing.examples import example_of
from misstep.quizzes.writing.picks import MAX_COMPARED, Pick, as_quiz, choose
from misstep.quizzes.writing.plan_templates import template_of
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.quizzes.writing.uncertainty import default_weight
from misstep.quizzes.writing.variant_pool import VariantPool, pool_for
from misstep.quizzes.writing.written_quiz import MAX_COUNT, WrittenQuiz, checked_count
from misstep.reading import read_problem
from misstep.records import InputError, Notice, Progress, Question, silent
from misstep.records.receipt import question_name

_NO_VARIANTS = "no other numbers were found that make the same kind of question"


def on_rules(rules: Sequence[Rule], *, count: int | None = None, seed: int = 0) -> WrittenQuiz:
    """A diagnostic quiz made from the examples of some rules. The most informative question comes first."""
    count = checked_count(count)
    weights = {rule: default_weight(rule) for rule in rules}
    return as_quiz(choose(example_pools(rules, seed), weights, count), weights, count)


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
    picks = choose(pools, weights, wanted, old_stems=old_stems, in_turn=True, once=count is None, progress=progress)
    used = {pick.pool for pick in picks}
    left_out += [_notice(pool.template.question, _NO_VARIANTS) for pool in pools if not (pool.variants or pool in used)]
    if not picks:
        raise InputError(f"No question can be given new numbers. {left_out[0]}")
    quiz = as_quiz(_in_pool_order(picks, pools), weights, count or len(picks))
    return replace(quiz, untested=(), left_out=tuple(left_out))


def example_pools(rules: Sequence[Rule], seed: int) -> list[VariantPool]:
    """A pool for each distinct example among the rules. Its targets are the rules that share that example."""
    rules_by_stem = defaultdict(list)
    for rule in rules:
        rules_by_stem[rule.example[0]].append(rule)
    pools = (
        pool_for(example_of(targets[0]), seed, targets=targets, extra_rules=rules) for targets in rules_by_stem.values()
    )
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


def _in_pool_order(picks: Sequence[Pick], pools: Sequence[VariantPool]) -> list[Pick]:
    """Every pool's first pick in the order of the pools, then every pool's second pick, and so on."""
    uses: Counter[VariantPool] = Counter()
    positions = {}
    for pick in picks:
        uses[pick.pool] += 1
        positions[pick] = uses[pick.pool], pools.index(pick.pool)
    return sorted(picks, key=positions.__getitem__)


def _notice(question: Question, reason: str) -> Notice:
    return Notice(question_name(question), f"{reason}.")
