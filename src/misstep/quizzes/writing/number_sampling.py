"""New numbers that look like the old ones, and that often stand in the same relations.

Numbers are handled by their digits, with the decimal point left where it was. Nothing here has to be right: a draw is
only a proposal, which its template then checks.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, permutations
from random import Random

from misstep.maths import value
from misstep.maths.terms import Num
from misstep.quizzes.writing.slots import Slot

SMALL = 12
"""The numbers of the times tables, which are all of about one difficulty."""
SPREAD = 3
MOST_RELATED = 9
MOST_DISTINCT = 6
"""Past so many numbers, some are bound to repeat."""

Digits = tuple[int, ...]
Formula = tuple[Callable[..., int], tuple[int, ...]]
"""A way to get one number, from those at some places."""

_POWERS = ([n**2 for n in range(2, SMALL + 1)], [n**3 for n in range(2, 6)])
_FORMS: list[tuple[int, Callable[..., int]]] = [
    (1, lambda a: a * a),
    (1, lambda a: a**3),
    (2, operator.mul),
    (2, operator.add),
    (2, operator.sub),
    (2, lambda a, b: a * a * b),
    (3, lambda a, b, c: a * b + c),
    (3, lambda a, b, c: a * b - c),
]


def draws(slots: Sequence[Slot], key: Sequence[int], random: Random, *, in_order: bool) -> Iterator[Digits]:
    """Endless proposals, given the digits of the numbers in the key. `in_order` keeps which is larger than which."""
    old = tuple(slot.number.digits for slot in slots)
    free = partial(_free, slots, in_order=in_order)
    ways: list[Callable[[Random], Digits]] = [free, free, partial(_scaled, old), partial(_shuffled, old)]
    if any(each in powers for each in old for powers in _POWERS):
        ways.append(partial(_powers, old))
    if len(old) > 2:
        ways.append(partial(_stretched, old))
    if formulas := _formulas(old, key):
        ways += [partial(_backwards, free, key, formulas)] * 2
    while True:
        yield random.choice(ways)(random)


def is_alike(slots: Sequence[Slot], new: Digits, *, in_order: bool, loosely: bool = False) -> bool:
    """Whether each new number is about as large and as round as its old one, and different numbers still differ.

    `in_order` also keeps which is larger than which, and keeps numbers of like size so. `loosely` allows larger ones.
    """
    if not all(_is_alike(slot, digits, loosely) for slot, digits in zip(slots, new, strict=True)):
        return False
    pairs = sorted(
        (value(slot.number), Fraction(digits, 10**slot.number.places)) for slot, digits in zip(slots, new, strict=True)
    )
    if in_order:
        return all(a == c or (b < d and (c > SPREAD * a or d / b <= 2 * c / a)) for (a, b), (c, d) in pairwise(pairs))
    return len(slots) > MOST_DISTINCT or all(a == c or b != d for (a, b), (c, d) in combinations(pairs, 2))


def _is_alike(slot: Slot, new: int, loosely: bool) -> bool:
    old, places = slot.number.digits, slot.number.places
    marks = [mark * 10**places for mark in (1, *slot.landmarks)]  # a probability stays below 1
    if new < 2 or any((old < mark) != (new < mark) for mark in marks):
        return False
    if new in slot.landmarks or (slot.landmarks and old > 5 and old % 5 == 0 and new % 5):
        return False
    if (places or max(new, old - 2) > 10) and new != old and str(new).rstrip("0") == "1":
        return False
    if places or old >= 100:
        return len(str(new)) - len(str(old)) in (0, loosely) and _zeros(new) == _zeros(old)
    if loosely:
        return new <= 2 * SPREAD * old or any(old in powers and new in powers for powers in _POWERS)
    return max(old, new) <= SMALL or (old > 9 and 9 < new < 100 and old / SPREAD <= new <= old * SPREAD)


def _zeros(n: int) -> int:
    return len(str(n)) - len(str(n).rstrip("0"))


def _near(old: int, random: Random) -> int:
    """A number of the same length, with the same zeros at its end. A multiple of five is often one again."""
    unit: int = 10 ** _zeros(old) if old > 10 else 1
    core = old // unit
    if core < 10 and (unit != 10 or random.random() < 0.7):
        return unit * random.randint(2, 9)
    if core < 10:
        return 5 * random.randint(3, 19)
    length = len(str(core))
    drawn = random.randint(max(core // 2, 10 ** (length - 1)), min(core * 2, 10**length - 1))
    return unit * (drawn - drawn % 10 + 5 if core % 5 == 0 and random.random() < 0.5 else drawn)


def _free(slots: Sequence[Slot], random: Random, *, in_order: bool) -> Digits:
    """Each number drawn by itself. Equal numbers usually stay equal, and now and then a number stays as it was."""
    shared: dict[Num, int] = {}
    for number in dict.fromkeys(slot.number for slot in slots):
        drawn = [_near(number.digits, random) for _ in range(3)]
        shared[number] = next((each for each in drawn if each not in shared.values()), drawn[0])
    tied = random.random() < 0.7
    new = [shared[slot.number] if tied else _near(slot.number.digits, random) for slot in slots]
    if in_order and len({slot.number.places for slot in slots}) == 1:
        ranked = dict(zip(sorted(range(len(slots)), key=lambda n: slots[n].number.digits), sorted(new), strict=True))
        new = [ranked[n] for n in range(len(slots))]
    return tuple(slot.number.digits if random.random() < 0.1 else each for slot, each in zip(slots, new, strict=True))


def _scaled(old: Digits, random: Random) -> Digits:
    """In the same proportions, as a Pythagorean triple or a geometric sequence needs."""
    common = math.gcd(*old)
    factor = _near(common, random) if common > 3 else random.randint(1, 4)
    return tuple(each // common * factor for each in old)


def _stretched(old: Digits, random: Random) -> Digits:
    """With gaps in the same proportions, as a linear sequence needs. The first number may be no part of the run."""
    first = random.choice((0, 0, 1))
    low = min(old[first:])
    gap = math.gcd(*(each - low for each in old[first:])) or 1
    start, step = _near(low, random), _near(gap, random) if gap > 1 else 1
    return (
        *(_near(each, random) for each in old[:first]),
        *(start + (each - low) // gap * step for each in old[first:]),
    )


def _powers(old: Digits, random: Random) -> Digits:
    """Squares for squares and cubes for cubes, as a root needs."""
    kinds = ([powers for powers in _POWERS if each in powers] or [[each]] for each in old)
    return tuple(random.choice(random.choice(each)) for each in kinds)


def _shuffled(old: Digits, random: Random) -> Digits:
    """From the same digits, as a binary numeral needs, and with any zero in its place."""
    return tuple(
        int("".join(random.choice(str(each)) if place else digit for place, digit in enumerate(str(each))))
        if set(str(each)) <= {"0", "1"}
        else int("".join(digit if digit == "0" else str(random.randint(1, 9)) for digit in str(each)))
        for each in old
    )


def _formulas(old: Digits, key: Sequence[int]) -> dict[int, list[Formula]]:
    """For each number, smallest first, the simplest ways to get it from the key's numbers and from smaller ones."""
    pool, found = (*old, *key), {}
    for target in sorted(range(len(old)), key=old.__getitem__) if len(pool) <= MOST_RELATED else ():
        usable = [n for n, each in enumerate(pool) if each > 1 and (n >= len(old) or each < old[target])]
        formulas = [
            (form, places)
            for size, form in _FORMS
            for places in permutations(usable, size)
            if form(*(pool[n] for n in places)) == old[target]
        ]
        if formulas:
            found[target] = [each for each in formulas if len(each[1]) < 3] or formulas
    return found


def _backwards(
    free: Callable[[Random], Digits], key: Sequence[int], formulas: dict[int, list[Formula]], random: Random
) -> Digits:
    """As a teacher does it: choose the answer, and build the question from it. So x² + 7x + 12 still factorises."""
    new = free(random)
    pool = [*new, *(_near(each, random) if each > 1 else each for each in key)]
    for target, ways in formulas.items():
        if random.random() < 0.85:  # a relation may be an accident
            form, places = random.choice(ways)
            pool[target] = form(*(pool[n] for n in places))
    return tuple(pool[: len(new)])
