"""A plan's turns as paths, with their working, so that they join the rules' paths in options and in evidence."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from hashlib import blake2b
from typing import NamedTuple

from misstep.engine.library import mistake_named
from misstep.engine.plans.evaluation import Line, run, with_e_worked_out
from misstep.engine.registry import RULES
from misstep.engine.working.plans import plan_working
from misstep.maths import MathsError, Term, fingerprint, number, value
from misstep.maths import terms as t
from misstep.problems import RIGHT, Problem
from misstep.problems.plan import Plan, Turn
from misstep.problems.written_options import as_option
from misstep.records import CORRECT, Choice, Misconception, Path, Reasoning
from misstep.records.reasoning import TRUSTED

FOUND_BY, LIBRARY = "model plan", "library"
"""The values of `Path.found_by` for a turn of a question's own plan, and of the library's."""
CONTEXT = ("plan", "")

CONFIDENCE = 0.85
"""The trust in a plan that reaches the key from the stem's own numbers."""
UNCHECKED_LABEL = 0.6
"""The trust in a turn whose label could not be checked against its rule."""
ODDS = 0.3
ODDS_BESIDE_RULES = 0.01
"""How often students take a turn of full likelihood, for each time that they take the right step. It is far less where
the rules read the question themselves, since they then list most of what students do."""
UNLABELLED = 0.1
"""How much less often they take a turn that stands for no misconception, whose rate no evidence can correct."""


class WorkedTurn(NamedTuple):
    """A turn with its lines of working, and its answer as a term and as an option."""

    turn: Turn
    lines: list[Line]
    result: Term
    answer: str
    identity: Hashable


def worked_turns(problem: Problem) -> Iterator[WorkedTurn]:
    """The turns of a problem's plan that end in an answer which is shown to be wrong."""
    for turn in problem.plan.turns if problem.plan else ():
        if worked := work_turn(problem, turn):
            yield worked


def work_turn(problem: Problem, turn: Turn) -> WorkedTurn | None:
    assert problem.plan is not None
    try:
        lines = run(problem.plan, turn, prefers_decimals=prefers_decimals(problem))
        result = in_the_keys_terms(problem, problem.plan, lines[-1].result)
        answer = as_option(problem, result.text) if isinstance(result, t.Word) else _as_option(problem, result)
    except MathsError:
        return None
    if not answer:
        return None
    return WorkedTurn(turn, lines, problem.notation.shaped(result), answer, problem.marker.identity(answer))


def prefers_decimals(problem: Problem) -> bool:
    """Whether a result such as 7/2 should be written as 3.5, going by the key and then by the stem."""
    in_the_key = {type(node) for node in problem.key.value.walk()}
    in_the_stem = {type(node) for piece in problem.instruction.mathematics for node in piece.walk()}
    return t.Dec in in_the_key or t.Frac not in in_the_key | (in_the_stem if not problem.key.unit else set())


def in_the_keys_terms(problem: Problem, plan: Plan, result: Term) -> Term:
    """A plan may work in hundredths or in per cent, and on a clock of 12 hours or 24. Its right answer shows which."""
    key = problem.key.value
    if isinstance(key, t.Num) and t.letters(result) == (t.E,):
        return with_e_worked_out(result)
    if key.head == result.head == "clock" and (right_time := run(plan)[-1].result).head == "clock":
        hours, minutes = result.parts
        is_half_a_day_early = value(key.parts[0] - right_time.parts[0]) == 12
        return t.Call("clock", t.as_term(value(hours) + 12 * is_half_a_day_early), minutes)
    if not isinstance(key, t.Percent) or not t.is_number(result):
        return result
    right, rate, amount = (number(term) or Fraction(0) for term in (run(plan)[-1].result, key.rate, result))
    is_in_hundredths = abs(right * 100 - rate) < abs(right - rate)
    return t.Percent(t.as_decimal(amount * 100) if is_in_hundredths else result)


