"""Near misses: edits of the key, with no reasoning behind them. They fill in where rules give too few options.

The key is treated as a form with numeric slots, so that a pair, an inequality or a unit survives the edit.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations

from misstep.exact.polynomials import addends, is_negative, tidy, total
from misstep.exact.rules.rounding import TEN, magnitude
from misstep.maths import number, value
from misstep.maths import terms as t
from misstep.maths.terms import Term, as_decimal, as_term, is_number

MOST_SLOTS = 6
MOST_QUANTITIES = 4
_LOOSENED = {"<": "≤", "≤": "<", ">": "≥", "≥": ">"}
Edit = tuple[str, Term]
"""A kind of edit, and its result."""


def near_misses(key: Term, quantities: Sequence[Term]) -> Iterator[Edit]:
    """Edits of a key, and of the stem's `quantities` in its place. They may repeat, or equal the key."""
    if isinstance(key, t.Percent):
        rates = [each.rate if isinstance(each, t.Percent) else each for each in quantities]
        yield from ((kind, t.Percent(each)) for kind, each in near_misses(key.rate, rates))
        yield "complement", t.Percent(as_decimal(100 - value(key.rate)))
    elif is_number(key) and (amount := number(key)) is not None:
        written = as_decimal if isinstance(key, t.Num) else as_term
        edits = (*_of_the_value(amount, key), *_from_the_stem(amount, quantities))
        yield from ((kind, written(each)) for kind, each in edits)
        if isinstance(key, t.Frac | t.Mixed):  # wrong only where the stem asks for a form
            yield from (("another form", t.Frac(amount.numerator * n, amount.denominator * n)) for n in (1, 2))
        yield from (each for each in _of_each_slot(key, "part") if key.parts and _is_well_formed(each[1]))
    else:
        changes = (*_of_each_slot(key, "slot"), *_of_the_form(key), *_with_a_given(key, quantities))
        edited = ((kind, tidy(each)) for kind, each in changes)
        yield from (each for each in edited if _is_well_formed(each[1]))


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
        yield from (("a small number", Fraction(each)) for each in range(1, 11))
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
                if "zero left" in kind
            )
        elif isinstance(option, t.Frac):
            yield "another option inverted", as_term(1 / amount)
    elif not isinstance(option, t.Word):
        edits = (*_of_the_form(option), *(each for each in _of_each_slot(option, "slot") if "opposite" in each[0]))
        yield from (("another option's form", tidy(each)) for _, each in edits if _is_well_formed(tidy(each)))


def of_an_angle(key: Fraction) -> Iterator[Edit]:
    """The angles that come to mind."""
    yield from (("a familiar angle", as_term(each)) for each in (90, 180, 360))
    yield from (("the rest of an angle", as_decimal(each - key)) for each in (90, 180, 360))


def _from_the_stem(key: Fraction, quantities: Sequence[Term]) -> Iterator[tuple[str, Fraction]]:
    given = list(dict.fromkeys(filter(None, map(number, quantities))))[: 2 * MOST_QUANTITIES]
    yield from (("a given number", each) for each in given)
    for each in (amounts := given[:MOST_QUANTITIES]):
        yield "its opposite", -each
        yield from (("key plus a given", key + each), ("key minus a given", key - each))
        yield from (("key times a given", key * each), ("key over a given", key / each))
        yield from (("a given doubled", each * 2), ("a given halved", each / 2))
        yield from (("a given times ten", each * 10), ("a tenth of a given", each / 10))
        if key.denominator == 1 and 0 <= key < 10 and isinstance(shown := as_decimal(each), t.Num):
            yield from (("a digit of a given", Fraction(digit)) for digit in sorted(set(str(abs(shown.digits)))))
    for a, b in permutations(amounts, 2):
        yield from (("sum of givens", a + b), ("product of givens", a * b)) if a < b else ()
        yield from (("difference of givens", a - b), ("quotient of givens", a / b))
    if len(amounts) > 2:
        yield "sum of all givens", sum(amounts, Fraction(0))


def _changed_slots(term: Term, change: Callable[[t.Num], Term]) -> Iterator[Term]:
    if isinstance(term, t.Num):
        yield change(term)
    for place, part in enumerate(term.parts):
        if isinstance(term, t.Pow) and place == 0 and part == t.Whole(10):
            continue  # the ten of standard form
        for new in _changed_slots(part, change):
            yield term.with_parts(*term.parts[:place], new, *term.parts[place + 1 :])


