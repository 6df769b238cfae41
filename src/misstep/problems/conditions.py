"""Conditions that the answers to an open question must meet, such as being a multiple of 6."""

import math
import operator
import statistics
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from misstep.maths import MathsError, Term, fingerprint, value
from misstep.maths import terms as t
from misstep.maths.values import holds, is_rational, round_half_up

LARGEST_PRIME = 10**12

Outcome = bool | None
"""Whether a condition is met. It is None where teachers would differ, as on whether 0 is a multiple of 6."""


class Condition(NamedTuple):
    """One condition. Its `name` is a rule of the grammar of instructions, and its `operands` come from the stem."""

    name: str
    operands: tuple[Term, ...] = ()
    is_negated: bool = False

    def is_met_by(self, answer: Term) -> Outcome:
        try:
            outcome = self._check(answer)
        except (MathsError, ZeroDivisionError):  # The answer or an operand is not the kind of thing that it needs.
            return None
        return outcome if outcome is None else outcome != self.is_negated

    def _check(self, answer: Term) -> Outcome:
        members = answer.parts if isinstance(answer, t.Items | t.Set | t.Point) else (answer,)
        if self.name in _OF_A_TERM:
            return _OF_A_TERM[self.name](answer, *self.operands)
        if self.name in _OF_A_WRITTEN_NUMBER:
            return all(_OF_A_WRITTEN_NUMBER[self.name](member, *self.operands) for member in members)
        operands = [value(operand) for operand in self.operands]
        if self.name in _OF_A_LIST:
            return _OF_A_LIST[self.name]([value(member) for member in members]) == operands[0]
        return all_met([_OF_A_NUMBER[self.name](value(member), *operands) for member in members])


def all_met(outcomes: Sequence[Outcome]) -> Outcome:
    return False if False in outcomes else None if None in outcomes else True


def _is_prime(amount: Fraction) -> Outcome:
    if amount > LARGEST_PRIME:
        return None
    return amount.denominator == 1 and amount > 1 and all(amount % n for n in range(2, math.isqrt(int(amount)) + 1))


def _is_composite(amount: Fraction) -> Outcome:
    is_prime = _is_prime(amount)
    return is_prime if is_prime is None else amount.denominator == 1 and amount > 1 and not is_prime


def _if_positive(amount: Fraction, is_met: bool) -> Outcome:
    """Zero and negative numbers meet some conditions only in a way that a lesson may not allow."""
    return None if is_met and amount <= 0 else is_met


def _is_perfect_power(amount: Fraction, degree: int) -> Outcome:
    root = value(t.Root(abs(amount), degree))
    return _if_positive(amount, root.denominator == 1 and (amount >= 0 or degree % 2 == 1))


def _is_power_of(amount: Fraction, base: Fraction) -> Outcome:
    if amount <= 0 or base <= 1:
        return False
    exponent = round(value(t.Call("log", amount, base)))
    return _if_positive(Fraction(exponent), base**exponent == amount)


def _is_between(amount: Fraction, first: Fraction, second: Fraction) -> Outcome:
    return None if amount in (first, second) else min(first, second) < amount < max(first, second)


def _is_multiple_of(amount: Fraction, *factors: Fraction) -> Outcome:
    return _if_positive(amount, all(amount % factor == 0 for factor in factors))


_OF_A_NUMBER: dict[str, Callable[..., Outcome]] = {
    "is_whole": lambda x: x.denominator == 1,
    "is_prime": _is_prime,
    "is_composite": _is_composite,
    "is_even": lambda x: x % 2 == 0,
    "is_odd": lambda x: x % 2 == 1,
    "is_square": lambda x: _is_perfect_power(x, 2),
    "is_cube": lambda x: _is_perfect_power(x, 3),
    "is_triangular": lambda x: x > 0 and x.denominator == 1 and _is_perfect_power(8 * x + 1, 2),
    "is_positive": lambda x: x > 0,
    "is_negative": lambda x: x < 0,
    "is_acute": lambda x: 0 < x < 90,
    "is_obtuse": lambda x: 90 < x < 180,
    "is_reflex": lambda x: 180 < x < 360,
    "is_factor_of": lambda x, *ns: _if_positive(x, x.denominator == 1 and x != 0 and all(n % x == 0 for n in ns)),
    "is_multiple_of": _is_multiple_of,
    "is_common_denominator_of": lambda x, *fractions: _is_multiple_of(x, *(f.denominator for f in fractions)),
    "is_power_of": _is_power_of,
    "is_square_root_of": lambda x, n: fingerprint(t.as_term(x) ** 2) == n,
    "is_greater_than": operator.gt,
    "is_less_than": operator.lt,
    "is_at_least": operator.ge,
    "is_at_most": operator.le,
    "is_between": _is_between,
    "is_one_of": lambda x, *listed: x in listed,
    "is_other_than": lambda x, *others: x not in others,
    "has_digits": lambda x, digits: len(str(abs(x))) == digits if x.denominator == 1 else None,
    "rounds_to_nearest": lambda x, result, unit: round_half_up(x, unit) == result,
    "rounds_to_places": lambda x, result, places: round_half_up(x, Fraction(1, 10 ** min(int(places), 99))) == result,
    "leaves_remainder": lambda x, remainder, divisor: _if_positive(x, x % divisor == remainder),
}


