"""Near misses: edits of the key, with no reasoning behind them. They fill in where rules give too few options."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from misstep.distractors.form_edits import (
    MOST_QUANTITIES,
    MOST_SLOTS,
    Edit,
    is_well_formed,
    of_each_slot,
    of_the_form,
    with_a_given,
)
from misstep.engine.polynomials import tidy
from misstep.engine.rules.number.rounding import TEN, magnitude
from misstep.maths import number, value
from misstep.maths import terms as t
from misstep.maths.terms import Term, as_decimal, as_term, is_number


def near_misses(key: Term, quantities: Sequence[Term]) -> Iterator[Edit]:
    """Edits of a key, and of the stem's `quantities` in its place. They may repeat, or equal the key."""
    if isinstance(key, t.Percent):
        rates = [given.rate if isinstance(given, t.Percent) else given for given in quantities]
        yield from ((kind, t.Percent(each)) for kind, each in near_misses(key.rate, rates))
        yield "complement", t.Percent(as_decimal(100 - value(key.rate)))
    elif is_number(key) and (amount := number(key)) is not None:
        written = as_decimal if isinstance(key, t.Num) else as_term
        edits = (*_of_the_value(amount, key), *_from_the_stem(amount, quantities))
        yield from ((kind, written(each)) for kind, each in edits)
        if isinstance(key, t.Frac | t.Mixed):  # wrong only where the stem asks for a form
            yield from (("another form", t.Frac(amount.numerator * n, amount.denominator * n)) for n in (1, 2))
        yield from (miss for miss in of_each_slot(key, "part") if key.parts and is_well_formed(miss[1]))
    else:
        changes = (*of_each_slot(key, "slot"), *of_the_form(key), *with_a_given(key, quantities))
        edited = ((kind, tidy(each)) for kind, each in changes)
        yield from (miss for miss in edited if is_well_formed(miss[1]))


def of_an_order(key: t.Items) -> Iterator[Edit]:
    """A list with two neighbours exchanged, or with its first member moved to the end."""
    members = key.parts[:MOST_SLOTS]
    for place in range(len(members) - 1):
        yield (
            "two numbers swapped",
            t.Items(*members[:place], members[place + 1], members[place], *key.parts[place + 2 :]),
        )
    yield "two numbers swapped", t.Items(*key.parts[1:], key.parts[0])


def of_shares(key: Term) -> Iterator[Edit]:
    """Two shares of an amount, with some of one moved to the other so that they still add up."""
    first, second = map(value, key.parts)
    part = Fraction(math.gcd(int(first * 100), int(second * 100)), 100)
    for moved in (part, -part, (second - first) / 2):
        if first + moved > 0 and second - moved > 0:
            yield "the same total", key.with_parts(as_decimal(first + moved), as_decimal(second - moved))


def _last_place(amount: Fraction, written: Term) -> Fraction:
    if isinstance(written, t.Whole) and amount:
        digits = str(written.digits)
        return TEN ** (len(digits) - len(digits.rstrip("0")))
    return TEN**-written.places if isinstance(written, t.Num) else Fraction(1)


