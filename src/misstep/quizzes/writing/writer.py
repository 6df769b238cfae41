"""Quizzes: on a topic, like a teacher's own questions, or following up a run."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from misstep.engine.registry import RULES, Rule
from misstep.quizzes.writing.analysis import Probe
from misstep.quizzes.writing.examples import example_of, rules_of
from misstep.quizzes.writing.slots import Fixed
from misstep.quizzes.writing.templates import Template
from misstep.quizzes.writing.uncertainty import Doubt, commonness
from misstep.quizzes.writing.variant_pool import Pool
from misstep.reading import read_problem
from misstep.records import InputError, Misconception, Notice, Progress, Question, silent
from misstep.records.settings import within

if TYPE_CHECKING:
    from misstep.records.run import Run

USUAL_COUNT = 10
MAX_COUNT = 500
MOST_COMPARED = 40
"""How many questions of a bank, or misconceptions of a run, compete for a few places."""
AGAIN = 0.7
"""What a question is worth, against a new kind that tells as much, for each of its kind that the quiz has already."""
RIVAL = 0.05
"""The weight of a misconception that is not asked about, but whose answers could be taken for those that are."""

_NO_OTHERS = "no other numbers were found that make the same kind of question"


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenQuiz:
    """New questions with their keys. `reveals` gives, by question id, the misconceptions that each would bring out.

    `untested` are those asked about that no question brings out. `left_out` lists what could not be used, and `notes`
    whatever else the teacher should know.
    """

    questions: tuple[Question, ...]
    reveals: Mapping[str, tuple[Misconception, ...]] = field(default_factory=dict)
    untested: tuple[Misconception, ...] = ()
    left_out: tuple[Notice, ...] = ()
    notes: tuple[Notice, ...] = ()


def on_topic(topic: str, *, count: int | None = None, seed: int = 0) -> WrittenQuiz:
    """A diagnostic quiz grown from the examples of a topic's rules, with the most telling question first."""
    count, rules = _checked(count), rules_of(topic)
    weights = {rule: commonness(rule) for rule in rules}
    pools = example_pools(rules, seed)
    return _quiz(_choose(pools, weights, count), weights, count)


