"""A reading as plain arithmetic on the stem's own numbers, such as `25 / 100 * 80`, for other programs to check."""

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import count

from misstep.engine.registry import QUOTING, fork_at
from misstep.engine.tree import result_of
from misstep.maths import MathsError, Term, number, show, value
from misstep.maths import terms as t

MOST_FACTORS = 10
"""A power is written as a product, if it has at most this many factors."""
MOST_NODES = 400

_OPERATORS: dict[str, ast.operator] = {"+": ast.Add(), "-": ast.Sub(), "×": ast.Mult(), "÷": ast.Div(), "/": ast.Div()}


def _converted(amount: Term, old: Term, new: Term) -> Term:
    factor = value(_next_step(t.Call("convert", 1, old, new)))
    return amount * t.as_decimal(factor) if factor > 1 else amount / t.as_decimal(1 / factor)


# These tasks' methods do some of their arithmetic at once, so their results do not show it.
_FORMULAS: dict[str, Callable[..., Term]] = {
    "percent_of": t.Mul,
    "fraction_of": t.Mul,
    "scale_up": lambda first, gives, second: gives / first * second,
    "first_share": lambda amount, ratio: amount / reduce(t.Add, ratio.parts) * ratio.parts[0],
    "last_share": lambda amount, ratio: amount / reduce(t.Add, ratio.parts) * ratio.parts[-1],
    "convert": _converted,
}


def plain_calculation(reading: Term) -> str | None:
    """The reading in `+ - * /` and brackets. It is None if the reading needs anything more, such as a root."""
    result = result_of(reading)
    if result is None or number(result) is None:
        return None
    try:
        arithmetic = _as_arithmetic(reading, {})
        is_a_calculation = bool(arithmetic.parts) and value(arithmetic) == number(result)
        return ast.unparse(_as_python(arithmetic)) if is_a_calculation else None
    except MathsError:
        return None


def _as_arithmetic(term: Term, origins: Mapping[int, Term]) -> Term:
    """A term with its tasks written out. `origins` has the arithmetic behind each worked operand, by its `id`."""
    if id(term) in origins:
        return origins[id(term)]
    if isinstance(term, t.Num):
        return term
    if isinstance(term, t.Call):
        return _written_out(term, origins)
    match term:
        case t.Percent(rate):
            return _as_arithmetic(rate, origins) / 100
        case t.Mixed(whole, fraction):
            return t.Sub(whole, fraction) if value(whole) < 0 else t.Add(whole, fraction)
        case t.Pow(base, t.Whole(exponent)) if 0 < exponent <= MOST_FACTORS:
            return _within_limits(reduce(t.Mul, [_as_arithmetic(base, origins)] * exponent))
    if term.head not in _OPERATORS and not isinstance(term, t.Neg):
        raise MathsError("it is not plain arithmetic")
    return _within_limits(term.with_parts(*(_as_arithmetic(part, origins) for part in term.parts)))


def _written_out(task: Term, origins: Mapping[int, Term]) -> Term:
    if task.head in _FORMULAS:
        return _as_arithmetic(_FORMULAS[task.head](*task.parts), origins)
    if task.head in QUOTING and len(task.parts) == 1:  # It only says how to work out its operand.
        return _as_arithmetic(task.parts[0], origins)
    operands = [(result_of(part) or part) if part.parts else part for part in task.parts]
    worked = {
        id(operand): _as_arithmetic(part, origins)
        for operand, part in zip(operands, task.parts, strict=True)
        if operand != part
    }
    # A number that the method brings in is a constant only if other operands bring in the same one.
    task, shifts = task.with_parts(*operands), count(11, 2)
    shifted = task.rewrite(
        lambda node: t.point_at(node.digits + next(shifts), node.places) if isinstance(node, t.Num) else node
    )
    formula, constants = _next_step(task), _numbers_in(_next_step(shifted)) - _numbers_in(shifted)
    if not constants <= _numbers_in(formula) <= constants | _numbers_in(task) or not formula.parts:
        raise MathsError("its method does not show its arithmetic")
    return _as_arithmetic(formula, {**origins, **worked})


def _next_step(task: Term) -> Term:
    if (fork := fork_at(task)) is None:
        raise MathsError("no method does it")
    return fork.right


def _numbers_in(term: Term) -> set[Term]:
    return {node for node in term.walk() if isinstance(node, t.Num)}


def _within_limits(term: Term) -> Term:
    if sum(1 for _ in term.walk()) > MOST_NODES:
        raise MathsError("it is too long to write out")
    return term


def _as_python(term: Term) -> ast.expr:
    if isinstance(term, t.Num):  # A name keeps a decimal's digits as they stand, which a float would not.
        return ast.Name(show(term)) if term.digits >= 0 else ast.UnaryOp(ast.USub(), _as_python(-term))
    if isinstance(term, t.Neg):
        return ast.UnaryOp(ast.USub(), _as_python(term.operand))
    return ast.BinOp(_as_python(term.parts[0]), _OPERATORS[term.head], _as_python(term.parts[1]))
