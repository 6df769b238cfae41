"""Primes, squares, cubes and triangular numbers, as lists to count along."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice

from misstep.engine.notes import noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Op, method, misconception
from misstep.engine.rules.families import OFF_BY_ONE
from misstep.engine.rules.number.factors_and_multiples import prime_factors_of
from misstep.maths import MathsError, value
from misstep.maths.terms import Items, Term, Whole, Word

MAX_LISTED = 200
MOST_SHOWN = 15
_MEMBERS: dict[str, Callable[[int], int]] = {
    "square": lambda n: n**2,
    "cube": lambda n: n**3,
    "triangular": lambda n: n * (n + 1) // 2,
    "even": lambda n: 2 * n,
    "odd": lambda n: 2 * n - 1,
}


@cache
def _listed(kind: str) -> list[int]:
    if kind == "prime":
        return list(islice((n for n in count(2) if len(prime_factors_of(n)) == 1), MAX_LISTED))
    if kind not in _MEMBERS:
        raise MathsError(f"{kind} is not a known kind of number")
    return [_MEMBERS[kind](n) for n in range(1, MAX_LISTED + 1)]


def _mislisted(kind: str) -> Iterator[list[int]]:
    """The lists that students make: started too soon or too late, and odd numbers for primes."""
    right = _listed(kind)
    yield from ([1 if kind == "prime" else 0, *right], right[1:])
    if kind == "prime":
        yield from ([2, *_listed("odd")[1:]], _listed("odd"))


def _last_of(members: list[int]) -> Term:
    return noted(Whole(members[-1]), by=Items(*members[-MOST_SHOWN:]))


def _answer(task: Term, members: list[int]) -> Term:
    """What a task comes to, for someone who believes these to be the numbers of its kind."""
    first, last = (int(value(task.parts[place])) for place in (1, -1))
    if min(first, last) < 1 or last > members[-1]:
        raise MathsError("it is outside the numbers that are listed")
    match task.head:
        case "sum_of_first" if last <= len(members):
            return total(members[:last]) if 1 < last < 11 else Whole(sum(members[:last]))
        case "count_between":
            between = [member for member in members if first < member < last]
            return noted(Whole(len(between)), by=Items(*between) if 0 < len(between) <= MOST_SHOWN else None)
        case "next_of_kind" if last < members[-1]:
            return _last_of(members[: bisect_right(members, last) + 1])
        case "nth_of_kind" if last <= len(members):
            return _last_of(members[:last])
    raise MathsError("it is outside the numbers that are listed")


@method(concept="special numbers")
def first_of_kind(kind: str) -> Term:
    """Recall where the list starts."""
    return nth_of_kind(Word(kind), 1)


@method(concept="special numbers")
def nth_of_kind(op: Op, kind: str, position: int) -> Term:
    """List the numbers, and count along."""
    return _answer(op(Word(kind), position), _listed(kind))


@method(concept="special numbers")
def sum_of_first(op: Op, kind: str, many: int) -> Term:
    """List the numbers, and add them."""
    return _answer(op(Word(kind), many), _listed(kind))


@method(concept="special numbers")
def next_of_kind(op: Op, kind: str, number: int) -> Term:
    """Carry the list on past the number."""
    return _answer(op(Word(kind), number), _listed(kind))


@method(concept="special numbers")
def count_between(op: Op, kind: str, low: int, high: int) -> Term | None:
    """List the numbers between the two, and count them."""
    return _answer(op(Word(kind), low, high), _listed(kind)) if low < high else None


@misconception(
    (nth_of_kind, sum_of_first, next_of_kind, count_between),
    ("What is the sum of the first 4 prime numbers?", "11"),
    key="17",
    odds=1.5,
    family=OFF_BY_ONE,
)
def lists_special_numbers_wrongly(op: Op, kind: str, *numbers: Term) -> Iterator[Term]:
    """Starts a list of primes, squares or the like in the wrong place, or takes odd numbers as prime.

    Reteach: test the first few against the definition. 1 has only one factor.
    """
    return (_answer(op(Word(kind), *numbers), members) for members in _mislisted(kind))


@method(concept="special numbers")
def first_few(kind: str, many: int) -> Term | None:
    """List them from the start."""
    return Items(*_listed(kind)[:many]) if 1 < many < 11 else None


@misconception(
    first_few, ("What are the first 4 square numbers?", "4, 9, 16, 25"), key="1, 4, 9, 16", odds=1.3, family=OFF_BY_ONE
)
def starts_a_list_of_special_numbers_wrongly(kind: str, many: int) -> Iterator[Term]:
    """Starts a list of primes, squares or the like in the wrong place, or lists a times table.

    Reteach: test the first few against the definition.
    """
    step = 3 if kind in ("cube", "triangular") else 2
    return (Items(*members[:many]) for members in (*_mislisted(kind), list(range(step, 12 * step, step))))