def like(
    questions: Sequence[Question], *, count: int | None = None, seed: int = 0, progress: Progress = silent
) -> WrittenQuiz:
    """The questions with new numbers, in their order. By default each is used once, and none twice before all once."""
    pools, left_out = [], []
    for place, question in enumerate(questions):
        progress("Reading", place, len(questions))
        try:
            if (template := Template(read_problem(question))).fixed:
                raise Fixed(template.fixed)
            pools.append(Pool(template, seed))
        except Fixed as reason:
            left_out.append(_notice(question, str(reason)))
    wanted = _checked(min(len(pools), MAX_COUNT) or None if count is None else count)
    used = set(Random(seed).sample(pools, min(len(pools), max(wanted + wanted // 4, MOST_COMPARED))))
    pools = [pool for pool in pools if pool in used]
    weights = {rule: commonness(rule) for pool in pools for rule in pool.template.solution.pitfalls}
    taken = {question.stem for question in questions}
    chosen = _choose(pools, weights, wanted, taken=taken, in_turn=True, once=count is None, progress=progress)
    unvaried = [pool.template for pool in pools if not pool.probes and all(pool is not p for p, _ in chosen)]
    left_out += [_notice(each.question, _NO_OTHERS) for each in unvaried]
    if not chosen:
        raise InputError(f"No question can be given new numbers. {left_out[0]}")
    turns: Counter[Pool] = Counter()
    places = {}
    for pool, probe in chosen:
        turns[pool] += 1
        places[probe] = turns[pool], pools.index(pool)
    quiz = _quiz(sorted(chosen, key=lambda pick: places[pick[1]]), weights, count or len(chosen))
    return replace(quiz, untested=(), left_out=tuple(left_out))


def following_up(run: "Run", *, count: int | None = None, seed: int = 0) -> WrittenQuiz:
    """Fresh questions on what a run diagnosed or suspects, worded like those that showed it where that can be done."""
    count = _checked(count)
    holders, evidence = _findings(run)
    if not holders:
        raise InputError("The run found no misconception to follow up. Use --topic for a first diagnostic quiz.")
    left_out = tuple(
        Notice(f'"{run.misconceptions[id_].name}"', "no rule acts this misconception out, so no numbers can test it.")
        for id_ in holders
        if id_ not in RULES
    )
    weights = {RULES[id_]: weight for id_, weight in holders.items() if id_ in RULES}
    if not weights:
        raise InputError("A model described all of the run's misconceptions, and no rule acts them out. Use --like.")
    pools: dict[str, Pool] = {}
    for rule in islice(weights, MOST_COMPARED):
        example = example_of(rule)
        for question in (*islice(evidence[rule.id], 3), example):
            pool = pools.get(question.stem) or _pool(question, seed, weights)
            if pool and pool.template.solution.meets(rule) and (question is example or not pool.template.fixed):
                pools[question.stem] = pool
                pool.aims.append(rule)
                break
    taken = {each.question.stem for each in run.outcomes} | {q.stem for seen in evidence.values() for q in seen}
    chosen = _choose(list(pools.values()), weights, count, taken=taken)
    return replace(_quiz(chosen, weights, count), left_out=left_out)


def example_pools(rules: Sequence[Rule], seed: int) -> list[Pool]:
    """A pool for each different example of some rules."""
    sharing = defaultdict(list)
    for rule in rules:
        sharing[rule.example[0]].append(rule)
    pools = (_pool(example_of(aims[0]), seed, rules, aims) for aims in sharing.values())
    return [pool for pool in pools if pool]


def _pool(question: Question, seed: int, rules: Iterable[Rule], aims: Iterable[Rule] = ()) -> Pool | None:
    try:
        return Pool(Template(read_problem(question)), seed, aims=aims, also=rules)
    except Fixed:
        return None


def _findings(run: "Run") -> tuple[dict[str, float], dict[str, dict[Question, None]]]:
    """Each misconception's weight, heaviest first, and the questions that showed it.

    A student counts by the chance that they hold it, and again by the doubt about that.
    """
    import polars as pl

    from misstep.records.held import held

    chance = pl.col("probability").fill_null(0.5)
    shown = pl.col("evidence").list.explode(keep_nulls=False, empty_as_null=False)
    found = (
        held(run)
        .group_by("id")
        .agg(weight=(chance * (2 - chance)).sum().round(6), evidence=shown.head(200))
        .sort("weight", "id", descending=[True, False])
        .collect()
    )
    evidence = {
        id_: dict.fromkeys(
            Question(each["question"], each["answer"], concept=run.misconceptions[id_].concept) for each in seen
        )
        for id_, _, seen in found.iter_rows()
    }
    return dict(found.select("id", "weight").iter_rows()), evidence


def _choose(
    pools: Sequence[Pool],
    weights: Mapping[Rule, float],
    count: int,
    *,
    taken: Collection[str] = (),
    in_turn: bool = False,
    once: bool = False,
    progress: Progress = silent,
) -> list[tuple[Pool, Probe]]:
    """Pick by pick, the question that leaves least doubt. `in_turn`, no pool is used twice before all are used once."""
    for place, pool in enumerate(pools):
        progress("Trying numbers", place, len(pools))
        pool.fill(math.ceil(count / len(pools)), taken)
    rivals = (rule for pool in pools for probe in pool.probes for rule in probe.answers if rule not in weights)
    least = RIVAL * min(weights.values(), default=1)
    doubt = Doubt({**weights, **dict.fromkeys(rivals, least)})
    chosen: list[tuple[Pool, Probe]] = []
    used: Counter[Pool] = Counter()
    stems = set(taken)
    while len(chosen) < count and (left := [pool for pool in pools if pool.probes and not (once and used[pool])]):
        fewest = min(used[pool] for pool in left)
        due = [pool for pool in left if used[pool] == fewest or not in_turn]
        if len(pools) > MOST_COMPARED and len(due) <= count - len(chosen) and in_turn:
            due = due[:1]  # all of a bank's will be asked, so only their numbers are in question
        now = doubt.bits
        offers = ((pool, probe) for pool in due[:MOST_COMPARED] for probe in pool.best())
        pool, probe = max(
            offers,
            key=lambda each: round((now - doubt.after(each[1])) * each[0].appeal(each[1]) * AGAIN ** used[each[0]], 12),
        )
        if pool.take(probe) and probe.question.stem not in stems:
            chosen.append((pool, probe))
            stems.add(probe.question.stem)
            used[pool] += 1
            doubt.ask(probe)
    return chosen


def _quiz(chosen: Sequence[tuple[Pool, Probe]], weights: Mapping[Rule, float], count: int) -> WrittenQuiz:
    if not chosen:
        raise InputError("No question could be written for these misconceptions. Check that their examples are read.")
    reveals = {
        probe.question.id: tuple(
            rule.misconception
            for rule in sorted(probe.revealed, key=lambda rule: -weights.get(rule, 0))
            if rule in weights
        )
        for _, probe in chosen
    }
    tested = {each for found in reveals.values() for each in found}
    short = Notice("the quiz", f"only {len(chosen)} different questions were found, of the {count} asked for.")
    return WrittenQuiz(
        questions=tuple(probe.question for _, probe in chosen),
        reveals=reveals,
        untested=tuple(rule.misconception for rule in weights if rule.misconception not in tested),
        notes=(short,) * (len(chosen) < count),
    )


def _checked(count: int | None) -> int:
    count = USUAL_COUNT if count is None else count
    within("count", count, 1, MAX_COUNT)
    return count


def _notice(question: Question, reason: str) -> Notice:
    return Notice(f'question {question.id}, "{" ".join(question.stem.split())[:60]}"', f"{reason}.")
