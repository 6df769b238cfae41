"""When two terms are equal. Expressions are compared by their values at a few fixed, arbitrary points."""

import operator
import random
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from misstep.maths import terms as t
from misstep.maths.caching import term_cache
from misstep.maths.functions import as_fraction, high_precision
from misstep.maths.regions import region_of
from misstep.maths.terms import MathsError, Term, TooLarge
from misstep.maths.values import EULERS_NUMBER, is_rational, number, rounded, simplest, value

LARGEST_COMPLEX_EXPONENT = 10_000

# A trial gives each letter a number between 5 and 10, from one of several draws, times a scale. Numbers of that size
# keep a term such as e^(-2x) from vanishing beside its neighbours.
_Trial = tuple[int | Fraction, int]
_USUAL_TRIALS = ((1, 0), (1, 1))
_LARGE_TRIALS = ((100, 0), (100, 1))
_SMALL_TRIALS = ((Fraction(1, 11), 0), (Fraction(1, 11), 1))
_SIGNED_TRIALS = ((-1_000, 0), (-1, 0), (Fraction(-1, 11), 1), (Fraction(1, 11), 0), (1_000, 1))

_COMPLEX_MEANINGS: dict[str, Callable[..., Any]] = {
    t.Add.HEAD: operator.add,
    t.Sub.HEAD: operator.sub,
    t.Mul.HEAD: operator.mul,
    t.Div.HEAD: operator.truediv,
    t.Frac.HEAD: operator.truediv,
    t.Pow.HEAD: operator.pow,
    t.Index.HEAD: operator.pow,
    t.Neg.HEAD: operator.neg,
    "abs": abs,
}


@term_cache(1 << 14)
def fingerprint(term: Term) -> Hashable:
    """A value that two terms share just when they are equal. A term with no value equals only itself.

    Letters stand for positive numbers, as they do in school, unless the term takes an absolute value.
    """
    try:
        return _fingerprint(term)
    except (MathsError, ZeroDivisionError):
        return term


def are_equal(first: Term, second: Term) -> bool:
    """Whether two terms have one fingerprint. A single sample tells most algebra from a number, and far sooner."""
    if t.letters(first) and not is_complex(first) and (amount := number(second)) is not None:
        with suppress(MathsError):
            if abs(_sample(first, _USUAL_TRIALS[0]) - amount) > (1 + abs(amount)) / 1_000:
                return False
    return fingerprint(first) == fingerprint(second)


def is_complex(term: Term) -> bool:
    """Whether a term holds the imaginary unit. Beside j, the letter i is a unit vector."""
    return t.I in t.letters(term) and t.Sym("j") not in t.letters(term)


def _fingerprint(term: Term) -> Hashable:
    if is_rational(term):
        return number(term)
    if (region := region_of(term)) is not None:
        return ("region", t.letters(term), region)
    match term:
        case t.Rel():
            return _of_a_statement(term)
        case t.Set() | t.Either() | t.Both():
            members = frozenset(map(fingerprint, term.parts))
            return next(iter(members)) if isinstance(term, t.Either) and len(members) == 1 else (term.head, members)
        case t.Items() | t.Point() | t.Matrix() | t.Interval() | t.Remainder():
            return (term.head, *map(fingerprint, term.parts))
        case t.Mul(factor, t.Point() | t.Matrix() as array) if number(factor) is not None:
            return fingerprint(array.with_parts(*(factor * part for part in array.parts)))
        case t.Frac(t.Matrix() as array, divisor) if number(divisor):
            return fingerprint(1 / divisor * array)
        case t.Ratio():
            first = next((part for part in term.parts if _sample(part, _USUAL_TRIALS[0])), t.Whole(1))
            return (term.head, *(fingerprint(part / first) for part in term.parts))
    # √(x − 20) has values only far from zero, and arcsin x only near it.
    for trials in (_USUAL_TRIALS, _LARGE_TRIALS) if t.letters(term) else ():
        with suppress(MathsError):
            return _of_an_expression(term, trials)
    return _of_an_expression(term, _SMALL_TRIALS)


