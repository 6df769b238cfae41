"""A column of exact numbers that behaves as one number, so that code written for one question can run on thousands.

Arithmetic is done on every row at once. Where the code needs one answer for all the rows, as it does for a comparison,
a column gives it only if they agree. Otherwise it raises `Diverged`, and the code is run again on each group that does.
So no row ever follows a branch that it would not have followed alone.

The one thing that a column cannot imitate is its type. Code that runs on columns must not test for `int` or `Fraction`.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from numbers import Number
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from misstep.maths.caching import NeedsPlainNumbers

SMALL = 2**31
"""Below this size, a sum of two products fits in 64 bits. An array with a larger number holds Python's integers."""
_POWERS_OF_TEN = 10 ** np.arange(1, 19)

Wholes: TypeAlias = NDArray[Any] | int
Ratio: TypeAlias = tuple[Wholes, Wholes | None]
"""Numerators and positive denominators. The denominators of whole numbers are None."""


class Diverged(BaseException):
    """The rows of a column disagree. Those with equal `outcomes` can go on together."""

    def __init__(self, outcomes: NDArray[Any]) -> None:
        self.outcomes = outcomes


def _agreed(outcomes: NDArray[Any]) -> Any:
    """The value that all the rows have."""
    if (outcomes != outcomes[0]).any():
        raise Diverged(outcomes)
    return outcomes[:1].tolist()[0]


def _safe(wholes: Wholes) -> Wholes:
    """The same numbers, held so that multiplying them cannot overflow."""
    if isinstance(wholes, int):
        return wholes if abs(wholes) < SMALL else np.array([wholes], object)
    return wholes.astype(np.int64 if np.abs(wholes).max() < SMALL else object, copy=False)


def _ratio(number: object) -> Ratio | None:
    """It is None for a term or a text, which may know what to do with a column."""
    if isinstance(number, Column):
        return number.top, number.bottom
    if isinstance(number, int | Fraction):
        return _safe(number.numerator), None if number.denominator == 1 else _safe(number.denominator)
    if isinstance(number, Number):
        raise NeedsPlainNumbers
    return None


def _times(first: Wholes | None, second: Wholes | None) -> Any:
    return first if second is None else second if first is None else first * second


def _cross(a: Ratio, b: Ratio) -> tuple[Any, Any]:
    """The numerators of two numbers over the product of their denominators."""
    return _times(a[0], b[1]), _times(b[0], a[1])


def _check_divisor(divisor: Ratio) -> None:
    if _agreed(np.atleast_1d(divisor[0] == 0)):
        raise ZeroDivisionError


def _add(a: Ratio, b: Ratio) -> "Column":
    return Column(operator.add(*_cross(a, b)), _times(a[1], b[1]))


def _subtract(a: Ratio, b: Ratio) -> "Column":
    return Column(operator.sub(*_cross(a, b)), _times(a[1], b[1]))


def _multiply(a: Ratio, b: Ratio) -> "Column":
    return Column(_times(a[0], b[0]), _times(a[1], b[1]))


def _divide(a: Ratio, b: Ratio) -> "Column":
    _check_divisor(b)
    top, bottom = _cross(a, b)
    return Column(top * np.sign(bottom), abs(bottom))


def _floor_divide(a: Ratio, b: Ratio) -> "Column":
    _check_divisor(b)
    return Column(operator.floordiv(*_cross(a, b)))


def _modulo(a: Ratio, b: Ratio) -> "Column":
    _check_divisor(b)
    return Column(operator.mod(*_cross(a, b)), _times(a[1], b[1]))


def _divide_with_remainder(a: Ratio, b: Ratio) -> tuple["Column", "Column"]:
    return _floor_divide(a, b), _modulo(a, b)


def _plain_power(base: Any, exponent: Any) -> Any:
    """`2 ** -1` is a float but `Fraction(2) ** -1` is exact, and a column does not know which of those it holds."""
    power = base**exponent
    if isinstance(power, float | complex):
        raise NeedsPlainNumbers
    return power


