"""What a term is worth, exactly."""

import math
import operator
import random
from collections.abc import Callable, Hashable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from misstep.maths import terms as t
from misstep.maths.terms import MathsError, Term, TooLarge

MAX_BITS = 4_000
MAX_FACTORIAL = 400

# Irrational values are carried to 70 digits and compared at 40, so that √2 × √2 is 2.
_CARRIED, _COMPARED = Context(prec=70), Context(prec=40)
_PI = Fraction(Decimal("3.141592653589793238462643383279502884197169399375105820974944592307816"))
_NEGLIGIBLE = Fraction(1, 10**40)
_SMALL = 10**9  # a fraction of such numbers is the commonest term, and needs no checks
_NOTHING: Mapping[str, Fraction] = {}
_COMPARISONS: dict[str, Callable[[Fraction | int, int], bool]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "≤": operator.le,
    "≥": operator.ge,
}


def value(term: Term, known: Mapping[str, Fraction] = _NOTHING) -> Fraction:
    """The number that a term stands for, given the values of its letters. Raises `MathsError` if there is none."""
    if isinstance(term, t.Num):
        return _quotient(term.digits, 10**term.places)
    if type(term) is t.Frac:
        _, top, bottom = term
        if type(top) is type(bottom) is t.Whole and abs(top.digits) < _SMALL and 0 < bottom.digits < _SMALL:
            return _quotient(top.digits, bottom.digits)
    if isinstance(term, t.Sym):
        if term.name not in known and term != t.PI:
            raise MathsError(f"{term.name} has no value")
        return known.get(term.name, _PI)
    if term.head == "recurring":
        return _recurring(term.parts)
    if term.head not in _MEANINGS:
        raise MathsError(f"{term.head} is not a number")
    try:
        result = _MEANINGS[term.head](*[value(part, known) for part in term.parts])
    except ZeroDivisionError:
        raise MathsError("it divides by zero") from None
    except TypeError:
        raise MathsError(f"{term.head} has the wrong number of parts") from None
    _check_size(_bits(result))
    return result


_quotient = lru_cache(maxsize=1 << 14)(Fraction)


def roughly(term: Term) -> float:
    """The size of a decimal or a fraction of decimals, found far sooner than its value. NaN for any other term."""
    try:
        if isinstance(term, t.Num):
            return term.digits / 10.0**term.places
        return roughly(term.top) / roughly(term.bottom) if isinstance(term, t.Frac) else math.nan
    except ArithmeticError:
        return math.nan


@lru_cache(maxsize=1 << 14)
def number(term: Term) -> Fraction | None:
    """The value of a term with no letters, or None if it has none."""
    try:
        return value(term)
    except MathsError:
        return None


def holds(statement: t.Rel, known: Mapping[str, Fraction]) -> bool:
    """Whether a statement is true for these values of its letters. One with a side that has no value is not."""
    left = statement.left
    if isinstance(left, t.Rel):
        return holds(left, known) and holds(t.Rel(left.right, statement.head, statement.right), known)
    try:
        first, second = value(left, known), value(statement.right, known)
    except MathsError:
        return False
    return _COMPARISONS[statement.head](first - second if abs(first - second) > _NEGLIGIBLE else 0, 0)


def is_rational(term: Term) -> bool:
    """Whether a term's value is held exactly, with no π or surd behind it."""
    found = number(term)
    return found is not None and found.denominator < 10**30


def round_half_up(amount: Fraction, unit: Fraction = Fraction(1)) -> Fraction:
    """The nearest multiple of `unit`, with halves going away from zero as they do in school."""
    rounded = math.floor(abs(amount) / unit + Fraction(1, 2)) * unit
    return rounded if amount >= 0 else -rounded


@lru_cache(maxsize=1 << 14)
def fingerprint(term: Term) -> Hashable:
    """A value that two terms share just when they are equal. A term with no value equals only itself."""
    try:
        return _fingerprint(term)
    except (MathsError, ZeroDivisionError):
        return term


def _fingerprint(term: Term) -> Hashable:
    match term:
        case t.Rel():
            return _statement(term)
        case t.Set() | t.Either():
            members = frozenset(map(fingerprint, term.parts))
            return next(iter(members)) if isinstance(term, t.Either) and len(members) == 1 else (term.head, members)
        case t.Items() | t.Point() | t.Remainder():
            return (term.head, *map(fingerprint, term.parts))
        case t.Ratio():
            first = next((part for part in term.parts if _sample(part, 0)), t.Whole(1))
            return (term.head, *(fingerprint(part / first) for part in term.parts))
    if is_rational(term):
        return number(term)
    samples = {_rounded(_sample(term, trial)) for trial in range(2)}
    if len(samples) == 1:
        (constant,) = samples
        simple = constant.limit_denominator(10**12)
        return simple if _rounded(simple) == constant else constant
    return ("expression", frozenset(samples))


