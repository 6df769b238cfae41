"""A search over the stem's quantities for arithmetic that reaches the key.

It reaches most false keys too, so its readings supply options but never support a diagnosis.
"""

import heapq
import math
import operator
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from misstep.engine.rules.general.multi_step import full_groups, groups_needed, word_problem
from misstep.engine.rules.number.converting import as_percentage
from misstep.engine.rules.number.estimating import ESTIMATE_WITHIN, about
from misstep.engine.rules.number.rates import scale_up
from misstep.engine.tree import result_of
from misstep.maths import number
from misstep.maths.terms import Add, Div, Frac, Mul, Percent, Sub, Term, Whole, is_number
from misstep.maths.units import Unit
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.mentions import Quantity
from misstep.reading.readers.measures import in_one_unit
from misstep.reading.readers.reading import GUESSED

MOST_QUANTITIES = 6
MOST_OPERANDS = 4
MOST_READINGS = 3
SMALLEST, LARGEST = 1e-30, 1e30
"""The search is in floating point, which no product of such quantities can overflow."""

# Each is a cost: the logarithm of how much less likely it makes a reading.
OPERATION, CUED, UNLIKE_UNITS, LEFT_OUT, SPARE, REPEATED, AWKWARD = 1.2, -0.6, 2.0, 1.6, 0.5, 1.0, 1.0
UNLIKELY = MOST_COST = 5.0
_OPERATIONS = (
    (Add, operator.add, "sum"),
    (Sub, operator.sub, "difference"),
    (Mul, operator.mul, "product"),
    (Div, operator.truediv, "quotient"),
)


class _Built(NamedTuple):
    cost: float
    amount: float
    unit: Unit | None
    recipe: "Term | tuple[type[Term], _Built, _Built]"

    def term(self) -> Term:
        if isinstance(self.recipe, Term):
            return self.recipe
        operation, left, right = self.recipe
        return operation(left.term(), right.term())


_WHOLE = _Built(0, 1, None, Whole(1))


def quantity_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    key = problem.key.value
    if not (target := number(key)) or not SMALLEST < abs(target) < LARGEST:
        return
    found = [
        each
        for quantities in in_one_unit(clues, problem)[:2]
        for each in _search(_leaves(quantities), clues, float(target), key)
    ]
    written = sum(not each.spare for each in clues.numbers)
    for cost, term in heapq.nsmallest(MOST_READINGS, found, key=lambda each: each[0]):
        if cost + LEFT_OUT * min(written, MOST_OPERANDS) <= MOST_COST:
            term = as_percentage(term) if isinstance(key, Percent) else term
            yield Reading(term, "quantities", math.exp(-cost), GUESSED)


def _is_estimate(key: Term, clues: Clues) -> bool:
    """Whether the stem asks for a rough answer, and the key is round enough to be one."""
    return clues.has("estimate") and isinstance(key, Whole) and len(str(abs(key.digits)).rstrip("0")) <= 2


def _leaves(quantities: Sequence[Quantity]) -> list[_Built]:
    """Each usable quantity. Using a written number saves the cost of leaving it out.

    What is left of the whole after a fraction or a percentage counts as a quantity too.
    """
    leaves = []
    for each in sorted(quantities, key=lambda each: each.spare):
        amount = number(result_of(each.term) or each.term) if each.term.parts else number(each.term)
        if amount and SMALLEST < abs(amount) < LARGEST and not (each.spare and amount == 1):
            leaves.append(_Built(SPARE if each.spare else -LEFT_OUT, float(amount), each.unit, each.term))
    shares = [
        each for each in leaves if isinstance(each.recipe, Frac | Percent) and 0 < each.amount < 1 and each.cost < 0
    ]
    leaves += [_Built(each.cost + OPERATION, 1 - each.amount, None, (Sub, _WHOLE, each)) for each in shares[:2]]
    return leaves[:MOST_QUANTITIES]


