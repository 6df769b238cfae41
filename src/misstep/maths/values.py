"""What a term is worth, exactly."""

import math
import operator
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, Overflow
from fractions import Fraction
from functools import lru_cache, partial

from misstep.maths import terms as t
from misstep.maths.caching import term_cache
from misstep.maths.functions import FUNCTIONS, function_value
from misstep.maths.terms import MathsError, Term, TooLarge
from misstep.maths.whole_numbers import quotient

MAX_BITS = 4_000
SIZE_LIMIT = 2**MAX_BITS
"""The least whole number that has more than `MAX_BITS` bits."""
MAX_FACTORIAL = 400

# Irrational values are carried to 70 digits and compared at 40, so that √2 × √2 is 2.
_CARRIED, _COMPARED = Context(prec=70), Context(prec=40)
_PI = Fraction(Decimal("3.141592653589793238462643383279502884197169399375105820974944592307816"))
EULERS_NUMBER = Fraction(_CARRIED.exp(1))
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
        return quotient(term.digits, 10**term.places)
    if type(term) is t.Frac:
        _, top, bottom = term
        if type(top) is type(bottom) is t.Whole and -_SMALL < top.digits < _SMALL and 0 < bottom.digits < _SMALL:
            return quotient(top.digits, bottom.digits)
    if isinstance(term, t.Sym):
        if term.name not in known and term != t.PI:
            raise MathsError(f"{term.name} has no value")
        return known.get(term.name, _PI)
    if term.head == "recurring":
        return _recurring(term.parts)
    if term.head not in _MEANINGS:
        raise MathsError(f"{term.head} is not a number")
    operands = [value(part, known) for part in term.parts]
    try:
        result = _MEANINGS[term.head](*operands)
    except ZeroDivisionError:
        raise MathsError("it divides by zero") from None
    except Overflow:  # a base so near to 1 that its power seemed small
        raise TooLarge("a power in it is too large") from None
    except TypeError:
        raise MathsError(f"{term.head} has the wrong number of parts") from None
    if not (-SIZE_LIMIT < result.numerator < SIZE_LIMIT and result.denominator < SIZE_LIMIT):
        _check_size(_bits(result))
    return result


def roughly(term: Term) -> float:
    """The size of a decimal or a fraction of decimals, found far sooner than its value. NaN for any other term."""
    try:
        if isinstance(term, t.Num):
            return term.digits / 10.0**term.places
        return roughly(term.top) / roughly(term.bottom) if isinstance(term, t.Frac) else math.nan
    except ArithmeticError:
        return math.nan


@term_cache(1 << 14)
def number(term: Term) -> Fraction | None:
    """The value of a term with no letters, or None if it has none."""
    try:
        return value(term)
    except MathsError:
        return None


def numeric_value(term: Term) -> Fraction | None:
    """As `number`, but with e taken as Euler's number."""
    if t.letters(term) != (t.E,):
        return number(term)
    try:
        return value(term, {t.E.name: EULERS_NUMBER})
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


def is_empty_range(term: Term) -> bool:
    """Whether a term is a chain such as 9 < x ≤ 7, whose ends leave no room between them."""
    if not (isinstance(term, t.Rel) and isinstance(term.left, t.Rel)):
        return False
    first, last, signs = number(term.left.left), number(term.right), {term.left.head, term.head}
    if first is None or last is None:
        return False
    return (signs <= {"<", "≤"} and first >= last) or (signs <= {">", "≥"} and first <= last)


def is_rational(term: Term) -> bool:
    """Whether a term's value is held exactly, with no π or surd behind it."""
    found = number(term)
    return found is not None and found.denominator < 10**30


def runs_past(amount: Fraction, places: int) -> bool:
    """Whether a number's decimal goes on beyond so many places."""
    return bool(10**places % amount.denominator)


def round_half_up(amount: Fraction, unit: Fraction = Fraction(1)) -> Fraction:
    """The nearest multiple of `unit`, with halves going away from zero as they do in school."""
    rounded = math.floor(abs(amount) / unit + Fraction(1, 2)) * unit
    return rounded if amount >= 0 else -rounded


def rounded(amount: Fraction) -> Fraction:
    """An amount cut to the 40 digits at which irrational values are compared."""
    return Fraction(_COMPARED.divide(amount.numerator, amount.denominator))


def simplest(amount: Fraction) -> Fraction:
    """The simple fraction that a long decimal stands for, if there is one, so that √2 × √2 is exactly 2."""
    simple = amount.limit_denominator(10**12)
    return simple if rounded(simple) == rounded(amount) else amount


def _bits(amount: Fraction) -> int:
    return max(amount.numerator.bit_length(), amount.denominator.bit_length())


def _check_size(bits: float | Fraction) -> None:
    if bits > MAX_BITS:
        raise TooLarge(f"a number in it has more than {MAX_BITS * 3 // 10:,} digits")


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator == 1:
        _check_size((_bits(base) - 1) * abs(exponent))
        return base**exponent.numerator
    return _fractional_power(base, exponent)


@lru_cache(maxsize=1 << 10)
def _fractional_power(base: Fraction, exponent: Fraction) -> Fraction:
    if base < 0:
        if exponent.denominator % 2 == 0:
            raise MathsError("it takes an even root of a negative number")
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    if base == 0:
        return base if exponent > 0 else 1 / base
    _check_size(Fraction(abs(math.log2(base.numerator) - math.log2(base.denominator))) * abs(exponent))
    size, power = (_CARRIED.divide(amount.numerator, amount.denominator) for amount in (base, exponent))
    return simplest(Fraction(_CARRIED.sqrt(size) if 2 * exponent == 1 else _CARRIED.power(size, power)))


@lru_cache(maxsize=1 << 10)
def _function(name: str, *arguments: Fraction) -> Fraction:
    return simplest(function_value(name, *arguments))


def _recurring(parts: tuple[Term, ...]) -> Fraction:
    """`recurring(0.16, 1)` is 0.1666…: the decimal written once, and how many of its last digits repeat."""
    match parts:
        case t.Dec(digits, places), t.Whole(period) if 0 < period <= places and digits >= 0:
            return quotient(digits - digits // 10**period, 10**places - 10 ** (places - period))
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
    **{name: partial(_function, name) for name in FUNCTIONS},
    "degrees": lambda angle: angle * _PI / 180,
    "abs": abs,
    "factorial": _factorial,
    "combinations": lambda n, r: _factorial(n) / _factorial(r) / _factorial(n - r),
}