def with_turns(problem: Problem, reasoning: Reasoning, turns: Sequence[WorkedTurn]) -> Reasoning:
    """The rules' reasoning, with a path for each turn that no rule already takes.

    The plan is one fork, which offers every misconception that labels a turn. Each right path passes it too, so that a
    right answer counts against them.
    """
    plan = problem.plan
    if plan is None:
        return reasoning
    right_weight = max((path.weight for path in reasoning.paths if path.identity == RIGHT), default=1.0)
    odds = ODDS if reasoning.is_read_by_a_plan else ODDS_BESIDE_RULES
    new_turns = [worked for worked in turns if not _is_taken_by_a_rule(worked, reasoning, right_weight * odds)]
    labels = [_misconception_of(worked, plan, reasoning, odds) if plan.is_trusted else None for worked in new_turns]
    misconceptions = {label.id: label for label in labels if label}

    def choices(taken: str) -> tuple[Choice, ...]:
        return (Choice(CONTEXT, tuple(sorted(misconceptions)), taken),) if misconceptions else ()

    paths = [
        path._replace(choices=(*path.choices, *choices(CORRECT))) if path.identity == RIGHT else path
        for path in reasoning.paths
    ]
    if reasoning.is_read_by_a_plan:  # The plan's own steps say more than its arithmetic does.
        steps = plan_working(problem, run(plan, prefers_decimals=prefers_decimals(problem)), problem.question.key)
        is_right = [path.identity == RIGHT and not path.misconceptions for path in paths]
        paths = [path._replace(steps=steps) if right else path for path, right in zip(paths, is_right, strict=True)]
    for worked, label in zip(new_turns, labels, strict=True):
        paths.append(
            Path(
                answer=worked.answer,
                choices=choices(label.id) if label else (),
                weight=right_weight * odds * worked.turn.likelihood * (1 if label else UNLABELLED),
                steps=plan_working(problem, worked.lines, worked.answer, label) if plan.is_trusted else (),
                confidence=0.0 if label is None else UNCHECKED_LABEL if label.id in RULES else CONFIDENCE,
                found_by=FOUND_BY if problem.question.plan else LIBRARY,
                identity=worked.identity,
            )
        )
    paths.sort(key=lambda path: -path.appeal)
    return replace(reasoning, paths=tuple(paths), misconceptions={**reasoning.misconceptions, **misconceptions})


def misconception_named(sentence: str, concept: str) -> Misconception:
    """A misconception from a model's words, with an id that the same words always get."""
    sentence = sentence.replace("_", " ").strip().rstrip(".")
    digest = blake2b(sentence.casefold().encode(), digest_size=4).hexdigest()
    return Misconception(f"model_{digest}", f"{sentence[:1].upper()}{sentence[1:]}.", concept)


def _as_option(problem: Problem, result: Term) -> str | None:
    is_unfinished = any(
        isinstance(node, t.Call) and fingerprint(node) == node and node.head != "clock" for node in result.walk()
    )
    answer = problem.notation(result)
    return answer if not is_unfinished and problem.is_safe_to_offer(problem.marker.identity(answer)) else None


def _is_taken_by_a_rule(worked: WorkedTurn, reasoning: Reasoning, full_weight: float) -> bool:
    """Whether the turn's own rule, or a likelier one, reaches its answer. A second path would split the evidence."""
    return any(
        path.misconceptions == (worked.turn.label,)
        or (
            not reasoning.is_read_by_a_plan
            and len(path.misconceptions) == 1
            and path.weight >= full_weight * worked.turn.likelihood
        )
        for path in reasoning.paths
        if path.identity == worked.identity and path.confidence >= TRUSTED
    )


def _misconception_of(worked: WorkedTurn, plan: Plan, reasoning: Reasoning, odds: float) -> Misconception | None:
    """What a turn's label stands for. A rule that runs on this question, and gives other answers, disowns the turn.

    The library's turns are not disowned. Their labels were checked on their own examples.
    """
    label = worked.turn.label
    if label not in RULES:
        concept = plan.concept or reasoning.question.concept or "other"
        named = mistake_named(label) or misconception_named(label, concept)
        return replace(named, odds=odds * worked.turn.likelihood)
    # A rule of multi-step problems names a kind of mistake that can be made in more ways than it lists.
    is_disowned = label in reasoning.misconceptions and RULES[label].topic != "multi step" and not plan.name
    return None if is_disowned else RULES[label].misconception