def _search(leaves: list[_Built], clues: Clues, target: float, key: Term) -> Iterator[tuple[float, Term]]:
    costs = [OPERATION + CUED * clues.has(cue) for _, _, cue in _OPERATIONS]
    signed = target < 0 or any(leaf.amount < 0 for leaf in leaves)
    if len(leaves) < MOST_OPERANDS:  # room to use one twice, as in 16 + (16 − 11)
        leaves = leaves + [leaf._replace(cost=REPEATED) for leaf in leaves[:2]]
    tables: dict[tuple[int, ...], dict[float, _Built]] = {(n,): {leaf.amount: leaf} for n, leaf in enumerate(leaves)}
    tolerance = 0.5 * 10.0 ** -getattr(key, "places", 0) if getattr(key, "places", 0) > 1 else 1e-9
    if _is_estimate(key, clues):
        tolerance = ESTIMATE_WITHIN * abs(target)
    for size in range(2, MOST_OPERANDS + 1):
        for chosen in combinations(range(len(leaves)), size):
            table = tables[chosen] = {}
            wanted = (target, tolerance) if size == MOST_OPERANDS else None
            for count in range(1, size):
                for first in combinations(chosen, count):
                    second = tuple(n for n in chosen if n not in first)
                    _combine(tables[first], tables[second], table, costs, first < second, signed, wanted)
            for built in table.values():
                yield from _reaching(built, target, tolerance, key, clues)


def _combine(
    lefts: dict[float, _Built],
    rights: dict[float, _Built],
    into: dict[float, _Built],
    costs: list[float],
    ordered: bool,
    signed: bool,
    wanted: tuple[float, float] | None,
) -> None:
    for (kind, operate, _), base in zip(_OPERATIONS, costs, strict=True):
        if kind in (Add, Mul) and not ordered:
            continue
        for a, left in lefts.items():
            for b, right in rights.items():
                amount = operate(a, b)
                if (wanted and abs(amount - wanted[0]) > wanted[1]) or not amount or (amount < 0 and not signed):
                    continue
                cost = base + left.cost + right.cost + AWKWARD * (abs(amount * 100 - round(amount * 100)) > 1e-6)
                cost += UNLIKELY * (kind is Div and left.recipe is right.recipe)
                if kind in (Add, Sub):
                    mixed = isinstance(left.recipe, Percent) != isinstance(right.recipe, Percent)
                    cost += UNLIKE_UNITS * (left.unit != right.unit or mixed)
                unit = None if kind is Div and left.unit == right.unit else left.unit or right.unit
                if (amount := round(amount, 9)) and (amount not in into or cost < into[amount].cost):
                    into[amount] = _Built(cost, amount, unit, (kind, left, right))


def _reaching(built: _Built, target: float, tolerance: float, key: Term, clues: Clues) -> Iterator[tuple[float, Term]]:
    if 1e-9 < abs(built.amount - target) <= tolerance and _is_estimate(key, clues):
        yield built.cost + AWKWARD * abs(built.amount - target) / tolerance, about(word_problem(built.term()), key)
    elif abs(built.amount - target) <= tolerance:
        yield built.cost + AWKWARD * (abs(built.amount - target) > 1e-9), _as_task(built.term())
    elif (
        isinstance(key, Whole)
        and abs(built.amount - target) < 1
        and isinstance(built.recipe[0], type)
        and built.recipe[0] is Div
    ):
        task, cue = (full_groups, "at_most") if built.amount > target else (groups_needed, "at_least")
        if clues.has(cue):
            yield built.cost + AWKWARD, task(*(word_problem(part) for part in built.term().parts))


def _as_task(calculation: Term) -> Term:
    """Multiplying by one quantity and dividing by another is scaling, which has its own ways of going wrong."""
    match calculation:
        case Div(Mul(gives, second), first) | Mul(Div(gives, first), second) | Mul(second, Div(gives, first)):
            if all(map(is_number, (first, gives, second))):
                return scale_up(first, gives, second)
    return word_problem(calculation)