def _of_the_value(amount: Fraction, key: Term) -> Iterator[tuple[str, Fraction]]:
    step = _last_place(amount, key) * (-1 if amount < 0 else 1)
    yield from (("one more", amount + step), ("one less", amount - step))
    yield from (("two more", amount + 2 * step), ("two less", amount - 2 * step), ("three more", amount + 3 * step))
    if not amount:
        return
    if abs(amount) >= 10 * abs(step):
        first = TEN ** magnitude(amount) * (-1 if amount < 0 else 1)
        yield from (("ten more", amount + 10 * step), ("ten less", amount - 10 * step))
        yield from (("first digit up", amount + first), ("first digit down", amount - first))
    yield from _of_the_digits(key)
    if abs(step) == 10:
        yield from (("five more", amount + step / 2), ("five less", amount - step / 2))
    yield from (("times ten", amount * 10), ("a tenth", amount / 10))
    yield from (("times a hundred", amount * 100), ("a hundredth", amount / 100))
    yield from (("double", amount * 2), ("half", amount / 2), ("opposite", -amount), ("zero", Fraction(0)))
    if amount.denominator > 1:
        yield from (
            ("reciprocal", 1 / amount),
            ("opposite reciprocal", -1 / amount),
            ("whole part", Fraction(int(amount))),
        )
    if 0 < amount < 1:
        yield "complement", 1 - amount
    if abs(amount) > 4 * abs(step):
        yield from (("a few away", amount + count * step) for count in (-5, -4, -3, 4, 5))
    if amount % 2 == 0:
        yield "half as much again", amount * 3 / 2
    if amount.denominator == 1 and 1 < amount < 16:
        yield "square", amount**2
        yield from (("a small number", Fraction(small)) for small in range(1, 11))
    if 0 < amount < 100 and amount.denominator == 1:
        yield "rest of a hundred", 100 - amount
    yield from (("triple", amount * 3), ("a third", amount / 3), ("one", Fraction(1)))
    if amount.denominator == 1 and amount > 15:
        yield from (("a few tens away", amount + count) for count in (-20, -10, 10, 20))
        yield from (("a round number near", (amount // 5 + count) * Fraction(5)) for count in (0, 1, -1, 2))
        yield from (("several away", amount + count) for count in (-8, -6, -2, -1, 1, 2, 6, 8))


def _of_the_digits(key: Term) -> Iterator[tuple[str, Fraction]]:
    if not isinstance(key, t.Num):
        return
    digits = str(abs(key.digits))

    def read(text: str, places: int = key.places) -> Fraction:
        return int(text or 0) / TEN**places * (-1 if key.digits < 0 else 1)

    for place in range(1, min(len(digits), 6) - 1):
        step = 10 ** (len(digits) - 1 - place)
        yield from (("a middle digit", read(str(abs(key.digits) + sign * step))) for sign in (1, -1))
    if len(digits) > 1:
        yield "digits swapped", read(digits[:-2] + digits[-1] + digits[-2])
    if "0" in digits.rstrip("0"):
        yield from (("a zero left out", read(digits.replace("0", "", 1), max(key.places - n, 0))) for n in (0, 1))
    if key.places > 1:
        yield "cut short", read(digits[:-1], key.places - 1)
    for place in range(1, min(len(digits), 5)):
        after_point = len(digits) - place <= key.places
        yield "a zero put in", read(f"{digits[:place]}0{digits[place:]}", key.places + after_point)
        if "0" in (pair := digits[place - 1 : place + 1]) and place > 1:
            yield "a zero moved", read(digits[: place - 1] + pair[::-1] + digits[place + 1 :])
    if len(digits) > 2:
        yield "rounded", read(str(round(int(digits), -1)))
        yield from (("two digits up", read(str(int(digits) + 11 * 10**place))) for place in range(len(digits[:3]) - 1))


def of_another_option(option: Term) -> Iterator[Edit]:
    """Teachers often pair one mistake with a second, so that no option is the odd one out."""
    if (amount := number(option)) and is_number(option):
        yield "another option's opposite", -option
        if isinstance(option, t.Num):
            yield from (("another option by ten", as_decimal(amount * scale)) for scale in (TEN, 1 / TEN))
            yield from (
                ("another option's digits", as_decimal(each))
                for kind, each in _of_the_digits(option)
                if kind == "a zero left out"
            )
        elif isinstance(option, t.Frac):
            yield "another option inverted", as_term(1 / amount)
    elif not isinstance(option, t.Word):
        # Algebra has so many numbers to change that the key's own edits are enough.
        slots = () if t.letters(option) else of_each_slot(option, "slot")
        for kind, edits in (("form", of_the_form(option)), ("slot", slots)):
            tidied = (tidy(each) for _, each in edits)
            yield from ((f"another option's {kind}", miss) for miss in tidied if is_well_formed(miss))


def of_an_angle(key: Fraction) -> Iterator[Edit]:
    """The angles that come to mind."""
    yield from (("a familiar angle", as_term(angle)) for angle in (90, 180, 360))
    yield from (("a less familiar angle", as_term(angle)) for angle in (30, 45, 60, 100, 120, 135, 270, 540, 720))
    yield from (("the rest of an angle", as_decimal(total - key)) for total in (90, 180, 360))


def _from_the_stem(key: Fraction, quantities: Sequence[Term]) -> Iterator[tuple[str, Fraction]]:
    given = list(dict.fromkeys(filter(None, map(number, quantities))))[: 2 * MOST_QUANTITIES]
    yield from (("a given number", amount) for amount in given)
    for amount in (amounts := given[:MOST_QUANTITIES]):
        yield "its opposite", -amount
        yield from (("key plus a given", key + amount), ("key minus a given", key - amount))
        yield from (("key times a given", key * amount), ("key over a given", key / amount))
        yield "a given's reciprocal", 1 / amount
        yield from (("a given doubled", amount * 2), ("a given halved", amount / 2))
        yield from (("a given times ten", amount * 10), ("a tenth of a given", amount / 10))
        if key.denominator == 1 and 0 <= key < 10 and isinstance(shown := as_decimal(amount), t.Num):
            yield from (("a digit of a given", Fraction(digit)) for digit in sorted(set(str(abs(shown.digits)))))
    for a, b in permutations(amounts, 2):
        yield from (("sum of givens", a + b), ("product of givens", a * b)) if a < b else ()
        yield from (("difference of givens", a - b), ("quotient of givens", a / b))
    if len(amounts) > 2:
        yield "sum of all givens", sum(amounts, Fraction(0))