def _of_each_slot(key: Term, label: str) -> Iterator[Edit]:
    def stepped(count: int, slot: t.Num) -> Term:
        return t.point_at(slot.digits + count, slot.places)

    changes: dict[str, Callable[[t.Num], Term]] = {
        "one more": partial(stepped, 1),
        "one less": partial(stepped, -1),
        "two more": partial(stepped, 2),
        "double": lambda slot: stepped(slot.digits, slot),
    }
    if label == "slot":
        changes["opposite"] = lambda slot: -slot
    for kind, change in changes.items():
        edited = list(_changed_slots(key, change))[-MOST_SLOTS:]
        yield from ((f"{label}: {kind}", each) for each in edited)


def _with_a_given(key: Term, quantities: Sequence[Term]) -> Iterator[Edit]:
    """The key with a number from the stem in one of its slots."""
    for given in [each for each in dict.fromkeys(quantities) if isinstance(each, t.Num)][:MOST_QUANTITIES]:
        size = t.point_at(abs(given.digits), given.places)
        edited = _changed_slots(key, lambda slot: -size if slot.digits < 0 else size)  # noqa: B023
        yield from (("slot: a given", each) for each in list(edited)[-MOST_SLOTS:])


def _is_well_formed(term: Term) -> bool:
    for node in term.walk():
        if isinstance(node, t.Mixed) and not (node.whole != t.Whole(0) and 0 < (number(node.fraction) or 0) < 1):
            return False
        if isinstance(node, t.Frac) and is_number(node.bottom) and value(node.bottom) <= 1:
            return False
        if isinstance(node, t.Root | t.Ratio | t.Remainder) and any((number(each) or 0) < 0 for each in node.parts):
            return False
        if isinstance(node, t.Frac) and is_number(node) and value(node).denominator == 1:
            return False
        if isinstance(node, t.Add | t.Sub | t.Mul) and is_negative(node.right):
            return False
        if isinstance(node, t.Ratio) and t.Whole(0) in node.parts:
            return False
        if isinstance(node, t.Pow) and node.left in (t.Whole(0), t.Whole(1)):
            return False
        if isinstance(node, t.Rel) and isinstance(node.left, t.Rel) and (node.head in "<≤") != (node.left.head in "<≤"):
            return False
        if isinstance(node, t.Root) and node.degree != t.Whole(2):
            return False
        if node.head == "clock" and not 0 <= value(node.parts[1]) < 60:
            return False
    return True


def _of_the_form(key: Term) -> Iterator[Edit]:
    def other_sign(node: Term) -> Term | None:
        return (t.Sub if isinstance(node, t.Add) else t.Add)(*node.parts) if isinstance(node, t.Add | t.Sub) else None

    def swapped(node: Term) -> Term | None:
        return (
            node.with_parts(*node.parts[::-1])
            if isinstance(node, t.Point | t.Ratio | t.Frac | t.Items | t.Sub | t.Div)
            else None
        )

    def turned(node: Term) -> Term | None:
        return t.Rel(node.left, t.MIRROR[node.head], node.right) if isinstance(node, t.Rel) else None

    def loosened(node: Term) -> Term | None:
        return t.Rel(node.parts[0], _LOOSENED[node.head], node.parts[1]) if node.head in _LOOSENED else None

    for kind, change in (("other sign", other_sign), ("swapped", swapped), ("turned", turned), ("loosened", loosened)):
        yield from ((kind, each) for each in t.each_changed(key, change))
    if isinstance(key, t.Point | t.Either) and all(map(is_number, key.parts)):
        yield "all opposite", key.with_parts(*(-each for each in key.parts))
    if isinstance(key, t.Point) and len(key.parts) == 2:
        x, y = key.parts
        yield from (("swapped, with a sign", t.Point(*pair)) for pair in ((-y, x), (y, -x), (-y, -x)))
    if isinstance(key, t.Rel) and not isinstance(key.left, t.Rel) and key.head in _LOOSENED:
        yield "turned and loosened", t.Rel(key.left, t.MIRROR[_LOOSENED[key.head]], key.right)
    if isinstance(key, t.Ratio) and len(key.parts) == 2 and all(map(is_number, key.parts)):
        yield from (
            ("part to whole", t.Ratio(each, as_decimal(sum(map(value, key.parts), Fraction(0))))) for each in key.parts
        )
    if isinstance(key, t.Add | t.Sub) and t.letters(key):
        yield from (("a term left out", total(kept)) for kept in (addends(key)[:-1], addends(key)[::2]))
    if isinstance(key, t.Set | t.Items) and len(key.parts) > 2:
        yield from (("one left out", key.with_parts(*kept)) for kept in (key.parts[1:], key.parts[:-1]))