def _is_fraction(term: Term, test: Callable[[Fraction, Fraction], bool] = lambda top, bottom: True) -> bool:
    return isinstance(term, t.Frac) and test(value(term.top), value(term.bottom))


_OF_A_WRITTEN_NUMBER: dict[str, Callable[..., bool]] = {
    "is_fraction": lambda term: isinstance(term, t.Frac | t.Mixed),
    "is_decimal": lambda term: isinstance(term, t.Dec) or term.head == "recurring",
    "is_percentage": lambda term: isinstance(term, t.Percent),
    "is_mixed": lambda term: isinstance(term, t.Mixed),
    "is_proper": lambda term: _is_fraction(term, lambda top, bottom: abs(top) < abs(bottom)),
    "is_improper": lambda term: _is_fraction(term, lambda top, bottom: abs(top) >= abs(bottom)),
    "is_unit_fraction": lambda term: _is_fraction(term, lambda top, _: top == 1),
    "has_numerator": lambda term, n: _is_fraction(term, lambda top, _: top == value(n)),
    "has_denominator": lambda term, n: _is_fraction(term, lambda _, bottom: bottom == value(n)),
    "is_irrational": lambda term: t.letters(term) == (t.E,) or (value(term) != 0 and not is_rational(term)),
    "is_rational": is_rational,
}

_OF_A_LIST: dict[str, Callable[[list[Fraction]], Fraction]] = {
    "has_sum": lambda amounts: sum(amounts, Fraction(0)),
    "has_product": lambda amounts: Fraction(math.prod(amounts)),
    "has_difference": lambda amounts: max(amounts) - min(amounts),
    "has_range": lambda amounts: max(amounts) - min(amounts),
    "has_mean": statistics.mean,
    "has_median": statistics.median,
}


def _satisfies(answer: Term, statement: Term) -> bool:
    """Whether a number, a point or a list makes a statement true. Each blank takes the next member of a list."""
    members = answer.parts if isinstance(answer, t.Items | t.Point) else (answer,)
    if sum(map(t.is_blank, statement.walk())) == len(members) > 1:
        places = count()
        statement = statement.rewrite(lambda node: t.Sym(f"□{next(places)}") if t.is_blank(node) else node)
    unknowns = sorted(t.letters(statement))
    if not isinstance(statement, t.Rel) or len(unknowns) != len(members):
        raise MathsError("it does not give one value for each unknown")
    return holds(statement, {unknown.name: value(member) for unknown, member in zip(unknowns, members, strict=True)})


def _direction(term: Term) -> tuple[Fraction, Fraction]:
    """The direction of a vector, or of the line with a given equation in x and y."""
    if isinstance(term, t.Point) and len(term.parts) == 2:
        return value(term.parts[0]), value(term.parts[1])
    if term.head != "=":
        raise MathsError("it is neither a line nor a vector")
    origin, across, up, far = (
        value(term.parts[0] - term.parts[1], {"x": Fraction(x), "y": Fraction(y)})
        for x, y in ((0, 0), (1, 0), (0, 1), (7, 11))
    )
    if far - origin != 7 * (across - origin) + 11 * (up - origin):
        raise MathsError("it is not a straight line")
    return up - origin, origin - across


def _is_parallel_to(answer: Term, other: Term) -> Outcome:
    (a, b), (c, d) = _direction(answer), _direction(other)
    return None if fingerprint(answer) == fingerprint(other) or not (a or b) else a * d == b * c


def _is_perpendicular_to(answer: Term, other: Term) -> Outcome:
    (a, b), (c, d) = _direction(answer), _direction(other)
    return a * c + b * d == 0 if a or b else None


def _has_gradient(line: Term, gradient: Term) -> bool:
    across, up = _direction(line)
    return across != 0 and up / across == value(gradient)


_OF_A_TERM: dict[str, Callable[..., Outcome]] = {
    "satisfies": _satisfies,
    "is_equivalent_to": lambda answer, other: None if answer == other else fingerprint(answer) == fingerprint(other),
    "is_parallel_to": _is_parallel_to,
    "is_perpendicular_to": _is_perpendicular_to,
    "has_gradient": _has_gradient,
}

WORDED = [
    name
    for name in (*_OF_A_NUMBER, *_OF_A_WRITTEN_NUMBER, *_OF_A_LIST, *_OF_A_TERM)
    if name not in ("satisfies", "is_one_of")
]
"""The conditions that a stem states in words. The other two come from its mathematics alone."""
