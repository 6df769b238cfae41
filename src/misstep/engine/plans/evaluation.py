"""Working out a plan's formulas. Arithmetic is done, and algebra keeps the form that it was written in."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from misstep.engine.plans.helpers import FORMS, HELPERS
from misstep.engine.plans.syntax import names_in, with_values
from misstep.engine.polynomials import tidy
from misstep.engine.registry import METHODS, RULES, method
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.tree import NOTATIONS, list_paths, result_of
from misstep.maths import MathsError, Term, TooLarge, number, value
from misstep.maths import terms as t
from misstep.maths.values import is_rational, numeric_value, simplest
from misstep.problems.plan import ANSWER, Plan, Turn

MOST_NODES = 2_000
"""The largest that a formula may grow, once its names are replaced."""

_ARITHMETIC = (t.Add, t.Sub, t.Mul, t.Div, t.Frac, t.Pow, t.Root, t.Neg, t.Call)
_RULE_FLOOR, _RULE_BUDGET = 1e-5, 500


class Line(NamedTuple):
    """One step of a plan, worked out. `calculation` is its formula with values in place of names."""

    name: str
    calculation: Term
    result: Term
    is_changed: bool = False


def run(plan: Plan, turn: Turn | None = None, *, prefers_decimals: bool = True) -> list[Line]:
    """The steps that the answer depends on, with a turn's changes made. Raises `MathsError` if one has no value."""
    changes = dict(turn.changes) if turn else {}
    own_formulas = {**plan.givens, **{step.name: step.formula for step in plan.steps}}
    values: dict[str, Term] = {}
    lines: list[Line] = []
    for name in _needed(own_formulas, changes):
        if name in plan.givens and name not in changes:
            values[name] = plan.givens[name]
            continue
        formulas = [own_formulas[name]] if name not in changes or name in names_in(changes[name]) else []
        for formula in [*formulas, *([changes[name]] if name in changes else [])]:
            try:
                calculation = _within_limits(with_values(formula, values))
                values[name] = evaluate(calculation, prefers_decimals=prefers_decimals)
            except MathsError as error:
                raise MathsError(f'its step "{name}" has no value: {error}') from error
            lines.append(Line(name, calculation, values[name], is_changed=formula is changes.get(name)))
    return lines


def inlined(plan: Plan) -> Term:
    """The whole solution as one calculation on the question's numbers."""
    terms = dict(plan.givens)
    for step in plan.steps:
        terms[step.name] = _within_limits(with_values(step.formula, terms))
    return terms[ANSWER]


@method(concept="following a plan", minor=True, quoting=True)
def by_formula(calculation: Term) -> Term:
    """Work the formula out in one go. It is the reading of a plan that the rules cannot take apart."""
    return evaluate(calculation, prefers_decimals=True)


def evaluate(term: Term, *, prefers_decimals: bool) -> Term:
    """A term with its functions applied and its arithmetic done."""
    return tidy(_evaluated(term, prefers_decimals))


def with_e_worked_out(term: Term) -> Term:
    """A term whose only letter is e, as a number. Any other term is left as it is."""
    amount = numeric_value(term) if t.letters(term) == (t.E,) else None
    return term if amount is None else t.as_term(amount)


def _needed(formulas: Mapping[str, Term], changes: Mapping[str, Term]) -> list[str]:
    needed = {ANSWER}
    for name in reversed(list(formulas)):
        if name in needed:
            used = names_in(changes.get(name, formulas[name]))
            needed.update(used, names_in(formulas[name]) if name in used else ())
    return [name for name in formulas if name in needed]


def _within_limits(term: Term) -> Term:
    for count, _ in enumerate(term.walk()):
        if count == MOST_NODES:
            raise TooLarge(f"it grows to more than {MOST_NODES:,} parts")
    return term


def _evaluated(term: Term, prefers_decimals: bool) -> Term:
    if not term.parts or term.head in NOTATIONS:
        return term
    if isinstance(term, t.Call) and term.head in RULES and len(term.parts) == 1:
        return _by_misconception(term.head, term.parts[0])
    # Coefficients and exponents are fractions, unless the question's own numbers are decimals.
    inside_prefers = prefers_decimals and not t.letters(term) and not isinstance(term, t.Pow)
    term = term.with_parts(*(_evaluated(part, inside_prefers) for part in term.parts))
    if isinstance(term, t.Call) and term.head in HELPERS:
        name, term = term.head, _applied(term)
        if name in FORMS or t.is_number(term):
            return _written(value(term), prefers_decimals) if name not in FORMS and term.parts else term
    elif isinstance(term, t.Call) and term.head in METHODS and number(term) is None:
        return result_of(term) or term
    if not isinstance(term, _ARITHMETIC):
        return term
    if t.letters(term):
        return _with_coefficients_multiplied(term)
    amount, has_decimals = value(term), any(isinstance(part, t.Dec) for part in term.parts)
    if is_rational(term):
        return _written(amount, prefers_decimals or has_decimals)
    multiple = t.as_term(simplest(amount / value(t.PI))) if t.PI in term.walk() else None
    return _written(value(multiple), has_decimals) * t.PI if multiple and is_rational(multiple) else term


def _applied(call: Term) -> Term:
    try:
        operands = (member for part in call.parts for member in (part.parts if isinstance(part, t.Items) else [part]))
        return t.as_term(HELPERS[call.head](*(operands if call.head in FORMS else map(with_e_worked_out, operands))))
    except (TypeError, ValueError, ZeroDivisionError) as error:  # The formula is a stranger's, and may be anything.
        raise (
            error if isinstance(error, MathsError) else MathsError(f"{call.head} cannot take those operands")
        ) from None


def _written(amount: Fraction, as_a_decimal: bool) -> Term:
    return t.as_decimal(amount) if as_a_decimal and amount.denominator < 10**12 else t.as_term(amount)


def _with_coefficients_multiplied(term: Term) -> Term:
    """2 × 3x as 6x, and x - (-3) as x + 3."""
    match term:
        case t.Mul(left, t.Mul(inner, rest)) if t.is_number(left) and t.is_number(inner):
            return _evaluated(left * inner, False) * rest
        case t.Mul(t.Mul(inner, rest), right) if t.is_number(right) and t.is_number(inner):
            return _evaluated(inner * right, False) * rest
        case t.Mul(left, right) if t.is_number(right):
            return right * left
        case t.Sub(left, right) if (number(_coefficient(right)) or 0) < 0:
            return left + -right
        case t.Neg(operand):
            return -operand
    return term


def _coefficient(term: Term) -> Term:
    return _coefficient(term.left) if isinstance(term, t.Mul) else term


def _by_misconception(id_: str, calculation: Term) -> Term:
    """What a calculation comes to for a student with just this misconception, such as a bug in borrowing."""
    task = calculation if isinstance(calculation, t.Call) else work_out(calculation)
    for end in list_paths(task, floor=_RULE_FLOOR, budget=_RULE_BUDGET).ends:
        if {move.rule.id for move in end.moves if move.rule} == {id_}:
            return end.result
    raise MathsError(f"{id_} does not apply to that calculation")