def _statement(relation: t.Rel) -> Hashable:
    """A solved statement is its subject and value. Any other is known up to a factor, so y = 2x is 2y = 4x."""
    if isinstance(relation.left, t.Rel):
        links = (relation.left, t.Rel(relation.left.right, relation.head, relation.right))
        ends = t.Rel(relation.left.left, relation.head, relation.right)
        is_empty = not t.letters(ends) and not holds(ends, _NOTHING)  # 3 < x < 1 does not say "x < 1 or x > 3"
        return ("empty" if is_empty else t.Either.HEAD, frozenset(map(fingerprint, links)))
    for way in (relation, relation.mirrored()):
        if isinstance(way.left, t.Sym) and not t.letters(way.right):
            if isinstance(way.right, t.Either):
                return fingerprint(t.Either(*(way.with_parts(way.left, each) for each in way.right.parts)))
            return (way.head, way.left, fingerprint(way.right))
    if not t.letters(relation):
        raise MathsError("a statement about numbers alone is compared as written")
    first, *others = (_sample(relation.left - relation.right, trial) for trial in range(3))
    sign = relation.head if first > 0 else t.MIRROR[relation.head]
    return (sign, *(_rounded(other / first) for other in others))


def _sample(term: Term, trial: int) -> Fraction:
    """The value with each letter at a fixed, arbitrary number. Unequal expressions all but never agree at two."""
    return value(term, {letter.name: _arbitrary(letter.name, trial) for letter in t.letters(term)})


@lru_cache(maxsize=1 << 10)
def _arbitrary(name: str, trial: int) -> Fraction:
    return Fraction(random.Random(f"{name} {trial}").randrange(11_000, 99_000), 1009)


def _rounded(amount: Fraction) -> Fraction:
    return Fraction(_COMPARED.divide(amount.numerator, amount.denominator))


def _bits(amount: Fraction) -> int:
    return max(amount.numerator.bit_length(), amount.denominator.bit_length())


def _check_size(bits: float | Fraction) -> None:
    if bits > MAX_BITS:
        raise TooLarge(f"a number in it has more than {MAX_BITS * 3 // 10:,} digits")


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator == 1:
        _check_size((_bits(base) - 1) * abs(exponent))
        return base**exponent.numerator
    if base < 0:
        if exponent.denominator % 2 == 0:
            raise MathsError("it takes an even root of a negative number")
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    if base == 0:
        return base if exponent > 0 else 1 / base
    _check_size(Fraction(abs(math.log2(base.numerator) - math.log2(base.denominator))) * abs(exponent))
    decimals = (_CARRIED.divide(each.numerator, each.denominator) for each in (base, exponent))
    close = Fraction(_CARRIED.power(*decimals))
    simple = close.limit_denominator(10**12)
    return simple if _rounded(simple) == _rounded(close) else close


def _recurring(parts: tuple[Term, ...]) -> Fraction:
    """`recurring(0.16, 1)` is 0.1666…: the decimal written once, and how many of its last digits repeat."""
    match parts:
        case t.Dec(digits, places), t.Whole(period) if 0 < period <= places and digits >= 0:
            return Fraction(digits - digits // 10**period, 10**places - 10 ** (places - period))
    raise MathsError("it is not a recurring decimal")


def _factorial(n: Fraction) -> Fraction:
    if n.denominator != 1 or n < 0:
        raise MathsError("a factorial needs a whole number")
    if n > MAX_FACTORIAL:
        raise TooLarge(f"it has a factorial past {MAX_FACTORIAL}!")
    return Fraction(math.factorial(n.numerator))


_MEANINGS: dict[str, Callable[..., Fraction]] = {
    t.Add.HEAD: lambda a, b: a + b,
    t.Sub.HEAD: lambda a, b: a - b,
    t.Mul.HEAD: lambda a, b: a * b,
    t.Div.HEAD: lambda a, b: a / b,
    t.Frac.HEAD: lambda a, b: a / b,
    t.Pow.HEAD: _power,
    t.Index.HEAD: _power,
    t.Root.HEAD: lambda radicand, degree: _power(radicand, 1 / degree),
    t.Neg.HEAD: lambda a: -a,
    t.Percent.HEAD: lambda rate: rate / 100,
    t.Mixed.HEAD: lambda whole, fraction: whole - fraction if whole < 0 else whole + fraction,
    "abs": abs,
    "factorial": _factorial,
    "combinations": lambda n, r: _factorial(n) / _factorial(r) / _factorial(n - r),
}
