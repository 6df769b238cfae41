"""Proposes new numbers that look like a question's old ones, and that often keep the relations between them.

A number is handled as its digits, and its decimal point stays where it was. A proposal need not be usable, because the
template checks each one.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, permutations
from random import Random
from typing import NamedTuple

from misstep.maths import value
from misstep.maths.terms import Num
from misstep.quizzes.writing.slots import Slot

SMALL = 12
"""Numbers up to this are in the times tables, so they are all about equally hard."""
SIZE_FACTOR = 3
"""Two numbers are of similar size if neither is more than this many times the other."""
MAX_RELATED = 9
"""Formulas are only looked for if the stem and the key have at most this many numbers between them."""
MAX_DISTINCT = 6
"""In a question with more numbers than this, different numbers may become equal, since some are bound to repeat."""

Digits = tuple[int, ...]
"""The digits of each slot's number, as an integer: 467 stands for 4.67."""
_Sampler = Callable[[Random], Digits]


class _Formula(NamedTuple):
    """A way to get one number from others. `operands` are indices into the stem's numbers followed by the key's."""

    function: Callable[..., int]
    operands: tuple[int, ...]

    def applied_to(self, numbers: Sequence[int]) -> int:
        return self.function(*(numbers[index] for index in self.operands))


_SQUARES_AND_CUBES = ([n**2 for n in range(2, SMALL + 1)], [n**3 for n in range(2, 6)])
_ARITIES_AND_FUNCTIONS: list[tuple[int, Callable[..., int]]] = [
    (1, lambda a: a * a),
    (1, lambda a: a**3),
    (2, operator.mul),
    (2, operator.add),
    (2, operator.sub),
    (2, lambda a, b: a * a * b),
    (3, lambda a, b, c: a * b + c),
    (3, lambda a, b, c: a * b - c),
]


def proposals(slots: Sequence[Slot], key: Sequence[int], random: Random, *, keep_order: bool) -> Iterator[Digits]:
    """An endless stream of new numbers for the slots.

    `key` has the digits of the numbers in the key. With `keep_order`, a larger number tends to stay larger.
    """
    old = tuple(slot.number.digits for slot in slots)
    independent = partial(_independent, slots, keep_order=keep_order)
    # A sampler that is listed twice is used twice as often.
    samplers: list[_Sampler] = [independent, independent, partial(_scaled, old), partial(_with_new_digits, old)]
    if any(number in powers for number in old for powers in _SQUARES_AND_CUBES):
        samplers.append(partial(_with_other_powers, old))
    if len(old) > 2:
        samplers.append(partial(_with_scaled_gaps, old))
    if formulas := _find_formulas(old, key):
        samplers += [partial(_from_a_new_key, independent, key, formulas)] * 2
    while True:
        yield random.choice(samplers)(random)


def is_alike(slots: Sequence[Slot], new: Digits, *, keep_order: bool, loosely: bool = False) -> bool:
    """Whether each new number is about as large and as round as its old one, and different numbers still differ.

    With `keep_order`, a larger number must also stay larger, and numbers of similar size must stay close.
    With `loosely`, the new numbers may be larger.
    """
    changes = list(zip(slots, new, strict=True))
    if not all(_suits_slot(slot, digits, loosely=loosely) for slot, digits in changes):
        return False
    values = sorted((value(slot.number), Fraction(digits, 10**slot.number.places)) for slot, digits in changes)
    if keep_order:
        return all(_keeps_order(smaller, larger) for smaller, larger in pairwise(values))
    if len(slots) > MAX_DISTINCT:
        return True
    return all(old_a == old_b or new_a != new_b for (old_a, new_a), (old_b, new_b) in combinations(values, 2))


def _keeps_order(smaller: tuple[Fraction, Fraction], larger: tuple[Fraction, Fraction]) -> bool:
    """Each argument is the old value and the new value of one number."""
    (old_low, new_low), (old_high, new_high) = smaller, larger
    if old_low == old_high:
        return True
    were_far_apart = old_high > SIZE_FACTOR * old_low
    return new_low < new_high and (were_far_apart or new_high / new_low <= 2 * old_high / old_low)


def _suits_slot(slot: Slot, new: int, *, loosely: bool) -> bool:
    old, places = slot.number.digits, slot.number.places
    # No number crosses 1, so a probability stays below it.
    boundaries = [boundary * 10**places for boundary in (1, *slot.unit_boundaries)]
    if new < 2 or any((old < boundary) != (new < boundary) for boundary in boundaries):
        return False
    loses_multiple_of_five = old > 5 and old % 5 == 0 and new % 5 != 0
    if slot.unit_boundaries and (new in slot.unit_boundaries or loses_multiple_of_five):
        return False
    becomes_power_of_ten = new != old and str(new).rstrip("0") == "1"
    if becomes_power_of_ten and (places or new > 10 or old > SMALL):
        return False
    if places or old >= 100:
        extra_digits = len(str(new)) - len(str(old))
        return 0 <= extra_digits <= (1 if loosely else 0) and _trailing_zeros(new) == _trailing_zeros(old)
    if loosely:
        return new <= 2 * SIZE_FACTOR * old or any(old in powers and new in powers for powers in _SQUARES_AND_CUBES)
    both_have_two_digits = old > 9 and 9 < new < 100
    return max(old, new) <= SMALL or (both_have_two_digits and old / SIZE_FACTOR <= new <= old * SIZE_FACTOR)


