"""A word problem as arithmetic on its numbers. The search is in `misstep.reading.stories`."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce

from misstep.engine.rules.general.multi_step import full_groups, groups_needed, word_problem
from misstep.engine.rules.number.converting import as_percentage
from misstep.engine.rules.number.estimating import ESTIMATE_WITHIN, about
from misstep.language.files import section
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.problems import Problem, Reading
from misstep.problems.instruction import Form, Subject
from misstep.reading.kinds.matching import STORY, KindMatcher
from misstep.reading.learned.calibration import belief
from misstep.reading.learned.weights import load_weights
from misstep.reading.readers.reading import GUESSED, confidence_from
from misstep.reading.stories.features import features_of
from misstep.reading.stories.operands import LARGEST, SMALLEST, Operand, operands_of
from misstep.reading.stories.search import ADD, DIVIDE, MULTIPLY, Ending, Found, Target, Tree
from misstep.reading.stories.story import Calculation, Story, amount_of, leaves_of, terms_of

MOST_READINGS = 3
LEAST_SHARE = 0.05
"""A calculation with less than this share of the weight of the best one that reaches the key is dropped."""
LEAST_FAMILIAR, MOSTLY_FAMILIAR = 0.4, 0.7
"""Shares of a stem's words that were in any story. The calibrators have seen few stems below them."""
LEAST_CHANCE_IF_FREE = 0.001
"""The chance, before the key is looked at, that a calculation needs if it repeats a number or brings one in."""
ANSWERS_OF_EACH_SIZE, LEAST_ANSWER_CHANCE = 8, 0.01

_OPERATIONS = (t.Add, t.Sub, t.Mul, t.Div)


def story_readings(matcher: KindMatcher) -> Iterator[Reading]:
    """The calculations that reach the key, of which only the best can be trusted."""
    if (searched := _searched(matcher)) is None:
        return
    (story, target, calculations), problem, weights = searched, matcher.problem, load_weights("stories")
    for calculation in calculations[:MOST_READINGS]:
        if _adds_lengths_to_an_area(calculation.found.tree, story.operands, problem):
            continue
        share = math.exp(calculation.log_weight - calculations[0].log_weight)
        if calculation is calculations[0] and _is_like_a_story(matcher):
            believed = belief([*story.signs(calculations, target), *context_of(matcher)], weights)
            is_contrived = _is_contrived(calculation, story, matcher)
            confidence = GUESSED * believed.reading if is_contrived else confidence_from(believed)
        else:
            confidence = GUESSED * share
        if share >= LEAST_SHARE:
            yield Reading(_as_a_task(calculation.found, story.operands, problem), "quantities", share, confidence)


def story_answers(matcher: KindMatcher) -> Iterator[tuple[Term, float]]:
    """The key and the likeliest other answers, each with its chance if the stem is a story of plain arithmetic."""
    if (searched := _searched(matcher)) is None:
        return
    (story, target, calculations), key = searched, matcher.problem.key.value
    total = story.search.log_total()
    yield from ((key, math.exp(calculation.log_weight - total)) for calculation in calculations[:1])
    for found in story.search.likeliest(ANSWERS_OF_EACH_SIZE):
        chance, amount = math.exp(found.score - total), amount_of(found.tree, story.amounts)
        may_round_to_the_key = abs(amount - target.amount) < max(target.tolerance, target.is_whole * (1 - 1e-6))
        if chance >= LEAST_ANSWER_CHANCE and not may_round_to_the_key:
            yield t.as_decimal(Fraction(amount).limit_denominator(10**6)), chance


@lru_cache(maxsize=4)
def _searched(matcher: KindMatcher) -> tuple[Story, Target, list[Calculation]] | None:
    """The stem as a story, its key, and the calculations that reach it. Several steps of reading share these."""
    target = target_of(matcher.problem)
    operands = operands_of(matcher.clues, matcher.problem.key.unit) if target else []
    if not target or not operands:
        return None
    features, signed = features_of(matcher.clues.text, operands), is_signed(operands, target)
    story = Story(operands, features, load_weights("stories"), signed=signed)
    return story, target, story.calculations(target)


def _is_contrived(calculation: Calculation, story: Story, matcher: KindMatcher) -> bool:
    """Whether a calculation that the words hardly suggest needs a number twice, or one that the stem lacks.

    With such freedom some calculation reaches any round key, as 80 ÷ 2 + 60 does the diagonal of an 80 by 60 field.
    """
    used = [story.operands[leaf] for leaf in leaves_of(calculation.found.tree)]
    stated = {operand.source for operand in used if operand.quantity}
    chance = matcher.chance_of(STORY) * math.exp(calculation.log_weight - story.search.log_total())
    return len(stated) < len(used) and chance < LEAST_CHANCE_IF_FREE


def _adds_lengths_to_an_area(tree: Tree, operands: Sequence[Operand], problem: Problem) -> bool:
    """Whether an area or a volume would come of adding lengths, as 24 cm² does for a triangle of 6, 8 and 10 cm."""

    def is_a_length(part: Tree) -> bool:
        if not isinstance(part, int):
            return part[0] not in (MULTIPLY, DIVIDE) and all(map(is_a_length, part[1:]))
        quantity = operands[part].quantity
        return bool(quantity and quantity.unit and quantity.unit.kind.endswith("length"))

    units = [problem.key.unit] if problem.key.unit else problem.instruction.units
    return bool(units) and all(unit.kind.endswith(("length^2", "length^3")) for unit in units) and is_a_length(tree)