def _operators(operation: Callable[[Ratio, Ratio], Any]) -> tuple[Callable[["Column", object], Any], ...]:
    """The method for an operation with the column on its left, and the method with the column on its right."""

    def forward(self: "Column", other: object) -> Any:
        return NotImplemented if (ratio := _ratio(other)) is None else operation((self.top, self.bottom), ratio)

    def reverse(self: "Column", other: object) -> Any:
        return NotImplemented if (ratio := _ratio(other)) is None else operation(ratio, (self.top, self.bottom))

    return forward, reverse


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[["Column", object], Any]:
    def method(self: "Column", other: object) -> Any:
        if isinstance(other, int) and self.bottom is None:  # NumPy compares these exactly, however large the number.
            return _agreed(compare(self.top, other))
        ratio = _ratio(other)
        return NotImplemented if ratio is None else _agreed(compare(*_cross((self.top, self.bottom), ratio)))

    return method


class Column:
    """A rational number for each row, in its lowest terms. `bottom` must be positive, or None for whole numbers."""

    __slots__ = ("bottom", "top")
    top: NDArray[Any]
    bottom: NDArray[Any] | None

    def __init__(self, top: Any, bottom: Any = None) -> None:
        if bottom is not None:
            common = np.gcd(top, bottom)
            top, bottom = top // common, bottom // common
        self.top = _safe(top)  # type: ignore[assignment]
        self.bottom = None if bottom is None or bottom.max() == 1 else _safe(bottom)  # type: ignore[assignment]

    __add__, __radd__ = _operators(_add)
    __sub__, __rsub__ = _operators(_subtract)
    __mul__, __rmul__ = _operators(_multiply)
    __truediv__, __rtruediv__ = _operators(_divide)
    __floordiv__, __rfloordiv__ = _operators(_floor_divide)
    __mod__, __rmod__ = _operators(_modulo)
    __divmod__, __rdivmod__ = _operators(_divide_with_remainder)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    @property
    def numerator(self) -> "Column":
        return self if self.bottom is None else Column(self.top)

    @property
    def denominator(self) -> "Column | int":
        return 1 if self.bottom is None else Column(self.bottom)

    def __neg__(self) -> "Column":
        return Column(-self.top, self.bottom)

    def __abs__(self) -> "Column":
        return Column(abs(self.top), self.bottom)

    def __floor__(self) -> "Column":
        return self if self.bottom is None else Column(self.top // self.bottom)

    def __ceil__(self) -> "Column":
        return -(-self).__floor__()

    def __trunc__(self) -> "Column":
        return self if self.bottom is None else Column(abs(self.top) // self.bottom * np.sign(self.top))

    def __pow__(self, exponent: Any) -> Any:
        if isinstance(exponent, Column):
            exponent = exponent.plain()
        if not isinstance(exponent, int) or exponent < 0:
            return _plain_power(self.plain(), exponent)
        return Column(*(part if part is None else part.astype(object) ** exponent for part in (self.top, self.bottom)))

    def __rpow__(self, base: Any) -> Any:
        if isinstance(base, float):  # Before Python 3.13, a Fraction that meets an unknown exponent becomes a float.
            if base != 10:
                raise NeedsPlainNumbers
            base = Fraction(10)
        if base == 10 and self.bottom is None and self.top.min() >= 0 and self.top.max() <= len(_POWERS_OF_TEN):
            return Column(10**self.top)
        return _plain_power(base, self.plain())

    def gcd(self, other: "Column | int") -> "Column":
        return Column(np.gcd(self.top, other.top if isinstance(other, Column) else _safe(other)))

    def bit_length(self) -> "Column":
        if self.top.dtype == object:
            raise NeedsPlainNumbers
        return Column(np.frexp(self.top)[1])

    def written_length(self) -> "Column":
        if abs(self) >= 10 * int(_POWERS_OF_TEN[-1]):
            raise NeedsPlainNumbers
        return Column(np.searchsorted(_POWERS_OF_TEN, abs(self.top), "right") + 1 + (self.top < 0))

    def plain(self) -> int | Fraction:
        """The one number that all the rows hold."""
        return _agreed(self.top) if self.bottom is None else Fraction(_agreed(self.top), _agreed(self.bottom))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        return operator.index(self.plain())  # type: ignore[arg-type]

    def __int__(self) -> int:
        return int(self.__trunc__().plain())

    def __float__(self) -> float:
        return float(self.plain())

    def __format__(self, specification: str) -> str:
        return format(self.plain(), specification)

    def __repr__(self) -> str:
        return str(self.plain())

    def __hash__(self) -> NoReturn:
        raise NeedsPlainNumbers