def _trailing_zeros(number: int) -> int:
    return len(str(number)) - len(str(number).rstrip("0"))


def _similar(old: int, random: Random) -> int:
    """A number of the same length, with as many zeros at its end. A multiple of five often stays one."""
    unit: int = 10 ** _trailing_zeros(old) if old > 10 else 1
    leading = old // unit
    if leading < 10 and (unit != 10 or random.random() < 0.7):
        return unit * random.randint(2, 9)
    if leading < 10:
        return 5 * random.randint(3, 19)
    length = len(str(leading))
    drawn = random.randint(max(leading // 2, 10 ** (length - 1)), min(leading * 2, 10**length - 1))
    if leading % 5 == 0 and random.random() < 0.5:
        drawn += 5 - drawn % 10
    return unit * drawn


def _independent(slots: Sequence[Slot], random: Random, *, keep_order: bool) -> Digits:
    """Draws each number by itself. Equal numbers usually stay equal, and sometimes a number stays as it was."""
    old = [slot.number.digits for slot in slots]
    replacements: dict[Num, int] = {}
    for number in dict.fromkeys(slot.number for slot in slots):
        candidates = [_similar(number.digits, random) for _ in range(3)]
        unused = (candidate for candidate in candidates if candidate not in replacements.values())
        replacements[number] = next(unused, candidates[0])
    keep_equal = random.random() < 0.7
    new = [replacements[slot.number] if keep_equal else _similar(slot.number.digits, random) for slot in slots]
    if keep_order and len({slot.number.places for slot in slots}) == 1:
        smallest_first = sorted(range(len(slots)), key=old.__getitem__)
        for index, number_drawn in zip(smallest_first, sorted(new), strict=True):
            new[index] = number_drawn
    return tuple(before if random.random() < 0.1 else after for before, after in zip(old, new, strict=True))


def _scaled(old: Digits, random: Random) -> Digits:
    """Keeps the proportions between the numbers, as a Pythagorean triple or a geometric sequence needs."""
    common = math.gcd(*old)
    factor = _similar(common, random) if common > 3 else random.randint(1, 4)
    return tuple(number // common * factor for number in old)


def _with_scaled_gaps(old: Digits, random: Random) -> Digits:
    """Keeps the proportions between the gaps, as a linear sequence needs.

    Sometimes the first number is drawn by itself, since it may not belong to the sequence: "the 20th term of 4, 7, 10".
    """
    first_term = random.choice((0, 0, 1))
    before, sequence = old[:first_term], old[first_term:]
    lowest = min(sequence)
    gap = math.gcd(*(number - lowest for number in sequence)) or 1
    new_lowest = _similar(lowest, random)
    new_gap = _similar(gap, random) if gap > 1 else 1
    return (
        *(_similar(number, random) for number in before),
        *(new_lowest + (number - lowest) // gap * new_gap for number in sequence),
    )


def _with_other_powers(old: Digits, random: Random) -> Digits:
    """Replaces squares with squares and cubes with cubes, as a root needs."""
    new = []
    for number in old:
        families = [powers for powers in _SQUARES_AND_CUBES if number in powers] or [[number]]
        new.append(random.choice(random.choice(families)))
    return tuple(new)


def _with_new_digits(old: Digits, random: Random) -> Digits:
    """Draws each digit again. A binary numeral stays binary, and any other number keeps its zeros where they are."""
    new = []
    for text in map(str, old):
        if set(text) <= {"0", "1"}:
            digits = [text[0], *(random.choice(text) for _ in text[1:])]
        else:
            digits = [digit if digit == "0" else str(random.randint(1, 9)) for digit in text]
        new.append(int("".join(digits)))
    return tuple(new)


def _find_formulas(old: Digits, key: Sequence[int]) -> dict[int, list[_Formula]]:
    """The simplest ways to get each of the stem's numbers from the key's numbers and from smaller ones in the stem.

    They are listed by the number's index, smallest number first, so that each can be worked out from those before it.
    """
    numbers = (*old, *key)
    if len(numbers) > MAX_RELATED:
        return {}
    formulas = {}
    for target in sorted(range(len(old)), key=old.__getitem__):
        usable = [
            index for index, number in enumerate(numbers) if number > 1 and (index >= len(old) or number < old[target])
        ]
        fitting = [
            _Formula(function, operands)
            for arity, function in _ARITIES_AND_FUNCTIONS
            for operands in permutations(usable, arity)
            if function(*(numbers[index] for index in operands)) == old[target]
        ]
        if fitting:
            formulas[target] = [formula for formula in fitting if len(formula.operands) < 3] or fitting
    return formulas


def _from_a_new_key(
    independent: _Sampler, key: Sequence[int], formulas: dict[int, list[_Formula]], random: Random
) -> Digits:
    """Chooses the answer and builds the question from it, as a teacher does. So x² + 7x + 12 still factorises."""
    new = independent(random)
    numbers = [*new, *(_similar(number, random) if number > 1 else number for number in key)]
    for target, alternatives in formulas.items():
        if random.random() < 0.85:  # A formula may fit the old numbers by accident, so it is not always applied.
            numbers[target] = random.choice(alternatives).applied_to(numbers)
    return tuple(numbers[: len(new)])
