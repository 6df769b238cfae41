"""Stories with their true calculations, made ready for fitting."""

import ast
import math
import operator
from dataclasses import dataclass
from functools import cache, cached_property
from random import Random

import numpy as np

from misstep.maths import number
from misstep.maths import terms as t
from misstep.reading.readers.stories import is_signed
from misstep.reading.stories.features import Features
from misstep.reading.stories.operands import Operand
from misstep.reading.stories.search import Ending, Found, Target
from misstep.reading.stories.story import amount_of

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_ROUNDINGS = {"ceil": (math.ceil, Ending.ROUNDED_UP), "floor": (math.floor, Ending.ROUNDED_DOWN)}


class Truth:
    """A calculation in Python's notation, which may end in `ceil` or `floor`."""

    def __init__(self, calculation: str) -> None:
        self.tree, rounding, self.ending = ast.parse(calculation, mode="eval").body, float, None
        if isinstance(self.tree, ast.Call):
            rounding, self.ending = _ROUNDINGS[self.tree.func.id]
            self.tree = self.tree.args[0]
        self.amount = rounding(self.with_moved(set()))
        self.numbers = {node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant)}

    def with_moved(self, numbers: set[float], node: ast.expr | None = None) -> float:
        match node or self.tree:
            case ast.Constant(amount):
                return _moved(amount, numbers)
            case ast.UnaryOp(ast.USub(), operand):
                return -self.with_moved(numbers, operand)
            case ast.BinOp(left, operation, right):
                return _OPERATORS[type(operation)](self.with_moved(numbers, left), self.with_moved(numbers, right))
        raise ValueError("it is not plain arithmetic")

    def agrees_with(self, other: "Truth") -> bool:
        """Whether two calculations still agree when the numbers that they share change."""
        shared = (self.numbers & other.numbers) - {1, 100}
        return bool(shared) and math.isclose(self.with_moved(shared), other.with_moved(shared))

    def wrong_amounts(self) -> list[float]:
        """What another last operation would give, where that could pass for an answer."""
        if not isinstance(self.tree, ast.BinOp):
            return []
        left, right = (self.with_moved(set(), side) for side in (self.tree.left, self.tree.right))
        amounts = [left + right, abs(left - right), left * right, left / (right or math.inf)]
        return [amount for amount in amounts if amount > 0 and amount % 1 == 0 and abs(amount - self.amount) > 1e-6]


@dataclass(eq=False)
class StoryExample:
    """`true_way` is the true calculation as a tree of the operands, once a search has found it.

    A story whose `truth` is None is no plain arithmetic, so that every calculation for it is a coincidence.
    """

    operands: list[Operand]
    features: Features
    target: Target
    truth: Truth | None
    true_way: Found | None = None

    @property
    def signed(self) -> bool:
        return is_signed(self.operands, self.target)

    def restricted(self, kept: list[int]) -> tuple[list[Operand], Features]:
        """The operands and features, with only these operands."""
        new_owner = np.full(len(self.operands) + 1, -1)
        new_owner[[*kept, -1]] = np.arange(len(kept) + 1)
        owners, pairs = new_owner[self.features.owners], np.ix_(kept, kept)
        features = Features(
            self.features.hashes[owners >= 0],
            owners[owners >= 0],
            self.features.relations[pairs],
            self.features.same_source[pairs],
        )
        return [self.operands[index] for index in kept], features

    def is_true(self, found: Found, operands: list[Operand]) -> bool:
        """Whether a calculation still agrees with the true one when the story's numbers change."""
        is_rounded = found.ending in (Ending.ROUNDED_UP, Ending.ROUNDED_DOWN)
        if self.truth is None or self.truth.ending != (found.ending if is_rounded else None):
            return False
        scale = 100 if found.ending is Ending.AS_A_PERCENTAGE else 1
        for moved, true_amount in self._trials:
            amounts = [moved[operand] for operand in operands]
            if math.isclose(scale * amount_of(found.tree, amounts), true_amount, rel_tol=1e-9):
                return True
        return False

    @cached_property
    def _trials(self) -> list[tuple[dict[Operand, float], float]]:
        """Each operand's amount, and the true result, when the story's numbers change.

        The true calculation may write "half" as 0.5 or as 1 / 2, so it is also tried with such words held still.
        """
        quantities = [operand.quantity for operand in self.operands if operand.quantity]
        words = [quantity for quantity in quantities if quantity.spare and quantity.term.parts]
        every, in_words = (
            {abs(float(number(node))) for given in group for node in given.term.walk() if isinstance(node, t.Num)}
            for group in (quantities, words)
        )
        return [
            ({given: _operand_with_moved(given, moving) for given in self.operands}, self.truth.with_moved(moving))
            for moving in [every - {1, 100}, every - {1, 100} - in_words][: 1 + bool(in_words)]
        ]


def _moved(amount: float, numbers: set[float]) -> float:
    return amount * _factor(abs(amount)) if abs(amount) in numbers else amount


@cache
def _factor(amount: float) -> float:
    return Random(float(amount)).uniform(1.1, 1.9)


def _operand_with_moved(operand: Operand, numbers: set[float]) -> float:
    if operand.quantity is None:
        return _moved(operand.amount, numbers)
    term = operand.quantity.term
    whole = int(operand.form in ("rest", "with the whole"))
    return whole + (operand.amount - whole) * _term_with_moved(term, numbers) / _term_with_moved(term, set())


def _term_with_moved(term: t.Term, numbers: set[float]) -> float:
    parts = [_term_with_moved(part, numbers) for part in term.parts]
    match term:
        case t.Num():
            return _moved(float(number(term)), numbers)
        case t.Percent():
            return parts[0] / 100
        case t.Frac() | t.Div():
            return parts[0] / parts[1]
        case t.Mixed():
            return parts[0] + parts[1]
    return float(number(term))
