"""Edits of an answer as a form with numeric slots, so that a pair, an inequality or an expression survives them."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, islice

from misstep.engine.polynomials import ONE, ZERO, addends, is_negative, total
from misstep.maths import number, value
from misstep.maths import terms as t
from misstep.maths.functions import FUNCTIONS
from misstep.maths.terms import Term, as_decimal, is_number
from misstep.maths.values import is_rational

MOST_SLOTS = 6
MOST_QUANTITIES = 4
Edit = tuple[str, Term]
"""A kind of edit, and its result."""

_SLOT_CHANGES: dict[str, Callable[[t.Num], Term]] = {
    "one more": lambda slot: t.point_at(slot.digits + 1, slot.places),
    "one less": lambda slot: t.point_at(slot.digits - 1, slot.places),
    "two more": lambda slot: t.point_at(slot.digits + 2, slot.places),
    "double": lambda slot: t.point_at(slot.digits * 2, slot.places),
}
_FORM_SLOT_CHANGES: dict[str, Callable[[t.Num], Term]] = {
    **_SLOT_CHANGES,
    "double": lambda slot: as_decimal(value(slot) * 2),
    "opposite": lambda slot: -slot,
    "one": lambda slot: t.Whole(1 if slot.digits > 0 else -1),
    "half": lambda slot: as_decimal(value(slot) / 2) if slot.digits % 2 == 0 else slot,
    "square": lambda slot: as_decimal(value(slot) * abs(value(slot))) if abs(slot.digits) < 13 else slot,
    "times ten": lambda slot: as_decimal(value(slot) * 10) if slot.places else slot,
    "a tenth": lambda slot: as_decimal(value(slot) / 10) if slot.places else slot,
}


def of_each_slot(key: Term, label: str) -> Iterator[Edit]:
    """One number changed. The `label` is "part" within a fraction, and "slot" within any other form."""
    for kind, change in (_FORM_SLOT_CHANGES if label == "slot" else _SLOT_CHANGES).items():
        yield from ((f"{label}: {kind}", edit) for edit in _changed_slots(key, change)[-MOST_SLOTS:])


def with_a_given(key: Term, quantities: Sequence[Term]) -> Iterator[Edit]:
    """The key with a number from the stem in one of its slots, or added to one."""

    def replacing(size: Term, slot: t.Num) -> Term:
        return -size if slot.digits < 0 else size

    def moving(step: Fraction, slot: t.Num) -> Term:
        return as_decimal(value(slot) + step)

    for size in [abs(value(given)) for given in dict.fromkeys(quantities) if isinstance(given, t.Num)][
        :MOST_QUANTITIES
    ]:
        edited = _changed_slots(key, partial(replacing, as_decimal(size)))
        yield from (("slot: a given", edit) for edit in edited[-MOST_SLOTS:])
        for times in (1, -1, 2, -2) if isinstance(key, t.Point) else ():
            yield from (("slot: moved by a given", edit) for edit in _changed_slots(key, partial(moving, times * size)))


def _changed_slots(term: Term, change: Callable[[t.Num], Term]) -> list[Term]:
    if isinstance(term, t.Num):
        return [change(term)]
    return [
        term.with_parts(*term.parts[:place], new, *term.parts[place + 1 :])
        for place, part in enumerate(term.parts)
        if not (isinstance(term, t.Pow) and place == 0 and part == t.Whole(10))  # the ten of standard form
        for new in _changed_slots(part, change)
    ]


def _other_sign(node: Term) -> Term | None:
    return (t.Sub if isinstance(node, t.Add) else t.Add)(*node.parts) if isinstance(node, t.Add | t.Sub) else None


def _swapped(node: Term) -> Term | None:
    has_an_order = isinstance(node, t.Point | t.Ratio | t.Frac | t.Items | t.Sub | t.Div)
    return node.with_parts(*node.parts[::-1]) if has_an_order else None


def _turned(node: Term) -> Term | None:
    return t.Rel(node.left, t.MIRROR[node.head], node.right) if isinstance(node, t.Rel) else None


def _loosened(node: Term) -> Term | None:
    return t.Rel(node.parts[0], t.LOOSENED[node.head], node.parts[1]) if node.head in t.LOOSENED else None


def _other_operation(node: Term) -> Term | None:
    kind = {"×": t.Div, "÷": t.Mul, "^": t.Mul}.get(node.head)
    return kind(*node.parts) if kind and not t.letters(node) and t.Whole(10) not in node.parts else None


def _letter_left_out(node: Term) -> Term | None:
    return node.left if isinstance(node, t.Mul) and is_number(node.left) and t.letters(node.right) else None


def _letter_negated(node: Term) -> Term | None:
    return -node if isinstance(node, t.Sym) and node not in (t.PI, t.E) else None


_NODE_CHANGES = (_other_sign, _swapped, _turned, _loosened, _other_operation, _letter_left_out, _letter_negated)


def of_the_form(key: Term) -> Iterator[Edit]:
    """A sign, an operation or an order changed, or a part left out."""
    for change in _NODE_CHANGES if key.parts else ():  # a lone letter may only be an option's label
        kind = change.__name__.replace("_", " ").strip()
        yield from ((kind, edit) for edit in islice(t.each_changed(key, change), MOST_SLOTS))
    yield "every sign", key.rewrite(lambda node: _other_sign(node) or node)
    numbers = list(dict.fromkeys(node for node in key.walk() if isinstance(node, t.Num)))
    yield from (("two numbers swapped", _exchanged(key, *pair)) for pair in combinations(numbers[:MOST_QUANTITIES], 2))
    yield from _of_its_kind(key)


def _exchanged(term: Term, first: Term, second: Term) -> Term:
    return term.rewrite(lambda node: {first: second, second: first}.get(node, node))


def _of_its_kind(key: Term) -> Iterator[Edit]:
    if isinstance(key, t.Point | t.Either) and all(map(is_number, key.parts)):
        yield "all opposite", key.with_parts(*(-part for part in key.parts))
    if isinstance(key, t.Point | t.Either | t.Items) and all(map(is_number, key.parts)):
        for scale in map(Fraction, ("10", "1/10", "2", "1/2")):
            yield "all scaled", key.with_parts(*(as_decimal(value(part) * scale) for part in key.parts))
        yield from (
            ("all moved", key.with_parts(*(as_decimal(value(part) + n) for part in key.parts))) for n in (1, -1)
        )
    match key:
        case t.Point(parts=(x, y)):
            yield from (("swapped, with a sign", t.Point(*pair)) for pair in ((-y, x), (y, -x), (-y, -x)))
        case t.Rel(left, right) if key.head in t.LOOSENED and not isinstance(left, t.Rel):
            yield "an equation", t.Rel(left, "=", right)
            yield "turned and loosened", t.Rel(left, t.MIRROR[t.LOOSENED[key.head]], right)
        case t.Ratio(parts=(first, second)) if is_number(first) and is_number(second):
            yield from (("part to whole", t.Ratio(part, as_decimal(value(first + second)))) for part in key.parts)
        case t.Add() | t.Sub() if t.letters(key):
            yield from (("a term left out", total(kept)) for kept in (addends(key)[:-1], addends(key)[::2]))
        case t.Set() | t.Items() if len(key.parts) > 2:
            yield from (("one left out", key.with_parts(*kept)) for kept in (key.parts[1:], key.parts[:-1]))


def is_well_formed(term: Term) -> bool:
    """Whether someone might write an edited term down."""
    return not any(_is_ill_formed(node) for node in term.walk() if node.parts)


def _is_ill_formed(node: Term) -> bool:
    match node:
        case t.Add() | t.Sub() | t.Mul():
            return is_negative(node.right)
        case t.Pow(base):
            return base in (ZERO, ONE)
        case t.Frac(_, bottom):
            if (is_number(bottom) and value(bottom) <= 1) or any(number(part) == 0 for part in node.parts):
                return True
            return is_number(node) and value(node).denominator == 1
        case t.Mixed(whole, fraction):
            return whole == ZERO or not 0 < (number(fraction) or 0) < 1
        case t.Root() | t.Ratio() | t.Remainder() if any((number(part) or 0) < 0 for part in node.parts):
            return True
        case t.Root(_, degree):
            return degree != t.Whole(2) or is_rational(node)
        case t.Ratio():
            return ZERO in node.parts
        case t.Rel(t.Rel() as first):
            return (node.head in "<≤") != (first.head in "<≤")
        case t.Call(head="clock"):
            return not 0 <= value(node.parts[1]) < 60
    return node.head in FUNCTIONS and not t.letters(node) and number(node) is None
