"""The functions that a plan's formulas may call, besides those of the grammar and the engine's own tasks."""

import math
import statistics
from collections.abc import Callable
from fractions import Fraction

from misstep.engine.rules.number.rounding import magnitude
from misstep.maths import MathsError, Term, TooLarge, value
from misstep.maths import terms as t
from misstep.maths.values import round_half_up

MOST_PLACES = 100

_ZERO, _TWO = t.Whole(0), t.Whole(2)

Helper = Callable[..., Term | Fraction | int]


def _whole(term: Term) -> int:
    amount = value(term)
    if amount.denominator != 1:
        raise MathsError("a whole number is needed")
    return amount.numerator


def _to_places(amount: Fraction, places: int, cut: Callable[[Fraction], Fraction | int]) -> Term:
    if abs(places) > MOST_PLACES:
        raise TooLarge(f"it has more than {MOST_PLACES} places")
    return t.point_at(int(cut(amount * Fraction(10) ** places)), places)


def _significant(term: Term, figures: Term) -> Term:
    amount = value(term)
    return _to_places(amount, _whole(figures) - 1 - magnitude(amount), round_half_up) if amount else term


def _joined(*terms: Term) -> int:
    return int("".join(str(abs(_whole(term))) for term in terms)[:MOST_PLACES])


def _in_degrees(name: str) -> Helper:
    return lambda angle: t.Call(name, t.Call("degrees", angle))


def _inverse_in_degrees(name: str) -> Helper:
    return lambda ratio: value(t.Call(name, ratio) * 180 / t.PI)


FORMS: dict[str, Helper] = {
    "frac": t.Frac,
    "mixed_number": lambda whole, top, bottom: t.Mixed(whole, t.Frac(top, bottom)),
    "power": t.Index,
    "times_ten_to": lambda number, exponent: t.Mul(number, t.Index(10, exponent)),
    "root": lambda radicand, degree=_TWO: t.Root(radicand, degree),
    "with_rest": t.Remainder,
    "time": lambda hours, minutes: t.Call("clock", _whole(hours), _whole(minutes)),
}
"""These build an answer in a given form, such as 9/12, which is not worked out any further."""

ROUNDINGS: dict[str, Helper] = {
    "round": lambda term, places=_ZERO: _to_places(value(term), _whole(places), round_half_up),
    "trunc": lambda term, places=_ZERO: _to_places(value(term), _whole(places), int),
    "sig": _significant,
    "floor": lambda term: math.floor(value(term)),
    "ceil": lambda term: math.ceil(value(term)),
}

HELPERS: dict[str, Helper] = {
    **FORMS,
    **ROUNDINGS,
    "mod": lambda term, modulus: value(term) % value(modulus),
    "gcd": lambda *terms: math.gcd(*map(_whole, terms)),
    "lcm": lambda *terms: math.lcm(*map(_whole, terms)),
    "min": lambda *terms: min(terms, key=value),
    "max": lambda *terms: max(terms, key=value),
    "middle": lambda *terms: statistics.median(map(value, terms)),
    "ascending": lambda *terms: t.Items(*sorted(terms, key=value)),
    "descending": lambda *terms: t.Items(*sorted(terms, key=value, reverse=True)),
    "choose": lambda n, r: value(t.Call("combinations", n, r)),
    "digit": lambda term, place: int(abs(value(term / t.Pow(10, place)))) % 10,
    "join": _joined,
    "reverse": lambda term: int(str(abs(_whole(term)))[::-1]),
    **{f"{name}d": _in_degrees(name) for name in ("sin", "cos", "tan")},
    **{f"arc{name}d": _inverse_in_degrees(f"arc{name}") for name in ("sin", "cos", "tan")},
}