def _of_an_expression(term: Term, trials: tuple[_Trial, ...]) -> Hashable:
    if is_complex(term):
        pairs = [_complex_sample(term, trial) for trial in trials]
        if any(imaginary for _, imaginary in pairs):
            return ("complex", *pairs)
        samples = {real for real, _ in pairs}
    else:
        samples = {rounded(_sample(term, trial)) for trial in trials}
    if (signed := _at_negative_numbers(term)) is not None:
        return ("expression", frozenset(samples), signed)
    return simplest(samples.pop()) if len(samples) == 1 else ("expression", frozenset(samples))


def _at_negative_numbers(term: Term) -> Hashable | None:
    """An expression's values on both sides of zero, if its absolute value signs make a difference there."""
    if not any(node.head == "abs" for node in term.walk()):
        return None
    unsigned = term.rewrite(lambda node: node.parts[0] if node.head == "abs" and t.letters(node) else node)
    if unsigned == term or is_complex(term):
        return None
    ours, theirs = (tuple(_sample_or_none(form, trial) for trial in _SIGNED_TRIALS) for form in (term, unsigned))
    return None if ours == theirs else ours


def _of_a_statement(relation: t.Rel) -> Hashable:
    """A solved statement is its subject and value. Any other is known up to a factor, so y = 2x is 2y = 4x."""
    if isinstance(relation.left, t.Rel):
        return fingerprint(t.Both(relation.left, t.Rel(relation.left.right, relation.head, relation.right)))
    for way in (relation, relation.mirrored()):
        if isinstance(way.left, t.Sym) and not t.letters(way.right):
            if isinstance(way.right, t.Either):
                return fingerprint(t.Either(*(way.with_parts(way.left, root) for root in way.right.parts)))
            return (way.head, way.left, fingerprint(way.right))
    if t.letters(relation) in ((), (t.E,)):
        for side, other in (relation.parts, relation.parts[::-1]) if relation.head == "=" else ():
            if isinstance(side, t.Pow | t.Index) and t.is_number(other):
                return ("power", *map(fingerprint, (*side.parts, other)))
            if side.head == "log" and side.parts:
                argument, base, *_ = *side.parts, t.Whole(10)
                return ("logarithm", *map(fingerprint, (argument, base, other)))
        raise MathsError("a statement about numbers alone is compared as written")
    first, *others = (_sample(relation.left - relation.right, (1, draw)) for draw in range(3))
    sign = relation.head if first > 0 else t.MIRROR[relation.head]
    return (sign, *(rounded(other / first) for other in others))


def _sample(term: Term, trial: _Trial) -> Fraction:
    return value(term, _values_of_letters(term, trial))


def _sample_or_none(term: Term, trial: _Trial) -> Fraction | None:
    try:
        return rounded(_sample(term, trial))
    except MathsError:
        return None


def _values_of_letters(term: Term, trial: _Trial) -> dict[str, Fraction]:
    """Euler's number is as arbitrary as any other, so it serves for e whether that is the constant or a letter."""
    return {
        letter.name: EULERS_NUMBER if letter == t.E else _arbitrary(letter.name, trial) for letter in t.letters(term)
    }


@lru_cache(maxsize=1 << 10)
def _arbitrary(name: str, trial: _Trial) -> Fraction:
    scale, draw = trial
    return scale * Fraction(random.Random(f"{name} {draw}").randrange(50_100, 99_900), 10_007)


def _complex_sample(term: Term, trial: _Trial) -> tuple[Fraction, Fraction]:
    result = _complex_value(term, _values_of_letters(term, trial))
    return rounded(as_fraction(result.real)), rounded(as_fraction(result.imag))


def _complex_value(term: Term, known: Mapping[str, Fraction]) -> Any:
    context = high_precision()
    if term == t.I:
        return context.j
    if t.I not in t.letters(term):
        amount = value(term, known)
        return context.mpf(amount.numerator) / amount.denominator
    if term.head not in _COMPLEX_MEANINGS or (term.head == "abs" and len(term.parts) != 1):
        raise MathsError(f"{term.head} is not worked out on complex numbers")
    operands = [_complex_value(part, known) for part in term.parts]
    if isinstance(term, t.Pow | t.Index) and abs(operands[1]) > LARGEST_COMPLEX_EXPONENT:
        raise TooLarge(f"it has a complex power past {LARGEST_COMPLEX_EXPONENT:,}")
    result = _COMPLEX_MEANINGS[term.head](*operands)
    if not context.isfinite(result) or (result and abs(context.mag(result)) > LARGEST_COMPLEX_EXPONENT):
        raise TooLarge("a complex number in it is too large")
    return result
