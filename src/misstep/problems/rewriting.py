"""Rewriting a number or an expression in another form, as an option needs to stand beside its key."""

import math
from collections.abc import Callable
from fractions import Fraction

from misstep.maths import terms as t
from misstep.maths.terms import Term
from misstep.maths.values import is_rational, number, numeric_value, round_half_up
from misstep.problems.instruction import Rounding


def as_algebra(node: Term) -> Term:
    """A product with its one number in front, and a fraction with no fraction above it."""
    match node:
        case t.Mul(t.Whole(a), t.Mul(t.Whole(b), rest)) | t.Mul(t.Mul(t.Whole(a), rest), t.Whole(b)):
            return t.Mul(a * b, rest)
        case t.Mul(left, t.Num() as right) if t.letters(left):
            return t.Mul(right, left)
        case t.Mul(t.Mul(t.Num() as coefficient, rest), t.PI) if t.letters(rest):
            return t.Mul(coefficient, t.Mul(t.PI, rest))
        case t.Mul(left, t.PI) if t.letters(left):
            return t.Mul(t.PI, left)
        case t.Frac(t.Frac(top, t.Whole(a)), t.Whole(b)):
            return t.Frac(top, a * b)
    return node


def with_its_number_first(term: Term) -> Term:
    """3 - 2x in place of -2x + 3. Nobody writes -3 + 2x, so 2x - 3 stays."""
    if not (isinstance(term, t.Add | t.Sub) and isinstance(term.right, t.Num) and t.letters(term.left)):
        return term
    constant = term.right if isinstance(term, t.Add) else -term.right
    match term.left:
        case t.Add() | t.Sub():
            return term
        case t.Neg(positive):
            return t.Sub(constant, positive)
        case t.Mul(t.Num() as coefficient, rest) if coefficient.digits < 0:
            return t.Sub(constant, t.Mul(-coefficient, rest))
    return t.Add(constant, term.left) if isinstance(term, t.Add) else term


def with_pi_on_top(term: Term) -> Term:
    """5π/12 in place of (5/12)π."""
    match term:
        case t.Mul(t.Frac(t.Whole(top), t.Whole(bottom)), t.PI):
            return t.Frac(t.PI if top == 1 else t.Mul(top, t.PI), bottom)
    return term


def as_mixed(fraction: t.Frac) -> Term:
    """An improper fraction as a mixed number, over the same denominator."""
    match fraction:
        case t.Frac(t.Whole(top), t.Whole(bottom)) if 0 < bottom <= abs(top):
            whole, rest = divmod(abs(top), bottom)
            mixed = t.Mixed(whole, t.Frac(rest, bottom)) if rest else t.Whole(whole)
            return -mixed if top < 0 else mixed
    return fraction


def as_recurring(term: Term, amount: Fraction) -> Term:
    """A number as a recurring decimal, if it repeats soon enough to be written as one."""
    if amount > 0 and not isinstance(t.as_decimal(amount), t.Num):
        for places in range(1, 7):
            for period in range(1, places + 1):
                if number(found := t.Call("recurring", t.Dec(int(amount * 10**places), places), period)) == amount:
                    return found
    return as_short_decimal(term, 2)


def rounded_like(key: t.Num, term: Term, rounding: Rounding) -> Term | None:
    """A number that would never end, to the key's precision. It is None for any other, or if nothing would be left."""
    amount = numeric_value(term)
    if not amount or (is_rational(term) and isinstance(t.as_decimal(amount), t.Num)):
        return None
    places = key.places
    if rounding is Rounding.FIGURES:
        places = len(str(abs(key.digits))) - 1 - math.floor(math.log10(abs(amount)))
    digits = int(round_half_up(amount * Fraction(10) ** places))
    return t.point_at(digits * 10 ** max(-places, 0), max(places, 0)) if digits else None


def as_short_decimal(term: Term, places: int, cut: Callable[[Fraction], Fraction | int] = round_half_up) -> Term:
    """A number as a decimal, `cut` to `places`, or to two significant figures, only if it would never end."""
    amount = numeric_value(term)
    if amount is None or isinstance(term, t.Num):
        return term
    if isinstance(exact := t.as_decimal(amount), t.Num) and is_rational(term):
        return exact
    while abs(amount) < Fraction(10, 10**places):
        places += 1
    return t.point_at(math.trunc(cut(amount * 10**places)), places)
