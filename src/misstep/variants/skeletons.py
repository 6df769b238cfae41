"""A value as a skeleton and its numbers. `3/4 + 1/6` and `2/5 + 7/8` have one skeleton, and each has four numbers.

A value is a term, or any nest of tuples and of a problem's records. A decimal's places belong to the skeleton.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import fields, replace
from fractions import Fraction
from typing import Any

from misstep.maths.terms import Num
from misstep.maths.whole_numbers import quotient
from misstep.problems.instruction import Instruction
from misstep.problems.key import Key
from misstep.problems.right_answers import OneValue
from misstep.variants.columns import Column

_RATIONAL = object()
"""Stands in a skeleton for a numerator and a denominator."""
_FIELDS = {record: [field.name for field in fields(record)] for record in (Instruction, Key, OneValue)}


def taken_apart(value: Any) -> tuple[Any, list[Any]]:
    """A value's skeleton, and its numbers in reading order."""
    numbers: list[Any] = []
    return _blanked(value, numbers), numbers


def put_together(skeleton: Hashable, numbers: Iterable[Any]) -> Any:
    """The value that has this skeleton and these numbers, which may be columns."""
    return _filled(skeleton, iter(numbers))


def number_count(skeleton: Hashable) -> int:
    """How many numbers a skeleton takes."""
    return len(taken_apart(skeleton)[1])


def _blanked(value: Any, numbers: list[Any]) -> Any:
    kind = type(value)
    if isinstance(value, Num):
        numbers.append(value.digits)
        return kind(0, *map(int, value[2:]))
    if isinstance(value, tuple):
        return tuple.__new__(kind, [_blanked(part, numbers) for part in value])
    if kind is Fraction or kind is Column or value is _RATIONAL:
        numbers += (0, 1) if value is _RATIONAL else (value.numerator, value.denominator)
        return _RATIONAL
    if kind in _FIELDS:
        return replace(value, **{name: _blanked(getattr(value, name), numbers) for name in _FIELDS[kind]})
    return value


def _filled(skeleton: Any, numbers: Iterator[Any]) -> Any:
    kind = type(skeleton)
    if isinstance(skeleton, Num):
        return kind(next(numbers), *skeleton[2:])
    if isinstance(skeleton, tuple):
        return tuple.__new__(kind, [_filled(part, numbers) for part in skeleton])
    if skeleton is _RATIONAL:
        return quotient(next(numbers), next(numbers))
    if kind in _FIELDS:
        return kind(**{name: _filled(getattr(skeleton, name), numbers) for name in _FIELDS[kind]})
    return skeleton
