"""The small changes that can be made to a calculation, and to an answer.

Each is known by the words that describe it to a teacher. An edit returns None for a term that it does not apply to.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import TypeAlias

from misstep.engine.registry import METHODS
from misstep.engine.rules.digits import digits_of, side_by_side
from misstep.maths import Term, number
from misstep.maths.terms import Add, Binary, Call, Div, Frac, Mul, Num, Sub, Whole, as_decimal, as_term, point_at

Edit: TypeAlias = Callable[[Term], Term | None]
_OPERATIONS = (Add, Sub, Mul, Div)


def _of_an_operation(change: Callable[[Term], Term | None]) -> Edit:
    return lambda term: change(term) if _is_an_operation(term) else None


def _is_an_operation(term: Term) -> bool:
    """Whether it is one of the four operations, or a task that a student would write as one."""
    if isinstance(term, Call):
        return any(method.written in _OPERATIONS for method in METHODS.get(term.head, ()))
    return isinstance(term, _OPERATIONS)


def _of_a_fraction(change: Callable[[Term, Term], Term]) -> Edit:
    return lambda term: change(term.top, term.bottom) if isinstance(term, Frac) else None


def _of_a_value(change: Callable[[Fraction], Fraction | int]) -> Edit:
    """A fraction stays a fraction, and any other number becomes a decimal."""

    def edit(term: Term) -> Term | None:
        if (amount := number(term)) is None:
            return None
        return (as_decimal if isinstance(term, Num) else as_term)(Fraction(change(amount)))

    return edit


def _with_operation(operation: type[Binary], term: Term) -> Term:
    return operation(*term.parts)


def _by_size(term: Term) -> list[Term]:
    """The operands, smallest first. It is empty unless both are numbers."""
    sizes = [(amount, part) for part in term.parts if (amount := number(part)) is not None]
    return [part for _, part in sorted(sizes, key=lambda pair: pair[0])] if len(sizes) == len(term.parts) else []


def _side_by_side(term: Term) -> Term | None:
    first, second = term.parts
    is_whole = isinstance(first, Whole) and isinstance(second, Whole)
    return Whole(side_by_side(first[1], second[1])) if is_whole else None


def _within_each_fraction(term: Term) -> Term | None:
    first, second = term.parts
    if not (isinstance(first, Frac) and isinstance(second, Frac)):
        return None
    return Frac(term.with_parts(*first.parts), term.with_parts(*second.parts))


def _cut_to_one_place(term: Term) -> Term | None:
    return None if (amount := number(term)) is None else point_at(math.trunc(10 * amount), 1)


def _reversed(term: Term) -> Term | None:
    return Whole(int(digits_of(term)[::-1])) if isinstance(term, Whole) and term.digits > 0 else None


def _with_places(places: int, term: Term) -> Term | None:
    return point_at(term.digits, places) if isinstance(term, Num) else None


def _with_whole_digits(count: int, term: Term) -> Term | None:
    return point_at(term.digits, len(digits_of(term)) - count) if isinstance(term, Num) else None


_OF_A_FRACTION: dict[str, Edit] = {
    "turns the fraction upside down": _of_a_fraction(lambda top, bottom: Frac(bottom, top)),
    "leaves out the denominator": _of_a_fraction(lambda top, _: top),
    "adds the numerator to the denominator": _of_a_fraction(Add),
    "multiplies the numerator by the denominator": _of_a_fraction(Mul),
}

_OF_A_CALCULATION: dict[str, Edit] = {
    "adds instead": _of_an_operation(partial(_with_operation, Add)),
    "subtracts instead": _of_an_operation(partial(_with_operation, Sub)),
    "multiplies instead": _of_an_operation(partial(_with_operation, Mul)),
    "divides instead": _of_an_operation(partial(_with_operation, Div)),
    "works the other way round": _of_an_operation(lambda term: term.with_parts(*reversed(term.parts))),
    "copies the first number": _of_an_operation(lambda term: term.parts[0]),
    "copies the second number": _of_an_operation(lambda term: term.parts[1]),
    "copies the smaller number": _of_an_operation(lambda term: next(iter(_by_size(term)), None)),
    "copies the larger number": _of_an_operation(lambda term: next(reversed(_by_size(term)), None)),
    "writes the two numbers side by side": _of_an_operation(_side_by_side),
    "works with the two numbers of each fraction": _of_an_operation(_within_each_fraction),
    **_OF_A_FRACTION,
}

_OF_AN_ANSWER: dict[str, Edit] = {
    **_OF_A_FRACTION,
    "writes it as a decimal, cut short after one place": _cut_to_one_place,
    "keeps only its whole part": lambda term: None if (amount := number(term)) is None else Whole(math.trunc(amount)),
    "changes its sign": lambda term: None if number(term) is None else -term,
    "adds one": _of_a_value(lambda amount: amount + 1),
    "takes one away": _of_a_value(lambda amount: amount - 1),
    "doubles it": _of_a_value(lambda amount: amount * 2),
    "halves it": _of_a_value(lambda amount: amount / 2),
    "makes it ten times as large": _of_a_value(lambda amount: amount * 10),
    "makes it ten times as small": _of_a_value(lambda amount: amount / 10),
    "writes its digits in reverse order": _reversed,
    "leaves out the decimal point": partial(_with_places, 0),
    "always puts one digit after the decimal point": partial(_with_places, 1),
    "always puts two digits after the decimal point": partial(_with_places, 2),
    "always puts three digits after the decimal point": partial(_with_places, 3),
    "always puts the decimal point before the first digit": partial(_with_whole_digits, 0),
    "always puts the decimal point after the first digit": partial(_with_whole_digits, 1),
}

_OF_A_DENOMINATOR: dict[str, Callable[[list[int]], int]] = {
    "makes its denominator the sum of those in the question": sum,
    "makes its denominator the product of those in the question": math.prod,
    "makes its denominator the larger of those in the question": max,
}
ANSWER_EDITS = (*_OF_AN_ANSWER, *_OF_A_DENOMINATOR)
CALCULATION_EDITS = tuple(_OF_A_CALCULATION)


@lru_cache(maxsize=1 << 13)
def edited_calculation(edit: str, calculation: Term) -> Term | None:
    """A calculation after one of `CALCULATION_EDITS`."""
    return _OF_A_CALCULATION[edit](calculation)


def edited_answer(edit: str, answer: Term, asked: Term) -> Term | None:
    """The answer to what was `asked`, after one of `ANSWER_EDITS`."""
    if edit in _OF_AN_ANSWER:
        return _OF_AN_ANSWER[edit](answer)
    given = [node.bottom.digits for node in asked.walk() if isinstance(node, Frac) and isinstance(node.bottom, Whole)]
    return Frac(answer.top, _OF_A_DENOMINATOR[edit](given)) if isinstance(answer, Frac) and given else None