def context_of(matcher: KindMatcher) -> list[float]:
    """What the calibrators are told of whether the stem is a story of plain arithmetic at all."""
    has_algebra = any(t.letters(term) for term in matcher.clues.terms)
    return [math.log(matcher.chance_of(STORY) + 1e-4), *matcher.familiarity(STORY), has_algebra]


def is_signed(operands: Sequence[Operand], target: Target) -> bool:
    """Whether a calculation may pass through negative numbers."""
    return target.amount < 0 or any(operand.amount < 0 for operand in operands)


def target_of(problem: Problem) -> Target | None:
    """The key as the search needs it, if it is a number."""
    key, instruction = problem.key.value, problem.instruction
    shown = key.rate if isinstance(key, t.Percent) else key
    amount = number(shown) if t.is_number(shown) else None
    if not amount or not SMALLEST < abs(amount) < LARGEST:
        return None
    is_a_percentage = isinstance(key, t.Percent) or Subject.PERCENTAGE in instruction.subjects
    tolerance = 1e-9 * abs(float(amount))
    if isinstance(shown, t.Num) and (shown.places > 1 or Form.ROUNDED in instruction.forms or shown is not key):
        tolerance += 0.5 * 10.0**-shown.places
    if _is_an_estimate(problem):
        tolerance = float(ESTIMATE_WITHIN * abs(amount))
    return Target(float(amount), tolerance, isinstance(key, t.Whole), is_a_percentage)


def _is_like_a_story(matcher: KindMatcher) -> bool:
    """A stem with many strange words may ask for anything, such as a chromatic number that happens to be 14 - 9."""
    return matcher.familiarity(STORY).words >= (LEAST_FAMILIAR if matcher.chance_of(STORY) > 0.5 else MOSTLY_FAMILIAR)


def _is_an_estimate(problem: Problem) -> bool:
    """Whether the stem asks for a rough answer, and the key is round enough to be one."""
    key = problem.key.value
    is_round = isinstance(key, t.Whole) and len(str(abs(key.digits)).rstrip("0")) <= 2
    return is_round and Subject.ESTIMATE in problem.instruction.subjects


def _as_a_task(found: Found, operands: Sequence[Operand], problem: Problem) -> Term:
    key = problem.key.value
    if found.ending in (Ending.ROUNDED_UP, Ending.ROUNDED_DOWN) and not isinstance(found.tree, int):
        task = groups_needed if found.ending is Ending.ROUNDED_UP else full_groups
        sides = (_as_a_term(side, operands) for side in found.tree[1:])
        return task(*(side if t.is_number(side) else word_problem(side) for side in sides))
    calculation = _as_a_term(found.tree, operands)
    if not problem.instruction.words.isdisjoint(section("answers")["left_over"]):
        calculation = _without_implied_signs(calculation, operands)
    if found.ending is Ending.AS_A_PERCENTAGE:
        has_a_sign = isinstance(key, t.Percent)
        return as_percentage(word_problem(calculation)) if has_a_sign else word_problem(calculation * 100)
    if found.ending is Ending.ROUNDED and _is_an_estimate(problem):
        return about(word_problem(calculation), key)
    return word_problem(calculation)


def _as_a_term(tree: Tree, operands: Sequence[Operand]) -> Term:
    """A calculation as a student would set it out: in the story's order, and dividing first where that is exact."""
    if isinstance(tree, int):
        return operands[tree].term
    operation, left, right = tree
    amounts = [operand.amount for operand in operands]
    if operation in (ADD, MULTIPLY):
        parts = sorted(terms_of(tree, operation), key=lambda part: _position(part, operation, operands))
        return reduce(_OPERATIONS[operation], (_as_a_term(part, operands) for part in parts))
    factors = terms_of(left, MULTIPLY) if operation == DIVIDE else []
    for factor in factors if len(factors) == 2 else ():
        if (amount_of(factor, amounts) / amount_of(right, amounts)).is_integer():
            other = factors[factor is factors[0]]
            return _as_a_term((DIVIDE, factor, right), operands) * _as_a_term(other, operands)
    return _OPERATIONS[operation](_as_a_term(left, operands), _as_a_term(right, operands))


def _without_implied_signs(calculation: Term, operands: Sequence[Operand]) -> Term:
    """The reader is offered -3 for "3 left", as for a point that moves. Nobody would write 20 - -3 for what remains."""
    implied = [
        operand.term for operand in operands if operand.amount < 0 and operand.quantity and operand.quantity.spare
    ]

    def without_its_sign(node: Term) -> Term:
        if isinstance(node, t.Add | t.Sub) and node.right in implied:
            return (t.Sub if isinstance(node, t.Add) else t.Add)(node.left, -node.right)
        return node.right - -node.left if isinstance(node, t.Add) and node.left in implied else node

    return calculation.rewrite(without_its_sign)


def _position(part: Tree, operation: int, operands: Sequence[Operand]) -> tuple[bool, int]:
    """A product starts with whatever had to be worked out first."""
    return operation == MULTIPLY and isinstance(part, int), min(operands[leaf].source for leaf in leaves_of(part))
