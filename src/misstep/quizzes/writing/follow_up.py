"""Writes a quiz on the misconceptions that a run has found."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.texts import Plans, read_plans
from misstep.engine.registry import RULES, Rule
from misstep.quizzes.writing.examples import example_of, is_trivial
from misstep.quizzes.writing.picks import MAX_COMPARED, Pick, as_quiz, choose
from misstep.quizzes.writing.plan_misconceptions import (
    QUESTIONS_TRIED,
    has_a_plan,
    patterns_among,
    variants_testing,
)
from misstep.quizzes.writing.variant_pool import VariantPool, pool_for
from misstep.quizzes.writing.written_quiz import WrittenQuiz, checked_count
from misstep.records import InputError, Notice, Question

if TYPE_CHECKING:
    from misstep.records.run import Run

_UNTESTABLE = "no rule or plan gives the wrong answers for other numbers."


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
    picks = [Pick(*pick) for pick in variants]
    if not (weights or picks):
        raise InputError(f"The run's misconceptions cannot be followed up: {_UNTESTABLE} Use --like.")
    if weights and len(picks) < count:
        old_stems |= {pick.variant.question.stem for pick in picks}
        pools = _follow_up_pools(weights, evidence, seed)
        picks = [*choose(pools, weights, count - len(picks), old_stems=old_stems), *picks]
    quiz = as_quiz(picks, weights, count, patterns)
    tested = {misconception.id for revealed in quiz.reveals.values() for misconception in revealed}
    missed = [run.misconceptions[id_] for id_ in others if id_ not in tested]
    testable = {id_ for id_, questions in others.items() if any(map(has_a_plan, questions))}
    testable |= {pattern.id for pattern in patterns}
    return replace(
        quiz,
        untested=(*quiz.untested, *(other for other in missed if other.id in testable)),
        left_out=tuple(Notice(f'"{other.name}"', _UNTESTABLE) for other in missed if other.id not in testable),
    )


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


def _follow_up_pools(rules: Collection[Rule], evidence: Mapping[str, list[Question]], seed: int) -> list[VariantPool]:
    """Makes each rule a target of one pool: that of a question that showed it, or else that of its own example."""
    pools: dict[str, VariantPool] = {}
    for rule in islice(rules, MAX_COMPARED):
        example, sources = example_of(rule), evidence[rule.id][:QUESTIONS_TRIED]
        # A slip in dividing by 1 is made inside a harder question. "4 ÷ 1" by itself would test nothing.
        if not is_trivial(example):
            sources.append(example)
        for question in sources:
            pool = pools.get(question.stem) or pool_for(question, seed, extra_rules=rules)
            if pool is None or not pool.template.solution.is_affected_by(rule):
                continue
            if question is example or not pool.template.why_fixed:
                pools[question.stem] = pool
                pool.targets.append(rule)
                break
    return list(pools.values())
